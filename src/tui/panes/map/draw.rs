//! Drawing the Map pane: the picture, and beside it the selected word and how far to believe what is seen.

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use super::{MapView, explanation};
use crate::analysis::map::axes;
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::MapLayout;
use crate::math::linkage::Tree;
use crate::plot::tree::Dendrogram;
use crate::plot::{Ink, Stroke};
use crate::query::map::{MapAnswer, MapMethod};
use crate::query::words::neighbours::NeighboursAnswer;
use crate::report::Value;
use crate::text;
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The most of the selected word's true neighbours that light up.
const LIT: usize = 5;
/// The cells that a cosine takes, with the gap before it.
const COSINE_WIDTH: usize = 7;
/// The fewest cells in which a bar says anything.
const SHORTEST_BAR: usize = 5;
/// The width of the panel beside the picture, on a narrow terminal and on a wide one.
const BESIDE: [u16; 2] = [24, 34];

/// The picture's panel, and one of about this width beside it if there is room.
pub fn split(screen: &Screen, area: Rect, beside: u16) -> (Rect, Option<Rect>) {
    screen.beside(area, 100 - (100 * beside / area.width.max(1)).min(100))
}

pub fn pane(view: &mut MapView, screen: &mut Screen, area: Rect, chart: &MapAnswer) {
    let (panel, detail) = split(screen, area, (area.width / 4).clamp(BESIDE[0], BESIDE[1]));
    let subject = Span::styled(format!(" · {}", chart.subject()), screen.theme.title);
    let mut title = widgets::choices(MapMethod::ALL.map(MapMethod::title), chart.method() as usize, screen.theme);
    if title.width() + subject.width() + 4 > panel.width.into() {
        title = widgets::choices([chart.method().title()], 0, screen.theme);
    }
    title.push_span(subject);
    let inner = screen.panel_with(panel, title);
    let at = view.at(chart);
    let lit: Vec<_> =
        chart.words.nearest[at].iter().take(LIT.min(chart.words.ids.len() / 3)).map(|near| near.0).collect();
    match &chart.layout {
        MapLayout::Tree(tree, _) => draw_tree(view, screen, inner, chart, tree, &lit),
        _ => draw_scatter(view, screen, inner, chart, &lit),
    }
    let trust =
        chart.faithfulness.filter(|_| detail.is_none()).map(|it| format!("trustworthiness {:.2}", it.trustworthiness));
    let remarks = [
        view.point.remark(),
        trust.unwrap_or_default(),
        options::caption(&chart.words.space, chart.lit.as_ref().map(|lit| &*lit.filter)),
    ];
    screen.caption(panel, &remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join(" · "));
    if let Some(area) = detail {
        draw_detail(screen, area, chart, at, &lit);
    }
}

fn light() -> Style {
    Style::new().add_modifier(Modifier::BOLD | Modifier::UNDERLINED)
}

fn draw_scatter(view: &mut MapView, screen: &mut Screen, area: Rect, chart: &MapAnswer, lit: &[usize]) {
    let mut plot = chart.picture(screen.theme.palette());
    let at = view.at(chart);
    if chart.method() == MapMethod::Pca {
        // Its axes have no meaning of their own, and their cells are better spent on labels.
        plot.axes = None;
    }
    let lit = if chart.has_vectors() { &[] } else { lit };
    if plot.arrows.is_empty() {
        plot.pointers.extend(lit.iter().map(|&near| Stroke::new([chart.places[at], chart.places[near]], Ink::Faint)));
    }
    let marked = screen.session.marked.iter().filter_map(|word| screen.session.find(word));
    let marked = marked.filter_map(|id| chart.words.ids.iter().position(|&other| other == id));
    let mut styles: Vec<_> = lit.iter().map(|&point| (point, light())).collect();
    // On a map of the marked words, to show that they are marked would only hide their colours.
    let marked: Vec<_> = marked.map(|point| (point, screen.theme.marked)).collect();
    styles.extend(Some(marked).filter(|marked| marked.len() < chart.places.len()).into_iter().flatten());
    view.point.draw(screen, area, plot, &styles);
}

fn draw_tree(view: &mut MapView, screen: &mut Screen, mut area: Rect, chart: &MapAnswer, tree: &Tree, lit: &[usize]) {
    let inks = chart.inks(screen.theme.palette());
    let scale = widgets::take_bottom(&mut area, 1);
    let dendrogram = Dendrogram::new(tree, &inks);
    let in_sight = view.row.scroll(tree.points(), area.height.into());
    let widest = (0..tree.points()).map(|point| text::width(&chart.words.label(point).shown)).max().unwrap_or(0);
    let word_width = widest.min(usize::from(area.width) / 3);
    let branches = dendrogram.cells(in_sight.clone(), usize::from(area.width).saturating_sub(word_width + 2));
    widgets::list(screen, area, &mut view.row, tree.points(), |screen, row, is_selected| {
        let point = dendrogram.leaves[row];
        let style = screen.theme.ink(inks[point]).patch(if lit.contains(&point) { light() } else { Style::new() });
        let [mark, word, padding] = widgets::word(screen, &chart.words.label(point), word_width, is_selected, style);
        let branch = branches[row - in_sight.start]
            .iter()
            .map(|&(glyph, ink)| Span::styled(glyph.to_string(), screen.theme.ink(ink)));
        [padding, mark, word, " ".into()].into_iter().chain(branch).collect()
    });
    screen.put(scale, 0, Span::styled(text::pad_start("distance 0", word_width + 3), screen.theme.faint));
    screen.put_right(scale, 0, Span::styled(text::fixed(dendrogram.height(), 2), screen.theme.faint));
}

/// What the colours stand for.
fn legend_heading(colouring: &Colouring) -> String {
    match colouring {
        Colouring::Clusters { .. } => "colours: clusters".into(),
        Colouring::Column(classes) => format!("colours: {}", text::escape(classes.column.name())),
        Colouring::Lists => "colours: lists".into(),
        Colouring::Projections { .. } => "colours: lean".into(),
        Colouring::None => "colours".into(),
    }
}

fn draw_detail(screen: &mut Screen, panel: Rect, chart: &MapAnswer, at: usize, lit: &[usize]) {
    let theme = screen.theme;
    let mut area = screen.panel(panel, &chart.words.label(at).shown);
    let width = usize::from(area.width);
    let row = |name: &str, style: Style, value: String| {
        let room = width.saturating_sub(text::width(&value) + 1);
        let name = text::truncate(name, room).into_owned();
        let gap = " ".repeat(room - text::width(&name) + 1);
        Line::from_iter([Span::styled(name, style), gap.into(), value.into()])
    };
    let legend = chart
        .legend(theme.palette())
        .into_iter()
        .map(|(ink, name)| Line::from(Span::styled(format!("● {name}"), theme.ink(ink))));
    let mut foot: Vec<Line> = legend.take(usize::from(area.height).saturating_sub(13)).collect();
    if !foot.is_empty() {
        foot.insert(0, Span::styled(legend_heading(&chart.colouring), theme.faint).into());
        foot.push(Line::default());
    }
    foot.extend(chart.figures().into_iter().map(|(name, value)| row(name, theme.faint, value)));
    let mut bottom = widgets::take_bottom(&mut area, foot.len());
    screen.write(&mut bottom, foot);
    widgets::take_bottom(&mut area, 1);

    if let MapLayout::Axes(_) = chart.layout {
        let [x, y] = chart.places[at].map(explanation::coordinate);
        screen.write(&mut area, [row("at", theme.faint, format!("({x}, {y})")), Line::default()]);
    }
    if let Colouring::Column(classes) = &chart.colouring {
        let value = Value::from(classes.column.cell(chart.words.ids[at])).shown();
        screen.write(&mut area, [Span::styled(value, theme.title), Span::default()]);
    }
    if let Colouring::Projections { projections, .. } = &chart.colouring {
        screen.write(&mut area, [row("lean", theme.faint, text::signed(projections[at], 3)), Line::default()]);
    }
    let name = |point: usize| chart.words.label(point).shown;
    if chart.has_vectors() && chart.places.len() > 1 {
        let angles = || {
            (0..chart.places.len())
                .filter(|&other| other != at)
                .map(|other| (other, axes::angle(chart.places[at], chart.places[other])))
        };
        let shown = |value: f64, places: usize, unit: &str| {
            if value.is_nan() { "–".into() } else { text::fixed(value, places) + unit }
        };
        screen.write(&mut area, [Span::styled("angle on these axes", theme.faint)]);
        screen.write(&mut area, angles().map(|(other, angle)| row(&name(other), Style::new(), shown(angle, 1, "°"))));
        screen.write(&mut area, [Span::default(), Span::styled("its cosine", theme.faint)]);
        screen.write(
            &mut area,
            angles().map(|(other, angle)| row(&name(other), Style::new(), shown(angle.to_radians().cos(), 4, ""))),
        );
        screen.write(&mut area, [Span::default()]);
    }
    let nearest = screen
        .detail::<NeighboursAnswer>()
        .filter(|nearest| nearest.target.inputs[0].0.id == Some(chart.words.ids[at]));
    let off_map = nearest.iter().flat_map(|nearest| &nearest.best).filter(|near| !chart.words.ids.contains(&near.id));
    let room = usize::from(area.height).saturating_sub(1);
    let off_map: Vec<_> = off_map.take(room.saturating_sub(LIT + 2).min(room / 3)).collect();
    let heading = if chart.has_vectors() { "in the whole space" } else { "nearest, by cosine" };
    let words = chart.words.space.words();
    let names = chart.words.nearest[at].iter().map(|&(near, _)| name(near));
    let names = names.chain(off_map.iter().map(|near| words.label(near.id).shown));
    let name_width = names.map(|name| text::width(&name)).max().unwrap_or(0).min(width.saturating_sub(COSINE_WIDTH));
    let inks = chart.inks(theme.palette());
    let neighbour = |name: &str, style: Style, cosine: f64, ink: Ink| {
        let name = text::truncate(name, name_width).into_owned();
        let figure = text::pad_start(&text::fixed(cosine, 3), name_width - text::width(&name) + COSINE_WIDTH);
        let cells = width.checked_sub(name_width + COSINE_WIDTH + 1).filter(|&cells| cells >= SHORTEST_BAR);
        let bar = cells.map(|cells| Span::styled(format!(" {}", widgets::bar(cosine, cells)), theme.ink(ink)));
        [Span::styled(name, style), figure.into()].into_iter().chain(bar).collect::<Line>()
    };
    screen.write(&mut area, (chart.words.ids.len() > 1).then(|| Span::styled(heading, theme.faint)));
    let on_map = chart.words.nearest[at].iter().take(room - if off_map.is_empty() { 0 } else { off_map.len() + 2 });
    screen.write(
        &mut area,
        on_map.map(|&(near, cosine)| {
            let style = if lit.contains(&near) && !chart.has_vectors() { light() } else { Style::new() };
            neighbour(&name(near), style, cosine.into(), inks[near])
        }),
    );
    if !off_map.is_empty() {
        screen.write(&mut area, [Span::default(), Span::styled("not on this map", theme.faint)]);
        screen.write(
            &mut area,
            off_map.iter().map(|near| neighbour(&words.label(near.id).shown, Style::new(), near.score, Ink::Faint)),
        );
    }
}
