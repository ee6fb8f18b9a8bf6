//! The model's scores on the built-in sets, in a few lines.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::error::Error;
use crate::query::models::evaluate::EvaluateAnswer;
use crate::text;
use crate::tui::screen::Screen;

/// The rows that the box takes.
pub const HEIGHT: usize = 5;

/// Draws the answer to the view's detail query: each score, and how many of the items it is over.
pub fn draw(screen: &mut Screen, panel: Rect) {
    let theme = screen.theme;
    let mut area = screen.panel(panel, "scores");
    if let Some(error) = screen.detail_error().map(Error::headline) {
        return screen.write_wrapped(&mut area, &error, theme.faint);
    }
    let Some(scores) = screen.detail::<EvaluateAnswer>() else { return };
    screen.caption(panel, "model-labelled items");
    let width = usize::from(area.width).saturating_sub(16).min(24);
    for score in scores.scores.iter().flatten() {
        let value = if score.value.is_finite() { text::fixed(score.value, 2) } else { "–".into() };
        let name = Span::styled(text::pad(score.name.trim_start_matches("built-in "), width), theme.faint);
        let coverage = Span::styled(format!(" on {}", score.answered), theme.faint);
        screen.write(&mut area, [Line::from(vec![name, text::pad_start(&value, 6).into(), coverage])]);
    }
}
