//! A grid as a figure, which is as wide as its columns need.

use super::page::{BLACK, GREY, Page, Type, colour};
use super::{MARGIN, Recipe, file, heading, lettering};
use crate::plot::Ink;
use crate::plot::grid::{Cell, Fill, Grid};
use crate::text;

const ROW: f64 = 26.0;
const TYPE_SIZE: f64 = 14.0;
/// The space on each side of a cell's text.
const PADDING: f64 = 9.0;
/// The length of a bar for a value of 1.
const BAR: f64 = 240.0;
/// The least width of a figure, so that its title has room.
const NARROWEST: f64 = 480.0;
/// The most letters in a cell.
const CELL_LETTERS: usize = 80;

/// A whole SVG file.
pub fn document(grid: &Grid, recipe: &Recipe) -> String {
    let columns: Vec<Column> = (0..grid.header.len()).map(|place| Column::fitting(grid, place)).collect();
    let measure: f64 = columns.iter().map(Column::width).sum();
    let width = (measure + 2.0 * MARGIN).max(NARROWEST).ceil();
    let mut page = Page::default();
    let top = heading(&mut page, [&grid.title, &grid.caption], &[], width);
    page.0.push(r#"<g font-weight="bold">"#.into());
    draw_row(&mut page, &columns, &grid.header, top);
    page.0.push("</g>".into());
    let mut y = top + ROW;
    for row in &grid.rows {
        draw_row(&mut page, &columns, row, y);
        y += ROW;
    }
    for rule in [top + ROW, y] {
        page.line(&[[MARGIN, rule], [MARGIN + measure, rule]], GREY, 1.0);
    }
    file(&grid.title, recipe, [width, (y + MARGIN).ceil()], &page)
}

/// The room that a column takes.
struct Column {
    /// Before it, so that a number stays nearer to its own word than to the next.
    gap: f64,
    text: f64,
    /// For bars below zero, and above.
    bars: [f64; 2],
}

impl Column {
    fn fitting(grid: &Grid, place: usize) -> Self {
        let follows_number = place > 0 && grid.header[place - 1].is_number && !grid.header[place].is_number;
        let mut column = Self { gap: if follows_number { 3.0 * PADDING } else { 0.0 }, text: 0.0, bars: [0.0; 2] };
        for cell in [&grid.header].into_iter().chain(&grid.rows).filter_map(|row| row.get(place)) {
            let width = lettering::width(&text::truncate(&cell.text, CELL_LETTERS), TYPE_SIZE);
            column.text = column.text.max(width + 2.0 * PADDING);
            if let Fill::Bar(value) = cell.fill {
                column.bars = [column.bars[0].max(-value * BAR), column.bars[1].max(value * BAR + PADDING)];
            }
        }
        column
    }

    fn width(&self) -> f64 {
        self.gap + self.text + self.bars[0] + self.bars[1]
    }
}

fn draw_row(page: &mut Page, columns: &[Column], cells: &[Cell], y: f64) {
    let mut x = MARGIN;
    for (column, cell) in columns.iter().zip(cells) {
        x += column.gap;
        let hue = |value: f64| colour(if value < 0.0 { Ink::Selected } else { Ink::Accent });
        match cell.fill {
            // At its darkest, black can still be read on it.
            Fill::Shade(value) if value.is_normal() => {
                page.rectangle([x + 0.5, y + 0.5], [column.text - 1.0, ROW - 1.0], &hue(value), 0.55 * value.abs());
            }
            Fill::Bar(value) if value.is_normal() => {
                let start = x + column.text + column.bars[0] + value.min(0.0) * BAR;
                page.rectangle([start, y + 7.0], [value.abs() * BAR, ROW - 14.0], &hue(value), 0.85);
            }
            _ => {}
        }
        let (at, side) = if cell.is_number { (x + column.text - PADDING, -1.0) } else { (x + PADDING, 1.0) };
        let ink = if cell.ink == Ink::Faint { GREY.into() } else { colour(cell.ink) };
        let ink = if matches!(cell.fill, Fill::Shade(_)) { BLACK } else { &ink };
        if !cell.text.is_empty() {
            let style = Type { size: TYPE_SIZE, colour: ink, side };
            page.text([at, y + ROW / 2.0], &text::truncate(&cell.text, CELL_LETTERS), style);
        }
        x += column.width() - column.gap;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_words_stay_text_and_what_is_not_finite_is_not_drawn() {
        let word = "</text><script>&";
        let row = |fill| vec![Cell::words(word), Cell::number("1").filled(fill)];
        let rows = [Fill::Bar(f64::NAN), Fill::Shade(f64::NEG_INFINITY), Fill::Bar(-0.5), Fill::Shade(1.0)].map(row);
        let grid = Grid { title: word.into(), caption: String::new(), header: row(Fill::None), rows: rows.into() };
        let svg = document(&grid, &Recipe::default());
        assert_eq!(svg.matches("&lt;/text&gt;&lt;script&gt;&amp;").count(), 7);
        assert_eq!(svg.matches("fill-opacity").count(), 2);
        assert!(["<script", "NaN", "inf"].iter().all(|part| !svg.contains(part)), "{svg}");
    }
}
