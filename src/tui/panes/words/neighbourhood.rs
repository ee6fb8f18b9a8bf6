//! A map of a word's neighbourhood, which stands beside their list on a wide screen.

use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::query::Query;
use crate::query::args::SpaceArgs;
use crate::query::map::{MapAnswer, MapArgs};
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::view::Shown;
use crate::tui::widgets;

/// Whether there is room for it.
pub fn fits(session: &Session) -> bool {
    session.size.width >= WIDE && !session.is_collection()
}

/// The query for it, which is to be a view's first aside.
pub fn query(expression: &impl ToString, space: SpaceArgs) -> Query {
    MapArgs { near: Some(expression.to_string()), space, ..MapArgs::default() }.into()
}

/// Draws it in a panel, with the word that is shown as `selected` lit.
pub fn draw(screen: &mut Screen, panel: Rect, selected: &str) {
    let mut area = screen.panel(panel, "the neighbourhood");
    let answer = match screen.aside(0) {
        Ok(answer) => answer,
        Err(error) => return screen.write_wrapped(&mut area, &error.headline(), screen.theme.faint),
    };
    let Some(chart) = answer.as_deref().and_then(MapAnswer::from_answer) else { return };
    let mut plot = chart.picture(screen.theme.palette());
    plot.axes = None;
    let drawing = widgets::plot(screen, area, &plot, None);
    if let Some(label) = drawing.labels.iter().flatten().find(|label| label.text == selected) {
        screen.put(widgets::label_cells(area, label), 0, Span::styled(&label.text, screen.theme.selected));
    }
    screen.caption(panel, "flattened by PCA, so distances are rough");
}
