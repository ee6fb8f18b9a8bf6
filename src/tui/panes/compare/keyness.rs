//! The key words of two corpora side by side, over the counts and the lines of the selected one.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::compare::frequency::Occurrences;
use crate::analysis::compare::keyness::{KeyWord, KeynessMeasure};
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{FilterArgs, ModelsArgs, SKIMMED_ROWS};
use crate::query::compare::frequency::{shown_count, shown_rate};
use crate::query::compare::keyness::{KeyCorpus, KeynessAnswer, KeynessArgs};
use crate::query::counts::concordance::{ConcordanceAnswer, ConcordanceArgs};
use crate::query::{Answer, Query};
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::counts::concordance;
use crate::tui::panes::{options, sides};
use crate::tui::screen::{Screen, row_of};
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The cells that each figure takes, with the gap before it.
const LIKELIHOOD_WIDTH: usize = 7;
const RATIO_WIDTH: usize = 10;
const RATE_WIDTH: usize = 11;
/// From this width a list has room for both corpora's rates.
const ROOM_FOR_RATES: u16 = 72;
/// Below this width only the selected list is shown.
const TWO_LISTS: u16 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Text,
    Measure,
    Floor,
    Models,
    Filter,
}

/// One of the two lists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Target,
    Reference,
}

impl Column {
    const BOTH: [Self; 2] = [Self::Target, Self::Reference];

    fn corpus(self, keyness: &KeynessAnswer) -> &KeyCorpus {
        if self == Self::Target { &keyness.target } else { &keyness.reference }
    }

    /// The words that are key in this corpus, the most key first.
    fn words(self, keyness: &KeynessAnswer) -> Vec<&KeyWord> {
        keyness.rows().iter().filter(|word| word.favours_target == (self == Self::Target)).collect()
    }

    fn count(self, word: &KeyWord) -> Occurrences {
        if self == Self::Target { word.target } else { word.reference }
    }

    fn other(self) -> Self {
        if self == Self::Target { Self::Reference } else { Self::Target }
    }

    /// A word's occurrences per million tokens of this corpus.
    fn rate(self, word: &KeyWord, keyness: &KeynessAnswer) -> String {
        shown_rate(self.count(word), self.corpus(keyness).tokens)
    }

    fn style(self, screen: &Screen, keyness: &KeynessAnswer) -> Style {
        sides::style(&self.corpus(keyness).name, screen)
    }
}

/// Two lists of key words, which scroll together.
pub struct KeynessView {
    query: KeynessArgs,
    column: Column,
    row: Cursor,
}

/// The rows for lines of text under the lists.
fn line_rows(keyness: &KeynessAnswer, session: &Session) -> usize {
    if keyness.target.has_text || keyness.reference.has_text { usize::from(session.size.height) / 6 } else { 0 }
}

/// A figure that may be a lower bound, which is then rounded down.
fn figure(size: f64, places: i32, word: &KeyWord) -> String {
    if word.is_exact() {
        return text::fixed(size, places as usize);
    }
    let scale = 10f64.powi(places);
    format!("≥{}", text::fixed((size * scale).floor() / scale, places as usize))
}

/// The ratio of a word's two rates in words: "8.6 times as frequent".
fn ratio(word: &KeyWord) -> String {
    let ratio = word.size(KeynessMeasure::LogRatio).exp2();
    match word.is_exact() {
        true => format!("{} times as frequent", text::fixed(ratio, 1)),
        false => format!("at least {} times as frequent", text::fixed((10.0 * ratio).floor() / 10.0, 1)),
    }
}

impl KeynessView {
    fn word<'a>(&self, keyness: &'a KeynessAnswer) -> Option<&'a KeyWord> {
        self.row.of(&self.column.words(keyness)).copied()
    }

    fn draw_column(&mut self, screen: &mut Screen, panel: Rect, keyness: &KeynessAnswer, column: Column) {
        let theme = screen.theme;
        let by = keyness.query.by;
        let words = column.words(keyness);
        let title = [Span::styled("key in ", theme.title), sides::heading(&column.corpus(keyness).name, screen)];
        let mut area = screen.panel_with(panel, Line::from_iter(title));
        let rated = if area.width >= ROOM_FOR_RATES { &Column::BOTH[..] } else { &[] };
        let room =
            usize::from(area.width).saturating_sub(1 + LIKELIHOOD_WIDTH + RATIO_WIDTH + rated.len() * RATE_WIDTH);
        let word_width = (room / 2).clamp(room.min(12), 16);
        let heading = |name: &str, measure, width| match measure == by {
            true => Span::styled(text::pad_start(&format!("↓{name}"), width), theme.key),
            false => Span::styled(text::pad_start(name, width), theme.faint),
        };
        let headings = [
            " ".repeat(word_width + 1).into(),
            heading("G²", KeynessMeasure::LogLikelihood, LIKELIHOOD_WIDTH),
            heading("logRatio", KeynessMeasure::LogRatio, RATIO_WIDTH),
        ];
        let mut headings = Line::from_iter(headings);
        for side in rated {
            let name = text::pad_start(&text::escape(&side.corpus(keyness).name), RATE_WIDTH - 1);
            headings.push_span(Span::styled(format!(" {name}"), side.style(screen, keyness)));
        }
        screen.caption(panel, if rated.is_empty() { "" } else { "under each name, its rate per million" });
        screen.write(&mut area, [headings]);

        let selected = (column == self.column).then(|| self.row.at(words.len()));
        let in_sight = self.row.scroll(self.column.words(keyness).len().max(area.height.into()), area.height.into());
        let best = keyness.ranked[0].size(by).max(f64::MIN_POSITIVE);
        for (place, row) in (in_sight.start..in_sight.end.min(words.len())).enumerate() {
            let word = words[row];
            let is_selected = selected == Some(row);
            let label = keyness.words.label(word.word);
            let mut line = Line::from_iter(widgets::word(screen, &label, word_width, is_selected, Style::new()));
            let cell = |measure, places, width| {
                let style = if measure == by { Style::new() } else { theme.faint };
                Span::styled(text::pad_start(&figure(word.size(measure), places, word), width), style)
            };
            line.push_span(cell(KeynessMeasure::LogLikelihood, 0, LIKELIHOOD_WIDTH));
            line.push_span(cell(KeynessMeasure::LogRatio, 1, RATIO_WIDTH));
            let rates = rated.iter().map(|side| text::pad_start(&side.rate(word, keyness), RATE_WIDTH));
            line.extend(rates.map(|rate| Span::styled(rate, theme.faint)));
            if let Some(cells) = (room - word_width).checked_sub(1) {
                line.push_span(Span::styled(
                    format!(" {}", widgets::bar(word.size(by) / best, cells)),
                    column.style(screen, keyness),
                ));
            }
            screen.put(area, place, line);
            screen.clickable(row_of(area, place), 2 * row + column as usize);
            if is_selected {
                screen.put(Rect { x: area.x.saturating_sub(1), width: 1, ..area }, place, Span::styled("▶", theme.key));
            }
        }
    }

    fn draw_detail(&self, screen: &mut Screen, panel: Rect, keyness: &KeynessAnswer) {
        let word = self.word(keyness);
        let label = word.map(|word| keyness.words.label(word.word)).unwrap_or_default();
        let here = text::escape(&self.column.corpus(keyness).name);
        let title = word.map(|word| format!("{}: {} in {here}", label.shown, ratio(word)));
        let mut inner = screen.panel(panel, &title.unwrap_or_default());
        let remarks = [
            Some(text::plural(keyness.ranked.len(), "word")),
            Some(format!("{}+ times", keyness.query.min_count)),
            keyness.query.filter.describe().map(|filter| text::escape(&filter).into()),
        ];
        screen.caption(panel, &remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        let Some(word) = word else { return };
        let name = |column: Column| text::escape(&column.corpus(keyness).name);
        let name_width = text::width(&name(Column::Target)).max(text::width(&name(Column::Reference))).min(30);
        for column in Column::BOTH {
            let count = column.count(word);
            let rate = column.rate(word, keyness);
            let line = Line::from_iter([
                Span::styled(text::pad(&name(column), name_width), column.style(screen, keyness)),
                format!("{} per million", text::pad_start(&rate, 10)).into(),
                Span::styled(format!("  {}", shown_count(count)), screen.theme.faint),
            ]);
            screen.write(&mut inner, [line]);
        }
        if let Some(lines) = screen.detail::<ConcordanceAnswer>().filter(|lines| lines.word.term == label.term) {
            concordance::write_lines(screen, inner, &lines);
        }
    }
}

impl View for KeynessView {
    type Answer = KeynessAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("c d", Action::Text, "in the text", "the word in the text of both models"),
        bind("m", Action::Measure, "measure", "rank by log-likelihood (G²), or by the log₂ of the ratio"),
        super::models_key(Action::Models),
        bind("n", Action::Floor, "floor", "how often a word must occur in one of the two"),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<KeynessArgs>()?.clone(), column: Column::Target, row: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        // Either list may need the whole ranking to fill it.
        let k = if self.query.k == SKIMMED_ROWS { super::ALL_ROWS } else { self.query.k };
        Some(KeynessArgs { k, models: super::ends(&self.query.models, session), ..self.query.clone() }.into())
    }

    fn detail(&self, keyness: &KeynessAnswer, session: &Session) -> Option<Query> {
        let corpus = Some(self.column.corpus(keyness)).filter(|corpus| corpus.has_text)?;
        let models = ModelsArgs { models: Some(List::of([Term::bare(&corpus.name)])) };
        let k = line_rows(keyness, session).max(1);
        Some(ConcordanceArgs { k, models, ..ConcordanceArgs::of(self.selected(keyness)?, None) }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, keyness: &KeynessAnswer) {
        let step = match step {
            Motion::Left | Motion::Right => {
                let row = self.row.at(self.column.words(keyness).len());
                self.column = if step == Motion::Left { Column::Target } else { Column::Reference };
                Motion::To(row)
            }
            Motion::To(item) => {
                self.column = Column::BOTH[item % 2];
                Motion::To(item / 2)
            }
            vertical => vertical,
        };
        self.row.step(step, self.column.words(keyness).len());
    }

    fn selected(&self, keyness: &KeynessAnswer) -> Option<Term> {
        Some(keyness.words.label(self.word(keyness)?.word).term)
    }

    fn explain(&self, keyness: &KeynessAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let word = self.word(keyness)?;
        let shown = keyness.words.label(word.word).shown;
        let [here, there] = [self.column, self.column.other()].map(|side| &side.corpus(keyness).name);
        let evidence = figure(word.size(KeynessMeasure::LogLikelihood), 0, word);
        let log_ratio = figure(word.size(KeynessMeasure::LogRatio), 1, word);
        let prose = format!(
            "It is {} in {here} as in {there}; logRatio counts the doublings in that. G² is the evidence that \
            the rates differ at all. It grows with the counts, and chance passes 15 about once in 10,000 tries if \
            words fall independently, which within one text they do not.",
            ratio(word)
        );
        Some(Explanation::new(format!("G² {evidence} and logRatio {log_ratio} of \"{shown}\""), prose))
    }

    fn offers(&self, action: Action, keyness: Option<&KeynessAnswer>, _: &Session) -> bool {
        action != Action::Text
            || keyness.is_some_and(|keyness| self.column.corpus(keyness).has_text && self.word(keyness).is_some())
    }

    fn act(&mut self, action: Action, keyness: Option<&KeynessAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Text => match keyness.and_then(|keyness| Some((keyness, self.selected(keyness)?))) {
                Some((keyness, word)) => {
                    super::show_in_text(&self.column.corpus(keyness).name, &keyness.query.models, word, session)?
                }
                None => Reply::Done,
            },
            Action::Measure => {
                self.query.by = options::after_named(self.query.by);
                self.row = Cursor::default();
                Reply::Done
            }
            Action::Floor => Reply::Ask { prompt: "fewest occurrences", text: self.query.min_count.to_string() },
            Action::Models => super::ask_models(&self.query.models, session),
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        _: Option<&KeynessAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        match action {
            Action::Floor => self.query.min_count = options::parse_floor(text)?,
            Action::Models => self.query.models = super::parse_models(text, session)?,
            Action::Filter => self.query.filter = options::parse_filter(text, session)?,
            Action::Text | Action::Measure => {}
        }
        self.row = Cursor::default();
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, keyness: &KeynessAnswer) {
        super::example::draw_notice(screen, &mut area, &keyness.query.models);
        if area.height > 12 {
            let detail = widgets::take_bottom(&mut area, line_rows(keyness, screen.session) + 4);
            self.draw_detail(screen, detail, keyness);
        }
        if area.width < TWO_LISTS {
            return self.draw_column(screen, area, keyness, self.column);
        }
        let half = usize::from(area.width) / 2;
        self.draw_column(screen, widgets::take_left(&mut area, half), keyness, Column::Target);
        self.draw_column(screen, area, keyness, Column::Reference);
    }
}
