//! A small grid of figures under headings, and a sentence with its window lit.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::text;
use crate::tui::screen::Screen;

/// The most cells that a name or a figure takes.
const WIDEST: usize = 14;

/// The width that [`figures`] needs for some rows.
pub fn figures_width(rows: &[Vec<Span>]) -> usize {
    widths(rows).iter().sum()
}

/// Each column's width, with the gap before every one but the first.
fn widths(rows: &[Vec<Span>]) -> Vec<usize> {
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(Span::width).max().unwrap_or(0);
    (0..rows.first().map_or(0, Vec::len)).map(|column| widest(column).min(WIDEST) + column.min(1)).collect()
}

/// Draws rows that each begin with a name; the first holds the headings. The columns scroll to keep the figure
/// `focus` in sight, and the result is a remark on those that are not.
pub fn figures(screen: &mut Screen, area: Rect, rows: &[Vec<Span>], focus: usize) -> String {
    let widths = widths(rows);
    let Some((&name_width, widths)) = widths.split_first().filter(|(_, widths)| !widths.is_empty()) else {
        return String::new();
    };
    let room = usize::from(area.width).saturating_sub(name_width);
    let focus = focus.min(widths.len() - 1);
    let taken = |first: usize, last: usize| widths[first..=last].iter().sum::<usize>();
    let first = (0..focus).find(|&first| taken(first, focus) <= room).unwrap_or(focus);
    let last = (focus..widths.len()).take_while(|&last| taken(first, last) <= room).last().unwrap_or(focus);
    let spare = (room.saturating_sub(taken(first, last)) / (last + 1 - first)).min(3);
    let before = spare - spare.min(1);
    let after = spare.min(1);
    for (place, row) in rows.iter().enumerate() {
        let Some((name, cells)) = row.split_first() else { continue };
        let mut line = Line::from(Span::styled(text::pad(&name.content, name_width), name.style));
        for (cell, width) in cells.iter().zip(widths).take(last + 1).skip(first) {
            let figure = text::pad_start(&cell.content, width - 1);
            line.push_span(Span::styled(format!(" {:before$}{figure}{:after$}", "", ""), cell.style));
        }
        screen.put(area, place, line);
    }
    match last + 1 - first == widths.len() {
        true => String::new(),
        false => format!("columns {}–{} of {}", first + 1, last + 1, widths.len()),
    }
}

/// Words with spaces between, without as many from the start as it takes to have the word `focus` well inside
/// `width` cells.
pub fn running_text<'t>(words: Vec<Span<'t>>, focus: usize, width: usize) -> Line<'t> {
    let taken = |words: &[Span]| words.iter().map(|word| word.width() + 1).sum::<usize>();
    let fits = |&first: &usize| taken(&words[first..]) <= width + 1 || taken(&words[first..focus]) <= width / 2;
    let first = (0..focus).find(fits).unwrap_or(focus);
    let words = (first > 0).then(|| "…".into()).into_iter().chain(words.into_iter().skip(first));
    words.flat_map(|word| [" ".into(), word]).skip(1).collect()
}
