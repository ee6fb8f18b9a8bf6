//! A plot in a pane.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::plot::cells::{Cell, Drawing, PlacedLabel};
use crate::plot::{Mark, Plot, Viewport};
use crate::tui::screen::{Screen, row_of};

/// Draws the part of a plot that is in view, or all of it. Gives the drawing, which knows where its points fell.
pub fn plot(screen: &mut Screen, area: Rect, plot: &Plot, view: Option<Viewport>) -> Drawing {
    let drawing =
        Drawing::new(plot, view.unwrap_or_else(|| Viewport::around(plot)), area.width.into(), area.height.into());
    for (row, cells) in drawing.rows.iter().enumerate() {
        // A gap in the dust takes the colour before it, which spares the terminal two changes of colour.
        let mut gap = Style::new();
        let span = |cell: &Cell| {
            let (symbol, ink) = cell.symbol();
            let style = if *cell == Cell::Blank { gap } else { screen.theme.ink(ink) };
            if !plot.dust.is_empty() {
                gap.fg = style.fg;
            }
            Span::styled(symbol, style)
        };
        screen.put(area, row, cells.iter().map(span).collect::<Line>());
    }
    for (point, label) in plot.points.iter().zip(&drawing.labels) {
        if let (Mark::Name, Some(label)) = (point.mark, label) {
            let style = screen.theme.title.patch(screen.theme.ink(point.ink));
            screen.put(label_cells(area, label), 0, Span::styled(&label.text, style));
        }
    }
    drawing
}

/// The cells of a label in a plot that was drawn in `area`.
pub fn label_cells(area: Rect, PlacedLabel { start: [x, y], text }: &PlacedLabel) -> Rect {
    Rect { x: area.x + *x as u16, width: crate::text::width(text) as u16, ..row_of(area, *y) }.intersection(area)
}
