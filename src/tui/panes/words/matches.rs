//! A search's matches beside a preview of the selected one, for the Search pane and the list of marks.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use crate::analysis::words::search::Pattern;
use crate::model::{Term, WordId};
use crate::query::Query;
use crate::query::words::neighbours::{NeighboursAnswer, NeighboursArgs};
use crate::query::words::search::SearchAnswer;
use crate::text;
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::widgets::{self, Cursor, Listed, record};

/// The most rows of the preview that the vector takes.
const STRIP_ROWS: usize = 4;

/// The match under a cursor.
pub fn selected(hits: &SearchAnswer, cursor: &Cursor) -> Option<Term> {
    cursor.of(&hits.matches.best).map(|&id| hits.model.words.term(id))
}

/// The query for that match's neighbours, if the preview has room for them.
pub fn nearest(hits: &SearchAnswer, cursor: &Cursor, session: &Session) -> Option<Query> {
    let word = selected(hits, cursor).filter(|_| !session.is_collection() || session.size.width >= WIDE)?;
    Some(NeighboursArgs { k: usize::from(session.size.height).max(1), ..NeighboursArgs::of(word) }.into())
}

/// Draws the matches under a title. `filter` says what the view itself narrows them by.
pub fn draw(
    screen: &mut Screen,
    area: Rect,
    hits: &SearchAnswer,
    cursor: &mut Cursor,
    title: &str,
    filter: Option<&str>,
) {
    let words = &hits.model.words;
    let (list, preview) = if words.is_collection() { screen.for_texts(area) } else { screen.beside(area, 50) };
    let inner = screen.panel(list, title);
    let is_regex = matches!(hits.pattern, Pattern::Regex(_));
    let place = if words.scheme().is_tokenizer() { "id" } else { "rank" };
    let caption = [is_regex.then_some("regular expression"), filter, (!words.is_collection()).then_some(place)];
    screen.caption(list, &text::escape(&caption.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
    match hits.matches.best.first() {
        None if words.is_collection() => {
            let among =
                if screen.session.condition().is_some() || filter.is_some() { " that passes the filter" } else { "" };
            screen.put(inner, 0, Span::styled(format!("no row{among} matches"), screen.theme.faint));
        }
        None => screen.put(inner, 0, Span::styled("nothing matches; try fewer letters", screen.theme.faint)),
        Some(&first) if widgets::has_columns(screen, &words.label(first)) => draw_records(screen, inner, hits, cursor),
        Some(_) => draw_words(screen, inner, hits, cursor),
    }
    match (preview, cursor.of(&hits.matches.best).copied()) {
        (Some(area), Some(id)) if words.is_collection() => draw_record(screen, area, hits, id),
        (Some(area), id) => draw_preview(screen, area, hits, id),
        (None, _) => {}
    }
}

fn draw_words(screen: &mut Screen, area: Rect, hits: &SearchAnswer, cursor: &mut Cursor) {
    let (words, matches) = (&hits.model.words, &hits.matches);
    let number_width = text::thousands(words.len()).len();
    let word_width = usize::from(area.width).saturating_sub(number_width + 2);
    widgets::list(screen, area, cursor, matches.best.len(), |screen, row, is_selected| {
        let id = matches.best[row];
        let label = words.label(matches.best[row]);
        let [mark, word, padding] = widgets::word(screen, &label, word_width, is_selected, Style::new());
        let lit = if is_selected { Vec::new() } else { hits.pattern.lit(&word.content) };
        let number = text::pad_start(&number_of(hits, id), number_width + 1);
        let spans = [mark].into_iter().chain(light(&word, &lit, screen.theme.matched));
        spans.chain([padding, Span::styled(number, screen.theme.faint)]).collect()
    });
}

fn draw_records(screen: &mut Screen, area: Rect, hits: &SearchAnswer, cursor: &mut Cursor) {
    let (words, best) = (&hits.model.words, &hits.matches.best);
    let faint = screen.theme.faint;
    let number_width = text::thousands(words.len()).len();
    widgets::records(screen, area, cursor, best.len(), Some(&hits.pattern), |row| {
        let number = || Span::styled(text::pad_start(&number_of(hits, best[row]), number_width), faint);
        let figures = (!words.is_collection()).then(number).into_iter().collect();
        Listed { figures, label: words.label(best[row]), style: Style::new() }
    });
}

/// A row's record, and on a wide screen its neighbours under it.
fn draw_record(screen: &mut Screen, mut area: Rect, hits: &SearchAnswer, id: WordId) {
    let nearest = screen.detail::<NeighboursAnswer>();
    if screen.session.size.width >= WIDE && area.height >= 20 {
        let rows = usize::from(area.height) / 2;
        let mut inner = screen.panel(widgets::take_bottom(&mut area, rows), "nearest");
        if let Some(nearest) = nearest {
            let words = nearest.target.space.words();
            let lines = nearest.best.iter().map(|near| {
                let score = Span::styled(format!("{:>6} ", text::fixed(near.score, 3)), screen.theme.faint);
                Line::from_iter([score, words.label(near.id).shown.into()])
            });
            screen.write(&mut inner, lines.collect::<Vec<_>>());
        } else if let Some(error) = screen.detail_error() {
            screen.write_wrapped(&mut inner, &error.headline(), screen.theme.faint);
        }
    }
    record::glimpse(screen, area, &hits.model.words.label(id), Some(&hits.pattern));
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
