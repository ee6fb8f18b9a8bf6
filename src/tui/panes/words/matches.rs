//! A search's matches beside a preview of the selected one, for the Search pane and the list of marks.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use super::{neighbourhood, vector};
use crate::analysis::words::search::Pattern;
use crate::model::{Model, Term, WordId};
use crate::query::Query;
use crate::query::args::SpaceArgs;
use crate::query::words::neighbours::{NeighboursAnswer, NeighboursArgs};
use crate::query::words::search::SearchAnswer;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::panes::nearest;
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::widgets::{self, Cursor, Listed, record};

/// The most columns that a list of words takes, beside its preview.
const WIDEST_LIST: u16 = 46;
/// The columns that the nearest words keep, where their map is drawn beside them.
const NEAREST_WIDTH: usize = 56;

/// The match under a cursor.
pub fn selected(hits: &SearchAnswer, cursor: &Cursor) -> Option<Term> {
    cursor.of(&hits.matches.best).map(|&id| hits.model.words.term(id))
}

/// The query for that match's neighbours, if the preview has room for them.
pub fn nearest(hits: &SearchAnswer, cursor: &Cursor, session: &Session) -> Option<Query> {
    let word = selected(hits, cursor).filter(|_| !session.is_collection() || session.size.width >= WIDE)?;
    Some(NeighboursArgs { k: usize::from(session.size.height).max(1), ..NeighboursArgs::of(word) }.into())
}

/// The query for a map of those neighbours, if there is room for that too.
pub fn map(hits: &SearchAnswer, cursor: &Cursor, session: &Session) -> Option<Query> {
    let word = selected(hits, cursor).filter(|_| neighbourhood::fits(session))?;
    Some(neighbourhood::query(&word, SpaceArgs::default()))
}

/// What to say of a pattern that matches no word.
fn advice(pattern: &Pattern) -> &'static str {
    match pattern {
        Pattern::Fuzzy(typed) if typed.text.trim().contains(['+', ' ']) => {
            "nothing matches; for a sum or an analogy, press Esc and then 3"
        }
        _ => "nothing matches; try fewer letters",
    }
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
    let (list, preview) = match words.is_collection() {
        true => screen.for_texts(area),
        // Beside a word, the columns of its record need room.
        false if words.records().is_some() => screen.beside(area, 50),
        false => screen.beside(area, (100 * WIDEST_LIST / area.width.max(1)).min(44)),
    };
    let mut inner = screen.panel(list, title);
    let is_regex = matches!(hits.pattern, Pattern::Regex(_));
    let caption = [is_regex.then_some("regular expression"), filter];
    screen.caption(list, &text::escape(&caption.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
    match hits.matches.best.first() {
        None if words.is_collection() => {
            let among =
                if screen.session.condition().is_some() || filter.is_some() { " that passes the filter" } else { "" };
            screen.put(inner, 0, Span::styled(format!("no row{among} matches"), screen.theme.faint));
        }
        None => screen.write_wrapped(&mut inner, advice(&hits.pattern), screen.theme.faint),
        Some(&first) if widgets::has_columns(screen, &words.label(first)) => draw_records(screen, inner, hits, cursor),
        Some(_) => draw_words(screen, inner, hits, cursor),
    }
    match (preview, cursor.of(&hits.matches.best).copied()) {
        (Some(area), Some(id)) if words.is_collection() => draw_record(screen, area, hits, id),
        (Some(area), id) => draw_preview(screen, area, hits, id),
        (None, _) => {}
    }
}

fn draw_words(screen: &mut Screen, mut area: Rect, hits: &SearchAnswer, cursor: &mut Cursor) {
    let (words, best) = (&hits.model.words, &hits.matches.best);
    let faint = screen.theme.faint;
    let heading = widgets::take_top(&mut area, 1);
    let in_sight = &best[cursor.scroll(best.len(), area.height.into())];
    let count_of = |id| words.frequency(id).map(text::thousands).unwrap_or_default();
    let count_heading = if words.frequencies().is_some() { "count" } else { "" };
    let number_width = text::thousands(words.len()).len().max(number_name(hits).len());
    let count_width = in_sight.iter().map(|&id| count_of(id).len()).fold(count_heading.len(), usize::max);
    let room = usize::from(area.width).saturating_sub(number_width + count_width + 2);
    let word_width = widgets::word_width(in_sight.iter().map(|&id| words.label(id).shown), room);
    let names = format!("{:>number_width$} {:word_width$} {count_heading:>count_width$}", number_name(hits), "word");
    screen.put(heading, 0, Span::styled(names, faint));
    widgets::list(screen, area, cursor, best.len(), |screen, row, is_selected| {
        let id = best[row];
        let [mark, word, padding] = widgets::word(screen, &words.label(id), word_width, is_selected, Style::new());
        let lit = if is_selected { Vec::new() } else { hits.pattern.lit(&word.content) };
        let number = Span::styled(format!("{:>number_width$}", number_of(hits, id)), faint);
        let count = Span::styled(format!(" {:>count_width$}", count_of(id)), faint);
        [number, mark].into_iter().chain(light(&word, &lit, screen.theme.matched)).chain([padding, count]).collect()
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

/// What that number is called.
fn number_name(hits: &SearchAnswer) -> &'static str {
    if hits.model.words.scheme().is_tokenizer() { "id" } else { "rank" }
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

/// The length of a word's vector, if the model has vectors.
fn norm_of(model: &Model, id: WordId) -> Option<f64> {
    Some(model.vectors.as_ref()?.row(id).iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt())
}

/// The figures of the word under a cursor. A collection's rows are listed with none.
pub fn explain(hits: &SearchAnswer, cursor: &Cursor) -> Option<Explanation> {
    let words = &hits.model.words;
    let id = *cursor.of(&hits.matches.best).filter(|_| !words.is_collection())?;
    let (number, all) = (number_of(hits, id), text::thousands(words.len()));
    let place = if words.scheme().is_tokenizer() {
        format!("The tokenizer gives this token the number {number}, which is its row in the table.")
    } else {
        format!("It is no. {number} of the model's {all} words, which most models list with the commonest first.")
    };
    let count = words.frequency(id).map(|count| {
        format!(
            " It occurs {} in the text; the fewer, the less its neighbours can be trusted.",
            text::plural(count as usize, "time")
        )
    });
    let norm = norm_of(&hits.model, id).map(|norm| {
        format!(
            " The strip has a column for each number of its vector, and the norm, {}, is that vector's length. \
             Cosines ignore it.",
            text::fixed(norm, 2)
        )
    });
    let title = format!("{} has {} {number}", words.text(id), number_name(hits));
    Some(Explanation::new(title, [Some(place), count, norm].into_iter().flatten().collect::<String>()))
}

/// A word's figures and vector, above its nearest words.
fn draw_preview(screen: &mut Screen, mut area: Rect, hits: &SearchAnswer, id: Option<WordId>) {
    let model = &hits.model;
    let Some(id) = id else {
        screen.panel(area, "");
        return;
    };
    let norm = norm_of(model, id);
    let counts = model.counts.as_ref().filter(|_| norm.is_none());
    let facts = [
        Some(format!("{} {}", number_name(hits), number_of(hits, id))),
        model.words.frequency(id).map(|count| format!("count {}", text::thousands(count))),
        norm.map(|norm| format!("norm {}", text::fixed(norm, 2))),
        counts.map(|counts| text::plural(counts.cells().stored_in(id.row()), "context")),
    ];
    let width = usize::from(area.width).saturating_sub(4);
    let mut lines = widgets::wrap([facts.into_iter().flatten().collect::<Vec<_>>().join(" · ").into()], width);
    if let Some(vectors) = &model.vectors {
        lines.extend(vector::lines("its vector", &vectors.row(id), width, usize::from(area.height) / 5, screen.theme));
    }
    let mut inner = screen.panel(widgets::take_top(&mut area, lines.len() + 2), &model.words.label(id).shown);
    screen.write(&mut inner, lines);

    if neighbourhood::fits(screen.session) {
        let list = widgets::take_left(&mut area, NEAREST_WIDTH);
        neighbourhood::draw(screen, std::mem::replace(&mut area, list), &model.words.label(id).shown);
    }
    let mut inner = screen.panel(area, "nearest, by cosine");
    if let Some(nearest) = screen.detail::<NeighboursAnswer>() {
        nearest::draw(screen, inner, &nearest);
    } else if let Some(error) = screen.detail_error() {
        screen.write_wrapped(&mut inner, &error.headline(), screen.theme.faint);
    }
}
