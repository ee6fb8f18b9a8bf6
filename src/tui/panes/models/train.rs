//! Training as it happens: the loss falling, and a watched word's neighbours settling.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::{Label, Named, Term};
use crate::plot::{Ink, Point};
use crate::query::args::{OutputArgs, TrainingArgs};
use crate::query::models::train::{Moment, TrainAnswer, TrainArgs};
use crate::query::{Answer, Query};
use crate::syntax::list::List;
use crate::text;
use crate::train::{LossPoint, Method};
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Ranked};

/// How far up the list a word must have been, a moment before, not to count as new.
const SETTLED: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Word,
    Method,
    Edit,
    Save,
}

/// One run of `train`, which can be played back.
pub struct TrainingView {
    query: TrainArgs,
    /// Which of the watched words is shown.
    word: usize,
    /// The moment that is shown, or `None` for the latest.
    moment: Option<usize>,
    cursor: Cursor,
}

impl TrainingView {
    /// The moment that is shown, and its place.
    fn moment<'a>(&self, training: &'a TrainAnswer) -> Option<(usize, &'a Moment)> {
        let last = training.history.moments.len().checked_sub(1)?;
        let place = self.moment.unwrap_or(last).min(last);
        Some((place, &training.history.moments[place]))
    }

    /// The point of the curve that is shown.
    fn loss(&self, training: &TrainAnswer) -> Option<LossPoint> {
        let shown = self.moment.and(self.moment(training)).and_then(|(_, moment)| moment.at);
        shown.or(training.history.curve.last().copied())
    }

    fn neighbours<'a>(&self, training: &'a TrainAnswer) -> &'a [(Label, f64)] {
        self.moment(training).and_then(|(_, moment)| moment.neighbours.get(self.word)).map_or(&[], Vec::as_slice)
    }

    fn draw_run(&self, screen: &mut Screen, area: Rect, training: &TrainAnswer) {
        let Some(mut plot) = training.plot() else {
            let mut inner = screen.panel(area, training.method.title());
            let how = "This method solves for its vectors in one go, so it has no loss to follow.";
            screen.write_wrapped(&mut inner, how, screen.theme.faint);
            return draw_result(screen, &mut inner, training);
        };
        let mut inner = screen.panel(area, &plot.title);
        draw_result(screen, &mut inner, training);
        if let Some(at) = self.loss(training) {
            plot.points.push(Point::new([at.epoch, at.loss], "", Ink::Plain));
            screen.caption(area, &format!("loss {}", text::fixed(at.loss, 3)));
        }
        widgets::plot(screen, inner, &plot, None);
    }

    fn draw_neighbours(&mut self, screen: &mut Screen, area: Rect, training: &TrainAnswer) {
        let (history, Some((place, moment))) = (&training.history, self.moment(training)) else { return };
        let mut title = Line::from(Span::styled("nearest to", screen.theme.title));
        for label in history.watched.iter().cycle().skip(self.word).take(history.watched.len()) {
            let (gap, style) =
                if title.spans.len() == 1 { ("", screen.theme.title) } else { (" ·", screen.theme.faint) };
            title.push_span(Span::styled(format!("{gap} {}", label.shown), style));
        }
        let inner = screen.panel_with(area, title);
        screen.caption(area, &moment.at.map(|at| format!("at epoch {}", text::fixed(at.epoch, 2))).unwrap_or_default());
        let before = place.checked_sub(1).map(|before| &history.moments[before].neighbours[self.word]);
        let neighbours = self.neighbours(training);
        widgets::ranked(screen, inner, &mut self.cursor, neighbours.len(), 1.0, |row| {
            let (label, score) = neighbours[row].clone();
            let is_new =
                row < SETTLED && before.is_some_and(|before| before.iter().take(SETTLED).all(|near| near.0 != label));
            Ranked { rank: Some(row + 1), label, score, remark: if is_new { "new" } else { "" } }
        });
    }
}

/// Says what became of a finished run, in the last rows of an area.
fn draw_result(screen: &mut Screen, area: &mut Rect, training: &TrainAnswer) {
    let Some(made) = &training.made else { return };
    let model = &made.entry.model;
    let dimensions = model.vectors.as_ref().map_or(0, |vectors| vectors.run_dimensions());
    let tokens = model.facts.tokens.unwrap_or(0) as usize;
    let [words, dimensions, tokens] = [(model.words.len(), "word"), (dimensions, "dimension"), (tokens, "token")]
        .map(|(number, noun)| text::plural(number, noun));
    let size = Span::styled(format!("{words} · {dimensions} · {tokens}"), screen.theme.faint);
    let lines = widgets::wrap([size], area.width.into());
    screen.write(&mut widgets::take_bottom(area, lines.len()), lines);
}

impl View for TrainingView {
    type Answer = TrainAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←→", label: "replay" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("W", Action::Word, "word", "show the next of the watched words: the focus, the marks, or --watch LIST"),
        bind("m", Action::Method, "method", "train again by another method"),
        bind("e", Action::Edit, "edit", "change the command and train again"),
        bind("s", Action::Save, "save", "write the current model to a file").like("save"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let mut query = query.downcast::<TrainArgs>()?.clone();
        let marks = session.marked.iter().filter(|&mark| session.focus() != Some(mark));
        let chosen: Vec<_> = session.focus().into_iter().chain(marks).collect();
        query.watch = query.watch.or_else(|| (!chosen.is_empty()).then(|| List::of(chosen)));
        Some(Self { query, word: 0, moment: None, cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn is_outdated(&self, training: &TrainAnswer, session: &Session) -> bool {
        training.made.as_ref().zip(session.model()).is_some_and(|(made, model)| !Arc::ptr_eq(&made.entry.model, model))
    }

    fn step(&mut self, step: Motion, training: &TrainAnswer) {
        let (Some((place, _)), count) = (self.moment(training), training.history.moments.len()) else { return };
        // Most of the change comes early, so strides there are short.
        let stride = 1 + place / 8;
        match step {
            Motion::Left => self.moment = Some(place.saturating_sub(stride)),
            Motion::Right => self.moment = Some(place + stride).filter(|&next| next + 1 < count),
            Motion::First => self.moment = Some(0),
            Motion::Last => self.moment = None,
            _ => self.cursor.step(step, self.neighbours(training).len()),
        }
    }

    fn selected(&self, training: &TrainAnswer) -> Option<Term> {
        self.cursor.of(self.neighbours(training)).map(|(label, _)| label.term.clone())
    }

    fn explain(&self, training: &TrainAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let (at, first) = (self.loss(training)?, training.history.curve.first()?);
        let prose = format!(
            "The loss is how wrong the model's guesses were, on average, for a pair of words; it began at {}. An epoch is \
            one pass over the text. When the curve is flat, more epochs add little. Losses of different methods or \
            texts cannot be compared.",
            text::fixed(first.loss, 3)
        );
        Some(Explanation::new(format!("loss {} at epoch {}", text::fixed(at.loss, 3), text::fixed(at.epoch, 2)), prose))
    }

    fn offers(&self, action: Action, training: Option<&TrainAnswer>, _: &Session) -> bool {
        match action {
            Action::Word => training.is_some_and(|training| training.history.watched.len() > 1),
            Action::Method | Action::Save => training.is_some_and(|training| training.made.is_some()),
            Action::Edit => true,
        }
    }

    fn act(&mut self, action: Action, training: Option<&TrainAnswer>, _: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Word => {
                self.word = (self.word + 1) % training.map_or(1, |training| training.history.watched.len());
                Reply::Done
            }
            Action::Method => {
                let items = Method::NAMES.iter().map(|(method, name)| ((*name).into(), method.title().into()));
                Reply::Choose { title: "train again by", items: items.collect() }
            }
            Action::Edit => Reply::Type(format!("{} ", Query::from(self.query.clone()).line())),
            Action::Save => Reply::Type("save ".into()),
        })
    }

    fn accept(&mut self, _: Action, name: &str, _: Option<&TrainAnswer>, _: &mut Session) -> Result<Reply> {
        let TrainingArgs { dim, seed, .. } = self.query.training;
        let training = TrainingArgs { method: Method::from_name(name), dim, seed, ..TrainingArgs::default() };
        Ok(Reply::show(TrainArgs { training, output: OutputArgs::default(), ..self.query.clone() }))
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, training: &TrainAnswer) {
        let (run, neighbours) = screen.beside(area, 58);
        self.draw_run(screen, run, training);
        if let Some(area) = neighbours {
            self.draw_neighbours(screen, area, training);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::app::TerminalRequest;
    use crate::tui::testing::Explorer;

    #[test]
    fn a_run_is_shown_and_replayed_and_its_model_opens_beside_the_others() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("train sample:tiny --epochs 40 --watch king,cat");
        explorer.shows("skip-gram: loss after 40.0 of 40 epochs").shows("nearest to king · cat").shows("queen");
        explorer.press("H").shows("The loss is how wrong").press("H");
        explorer.shows("at epoch 40.00").press("g").shows("at epoch 0.4").press("→ W").shows("at epoch 0.8");
        explorer.shows("nearest to cat · king").press("M").shows("tiny-sgns").shows("skip-gram · not saved");
        assert!(
            !explorer
                .press("esc q")
                .terminal_requests()
                .iter()
                .any(|request| matches!(request, TerminalRequest::Exit(_)))
        );
    }

    #[test]
    fn a_text_in_another_encoding_is_read_by_the_option_that_is_advised() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("menu.txt");
        std::fs::write(&file, b"un caf\xe9 noir et un th\xe9 vert\n".repeat(9)).unwrap();
        let train = format!("train {} --dim 2 --epochs 1", file.display());
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run(&train).shows("--encoding windows-1252");
        explorer
            .run(&format!("{train} --encoding windows-1252 --runs 3"))
            .run("open menu-sgns")
            .run("neighbours café")
            .shows("thé");
        explorer.shows("6 × 2 · 3 runs");
    }

    #[test]
    fn a_run_stays_while_its_model_is_saved_and_leaves_when_another_is_current() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("train sample:tiny --epochs 2").run(&format!("save {}/run.firth", folder.path().display()));
        explorer.shows("2.0 of 2 epochs").run("open textbook").shows("[Model]").lacks("2.0 of 2 epochs");
    }

    #[test]
    fn another_method_is_a_key_away_and_the_focus_is_watched() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("focus king").run("train sample:tiny --epochs 2").press("m end ↑ enter");
        explorer.shows("tiny-svd").shows("no loss to follow").shows("nearest to king").shows("1 queen");
    }

    #[test]
    fn a_failed_run_says_why_and_its_command_can_be_mended() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("train sample:tiny --rate 99").shows("diverged").press("e").shows("train sample:tiny --rate 99");
    }
}
