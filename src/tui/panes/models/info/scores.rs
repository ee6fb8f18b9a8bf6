//! The model's scores on the built-in sets, in a few lines.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::error::Error;
use crate::query::models::evaluate::EvaluateAnswer;
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The fewest rows that the box takes.
pub const HEIGHT: usize = 5;

/// The width of a name, and of a score with its coverage.
const NAME_WIDTH: usize = 14;
const FIGURES_WIDTH: usize = 19;

/// Draws the answer to the view's detail query: each score, and how many of the items it is over.
/// The sections are listed too where they fit.
pub fn draw(screen: &mut Screen, panel: Rect) {
    let theme = screen.theme;
    let mut area = screen.panel(panel, "scores");
    if let Some(error) = screen.detail_error().map(Error::headline) {
        return screen.write_wrapped(&mut area, &error, theme.faint);
    }
    let Some(scores) = screen.detail::<EvaluateAnswer>() else { return };
    screen.caption(panel, "model-labelled items");
    let rows = Some(scores.rows(true)).filter(|rows| rows.len() <= area.height.into());
    let name_width = usize::from(area.width).saturating_sub(FIGURES_WIDTH).min(NAME_WIDTH);
    let cells = usize::from(area.width).saturating_sub(name_width + FIGURES_WIDTH);
    for row in rows.unwrap_or_else(|| scores.rows(false)) {
        let score = row.scores[0];
        let name = row.section.map_or(row.benchmark.trim_start_matches("built-in ").into(), |name| format!(" {name}"));
        let value = if score.value.is_finite() { text::fixed(score.value, 2) } else { "–".into() };
        let coverage = format!(" on {} of {}", score.answered, score.total);
        let mut line = Line::from_iter([
            Span::styled(text::pad(&name, name_width), theme.faint),
            text::pad_start(&value, 5).into(),
            Span::styled(text::pad(&coverage, FIGURES_WIDTH - 5), theme.faint),
        ]);
        if let Some(cells) = cells.checked_sub(1) {
            line.push_span(Span::styled(format!(" {}", widgets::bar(score.value.max(0.0), cells)), theme.accent));
        }
        screen.write(&mut area, [line]);
    }
}
