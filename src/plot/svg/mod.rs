//! A plot as an SVG figure for a slide or a paper: dark on white, its words as text, and no label over another.

pub mod grid;
mod lettering;
mod page;

use lettering::{Cover, Patch, Room};
use page::{BLACK, GREY, PALE, Page, Type, colour, escape};

use super::{Aspect, Axis, Ink, Mark, Plot, Point, Viewport, shortenings};
use crate::text;

/// The width of a figure in pixels.
const WIDTH: f64 = 960.0;
/// The height of its plotting area, unless that has a named row for each of many things.
const HEIGHT: f64 = 520.0;
const MARGIN: f64 = 28.0;
/// The plotting area of a plot whose aspect is [exact](Aspect::Exact).
pub const CANVAS: [f64; 2] = [WIDTH - 2.0 * MARGIN, 720.0];
/// How many groups have a colour of their own.
pub const PALETTE: usize = page::SERIES.len();
/// The height of a named row.
const ROW: f64 = 17.0;
/// The most letters in a label or a tick.
const LABEL_CELLS: usize = 40;
const SMALL: Type = Type { size: 13.0, colour: GREY, side: 1.0 };

/// How a figure was made. It is kept in the file, and not drawn.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The command that gives it.
    pub command: String,
    /// Every setting and result of that command, as JSON.
    pub settings: String,
}

/// A whole SVG file.
pub fn document(plot: &Plot, recipe: &Recipe) -> String {
    let mut page = Page::default();
    let top = heading(&mut page, [&plot.title, &plot.caption], &plot.legend, WIDTH);
    let frame = Frame::new(plot, top);
    page.0.push(format!(r#"<g transform="translate({:.1} {top:.1})">"#, frame.left));
    if let Some(axes) = &plot.axes {
        frame.draw_axes(&mut page, axes);
    }
    // A chart of bars may be of any height, and has no labels to find room for.
    let is_labelled = plot.points.iter().any(|point| !point.label.is_empty());
    let mut room = Room::new(if is_labelled { frame.extent } else { [0.0; 2] });
    frame.draw_dust(&mut page, plot);
    frame.draw_lines(&mut page, &mut room, plot);
    frame.draw_points(&mut page, &mut room, plot);
    let [width, height] = frame.extent;
    let foot = if plot.axes.is_some() { 44.0 } else { 0.0 };
    page.0.push("</g>".into());
    page.0.push(format!(r#"<clipPath id="area"><rect width="{width:.1}" height="{height:.1}"/></clipPath>"#));
    file(&plot.title, recipe, [WIDTH, (frame.top + height + foot + MARGIN).ceil()], &page)
}

/// A page on white paper, with how it was made.
fn file(title: &str, recipe: &Recipe, [width, height]: [f64; 2], page: &Page) -> String {
    format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round" role="img">
<title>{title}</title>
<desc>{command}</desc>
<metadata>{settings}</metadata>
<rect width="{width}" height="{height}" fill="#ffffff"/>
{elements}
</svg>
"##,
        title = escape(title),
        command = escape(&recipe.command),
        settings = escape(&recipe.settings),
        elements = page.0.join("\n"),
    )
}

/// Sets the title, the caption and the legend on a page of some width, and gives the height that they take.
fn heading(page: &mut Page, [title, caption]: [&str; 2], legend: &[(Ink, String)], width: f64) -> f64 {
    let mut y = MARGIN;
    let measure = width - 2.0 * MARGIN;
    for (prose, style) in [(title, Type { size: 20.0, colour: BLACK, side: 1.0 }), (caption, SMALL)] {
        let cells = measure / lettering::width(prose, style.size) * text::width(prose) as f64;
        for line in textwrap::wrap(prose, cells as usize).iter().filter(|line| !line.is_empty()) {
            page.text([MARGIN, y + style.size / 2.0], line, style);
            y += 1.45 * style.size;
        }
    }
    let mut x = f64::INFINITY;
    for (ink, name) in legend {
        let name = text::truncate(name, LABEL_CELLS);
        let width = 26.0 + lettering::width(&name, SMALL.size);
        if x + width > MARGIN + measure {
            x = MARGIN;
            y += 20.0;
        }
        page.disc([x + 4.0, y - 8.0], 4.0, &colour(*ink), "");
        page.text([x + 13.0, y - 8.0], &name, Type { colour: BLACK, ..SMALL });
        x += width;
    }
    y + 12.0
}

/// The plotting area: where it is on the page, and what is in view. It draws in pixels from its own corner.
struct Frame {
    left: f64,
    top: f64,
    extent: [f64; 2],
    view: Viewport,
}

impl Frame {
    fn new(plot: &Plot, top: f64) -> Self {
        let rows = plot.axes.as_ref().map_or(0, |[_, up]| up.ticks.len());
        let height = match rows {
            0 if plot.aspect == Aspect::Exact => CANVAS[1],
            0 => HEIGHT,
            _ => (ROW * (rows + 1) as f64).max((40.0 * rows as f64).min(HEIGHT)),
        };
        let is_labelled = plot.points.iter().any(|point| !point.label.is_empty());
        let margin = [if is_labelled { 56.0 } else { 14.0 }, if rows == 0 { 24.0 } else { ROW }];
        let with_left = |left: f64| {
            let extent = [WIDTH - MARGIN - left, height];
            Self { left, top, extent, view: plot.view().fitted(extent, margin, plot.aspect) }
        };
        let Some([_, up]) = &plot.axes else { return with_left(MARGIN) };
        let ticks = with_left(MARGIN).ticks(up, 1);
        let widest = ticks.iter().map(|(_, name)| lettering::width(name, SMALL.size)).fold(0.0, f64::max);
        with_left((MARGIN + widest + if up.title.is_empty() { 8.0 } else { 36.0 }).min(WIDTH * 0.7))
    }

    fn place(&self, at: [f64; 2]) -> [f64; 2] {
        self.view.project(at, self.extent)
    }

    /// The ticks of the x axis (0) or the y axis (1), by their pixels along it, in order.
    fn ticks(&self, axis: &Axis, which: usize) -> Vec<(f64, String)> {
        let (low, high) = self.view.range(which);
        let in_pixels =
            |(at, name): (f64, String)| (self.place([at; 2])[which], text::truncate(&name, LABEL_CELLS).into());
        let mut ticks: Vec<_> = axis.ticks_between(low, high, [10, 8][which]).into_iter().map(in_pixels).collect();
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks
    }

    fn draw_axes(&self, page: &mut Page, [across, up]: &[Axis; 2]) {
        let [width, height] = self.extent;
        let title = Type { size: 14.0, colour: BLACK, side: 0.0 };
        let mut free_from = [f64::NEG_INFINITY; 2];
        for (x, name) in self.ticks(across, 0) {
            let half = lettering::width(&name, SMALL.size) / 2.0 + 2.0;
            page.line(&[[x, 0.0], [x, height]], PALE, 1.0);
            if x - half >= free_from[0] {
                page.text([x.min(width + MARGIN - half), height + 14.0], &name, Type { side: 0.0, ..SMALL });
                free_from[0] = x + half;
            }
        }
        for (y, name) in self.ticks(up, 1) {
            if up.ticks.is_empty() {
                page.line(&[[0.0, y], [width, y]], PALE, 1.0);
            }
            if y >= free_from[1] {
                page.text(
                    [-8.0, y],
                    &name,
                    Type { side: -1.0, colour: if up.ticks.is_empty() { GREY } else { BLACK }, ..SMALL },
                );
                free_from[1] = y + SMALL.size;
            }
        }
        page.line(&[[0.0, 0.0], [0.0, height], [width, height]][usize::from(!up.ticks.is_empty())..], GREY, 1.0);
        page.text([width / 2.0, height + 38.0], &text::truncate(&across.title, 90), title);
        page.0.push(r#"<g transform="rotate(-90)">"#.into());
        page.text([-height / 2.0, MARGIN + 7.0 - self.left], &text::truncate(&up.title, 60), title);
        page.0.push("</g>".into());
    }

    fn draw_dust(&self, page: &mut Page, plot: &Plot) {
        let diameter = if plot.dust.len() > 5000 { 2.2 } else { 3.6 };
        let mut inks = Vec::new();
        for (_, ink) in &plot.dust {
            if !inks.contains(ink) {
                inks.push(*ink);
            }
        }
        for ink in inks {
            let specks = plot.dust.iter().filter(|speck| speck.1 == ink);
            let colour = if ink == Ink::Faint { "#c3c9d0".into() } else { colour(ink) };
            page.dust(specks.map(|speck| self.place(speck.0)), &colour, diameter);
        }
    }

    fn draw_lines(&self, page: &mut Page, room: &mut Room, plot: &Plot) {
        page.0.push(r#"<g clip-path="url(#area)">"#.into());
        let plain = plot.strokes.iter().map(|stroke| (stroke, false));
        for (stroke, has_head) in plain.chain(plot.arrows.iter().map(|arrow| (arrow, true))) {
            let places: Vec<_> = stroke.through.iter().map(|&at| self.place(at)).collect();
            for run in places.split(|at| !at.iter().all(|value| value.is_finite())).filter(|run| run.len() > 1) {
                page.line(run, &colour(stroke.ink), if stroke.ink == Ink::Faint { 1.0 } else { 1.7 });
                for ends in run.windows(2) {
                    room.cross(ends[0], ends[1]);
                }
            }
            if let [.., from, to] = places[..]
                && has_head
                && (to[0] - from[0]).hypot(to[1] - from[1]) > 13.0
            {
                page.arrowhead(from, to, &colour(stroke.ink));
            }
        }
        page.0.push("</g>".into());
    }

    fn draw_points(&self, page: &mut Page, room: &mut Room, plot: &Plot) {
        let in_view = |at: &[f64; 2]| (0..2).all(|axis| (0.0..=self.extent[axis]).contains(&at[axis]));
        let points = plot.labelling_order().map(|point| &plot.points[point]);
        let points = points.map(|point| (point, self.place(point.at))).filter(|(_, at)| in_view(at));
        let (names, points): (Vec<_>, Vec<_>) = points.partition(|(point, _)| point.mark == Mark::Name);
        let is_crowd = points.len() > 150;
        let (size, gaps) = if is_crowd { (12.0, &[7.0][..]) } else { (15.0, &[9.0, 20.0, 34.0][..]) };
        let radius = if is_crowd { 2.4 } else { 3.6 };
        let around = |centre| Patch { centre, size: [2.0 * radius; 2] };
        for &(point, at) in &points {
            room.cover(around(at), if point.mark == Mark::Speck && is_crowd { Cover::Clutter } else { Cover::Solid });
        }
        let mut labels = Page::default();
        for (point, at) in names {
            draw_name(&mut labels, room, point, at);
        }
        let mut marks = Vec::new();
        let mut unnamed = 0;
        for &(point, at) in &points {
            let label = text::truncate(&point.label, LABEL_CELLS);
            let colour = colour(point.ink);
            let room_needed = [lettering::width(&label, size), 1.15 * size];
            let spot = (!label.is_empty()).then(|| room.place(at, room_needed, gaps)).flatten();
            if let Some(spot) = spot {
                let Patch { centre: [x, y], size: [width, _] } = spot.patch;
                if let Some(corner) = spot.leader {
                    page.line(&[at, corner], GREY, 0.6);
                }
                labels.text([x - spot.side * width / 2.0, y], &label, Type { size, colour: &colour, side: spot.side });
                room.cover(around(at), Cover::Solid);
            }
            unnamed += usize::from(!label.is_empty() && spot.is_none());
            marks.push((point, at, colour, spot.is_some()));
        }
        // The first points matter most, so they are painted last.
        for (point, [x, y], colour, is_named) in marks.into_iter().rev() {
            match point.mark {
                Mark::Cross => {
                    for dy in [5.0, -5.0] {
                        page.line(&[[x - 5.0, y - dy], [x + 5.0, y + dy]], &colour, 2.0);
                    }
                }
                Mark::Speck if !is_named => page.speck([x, y], &colour, &point.label),
                Mark::Speck | Mark::Disc => page.disc([x, y], radius, &colour, &point.label),
                Mark::Label | Mark::Name => {}
            }
        }
        if unnamed > 0 {
            let remark = format!("no room for {}", text::plural(unnamed, "label"));
            labels.text([self.extent[0], -8.0], &remark, Type { size: 11.0, colour: GREY, side: -1.0 });
        }
        page.0.append(&mut labels.0);
    }
}

/// Sets the longest form of a name that has room.
fn draw_name(page: &mut Page, room: &mut Room, point: &Point, at: [f64; 2]) {
    let style = Type { size: 13.5, colour: &page::darkened(&colour(point.ink)), side: 0.0 };
    let size = |name: &str| [lettering::width(name, style.size) + 8.0, 1.3 * style.size];
    let mut forms = shortenings(&point.label).map(|form| text::truncate(form, LABEL_CELLS));
    if let Some((patch, name)) = forms.find_map(|form| Some((room.place_over(at, size(&form))?, form))) {
        page.name(patch.centre, &name, style);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Stroke;

    #[test]
    fn hostile_words_stay_text_and_what_is_not_finite_is_left_out() {
        let word = "</text><script>&\x1b\u{ffff}";
        let plot = Plot {
            title: word.into(),
            points: vec![Point::new([0.0, 0.0], word, Ink::Plain), Point::new([f64::NAN, 1.0], "lost", Ink::Plain)],
            strokes: vec![Stroke::new([[0.0, 0.0], [1.0, 1.0], [f64::INFINITY, 0.0]], Ink::Accent)],
            axes: Some([Axis::titled(word), Axis { title: String::new(), ticks: vec![(0.0, word.into())] }]),
            legend: vec![(Ink::Accent, word.into())],
            ..Plot::default()
        };
        let svg = document(&plot, &Recipe { command: word.into(), settings: word.into() });
        assert_eq!(svg.matches("&lt;/text&gt;&lt;script&gt;&amp;").count(), 9);
        assert!(["<script", "\x1b", "\u{ffff}", "NaN", "inf", "lost"].iter().all(|part| !svg.contains(part)), "{svg}");
    }

    #[test]
    fn every_named_row_has_room_for_its_name() {
        let rows = (0..200).map(f64::from);
        let plot = Plot {
            points: rows.clone().map(|row| Point::new([row, row], "", Ink::Plain)).collect(),
            axes: Some([
                Axis::default(),
                Axis { title: String::new(), ticks: rows.map(|row| (row, "row".into())).collect() },
            ]),
            ..Plot::default()
        };
        assert_eq!(document(&plot, &Recipe::default()).matches(">row<").count(), 200);
    }
}
