//! The regions as a tree, which is open along the way to one of them.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::model::Regions;
use crate::plot::Ink;
use crate::query::map::{AtlasAnswer, Paint};
use crate::text;
use crate::tui::keys::Motion;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor};

/// The regions that are listed: the largest, and under each one that holds the selected region, its parts.
fn listed(regions: &Regions, selected: usize) -> Vec<usize> {
    let mut listed: Vec<usize> = regions.top().collect();
    let open: Vec<usize> = regions.ancestry(selected).skip(1).collect();
    for &whole in open.iter().rev() {
        let after = listed.iter().position(|&region| region == whole).map_or(0, |place| place + 1);
        listed.splice(after..after, regions.all[whole].parts.clone());
    }
    listed
}

/// The region to which a key or a click leads. → goes into a region's parts, and ← out to its whole.
pub fn step(regions: &Regions, selected: usize, step: Motion, list: &mut Cursor) -> usize {
    let region = &regions.all[selected];
    let listed = listed(regions, selected);
    match step {
        Motion::Right => region.parts.clone().next().unwrap_or(selected),
        Motion::Left => region.parent.unwrap_or(selected),
        _ => {
            list.step(Motion::To(listed.iter().position(|&region| region == selected).unwrap_or(0)), listed.len());
            list.step(step, listed.len());
            listed[list.at(listed.len())]
        }
    }
}

/// Draws the tree. Its size column counts the lit rows, if a filter lights any.
pub fn draw(
    screen: &mut Screen,
    area: Rect,
    atlas: &AtlasAnswer,
    selected: usize,
    has_arrows: bool,
    list: &mut Cursor,
) {
    let Some(geography) = &atlas.geography else { return };
    let regions = &geography.regions;
    let colours = matches!(*atlas.paint, Paint::Regions).then(|| geography.colours(screen.theme.palette()));
    let listed = listed(regions, selected);
    let at = listed.iter().position(|&region| region == selected).unwrap_or(0);
    // The whole that the region lies in is scrolled into sight first, so that it stays there if it can.
    let whole = listed.iter().position(|&region| Some(region) == regions.all[selected].parent);
    for place in whole.into_iter().chain([(at + 1).min(listed.len() - 1), at]) {
        list.step(Motion::To(place), listed.len());
        list.scroll(listed.len(), area.height.into());
    }
    widgets::list(screen, area, list, listed.len(), |screen, place, is_selected| {
        let theme = screen.theme;
        let number = listed[place];
        let region = &regions.all[number];
        let count = atlas.lit_by_region.as_ref().map_or(region.size, |counts| counts[number]);
        let size = if count < 10_000 { text::thousands(count) } else { text::compact(count as f64) };
        let indent = " ".repeat((region.level - 1).min(usize::from(area.width) / 4));
        let room = usize::from(area.width).saturating_sub(indent.len() + size.len() + 3);
        let name = text::truncate(&region.name.opening(room, 1), room).into_owned();
        let gap = " ".repeat(room - text::width(&name) + 1);
        let ink = colours.as_ref().map_or(Ink::Faint, |colours| Ink::Series(colours[region.level - 1][number]));
        let style = match (is_selected, has_arrows) {
            (true, true) => theme.selected,
            (true, false) => theme.title,
            _ if count == 0 => theme.faint,
            _ => Style::new(),
        };
        let swatch = Span::styled("● ", theme.ink(ink));
        Line::from_iter([indent.into(), swatch, Span::styled(name, style), gap.into(), Span::styled(size, theme.faint)])
    });
}
