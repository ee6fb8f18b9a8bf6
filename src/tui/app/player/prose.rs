//! A lesson's paragraphs, tables and formulas as lines.

use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use crate::lesson::formula::Formula;
use crate::lesson::prose::{Alignment, Block, StyledText, Table, TextStyle};
use crate::text;
use crate::tui::look::Theme;
use crate::tui::widgets;

/// What stands between two columns of a table, and under that in the rule.
const DIVIDER: &str = " │ ";
const CROSSING: &str = "─┼─";

/// Prose in a width.
pub fn lines(prose: &[Block], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let lines = |block: &Block| match block {
        Block::Paragraph(runs) => widgets::wrap(spans(runs, theme), width),
        Block::Table(cells) => table(cells, width, theme),
        Block::Formula(parts) => formula(parts, width, theme),
    };
    prose.iter().flat_map(lines).collect()
}

/// Text that a lesson's author wrote, ready for the screen.
pub fn shown(written: &str) -> String {
    text::escape(&written.replace(['\t', '\u{a0}'], " ")).into_owned()
}

fn spans(runs: &[StyledText], theme: &Theme) -> Vec<Span<'static>> {
    let style = |style| match style {
        TextStyle::None => Style::new(),
        TextStyle::Emphasis => Style::new().add_modifier(Modifier::ITALIC),
        TextStyle::Quoted => theme.matched,
        TextStyle::Code => theme.key,
    };
    runs.iter().map(|run| Span::styled(shown(&run.text), style(run.style))).collect()
}

/// A formula, centred. One that is too wide is wrapped, with its fractions on the line.
fn formula(formula: &Formula, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let rows = formula.rows();
    if rows.iter().any(|row| text::width(row) > width) {
        return widgets::wrap([Span::styled(formula.inline(), theme.title)], width);
    }
    rows.into_iter().map(|row| aligned(Span::styled(row, theme.title).into(), width, Alignment::Center)).collect()
}

/// A table with a rule under its header. Where it is too wide, the cells of its widest columns wrap.
fn table(table: &Table, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let widths = column_widths(table, width, theme);
    let mut lines = Vec::new();
    for (place, row) in table.rows.iter().enumerate() {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| widgets::wrap(spans(cell, theme), width)).collect();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = Line::default();
            for (column, cell) in cells.iter().enumerate() {
                line.extend((column > 0).then(|| Span::styled(DIVIDER, theme.faint)));
                let part =
                    aligned(cell.get(depth).cloned().unwrap_or_default(), widths[column], table.alignments[column]);
                line.extend(part.into_iter().map(|span| if place == 0 { span.patch_style(theme.title) } else { span }));
            }
            lines.push(line);
        }
        if place == 0 {
            let rule: Vec<_> = widths.iter().map(|&width| "─".repeat(width)).collect();
            lines.push(Span::styled(rule.join(CROSSING), theme.faint).into());
        }
    }
    lines
}

/// Each column's width: what it needs, or an equal share of what the narrower ones leave.
fn column_widths(table: &Table, width: usize, theme: &Theme) -> Vec<usize> {
    let columns = table.alignments.len();
    let needed = |column: usize| {
        let cells = table.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| Line::from(spans(cell, theme)).width()).max().unwrap_or(0)
    };
    let mut widths: Vec<_> = (0..columns).map(needed).collect();
    let mut room = width.saturating_sub(text::width(DIVIDER) * columns.saturating_sub(1));
    let mut narrowest_first: Vec<_> = widths.iter_mut().collect();
    narrowest_first.sort();
    for (left, width) in (1..=columns).rev().zip(narrowest_first) {
        *width = (*width).min(room / left).max(1);
        room = room.saturating_sub(*width);
    }
    widths
}

/// A line padded to a width.
pub fn aligned(mut line: Line<'static>, width: usize, alignment: Alignment) -> Line<'static> {
    let spare = width.saturating_sub(line.width());
    let before = match alignment {
        Alignment::None | Alignment::Left => 0,
        Alignment::Center => spare / 2,
        Alignment::Right => spare,
    };
    line.spans.insert(0, " ".repeat(before).into());
    line.push_span(" ".repeat(spare - before));
    line
}
