//! A vector as a strip, with its dimensions numbered and its scale given.

use ratatui::text::{Line, Span};

use crate::text;
use crate::tui::look::Theme;
use crate::tui::widgets;

/// The lines of a vector's strip, under a name and above its scale. The strip itself takes at most `rows`.
pub fn lines(name: &str, values: &[f32], width: usize, rows: usize, theme: &Theme) -> Vec<Line<'static>> {
    let margin = values.len().to_string().len();
    let room = width.saturating_sub(margin + 1).max(1);
    // Rows of a round length make a dimension easy to find.
    let across = if room < 10 || room >= values.len() { room } else { room / 5 * 5 };
    let shown = &values[..values.len().min(across * rows.max(1))];
    let faint = |text: String| Span::styled(text, theme.faint);
    let dimensions = match shown.len() {
        all if all == values.len() => text::plural(all, "dimension"),
        some => format!("dimensions 1–{some} of {}", values.len()),
    };
    let mut lines = widgets::wrap([Span::raw(name), faint(format!(" · {dimensions}"))], width);
    for (row, mut strip) in widgets::strip(shown, across, theme).into_iter().enumerate() {
        strip.spans.insert(0, faint(format!("{:>margin$} ", row * across + 1)));
        lines.push(strip);
    }
    let largest = shown.iter().filter(|value| value.is_finite()).fold(0.0, |most: f32, value| most.max(value.abs()));
    let places = if largest < 0.1 { 3 } else { 2 };
    let end = |sign: f64| Span::styled(text::signed(sign * f64::from(largest), places), theme.signed(sign));
    lines.push(Line::from_iter([
        faint(format!("{:margin$} heights from ", "")),
        end(-1.0),
        faint(" to ".into()),
        end(1.0),
    ]));
    lines
}
