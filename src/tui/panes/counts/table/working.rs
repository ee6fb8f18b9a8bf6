//! What stands under the table or beside it: the selected cell's arithmetic, its row and column, and its lines.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{arithmetic, grid};
use crate::analysis::counts::table::{CellPlace, WeightedTable};
use crate::query::counts::concordance::ConcordanceAnswer;
use crate::text;
use crate::tui::panes::counts::concordance;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The width from which there are two boxes side by side, and the width of the first.
const TWO_ACROSS: u16 = 116;
const FIRST_WIDTH: usize = 70;
/// The height from which there are two boxes, one above the other.
const TWO_DOWN: u16 = 24;
/// The fewest rows for a heading and some bars.
const ROWS_FOR_BARS: u16 = 5;

/// The height of a box that has only the arithmetic.
pub fn rows_needed(screen: &Screen, area: Rect, table: &WeightedTable, place: CellPlace) -> usize {
    arithmetic_lines(screen, area, table, place).len() + 2
}

fn arithmetic_lines(screen: &Screen, panel: Rect, table: &WeightedTable, place: CellPlace) -> Vec<Line<'static>> {
    let width = panel.inner(Margin::new(2, 0)).width.into();
    let mut lines = arithmetic::lines(table, table.rows[place.row], table.columns[place.column], width, screen.theme);
    lines.extend(arithmetic::cosines(table, place.row, screen.theme));
    lines
}

/// Draws the arithmetic, and as much of the rest as there is room for.
pub fn draw(screen: &mut Screen, mut area: Rect, table: &WeightedTable, place: CellPlace) {
    let (word, context) = (table.rows[place.row], table.columns[place.column]);
    let contexts = table.counts().contexts();
    let [word_label, context_label] = [table.words.label(word), contexts.label(context)];
    let is_of_cell =
        |found: &ConcordanceAnswer| found.word == word_label && found.context.as_ref() == Some(&context_label);
    let found = screen.detail::<ConcordanceAnswer>().filter(|found| is_of_cell(found));

    let half = usize::from(area.height / 2);
    let first = match area {
        Rect { width: TWO_ACROSS.., height: 8.., .. } if table.cosines.is_none() => {
            widgets::take_left(&mut area, FIRST_WIDTH)
        }
        Rect { height: TWO_DOWN.., .. } => widgets::take_top(&mut area, half),
        _ => std::mem::take(&mut area),
    };
    let was = table.original.as_ref().and_then(|counts| counts.count(word, context));
    let was = was.filter(|&was| Some(was) != table.counts().count(word, context));
    let was = was.map(|count| format!(" · was {}", text::count(count))).unwrap_or_default();
    let mut inner = screen.panel(first, &format!("{} × {}{was}", word_label.shown, context_label.shown));
    let lines = arithmetic_lines(screen, first, table, place);
    screen.write(&mut inner, lines);
    widgets::take_top(&mut inner, usize::from(first.height > 9));
    match found.as_ref().filter(|_| area.is_empty()) {
        Some(found) => concordance::write_lines(screen, inner, found),
        None if inner.height >= ROWS_FOR_BARS => {
            screen.write(&mut inner, [Span::styled(format!("the row of {}", word_label.shown), screen.theme.faint)]);
            let cells =
                table.columns.iter().filter_map(|&id| Some((contexts.label(id).shown, table.cell(word, id)?.value)));
            draw_bars(screen, inner, table, cells.collect(), &context_label.shown);
        }
        None => {}
    }
    if area.is_empty() {
        return;
    }
    if let Some(found) = found {
        let inner = screen.panel(area, "in the text");
        concordance::write_lines(screen, inner, &found);
    } else {
        let inner = screen.panel(area, &format!("the column of {}", context_label.shown));
        let cells =
            table.rows.iter().filter_map(|&id| Some((table.words.label(id).shown, table.cell(id, context)?.value)));
        draw_bars(screen, inner, table, cells.collect(), &word_label.shown);
    }
}

/// Draws the greatest of some named values, with the `chosen` name lit.
fn draw_bars(screen: &mut Screen, mut area: Rect, table: &WeightedTable, mut cells: Vec<(String, f64)>, chosen: &str) {
    let theme = screen.theme;
    cells.sort_by(|a, b| b.1.total_cmp(&a.1));
    let all = cells.len();
    if all > area.height.into() {
        cells.truncate(area.height.saturating_sub(1).into());
    }
    let largest = cells.first().map_or(1.0, |cell| cell.1.max(f64::MIN_POSITIVE));
    let figures: Vec<String> = cells.iter().map(|cell| grid::figure(table, cell.1)).collect();
    let figure_width = figures.iter().map(|figure| text::width(figure)).max().unwrap_or(0);
    let room = usize::from(area.width).saturating_sub(figure_width + 2);
    let name_width = widgets::word_width(cells.iter().map(|cell| &cell.0), room / 2);
    let row = |((name, value), figure): (&(String, f64), &String)| {
        Line::from_iter([
            Span::styled(text::pad(name, name_width), if name == chosen { theme.key } else { Style::new() }),
            format!(" {} ", text::pad_start(figure, figure_width)).into(),
            Span::styled(widgets::bar(value / largest, room - name_width), theme.accent),
        ])
    };
    screen.write(&mut area, cells.iter().zip(&figures).map(row));
    let more = (all > cells.len()).then(|| format!("… {} more", text::thousands(all - cells.len())));
    screen.write(&mut area, more.map(|more| Span::styled(more, theme.faint)));
}
