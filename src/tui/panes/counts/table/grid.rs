//! A table as a heat map that scrolls under frozen headers and marginals.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::counts::table::WeightedTable;
use crate::model::{Weight, WordId};
use crate::query::counts::table::NOT_KEPT;
use crate::text;
use crate::tui::keys::Motion;
use crate::tui::screen::{Screen, row_of};
use crate::tui::widgets::{self, Cursor};

/// The most cells that a row's or a column's name takes.
const NAME_WIDTH: usize = 16;

/// The selected cell, and the part of the table that is in sight.
#[derive(Default)]
pub struct Grid {
    row: Cursor,
    column: Cursor,
    /// Whether the cursors have taken over from the cell that the query chose.
    placed: bool,
}

impl Grid {
    /// The selected cell's word and context.
    pub fn cell(&self, table: &WeightedTable) -> (WordId, WordId) {
        let [row, column] = self.place(table);
        (table.rows[row], table.columns[column])
    }

    /// The selected cell's places among the rows and columns.
    pub fn place(&self, table: &WeightedTable) -> [usize; 2] {
        let at = || [self.row.at(table.rows.len()), self.column.at(table.columns.len())];
        table.chosen.filter(|_| !self.placed).unwrap_or_else(at)
    }

    /// Puts the cursors on the cell that the query chose, if they have not been placed yet.
    pub fn take_over(&mut self, table: &WeightedTable) {
        if let Some([row, column]) = table.chosen.filter(|_| !self.placed) {
            self.move_to(Some(row), Some(column));
        }
    }

    /// Selects a row, a column or both, by their places.
    pub fn move_to(&mut self, row: Option<usize>, column: Option<usize>) {
        self.placed = true;
        for (cursor, place) in [(&mut self.row, row), (&mut self.column, column)] {
            place.into_iter().for_each(|place| cursor.step(Motion::To(place), usize::MAX));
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
        let counts = table.counts();
        let theme = screen.theme;
        let selected = self.cell(table);
        let rows = self.row.scroll(table.rows.len(), usize::from(area.height).saturating_sub(2));
        let labels: Vec<_> = table.rows[rows.clone()].iter().map(|&word| table.words.label(word)).collect();
        let name_width = labels.iter().map(|label| text::width(&label.shown)).max().unwrap_or(0).clamp(8, NAME_WIDTH);
        let total_width = text::count(counts.total()).len().max(8) + 1;

        // Every column is as wide as the widest needs, within reason, so that the heat map's cells are alike.
        let name = |context: WordId| counts.contexts().label(context).shown;
        let figure =
            |word, context| table.cell(word, context).map_or(NOT_KEPT.into(), |cell| figure(table, cell.value));
        let widths = table.columns.iter().take(100).flat_map(|&context| {
            let figures = table.rows[rows.clone()].iter().map(move |&word| text::width(&figure(word, context)));
            figures
                .chain([text::width(&name(context)).min(9), text::count(counts.column_totals()[context.row()]).len()])
        });
        let room = usize::from(area.width).saturating_sub(name_width + 1 + total_width);
        let least = widths.max().unwrap_or(0) + 2;
        let columns = self.column.scroll(table.columns.len(), (room / least).max(1));
        let width = (room / columns.len().max(1)).clamp(least, least.max(NAME_WIDTH));
        let cell = |content: &str| format!(" {} ", text::pad_start(content, width - 2));
        let margin = |first: &str, figures: Vec<Span<'static>>, last: &str| -> Line {
            let ends = [format!(" {}", text::pad(first, name_width)), text::pad_start(last, total_width)];
            let [first, last] = ends.map(|end| Span::styled(end, theme.faint));
            [first].into_iter().chain(figures).chain([last]).collect()
        };

        let contexts = &table.columns[columns.clone()];
        let heading = |&context: &WordId| {
            Span::styled(cell(&name(context)), if context == selected.1 { theme.key } else { theme.title })
        };
        screen.put(area, 0, margin("", contexts.iter().map(heading).collect(), "count(w)"));
        let largest = table.largest_value();
        for (line, (row, label)) in (1..).zip(rows.clone().zip(&labels)) {
            let word = table.rows[row];
            let mut spans = Line::from_iter(widgets::word(
                screen,
                label,
                name_width,
                false,
                if word == selected.0 { theme.key } else { Style::new() },
            ));
            for (column, &context) in columns.clone().zip(contexts) {
                let x = area.x + spans.width().min(area.width.into()) as u16;
                screen.clickable(
                    Rect { x, width: width as u16, ..row_of(area, line) },
                    row * table.columns.len() + column,
                );
                spans.push_span(match (word, context) == selected {
                    true => {
                        Span::styled(text::pad_start(&format!("[{}]", figure(word, context)), width), theme.selected)
                    }
                    false if table.cell(word, context).is_none() => Span::styled(cell(NOT_KEPT), theme.faint),
                    false => {
                        Span::styled(cell(&figure(word, context)), theme.heat(heat(table, word, context, largest)))
                    }
                });
            }
            spans.push_span(Span::styled(
                text::pad_start(&text::count(counts.row_totals()[word.row()]), total_width),
                theme.faint,
            ));
            screen.put(area, line, spans);
        }
        let total =
            |context: &WordId| Span::styled(cell(&text::count(counts.column_totals()[context.row()])), theme.faint);
        screen.put(
            area,
            rows.len() + 1,
            margin("count(c)", contexts.iter().map(total).collect(), &text::count(counts.total())),
        );

        let part = |what, range: std::ops::Range<usize>, all| {
            (range.len() < all).then(|| format!("{what} {}–{} of {all}", range.start + 1, range.end))
        };
        let parts = [part("rows", rows, table.rows.len()), part("columns", columns, table.columns.len())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

/// A value to as many places as its weighting needs.
fn figure(table: &WeightedTable, value: f64) -> String {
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
