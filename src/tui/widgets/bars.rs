//! Numbers as bars.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::tui::look::Theme;

/// Columns from none to a whole cell high, in eighths.
const COLUMNS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// A bar that fills this share of `cells`, to half a cell, padded to that width. It is a heavy line, since blocks on
/// consecutive rows merge into a slab.
pub fn bar(share: f64, cells: usize) -> String {
    let halves = halves(share, cells);
    format!("{}{}{}", "━".repeat(halves / 2), "╸".repeat(halves % 2), " ".repeat(cells - halves.div_ceil(2)))
}

/// A bar to the left or right of an axis, for a share from −1 to 1, with `cells` on each side.
pub fn signed_bar(share: f64, cells: usize, theme: &Theme) -> [Span<'static>; 3] {
    let halves = halves(-share, cells);
    let left =
        format!("{}{}{}", " ".repeat(cells - halves.div_ceil(2)), "╺".repeat(halves % 2), "━".repeat(halves / 2));
    [
        Span::styled(left, theme.negative),
        Span::styled("│", theme.faint),
        Span::styled(bar(share, cells), theme.positive),
    ]
}

/// How many half cells a share of `cells` fills.
fn halves(share: f64, cells: usize) -> usize {
    (share.clamp(0.0, 1.0) * cells as f64 * 2.0).round() as usize
}

/// A histogram as `rows` lines, with each bin `cells` wide. Heights are rounded up, so that a lone outlier shows.
pub fn histogram(counts: &[usize], cells: usize, rows: usize, style: impl Fn(usize) -> Style) -> Vec<Line<'static>> {
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    let line = |level: usize| {
        let eighths = |count: usize| (count * 8 * rows).div_ceil(tallest).saturating_sub(8 * level).min(8);
        let bin = |(bin, &count)| Span::styled(COLUMNS[eighths(count)].repeat(cells), style(bin));
        counts.iter().enumerate().map(bin).collect()
    };
    (0..rows).rev().map(line).collect()
}

/// A vector as lines of `width` cells: each number's height and colour show its value against the largest.
pub fn strip(values: &[f32], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let largest =
        values.iter().filter(|value| value.is_finite()).fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let cell = |&value: &f32| match value.is_finite() {
        true => {
            let level = (((value / largest + 1.0) * 4.0) as usize).min(7);
            Span::styled(COLUMNS[level + 1], theme.signed(value.into()))
        }
        false => Span::styled("?", theme.error),
    };
    values.chunks(width.max(1)).map(|row| row.iter().map(cell).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_keeps_its_width_and_ends_on_a_half_cell() {
        assert_eq!([0.0, 0.4, 1.0, 7.0, f64::NAN].map(|share| bar(share, 4)), ["    ", "━╸  ", "━━━━", "━━━━", "    "]);
        let signed = |share| Line::from_iter(signed_bar(share, 4, &Theme::default())).to_string();
        assert_eq!([-0.4, 0.5].map(signed), ["  ╺━│    ", "    │━━  "]);
    }
}
