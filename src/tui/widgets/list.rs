//! Lists with a cursor, and the ranking of words that most panes show.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Cursor, Listed, bar, has_columns, records};
use crate::model::Label;
use crate::text;
use crate::tui::screen::{Screen, row_of};

/// The decimal places of a score.
const PLACES: usize = 3;

/// The width from which a list of texts can spare some for bars.
const ROOM_FOR_A_BAR: u16 = 100;

/// The narrowest that a column of words is set, so that it seldom moves as its list scrolls.
const USUAL_WORD: usize = 10;

/// Draws the rows in sight of a list inside a panel, with `▶` in the margin beside the selected one. `row` is
/// given a row's number and whether it is selected.
pub fn list<'t>(
    screen: &mut Screen,
    area: Rect,
    cursor: &mut Cursor,
    len: usize,
    row: impl Fn(&Screen, usize, bool) -> Line<'t>,
) {
    let margin = Rect { x: area.x.saturating_sub(1), width: area.width.min(1), ..area };
    for (place, item) in cursor.scroll(len, area.height.into()).enumerate() {
        let is_selected = cursor.is_on(item, len);
        if is_selected {
            screen.put(margin, place, Span::styled("▶", screen.theme.key));
        }
        screen.put(area, place, row(screen, item, is_selected));
        screen.clickable(row_of(area, place), item);
    }
}

/// Draws a list whose two ends both matter. Until the cursor nears its last rows, they stay at the bottom.
pub fn list_with_both_ends<'t>(
    screen: &mut Screen,
    mut area: Rect,
    cursor: &mut Cursor,
    len: usize,
    row: impl Fn(&Screen, usize, bool) -> Line<'t>,
) {
    let height = usize::from(area.height);
    let pinned = usize::from(area.height.saturating_sub(1) / 2);
    if len <= height || pinned < 2 || cursor.at(len) + pinned + 2 >= len {
        return list(screen, area, cursor, len, row);
    }
    let end = super::take_bottom(&mut area, pinned + 1);
    let between = len - pinned - cursor.scroll(len - pinned - 2, area.height.into()).end;
    list(screen, area, cursor, len - pinned - 2, &row);
    screen.put(end, 0, Span::styled(format!(" … {} more", text::thousands(between)), screen.theme.faint));
    for (place, item) in (1..).zip(len - pinned..len) {
        screen.put(end, place, row(screen, item, false));
        screen.clickable(row_of(end, place), item);
    }
}

/// A word in a column of `width` cells, after a cell for its mark: `width + 1` in all.
pub fn word(screen: &Screen, label: &Label, width: usize, is_selected: bool, style: Style) -> [Span<'static>; 3] {
    let theme = screen.theme;
    let shown = text::truncate(&label.shown, width).into_owned();
    let is_marked = screen.session.marked.contains(&label.term);
    let style = if is_selected {
        theme.selected
    } else if is_marked {
        theme.marked
    } else {
        style
    };
    let padding = " ".repeat(width - text::width(&shown));
    [Span::styled(if is_marked { "•" } else { " " }, theme.marked), Span::styled(shown, style), padding.into()]
}

/// The width for a column of these words, up to `most`: no more than they need, so that each number stands near
/// its word however wide the screen is.
pub fn word_width(words: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> usize {
    words.into_iter().map(|word| text::width(word.as_ref())).fold(USUAL_WORD, usize::max).min(most)
}

/// A row of a ranking.
pub struct Ranked {
    /// Its rank, or `None` for a word that is shown but takes no place.
    pub rank: Option<usize>,
    pub label: Label,
    pub score: f64,
    /// What stands in place of the bar, if anything.
    pub remark: &'static str,
}

/// Draws a ranking: rank, word, score and a bar that is full at `scale`.
pub fn ranked(
    screen: &mut Screen,
    area: Rect,
    cursor: &mut Cursor,
    len: usize,
    scale: f64,
    row: impl Fn(usize) -> Ranked,
) {
    ranked_with_figures(screen, area, cursor, len, scale, |item| (row(item), String::new()));
}

/// The same, with further figures for each row, set flush right between its score and its bar.
pub fn ranked_with_figures(
    screen: &mut Screen,
    area: Rect,
    cursor: &mut Cursor,
    len: usize,
    scale: f64,
    row: impl Fn(usize) -> (Ranked, String),
) {
    if len > 0 && has_columns(screen, &row(cursor.at(len)).0.label) {
        return ranked_records(screen, area, cursor, len, scale, row);
    }
    let in_sight = cursor.scroll(len, area.height.into());
    let (rows, figures): (Vec<Ranked>, Vec<String>) = in_sight.clone().map(row).unzip();
    let figures_width =
        figures.iter().filter(|figures| !figures.is_empty()).map(|figures| text::width(figures) + 1).max().unwrap_or(0);
    let widest = |width: fn(&Ranked) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let rank_width = text::thousands(in_sight.end).len().max(2);
    let score_width = widest(|row| text::fixed(row.score, PLACES).len());
    let room = usize::from(area.width).saturating_sub(rank_width + score_width + figures_width + 3);
    let word_width = word_width(rows.iter().map(|row| &row.label.shown), room.saturating_sub(7).max(room.min(10)));
    list(screen, area, cursor, len, |screen, item, is_selected| {
        let Ranked { rank, label, score, remark } = &rows[item - in_sight.start];
        let theme = screen.theme;
        let style = if rank.is_some() { Style::new() } else { theme.faint };
        let mut line = Line::from(Span::styled(
            text::pad_start(&rank.map_or("·".into(), text::thousands), rank_width),
            theme.faint,
        ));
        line.extend(word(screen, label, word_width, is_selected, style));
        line.push_span(Span::styled(
            format!(" {} ", text::pad_start(&text::fixed(*score, PLACES), score_width)),
            style,
        ));
        if figures_width > 0 {
            let figures = text::pad_start(&figures[item - in_sight.start], figures_width - 1);
            line.push_span(Span::styled(figures + " ", theme.faint));
        }
        line.push_span(match *remark {
            "" => Span::styled(bar(score / scale, room - word_width), theme.accent),
            remark => Span::styled(remark, if rank.is_some() { theme.marked } else { theme.faint }),
        });
        line
    });
}

/// A ranking of a collection's rows. The score comes before the text, which may be long, and any bar is short.
pub fn ranked_records(
    screen: &mut Screen,
    area: Rect,
    cursor: &mut Cursor,
    len: usize,
    scale: f64,
    row: impl Fn(usize) -> (Ranked, String),
) {
    let theme = screen.theme;
    // A heading may take a row, and so move the rows in sight on by one.
    let in_sight = cursor.clone().scroll(len, area.height.into());
    let near: Vec<(Ranked, String)> = (in_sight.start..len.min(in_sight.end + 1)).map(&row).collect();
    let widest = |width: fn(&(Ranked, String)) -> usize| near.iter().map(width).max().unwrap_or(0);
    let rank_width = text::thousands(in_sight.end).len().max(2);
    let score_width = widest(|(row, _)| text::fixed(row.score, PLACES).len());
    let figures_width = widest(|(_, figures)| text::width(figures));
    let bar_width = if area.width >= ROOM_FOR_A_BAR { 6 } else { 0 };
    let bar_width = bar_width.max(widest(|(row, _)| text::width(row.remark)));
    records(screen, area, cursor, len, None, |item| {
        let (Ranked { rank, label, score, remark }, figures) = row(item);
        let style = if rank.is_some() { Style::new() } else { theme.faint };
        let figures = vec![
            Span::styled(text::pad_start(&rank.map_or("·".into(), text::thousands), rank_width), theme.faint),
            Span::styled(format!(" {} ", text::pad_start(&text::fixed(score, PLACES), score_width)), style),
            Span::styled(text::pad_start(&figures, figures_width), theme.faint),
            match remark {
                "" => Span::styled(bar(score / scale, bar_width), theme.accent),
                remark => Span::styled(text::pad(remark, bar_width), theme.faint),
            },
        ];
        Listed { figures, label, style }
    });
}
