//! One update of word2vec: its window, its scores and its loss, beside the vectors that it moves.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::teaching::step::RecordedStep;
use crate::error::Result;
use crate::plot::{Axis, Ink, Plot, Stroke, Viewport};
use crate::query::teaching::step::{MAX_STEPS, StepAnswer, StepArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::train::WordScore;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets;

/// How many passes over the text one run makes.
const PASSES: usize = 50;
/// The width of the box of scores.
const WORKING: usize = 42;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Run,
    Model,
    Loss,
    Text,
}

/// Training, a step at a time.
pub struct StepView {
    query: StepArgs,
}

impl StepView {
    /// Ends a run at the step in sight, and says whether it was still going.
    fn stop(&mut self, update: &StepAnswer) -> bool {
        let until = self.query.until.take();
        self.query.at = until.map_or(self.query.at, |_| update.taken.number);
        until.is_some_and(|until| update.taken.number < until)
    }
}

impl View for StepView {
    type Answer = StepAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←→ ↑↓", label: "step, pass" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("r", Action::Run, "run/stop", "let it run for 50 passes, or stop it"),
        bind("m", Action::Model, "method", "skip-gram or CBOW"),
        bind("s", Action::Loss, "softmax", "negative sampling or the full softmax"),
        bind("e", Action::Text, "text", "learn from other sentences"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<StepArgs>()?.clone() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, update: &StepAnswer) {
        self.stop(update);
        let at = self.query.at;
        let pass = update.taken.per_pass;
        let at = match step {
            Motion::Left => at - 1,
            Motion::Right => at + 1,
            Motion::Up => at.saturating_sub(pass),
            Motion::Down => at + pass,
            Motion::PageUp => at.saturating_sub(10 * pass),
            Motion::PageDown => at + 10 * pass,
            Motion::First => 1,
            Motion::Last => at.max(PASSES * pass),
            Motion::To(_) => at,
        };
        self.query.at = at.clamp(1, MAX_STEPS);
    }

    fn explain(&self, update: &StepAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let RecordedStep { words, step, number, .. } = &update.taken;
        let seen = step.scores.iter().find(|score| score.observed)?;
        let (word, chance) = (words.label(seen.word).shown, text::fixed(seen.probability, 3));
        let guess = match update.softmax {
            true => {
                format!(
                    "The dot products become shares that add up to 1, and \"{word}\", which was seen, gets {chance}."
                )
            }
            false => format!(
                "σ turns each dot product into a chance that the pair is real: {chance} for \"{word}\", which was seen and \
                should get 1. Noise should get 0."
            ),
        };
        let prose = format!(
            "{guess} A perfect guess has a loss of 0. The vectors then move to lower it, which gives the new dot."
        );
        Some(Explanation::new(
            format!("loss {} at step {}", text::fixed(step.loss, 3), text::thousands(*number)),
            prose,
        ))
    }

    fn act(&mut self, action: Action, update: Option<&StepAnswer>, _: &mut Session) -> Result<Reply> {
        let was_running = update.is_some_and(|update| self.stop(update));
        let query = &mut self.query;
        match action {
            Action::Run => {
                let end = |update: &StepAnswer| MAX_STEPS.min(query.at + PASSES * update.taken.per_pass);
                query.until = update.filter(|_| !was_running).map(end);
            }
            Action::Model => query.cbow ^= true,
            Action::Loss => query.softmax ^= true,
            Action::Text => return Ok(Reply::Ask { prompt: "sentences", text: query.sentences() }),
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&StepAnswer>, _: &mut Session) -> Result<Reply> {
        self.query.text = text.split_whitespace().map(String::from).collect();
        self.query.at = 1;
        self.query.until = None;
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, update: &StepAnswer) {
        let RecordedStep { number, per_pass, losses, .. } = &update.taken;
        let mut left = widgets::take_left(&mut area, WORKING);
        if left.height >= 20 && losses.len() > 1 {
            let curve = Stroke::new((1..).zip(losses).map(|(pass, &loss)| [f64::from(pass), loss]), Ink::Accent);
            let axes = Some([Axis::titled("pass"), Axis::titled("mean loss")]);
            let rows = usize::from(left.height) - if update.softmax { 13 } else { 10 };
            let inner = screen.panel(widgets::take_bottom(&mut left, rows), "the loss so far");
            widgets::plot(screen, inner, &Plot { strokes: vec![curve], axes, ..Plot::default() }, None);
        }
        draw_working(screen, left, update);
        let [number, pass] = [*number, number.div_ceil(*per_pass)].map(text::thousands);
        screen.caption(left, &format!("step {number} · pass {pass}"));
        if let Some(plot) = update.plot() {
            let inner = screen.panel(area, &plot.title);
            // The box is narrow, so the axes run on into the margins that are kept for labels.
            let whole = Viewport::around(&plot);
            let share = (f64::from(inner.width) - 12.0).max(1.0) / (f64::from(inner.width) - 2.0).max(1.0);
            widgets::plot(
                screen,
                inner,
                &plot,
                Some(Viewport { size: [whole.size[0] * share, whole.size[1]], ..whole }),
            );
        }
        if let [first, .., last] = losses[..] {
            screen.caption(area, &format!("mean loss {} → {}", text::fixed(first, 2), text::fixed(last, 2)));
        }
    }
}

fn draw_working(screen: &mut Screen, area: Rect, update: &StepAnswer) {
    let RecordedStep { words, example, step, .. } = &update.taken;
    let theme = screen.theme;
    let mut inner = screen.panel(area, &update.method());
    let is_roomy = usize::from(inner.height) >= step.scores.len() + 6;
    let sentence = widgets::running_text(window(&update.taken, theme), example.predicted, inner.width.into());
    screen.write(&mut inner, [sentence]);
    if is_roomy {
        let inputs: Vec<_> = example.input_words().into_iter().map(|word| words.label(word).shown).collect();
        let predicted = Span::styled(words.label(example.sentence[example.predicted]).shown, theme.positive);
        let task = ["from ".into(), Span::styled(inputs.join(", "), theme.selected), " predict ".into(), predicted];
        screen.write(&mut inner, [Line::from_iter(task), Line::default()]);
    }

    // Where they do not all fit, the observed word stays, with those that took most from it.
    let mut scores: Vec<&WordScore> = step.scores.iter().collect();
    scores.sort_by(|a, b| b.observed.cmp(&a.observed).then(b.probability.total_cmp(&a.probability)));
    scores.truncate(usize::from(inner.height).saturating_sub(2));
    let headings = ["", "", "dot", if update.softmax { "share" } else { "σ(dot)" }, "new dot"];
    let mut rows = vec![headings.map(|heading| Span::styled(heading, theme.faint)).to_vec()];
    rows.extend(scores.into_iter().map(|score| {
        let style = if score.observed { theme.positive } else { theme.negative };
        let names = [words.label(score.word).shown, update.role(score).into()].map(|name| Span::styled(name, style));
        let figures = [score.dot, score.probability, update.dot_after(score)].map(|it| text::fixed(it, 3).into());
        names.into_iter().chain(figures).collect()
    }));
    widgets::figures(screen, widgets::take_top(&mut inner, rows.len() + usize::from(is_roomy)), &rows, 0);
    let formula = if update.softmax { "loss = −ln share = " } else { "loss = −ln σ − Σ ln(1 − σ) = " };
    screen.write(&mut inner, [Line::from_iter([formula.into(), Span::styled(text::fixed(step.loss, 3), theme.key)])]);
}

/// The sentence with its window in brackets, its inputs lit and the word to predict in its colour.
fn window(RecordedStep { words, example, .. }: &RecordedStep, theme: &Theme) -> Vec<Span<'static>> {
    let token = |(position, &word): (usize, _)| {
        let mark = |mark, end: Option<&usize>| if end == Some(&position) { mark } else { "" };
        let [open, close] = [mark("[", example.window.iter().min()), mark("]", example.window.iter().max())];
        let style = match position {
            _ if position == example.predicted => theme.positive,
            _ if example.inputs.contains(&position) => theme.selected,
            _ => Style::new(),
        };
        Span::styled(format!("{open}{}{close}", words.label(word).shown), style)
    };
    example.sentence.iter().enumerate().map(token).collect()
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn steps_go_forwards_and_back_and_then_it_runs() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        let first = explorer.run("step").screen();
        insta::assert_snapshot!(explorer.press("→").screen());
        explorer.press("H").shows("loss 2.159 at step 2").shows("0.497 for").press("H");
        assert_eq!(explorer.press("←").screen(), first);
        explorer.press("r").shows("step 801 · pass 51").shows("mean loss").press("→").shows("step 802");
        explorer.press("g → m s").shows("CBOW, softmax").shows("from the, sleeps predict cat");
    }

    #[test]
    fn a_run_that_cannot_be_made_says_why() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("step alone").shows("no word of the text has a context");
        explorer.run("step --rate 10 --at 500").shows("lower --rate");
    }
}
