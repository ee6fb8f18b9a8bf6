//! A plot in a pane.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::plot::cells::{Cell, Drawing};
use crate::plot::{Plot, Viewport};
use crate::tui::screen::Screen;

/// Draws the part of a plot that is in view, or all of it. Gives the drawing, which knows where its points fell.
pub fn plot(screen: &mut Screen, area: Rect, plot: &Plot, view: Option<Viewport>) -> Drawing {
    let drawing =
        Drawing::new(plot, view.unwrap_or_else(|| Viewport::around(plot)), area.width.into(), area.height.into());
    for (row, cells) in drawing.rows.iter().enumerate() {
        let spans = cells.iter().map(Cell::symbol).map(|(symbol, ink)| Span::styled(symbol, screen.theme.ink(ink)));
        screen.put(area, row, spans.collect::<Line>());
    }
    drawing
}
