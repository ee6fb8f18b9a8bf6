//! A table as a heat map that scrolls under frozen headers and marginals.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::counts::table::{CellPlace, WeightedTable};
use crate::model::{Weight, WordId};
use crate::query::counts::table::NOT_KEPT;
use crate::text;
use crate::tui::keys::Motion;
use crate::tui::look::Theme;
use crate::tui::screen::{Screen, row_of};
use crate::tui::widgets::{self, Cursor};

/// The most cells that a row's or a column's name takes.
const NAME_WIDTH: usize = 16;
/// How many columns decide the width of all.
const MEASURED_COLUMNS: usize = 100;
/// The rows of its box that are not for words: the borders, the headings and the totals.
pub const OTHER_ROWS: usize = 4;
/// The lines that each row of a small table has on a large screen.
const TALL_ROW: usize = 3;

/// The height of the box for a table of so many rows, on a screen with this much room.
pub fn height(rows: usize, room: usize) -> usize {
    let tall = TALL_ROW * rows + OTHER_ROWS;
    if 5 * tall <= 3 * room { tall } else { rows + OTHER_ROWS }
}

/// The selected cell, and the part of the table that is in sight.
#[derive(Default)]
pub struct Grid {
    row: Cursor,
    column: Cursor,
    /// Whether the cursors have taken over from the cell that the query chose.
    placed: bool,
}

/// The word and context of the selected cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Selected {
    pub word: WordId,
    pub context: WordId,
}

/// The part of a table that is in sight, and the widths of its parts.
struct Sight<'t> {
    table: &'t WeightedTable,
    selected: Selected,
    rows: Range<usize>,
    columns: Range<usize>,
    name_width: usize,
    cell_width: usize,
    total_width: usize,
    /// The size of the value that gets the hottest colour.
    largest: f64,
}

impl Grid {
    pub fn selected(&self, table: &WeightedTable) -> Selected {
        let CellPlace { row, column } = self.place(table);
        Selected { word: table.rows[row], context: table.columns[column] }
    }

    /// The selected cell's place among the rows and columns.
    pub fn place(&self, table: &WeightedTable) -> CellPlace {
        match table.chosen {
            Some(chosen) if !self.placed => chosen,
            _ => CellPlace { row: self.row.at(table.rows.len()), column: self.column.at(table.columns.len()) },
        }
    }

    /// Puts the cursors on the cell that the query chose, if they have not been placed yet.
    pub fn take_over(&mut self, table: &WeightedTable) {
        if let Some(CellPlace { row, column }) = table.chosen.filter(|_| !self.placed) {
            self.move_to(Some(row), Some(column));
        }
    }

    /// Selects a row, a column or both, by their places.
    pub fn move_to(&mut self, row: Option<usize>, column: Option<usize>) {
        self.placed = true;
        if let Some(row) = row {
            self.row.step(Motion::To(row), usize::MAX);
        }
        if let Some(column) = column {
            self.column.step(Motion::To(column), usize::MAX);
        }
    }

    /// Moves the selection.
    pub fn step(&mut self, step: Motion, table: &WeightedTable) {
        self.take_over(table);
        let columns = table.columns.len();
        match step {
            Motion::Left => self.column.step(Motion::Up, columns),
            Motion::Right => self.column.step(Motion::Down, columns),
            Motion::To(cell) => self.move_to(Some(cell / columns), Some(cell % columns)),
            vertical => self.row.step(vertical, table.rows.len()),
        }
    }

    /// Draws what fits, and gives a remark on what does not.
    pub fn draw(&mut self, screen: &mut Screen, area: Rect, table: &WeightedTable) -> String {
        self.take_over(table);
        let sight = self.scroll(area, table);
        let theme = screen.theme;
        let counts = table.counts();
        let heading = |context: WordId| {
            let style = if context == sight.selected.context { theme.key } else { theme.title };
            Span::styled(sight.padded(&counts.contexts().label(context).shown), style)
        };
        screen.put(area, 0, sight.margin("", heading, "count(w)", theme));
        let lines = if TALL_ROW * table.rows.len() + 2 <= area.height.into() { TALL_ROW } else { 1 };
        for line in 0..lines * sight.rows.len() {
            sight.draw_row(screen, row_of(area, 1 + line), sight.rows.start + line / lines, line % lines == lines / 2);
        }
        let total = |context: WordId| {
            Span::styled(sight.padded(&text::count(counts.column_totals()[context.row()])), theme.faint)
        };
        screen.put(
            area,
            lines * sight.rows.len() + 1,
            sight.margin("count(c)", total, &text::count(counts.total()), theme),
        );
        sight.remark()
    }

    /// Brings the selected cell into an area, with as much around it as fits.
    fn scroll<'t>(&mut self, area: Rect, table: &'t WeightedTable) -> Sight<'t> {
        let rows = self.row.scroll(table.rows.len(), usize::from(area.height).saturating_sub(2));
        let words = &table.rows[rows.clone()];
        let widest_name = words.iter().map(|&word| text::width(&table.words.label(word).shown)).max();
        let name_width = (widest_name.unwrap_or(0) + 1).clamp(8, NAME_WIDTH);
        let total_width = text::count(table.counts().total()).len().max(8) + 1;
        let room = usize::from(area.width).saturating_sub(name_width + 1 + total_width);
        // Every column is as wide as the widest needs, so that the heat map's cells are alike.
        let widest =
            table.columns.iter().take(MEASURED_COLUMNS).map(|&context| column_width(table, words, context)).max();
        let least = widest.unwrap_or(0) + 2;
        let columns = self.column.scroll(table.columns.len(), (room / least).max(1));
        let cell_width = (room / columns.len().max(1)).clamp(least, least.max(NAME_WIDTH));
        let selected = self.selected(table);
        Sight { table, selected, rows, columns, name_width, cell_width, total_width, largest: table.largest_value() }
    }
}

impl Sight<'_> {
    fn padded(&self, content: &str) -> String {
        format!(" {} ", text::pad_start(content, self.cell_width - 2))
    }

    /// The line above the rows or the one below them.
    fn margin(&self, name: &str, cell: impl Fn(WordId) -> Span<'static>, total: &str, theme: &Theme) -> Line<'static> {
        let mut line = Line::from(Span::styled(format!(" {}", text::pad(name, self.name_width)), theme.faint));
        line.extend(self.table.columns[self.columns.clone()].iter().map(|&context| cell(context)));
        line.push_span(Span::styled(text::pad_start(total, self.total_width), theme.faint));
        line
    }

    /// Draws a line of a row: the one with its text, or one that has only its colours.
    fn draw_row(&self, screen: &mut Screen, area: Rect, row: usize, has_text: bool) {
        let table = self.table;
        let theme = screen.theme;
        let word = table.rows[row];
        let style = if word == self.selected.word { theme.key } else { Style::new() };
        let mut line = Line::from_iter(widgets::word(screen, &table.words.label(word), self.name_width, false, style));
        for column in self.columns.clone() {
            let x = area.x + line.width().min(area.width.into()) as u16;
            screen.clickable(Rect { x, width: self.cell_width as u16, ..area }, row * table.columns.len() + column);
            line.push_span(self.cell(word, table.columns[column], theme));
        }
        let total = text::count(table.counts().row_totals()[word.row()]);
        line.push_span(Span::styled(text::pad_start(&total, self.total_width), theme.faint));
        if !has_text {
            line.spans.iter_mut().for_each(|span| span.content = " ".repeat(span.width()).into());
        }
        screen.put(area, 0, line);
    }

    fn cell(&self, word: WordId, context: WordId, theme: &Theme) -> Span<'static> {
        let shown = shown_cell(self.table, word, context);
        if (Selected { word, context }) == self.selected {
            return Span::styled(text::pad_start(&format!("[{shown}]"), self.cell_width), theme.selected);
        }
        Span::styled(self.padded(&shown), theme.heat(heat(self.table, word, context, self.largest)))
    }

    /// Which rows and columns these are, where they are not all.
    fn remark(&self) -> String {
        let part = |what, range: &Range<usize>, all| {
            (range.len() < all).then(|| format!("{what} {}–{} of {all}", range.start + 1, range.end))
        };
        let rows = part("rows", &self.rows, self.table.rows.len());
        let columns = part("columns", &self.columns, self.table.columns.len());
        rows.into_iter().chain(columns).collect::<Vec<_>>().join(" · ")
    }
}

/// The cells that a column needs for its figures in some rows, its total, and the start of its name.
fn column_width(table: &WeightedTable, words: &[WordId], context: WordId) -> usize {
    let name = text::width(&table.counts().contexts().label(context).shown).min(9);
    let total = text::count(table.counts().column_totals()[context.row()]).len();
    words.iter().map(|&word| text::width(&shown_cell(table, word, context))).fold(name.max(total), usize::max)
}

fn shown_cell(table: &WeightedTable, word: WordId, context: WordId) -> String {
    table.cell(word, context).map_or(NOT_KEPT.into(), |cell| figure(table, cell.value))
}

/// A value to as many places as its weighting needs.
pub fn figure(table: &WeightedTable, value: f64) -> String {
    match table.weigher.weighting().weight {
        _ if value == 0.0 => "0".into(),
        Weight::Count => text::count(value),
        Weight::Probability if table.counts().total() > 1e5 => format!("{value:.1e}"),
        Weight::Probability => text::fixed(value, 4),
        _ => text::fixed(value, 2),
    }
}

/// How hot a cell is, from −1 to 1. Counts span orders of magnitude, so they go by their logarithm.
fn heat(table: &WeightedTable, word: WordId, context: WordId, largest: f64) -> f64 {
    let Some(cell) = table.cell(word, context) else { return 0.0 };
    match table.weigher.weighting().weight {
        Weight::Count | Weight::Probability => cell.count.ln_1p() / (largest * cell.count / cell.value).ln_1p(),
        _ => cell.value / largest,
    }
}
