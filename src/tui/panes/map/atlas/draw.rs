//! Drawing the atlas: the map, and beside it the tree of regions, any legend, and the selected row.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{AtlasView, Seen, Steering, regions, tree};
use crate::model::WordId;
use crate::plot::{Ink, Stroke};
use crate::query::map::{AtlasAnswer, Lights, Subject, Surface};
use crate::query::words::neighbours::NeighboursAnswer;
use crate::text;
use crate::tui::panes::map::draw::split;
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// How many of the selected row's true neighbours have a line to them, once rows can be told apart.
const JOINED: usize = 5;

pub fn pane(view: &mut AtlasView, screen: &mut Screen, area: Rect, atlas: &AtlasAnswer) {
    let search = screen.detail().filter(|_| !view.field.text().trim().is_empty());
    view.found.catch_up(search, screen.session);
    let row = view.row(atlas);
    let nearest = screen.detail::<NeighboursAnswer>().filter(|nearest| nearest.target.inputs[0].0.id == row);
    let nearest: Vec<_> = nearest.iter().flat_map(|nearest| &nearest.best).map(|near| (near.id, near.score)).collect();
    let (panel, side) = split(screen, area, (area.width * 3 / 11).clamp(24, 42));
    draw_map(view, screen, panel, atlas, &nearest);
    let Some(mut side) = side else { return };

    let height = usize::from(side.height);
    if let Some(row) = row.filter(|_| height >= 14) {
        draw_row(view, screen, widgets::take_bottom(&mut side, (height / 3).min(12)), atlas, row, &nearest);
    }
    if let Some(heading) = atlas.paint.heading() {
        let legend = atlas.paint.legend(screen.theme.palette());
        let rows = (legend.len() + 2).min(usize::from(side.height).saturating_sub(5).min(12));
        draw_legend(screen, widgets::take_bottom(&mut side, rows), &heading, &legend);
    }
    let Some((regions, region)) = regions(atlas).zip(view.region(atlas)) else {
        let mut inner = screen.panel(side, "regions");
        return screen.write_wrapped(&mut inner, "They come once each row's neighbours are known.", screen.theme.faint);
    };
    let level = regions.all[region].level;
    let inner = screen.panel(side, &text::plural(regions.top().len(), "region"));
    tree::draw(screen, inner, atlas, region, matches!(view.steering, Steering::Tree(_)), &mut view.list);
    let counted = if atlas.lit.is_some() { "lit · " } else { "" };
    screen.caption(side, &format!("{counted}level {level} of {}", regions.depth()));
}

fn draw_map(view: &mut AtlasView, screen: &mut Screen, panel: Rect, atlas: &AtlasAnswer, nearest: &[(WordId, f64)]) {
    let area = panel.inner(ratatui::layout::Margin::new(1, 1));
    let surface = Surface::Terminal { cells: [area.width.into(), area.height.into()], palette: screen.theme.palette() };
    let scene = view.scene(surface, atlas);
    let spotlight = view.region_in_tree(atlas);
    let nearest: Vec<WordId> = nearest.iter().take(JOINED).map(|near| near.0).collect();
    let cursor = view.row(atlas).filter(|_| spotlight.is_none());
    let lights = Lights { cursor, nearest: &nearest, spotlight, hits: view.found.hits(), marks: view.found.marks() };
    let mut picture = atlas.picture(&scene, &lights);
    if let Some([[left, bottom], [right, top]]) = view.open_box(atlas) {
        let outline = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]];
        picture.plot.pointers.push(Stroke::new(outline, Ink::Selected));
    }

    screen.panel(panel, &title(view, atlas, scene.level));
    let drawing = widgets::plot(screen, area, &picture.plot, picture.plot.window);
    let mut labels = Vec::new();
    for (label, &subject) in drawing.labels.iter().zip(&picture.subjects) {
        let Some(label) = label else { continue };
        let cells = widgets::label_cells(area, label);
        if Some(subject) == cursor.map(Subject::Row).or(spotlight.map(Subject::Region)) {
            screen.put(cells, 0, Span::styled(&label.text, screen.theme.selected));
        }
        labels.push((cells, subject));
    }
    view.seen = Some(Seen { area, grid: scene.grid, level: scene.level, shows_rows: picture.shows_rows, labels });

    let camera = view.camera(atlas);
    let zoom = camera.is_zoomed().then(|| {
        let panning = if view.steering == Steering::Pan { ", panning" } else { "" };
        format!("zoom {}{panning}", camera.magnification())
    });
    let in_view = camera.is_zoomed().then(|| format!("{} in view", text::thousands(picture.rows_in_view)));
    let space = Some(options::caption(&atlas.space, None)).filter(|space| !space.is_empty());
    let mut trust = atlas.trust().into_iter();
    let remarks = zoom.into_iter().chain(trust.next()).chain(space).chain(trust.next()).chain(in_view).chain(trust);
    let join = |caption: String, remark: String| {
        let longer = format!("{caption} · {remark}");
        if text::width(&longer) + 4 <= panel.width.into() { longer } else { caption }
    };
    screen.caption(panel, &remarks.reduce(join).unwrap_or_default());
}

/// What is drawn and what is lit, and when zoomed, the regions that lead here.
fn title(view: &AtlasView, atlas: &AtlasAnswer, level: usize) -> String {
    let mut title = format!("atlas of {}", atlas.subject());
    if let Some(lit) = atlas.lit_rows(view.found.hits()) {
        let filter = atlas.lit.iter().map(|lit| format!(" · {}", text::escape(&lit.filter)));
        return format!("{} of {} lit{}", text::thousands(lit.len()), atlas.subject(), filter.collect::<String>());
    }
    let path = regions(atlas).zip(view.row(atlas)).filter(|_| level > 1);
    if let Some((regions, row)) = path {
        let wholes = (1..level).filter_map(|level| {
            regions.holding(row.row(), level).map(|it| &regions.all[it]).filter(|it| it.level == level)
        });
        title = wholes.fold("atlas".into(), |path, whole| format!("{path} › {}", whole.name.opening(20, 1)));
    }
    title
}

fn draw_legend(screen: &mut Screen, panel: Rect, heading: &str, legend: &[(Ink, String)]) {
    let mut inner = screen.panel(panel, heading);
    let hidden = legend.len().saturating_sub(inner.height.into());
    let theme = screen.theme;
    let line =
        |(ink, name): &(Ink, String)| Line::from_iter([Span::styled("● ", theme.ink(*ink)), name.clone().into()]);
    screen.write(&mut inner, legend.iter().map(line));
    if hidden > 0 {
        screen.caption(panel, &format!("{hidden} more"));
    }
}

/// The selected row: its text if it has one, and its true neighbours, or else the search's hits.
fn draw_row(
    view: &AtlasView,
    screen: &mut Screen,
    panel: Rect,
    atlas: &AtlasAnswer,
    row: WordId,
    nearest: &[(WordId, f64)],
) {
    let theme = screen.theme;
    let words = atlas.space.words();
    let label = words.label(row);
    let is_long = text::width(&label.shown) + 4 > panel.width.into();
    let heading = if is_long && words.is_collection() {
        text::escape(&label.term.to_string()).into()
    } else {
        label.shown.clone()
    };
    let mut inner = screen.panel(panel, &heading);
    let width = usize::from(inner.width);
    let value = atlas.paint.field(row).map(|value| Span::styled(value.shown(), theme.title));
    screen.write(&mut inner, value);
    if is_long {
        let opening = text::truncate(&label.shown, width * usize::from(inner.height)).into_owned();
        return screen.write_wrapped(&mut inner, &opening, Style::new());
    }
    let widest = nearest.iter().map(|&(id, _)| text::width(&words.label(id).shown) + 1).max().unwrap_or(width);
    let line = |id: WordId, figure: String| {
        let name = text::pad(&words.label(id).shown, widest.min(width.saturating_sub(figure.len() + 1)));
        Line::from_iter([name.into(), Span::styled(format!(" {figure}"), theme.faint)])
    };
    match view.found.hits() {
        Some(hits) => {
            let after = hits.iter().position(|&id| id == row).map_or(0, |at| at + 1);
            let next = hits[after..].iter().filter(|&&id| atlas.place(id).is_some());
            screen.write(&mut inner, next.map(|&id| line(id, String::new())));
            screen.caption(panel, "pgdn: next hit");
        }
        None => {
            screen.write(&mut inner, nearest.iter().map(|&(id, cosine)| line(id, text::fixed(cosine, 3))));
            screen.caption(panel, "nearest, by cosine");
        }
    }
}
