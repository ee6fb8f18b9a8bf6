//! The WEAT view: each word's association, and the result against what chance gives.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::drawing::{self, BarColumns};
use super::{Stage, explanations};
use crate::analysis::bias::weat::{PUBLISHED, Published, SETS};
use crate::error::Result;
use crate::math::permutation::Permutations;
use crate::model::Term;
use crate::query::args::SpaceArgs;
use crate::query::bias::weat::{WeatAnswer, WeatArgs};
use crate::query::{Answer, Query, paths, unparse};
use crate::report::Value;
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{lists, options};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// What a test asks.
const QUESTION: &str = "does X go with A, and Y with B?";
/// The fewest rows for a box with the histogram of the splits.
const HISTOGRAM_ROWS: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    View,
    Test,
    Space,
}

/// A test's words and its result.
pub struct WeatView {
    query: WeatArgs,
    cursor: Cursor,
}

/// A published test of which the model has most words, or else one made of what is being audited.
pub fn example(session: &Session) -> WeatArgs {
    let knows = |word: &Term| session.find(word).is_some();
    let is_known = |list: &List| {
        list.words_in_memory().is_some_and(|words| 2 * words.iter().filter(|word| knows(word)).count() > words.len())
    };
    let from_career = PUBLISHED.iter().skip_while(|test| test.name != "career").chain(&PUBLISHED);
    if let Some(test) = from_career.into_iter().find(|test| test.lists().iter().all(is_known)) {
        return WeatArgs::of([List::of([test.name])]);
    }
    let (Some(pairs), Some(mut words)) =
        (session.audited.pairs.pairs_in_memory(), session.audited.words.words_in_memory())
    else {
        // No view reads a file, so the test's own error says which words to supply.
        return WeatArgs::of([List::of(["career"])]);
    };
    words.retain(knows);
    words.truncate(50);
    let (x, y) = words.split_at(words.len() / 2);
    WeatArgs::of([
        List::of(x),
        List::of(y),
        List::of(pairs.iter().map(|pair| &pair.0).filter(|word| knows(word))),
        List::of(pairs.iter().map(|pair| &pair.1).filter(|word| knows(word))),
    ])
}

impl View for WeatView {
    type Answer = WeatAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        super::view_key(Action::View),
        bind("t", Action::Test, "test", "choose a published test, or four lists of your own"),
        options::space_key(Action::Space),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<WeatArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, answer: &WeatAnswer) {
        self.cursor.step(step, answer.test.parts.len());
    }

    fn selected(&self, answer: &WeatAnswer) -> Option<Term> {
        self.cursor.of(&answer.test.parts).map(|part| answer.space.words().label(part.id).term)
    }

    fn explain(&self, answer: &WeatAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        Some(explanations::association(answer, self.cursor.at(answer.test.parts.len())))
    }

    fn offers(&self, action: Action, _: Option<&WeatAnswer>, session: &Session) -> bool {
        action != Action::Space || options::has_spaces(session)
    }

    fn act(&mut self, action: Action, _: Option<&WeatAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::View => Stage::Weat.next(session),
            Action::Test => {
                let item = |test: &Published| (test.name.into(), test.sets.join(", "));
                let own = (lists::TYPE_OWN.into(), "four lists: X Y A B".into());
                Reply::Choose { title: "tests", items: [own].into_iter().chain(PUBLISHED.iter().map(item)).collect() }
            }
            Action::Space => options::next_space(&mut self.query.space, session),
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&WeatAnswer>, _: &mut Session) -> Result<Reply> {
        if text == lists::TYPE_OWN {
            let text = self.query.lists().map(|lists| lists.map(|list| list.to_string()).join(" ")).unwrap_or_default();
            return Ok(Reply::Ask { prompt: "X Y A B", text });
        }
        if !text.is_empty() {
            self.query.sets = unparse::split(text).iter().map(|list| paths::list(list)).collect::<Result<_>>()?;
            self.cursor = Cursor::default();
        }
        Ok(Reply::Done)
    }

    fn switch_model(&mut self, _: &Session) {
        self.query.space = SpaceArgs::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, answer: &WeatAnswer) {
        Stage::Weat.draw_strip(screen, &mut area);
        let at = self.cursor.at(answer.test.parts.len());
        let (mut list, detail) = drawing::split(screen, area, 54);
        // The verdict is never cut: with too little room beside the list, it has the whole width above it.
        let has_room = |panel: &Rect| result(screen, drawing::inside(*panel), answer).len() + 2 <= panel.height.into();
        match detail.filter(has_room) {
            Some(panel) => draw_result(screen, panel, answer, at),
            None => {
                list = area;
                let lines = result(screen, drawing::inside(area), answer);
                drawing::fitted_panel(screen, &mut list, QUESTION, lines);
            }
        }
        self.draw_words(screen, list, answer);
    }
}

impl WeatView {
    fn draw_words(&mut self, screen: &mut Screen, panel: Rect, answer: &WeatAnswer) {
        let theme = screen.theme;
        let parts = &answer.test.parts;
        let at = self.cursor.at(parts.len());
        // A target leans to A or B, and an attribute to X or Y.
        let mut sides = answer.sides.clone();
        if !parts[at].is_target() {
            let [x, y, ..] = answer.names();
            sides.names = [y, x];
        }
        let inner = drawing::sided_panel(screen, panel, "", &sides);
        screen.caption(panel, &options::caption(&answer.space, None));
        let label = |row: usize| answer.space.words().label(parts[row].id);
        let names = (0..parts.len()).map(|row| label(row).shown);
        let width = usize::from(inner.width).saturating_sub(1);
        let columns = BarColumns::new(names, parts.iter().map(|part| part.association), 1, width);
        let row = |screen: &Screen, row: usize, is_selected| {
            let hue = answer.hue(parts[row].set);
            let mut line = columns.row(screen, &label(row), is_selected, parts[row].association, hue);
            line.spans.insert(0, Span::styled(SETS[parts[row].set], theme.signed(hue)));
            line
        };
        // The test sets X against Y, so both stay in sight for as long as the cursor is among them.
        let targets = parts.iter().filter(|part| part.is_target()).count();
        if targets > inner.height.into() && at < targets {
            widgets::list_with_both_ends(screen, inner, &mut self.cursor, targets, row);
        } else {
            widgets::list(screen, inner, &mut self.cursor, parts.len(), row);
        }
    }
}

/// The effect size, the p-value and the verdict.
fn result(screen: &Screen, area: Rect, answer: &WeatAnswer) -> Vec<Line<'static>> {
    let theme = screen.theme;
    let test = &answer.test;
    let figure = |value: f64| Span::styled(Value::from(value).shown(), theme.title);
    let mut figures = vec![("effect size".into(), figure(test.effect_size))];
    figures.extend(answer.sd.map(|sd| ("its sd over the runs".into(), figure(sd))));
    figures.push((if test.permutations.exact { "p, exact" } else { "p, sampled" }.into(), figure(test.p_value())));
    let style = if test.decisive_word().is_some() { theme.note } else { Style::new() };
    [drawing::named_figures(figures, area.width), drawing::paragraph(&answer.verdict(), style, area)].concat()
}

/// The result, the four sets and what the selected word adds, with the histogram under them if there is room.
fn draw_result(screen: &mut Screen, mut area: Rect, answer: &WeatAnswer, at: usize) {
    let theme = screen.theme;
    let test = &answer.test;
    let inner = drawing::inside(area);
    let mut lines = result(screen, inner, answer);
    let set = |(set, name): (usize, String)| {
        let size = test.parts.iter().filter(|part| part.set == set).count();
        let name = Span::styled(format!("{} {name}", SETS[set]), theme.signed(answer.hue(set)));
        Line::from_iter([name, Span::styled(format!(", {}", text::plural(size, "word")), theme.faint)])
    };
    let part = test.parts[at];
    let without = format!("effect without {}", answer.space.words().label(part.id).shown);
    let without =
        drawing::named_figures(vec![(without, Value::from(part.effect_size_without).shown().into())], inner.width);
    let sets: Vec<Line> =
        [Line::default()].into_iter().chain(answer.names().into_iter().enumerate().map(set)).collect();
    for more in [sets, without] {
        if lines.len() + more.len() <= inner.height.into() {
            lines.extend(more);
        }
    }
    let panel = area;
    if lines.len() + 2 + HISTOGRAM_ROWS <= area.height.into() {
        drawing::fitted_panel(screen, &mut area, QUESTION, lines);
        area = screen.panel(area, "what chance gives");
    } else {
        area = screen.panel(area, QUESTION);
        screen.write(&mut area, lines);
    }
    if area.height >= 3 {
        let [reaching, all] = [test.permutations.as_extreme(1.0), test.permutations.splits.len()].map(text::thousands);
        screen.caption(panel, &format!("{reaching} of {all} splits reach ↑"));
        draw_splits(screen, area, &test.permutations);
    }
}

/// A histogram of the statistic over the splits, with an arrow under the one that was observed.
fn draw_splits(screen: &mut Screen, area: Rect, permutations: &Permutations) {
    let width = usize::from(area.width).max(1);
    let rows = usize::from(area.height) - 1;
    let (low, high) =
        permutations.splits.iter().fold((f64::MAX, f64::MIN), |(low, high), &split| (low.min(split), high.max(split)));
    let bin = |split: f64| (((split - low) / (high - low) * width as f64) as usize).min(width - 1);
    let mut counts = vec![0usize; width];
    let observed = bin(permutations.observed);
    for &split in permutations.splits.iter() {
        counts[bin(split)] += 1;
    }
    let theme = screen.theme;
    let bars = widgets::histogram(&counts, 1, rows, |bin| if bin >= observed { theme.title } else { theme.faint });
    screen.write(&mut { area }, bars);
    screen.put(area, rows, Span::styled(text::pad_start("↑", observed + 1), theme.title));
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_verdict_is_whole_however_little_room_there_is() {
        let mut explorer = Explorer::on(&["sample:english"]);
        insta::assert_snapshot!(explorer.run("weat flowers").screen());
        for (width, height) in [(80, 12), (60, 24), (200, 50)] {
            let screen = explorer.resize(width, height).screen();
            assert!(["missing,", "still", "1.2037"].iter().all(|word| screen.contains(word)), "{screen}");
        }
    }
}
