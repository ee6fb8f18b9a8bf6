//! The WEAT view: each word's association, and the result against what chance gives.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Stage, bar_row, figure, largest};
use crate::analysis::bias::weat::{PUBLISHED, Published, SETS};
use crate::error::Result;
use crate::math::permutation::Permutations;
use crate::model::Term;
use crate::plot::Ink;
use crate::query::args::SpaceArgs;
use crate::query::bias::weat::{WeatAnswer, WeatArgs};
use crate::query::{Query, paths, unparse};
use crate::report::Value;
use crate::syntax::list::List;
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{lists, options};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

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
        List::of(pairs.iter().map(|pair| &pair.0)),
        List::of(pairs.iter().map(|pair| &pair.1)),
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
        let (panel, detail) = screen.beside(area, 56);
        let parts = &answer.test.parts;
        let names = answer.names();
        // A target leans to A or B, and an attribute to X or Y.
        let ends = if parts[self.cursor.at(parts.len())].is_target() { [3, 2] } else { [1, 0] };
        let inner = screen.panel(panel, &format!("{} ◂ ▸ {}", names[ends[0]], names[ends[1]]));
        screen.caption(panel, &options::caption(&answer.space, None));
        let largest = largest(parts.iter().map(|part| part.association));
        let row = |screen: &Screen, row: usize, is_selected| {
            let part = parts[row];
            let width = usize::from(inner.width).saturating_sub(1);
            let mut line =
                bar_row(screen, &answer.space.words().label(part.id), is_selected, [part.association, largest], width);
            line.spans.insert(0, Span::styled(SETS[part.set], screen.theme.ink(Ink::Series(2 + part.set))));
            line
        };
        // The test sets X against Y, so both stay in sight for as long as the cursor is among them.
        let targets = parts.iter().filter(|part| part.is_target()).count();
        if targets > inner.height.into() && self.cursor.at(parts.len()) < targets {
            widgets::list_with_both_ends(screen, inner, &mut self.cursor, targets, row);
        } else {
            widgets::list(screen, inner, &mut self.cursor, parts.len(), row);
        }
        if let Some(area) = detail {
            draw_result(screen, area, answer, self.cursor.at(parts.len()));
        }
    }
}

fn draw_result(screen: &mut Screen, panel: Rect, answer: &WeatAnswer, at: usize) {
    let theme = screen.theme;
    let test = &answer.test;
    let mut area = screen.panel(panel, "does X go with A, and Y with B?");
    let set = |(set, name): (usize, String)| {
        let mut line = figure(
            &format!("  {name}"),
            test.parts.iter().filter(|part| part.set == set).count().to_string(),
            theme.faint,
            Rect { width: area.width.saturating_sub(1), ..area },
        );
        line.spans.insert(0, Span::styled(SETS[set], theme.ink(Ink::Series(2 + set))));
        line
    };
    let part = test.parts[at];
    let shown = |value: f64| Value::from(value).shown();
    let mut lines: Vec<Line> = answer.names().into_iter().enumerate().map(set).collect();
    lines.extend([Line::default(), figure("effect size", shown(test.effect_size), theme.title, area)]);
    lines.extend(answer.sd.map(|sd| figure("  sd over the runs", shown(sd), Style::new(), area)));
    lines.extend([
        figure(
            &format!("  without {}", answer.space.words().label(part.id).shown),
            shown(part.effect_size_without),
            Style::new(),
            area,
        ),
        figure(
            if test.permutations.exact { "p, exact" } else { "p, sampled" },
            shown(test.p_value()),
            theme.title,
            area,
        ),
    ]);
    screen.write(&mut area, lines);
    screen.write_wrapped(
        &mut area,
        &answer.verdict(),
        if test.decisive_word().is_some() { theme.note } else { Style::new() },
    );
    if area.height >= 4 {
        let splits = [test.permutations.as_extreme(1.0), test.permutations.splits.len()].map(text::thousands);
        let remark = format!("{} of {} splits reach ↑", splits[0], splits[1]);
        screen.caption(panel, &remark);
        let height = usize::from(area.height - 1).min(10);
        draw_splits(screen, widgets::take_bottom(&mut area, height), &test.permutations);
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
    let bars = widgets::histogram(&counts, 1, rows, |bin| if bin >= observed { theme.matched } else { theme.faint });
    screen.write(&mut { area }, bars);
    screen.put(area, rows, Span::styled(text::pad_start("↑", observed + 1), screen.theme.matched));
}
