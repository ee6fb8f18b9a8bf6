//! The whole atlas with no cursor, for another pane to show.

use ratatui::layout::{Margin, Rect};

use super::tree;
use crate::query::map::{AtlasAnswer, Lights, Surface};
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor};

/// Draws the picture in a panel that has been drawn already.
pub fn picture(screen: &mut Screen, panel: Rect, atlas: &AtlasAnswer) {
    let area = panel.inner(Margin::new(1, 1));
    let surface = Surface::Terminal { cells: [area.width.into(), area.height.into()], palette: screen.theme.palette() };
    let plot = atlas.picture(&atlas.scene(surface, atlas.bounds), &Lights::default()).plot;
    widgets::plot(screen, area, &plot, plot.window);
}

/// Draws a panel that lists the largest regions, once they are known.
pub fn regions(screen: &mut Screen, panel: Rect, atlas: &AtlasAnswer) {
    let count = super::regions(atlas).map_or(0, |regions| regions.top().len());
    let area = screen.panel(panel, &if count > 0 { text::plural(count, "region") } else { "regions".into() });
    if count > 0 {
        screen.without_clicks(|screen| tree::draw(screen, area, atlas, 0, false, &mut Cursor::default().hidden()));
    }
    if count > area.height.into() {
        screen.caption(panel, &format!("{} more", count - usize::from(area.height)));
    }
}
