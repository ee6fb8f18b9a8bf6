//! The Search pane: the vocabulary, narrowed as you type, and a preview of the selected word.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use crate::error::Result;
use crate::model::{Term, WordId};
use crate::query::Query;
use crate::query::args::SKIMMED_ROWS;
use crate::query::words::neighbours::{NeighboursAnswer, NeighboursArgs};
use crate::query::words::search::{SearchAnswer, SearchArgs};
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

/// The most rows of the preview that the vector takes.
const STRIP_ROWS: usize = 4;

#[derive(Clone, Copy)]
pub enum Action {
    Regex,
}

/// A search of the vocabulary.
pub struct SearchView {
    field: Field,
    regex: bool,
    k: usize,
    cursor: Cursor,
}

impl SearchView {
    fn new(pattern: &str, regex: bool, k: usize) -> Self {
        Self { field: Field::new("type a word, or part of one").with(pattern), regex, k, cursor: Cursor::default() }
    }

    fn search(&self, k: usize) -> Query {
        let pattern = Some(self.field.text().trim().to_owned()).filter(|pattern| !pattern.is_empty());
        SearchArgs { pattern, regex: self.regex, k }.into()
    }

    fn current(&self, hits: &SearchAnswer) -> Option<WordId> {
        self.cursor.of(&hits.matches.best).copied()
    }
}

impl Home for SearchView {
    fn home() -> Self {
        let mut view = Self::new("", false, SKIMMED_ROWS);
        view.field.start();
        view
    }
}

impl View for SearchView {
    type Answer = SearchAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] =
        &[bind("r", Action::Regex, "regex", "match loosely, or by regular expression")];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        query
            .downcast::<SearchArgs>()
            .map(|search| Self::new(search.pattern.as_deref().unwrap_or_default(), search.regex, search.k))
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.cursor.wanted(self.k, SKIMMED_ROWS, options::vocabulary_size(session));
        Some(self.search(k))
    }

    fn all_rows(&self, _: &Session) -> Option<Query> {
        self.search(self.k).for_all_rows()
    }

    fn detail(&self, hits: &SearchAnswer, session: &Session) -> Option<Query> {
        Some(
            NeighboursArgs { k: usize::from(session.size.height).max(1), ..NeighboursArgs::of(self.selected(hits)?) }
                .into(),
        )
    }

    fn step(&mut self, step: Motion, hits: &SearchAnswer) {
        self.cursor.step(step, hits.matches.best.len());
    }

    fn selected(&self, hits: &SearchAnswer) -> Option<Term> {
        self.current(hits).map(|id| hits.model.words.label(id).term)
    }

    fn act(&mut self, Action::Regex: Action, _: Option<&SearchAnswer>, _: &mut Session) -> Result<Reply> {
        self.regex = !self.regex;
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, hits: Option<&SearchAnswer>, session: &mut Session) {
        // With the model still loading, the word is taken as typed.
        let typed = || Some(Term::from(self.field.text().trim())).filter(|term| !term.text.is_empty() && !self.regex);
        if let Some(word) = hits.map_or_else(typed, |hits| self.selected(hits)) {
            session.follow(word);
        }
    }

    fn follow(&mut self, word: &Term, hits: Option<&SearchAnswer>, session: &Session) {
        let is_selected = hits.and_then(|hits| self.selected(hits)).as_ref() == Some(word);
        if session.focus() == Some(word) && !is_selected && !self.field.is_typing() {
            *self = Self::new(&word.to_string(), false, self.k);
        }
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, hits: &SearchAnswer) {
        let (list, preview) = screen.beside(area, 50);
        let words = &hits.model.words;
        let matches = &hits.matches;
        let title = match matches.total {
            all if all == words.len() => text::plural(all, "word"),
            some => format!("{} of {}", text::thousands(some), text::plural(words.len(), "word")),
        };
        let inner = screen.panel(list, &title);
        let place = if words.scheme().is_tokenizer() { "id" } else { "rank" };
        screen.caption(list, &if self.regex { format!("regular expression · {place}") } else { place.into() });
        if matches.total == 0 {
            screen.put(inner, 0, Span::styled("nothing matches; try fewer letters", screen.theme.faint));
        }
        let number_width = text::thousands(words.len()).len();
        let word_width = usize::from(inner.width).saturating_sub(number_width + 2);
        widgets::list(screen, inner, &mut self.cursor, matches.best.len(), |screen, row, is_selected| {
            let id = matches.best[row];
            let label = words.label(matches.best[row]);
            let [mark, word, padding] = widgets::word(screen, &label, word_width, is_selected, Style::new());
            let lit = if is_selected { Vec::new() } else { hits.pattern.lit(&word.content) };
            let number = text::pad_start(&number_of(hits, id), number_width + 1);
            let spans = [mark].into_iter().chain(light(&word, &lit, screen.theme.matched));
            spans.chain([padding, Span::styled(number, screen.theme.faint)]).collect()
        });
        if let Some(area) = preview {
            draw_preview(screen, area, hits, self.current(hits));
        }
    }
}

/// A word's id in a tokenizer's vocabulary, and otherwise its rank.
fn number_of(hits: &SearchAnswer, id: WordId) -> String {
    if hits.model.words.scheme().is_tokenizer() { id.0.to_string() } else { text::thousands(id.row() + 1) }
}

/// A span in pieces, with the characters at some places in another style.
fn light(word: &Span, places: &[usize], lit: Style) -> Vec<Span<'static>> {
    let mut place = 0;
    let piece = |grapheme: &str| {
        let style = if places.contains(&place) { lit } else { word.style };
        place += grapheme.chars().count();
        Span::styled(grapheme.to_owned(), style)
    };
    word.content.graphemes(true).map(piece).collect()
}

fn draw_preview(screen: &mut Screen, area: Rect, hits: &SearchAnswer, id: Option<WordId>) {
    let model = &hits.model;
    let theme = screen.theme;
    let mut area = screen.panel(area, &id.map(|id| model.words.label(id).shown).unwrap_or_default());
    let Some(id) = id else { return };
    let vector = model.vectors.as_ref().map(|vectors| vectors.row(id));
    let norm = vector.as_ref().map(|vector| vector.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt());
    let facts = [
        Some(format!("{} {}", if model.words.scheme().is_tokenizer() { "id" } else { "rank" }, number_of(hits, id))),
        model.words.frequency(id).map(|count| format!("count {}", text::thousands(count))),
        norm.map(|norm| format!("norm {}", text::fixed(norm, 2))),
        model
            .counts
            .as_ref()
            .filter(|_| norm.is_none())
            .map(|counts| text::plural(counts.cells().stored_in(id.row()), "cell")),
    ];
    screen.write_wrapped(&mut area, &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), Style::new());
    if let Some(vector) = vector {
        let mut strip = widgets::strip(&vector, area.width.into(), theme);
        let rows = STRIP_ROWS.max(usize::from(area.height) / 4);
        if strip.len() > rows {
            strip.truncate(rows);
            strip.push(
                Span::styled(format!("the first {} of {}", rows * usize::from(area.width), vector.len()), theme.faint)
                    .into(),
            );
        }
        screen.write(&mut area, strip);
    }
    screen.write(&mut area, [""]);
    if let Some(nearest) = screen.detail::<NeighboursAnswer>() {
        let words = nearest.target.space.words();
        let room = usize::from(area.width).saturating_sub(8);
        let word_width = (room * 3 / 5).min(24);
        let rows = nearest.best.iter().map(|near| {
            let figures =
                format!("{} {:>6} ", text::pad(&words.label(near.id).shown, word_width), text::fixed(near.score, 3));
            Line::from_iter([figures.into(), Span::styled(widgets::bar(near.score, room - word_width), theme.accent)])
        });
        screen.write(&mut area, [Span::styled("nearest", theme.faint).into()].into_iter().chain(rows));
    } else if let Some(error) = screen.detail_error() {
        screen.write_wrapped(&mut area, &error.headline(), theme.faint);
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_misspelling_finds_its_word_and_previews_it() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).type_in("cofee").screen());
    }

    #[test]
    fn enter_straight_after_typing_takes_the_new_list() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.press("q u e e enter tab").shows("nearest to queen");
        explorer.press("shift-tab r /").type_in("^k.*g$").shows("1 of").type_in("(").shows("bad regular expression");
    }
}
