//! A plot drawn in terminal cells: braille for lines and crowds, characters for points and labels.

use unicode_segmentation::UnicodeSegmentation;

use super::labels::Room;
use super::{Axis, Ink, Mark, Plot, Point, Stroke, Viewport, shortenings};
use crate::text;

/// The most cells that a label takes, unless there is room to spare.
const LABEL_CELLS: usize = 24;
/// How near, in columns and rows, two labelled specks of a crowd may be. Any nearer, and words would hide its shape.
const ELBOW_ROOM: [usize; 2] = [12, 2];

/// One cell of a drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// Nothing.
    #[default]
    Blank,
    /// A braille pattern, by its bits.
    Dots(u8, Ink),
    /// A character as the reader sees one. It is empty in the second cell of a wide character.
    Text(String, Ink),
}

impl Cell {
    /// What to print, and in which ink.
    pub fn symbol(&self) -> (String, Ink) {
        match self {
            Self::Blank => (" ".into(), Ink::Plain),
            Self::Dots(bits, ink) => (char::from_u32(0x2800 + u32::from(*bits)).unwrap_or(' ').into(), *ink),
            Self::Text(text, ink) => (text.clone(), *ink),
        }
    }
}

/// A label that found room.
#[derive(Clone, Debug)]
pub struct PlacedLabel {
    /// The column and row of its first cell.
    pub start: [usize; 2],
    /// Its text, cut to length.
    pub text: String,
}

/// A plot as rows of cells.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The rows, from the top.
    pub rows: Vec<Vec<Cell>>,
    /// The column and row of each of the plot's points that is in view.
    pub places: Vec<Option<[usize; 2]>>,
    /// The label of each point that has room for one.
    pub labels: Vec<Option<PlacedLabel>>,
}

impl Drawing {
    /// Draws the part of a plot that is in `view`, in `width` × `height` cells.
    pub fn new(plot: &Plot, view: Viewport, width: usize, height: usize) -> Self {
        match &plot.axes {
            Some(axes) if width >= 20 && height >= 6 => Self::with_axes(plot, axes, view, width, height),
            _ => Self::bare(plot, fit(plot, view, width, height), width, height),
        }
    }

    /// The drawing as plain text.
    pub fn lines(&self) -> Vec<String> {
        let line = |row: &Vec<Cell>| row.iter().map(|cell| cell.symbol().0).collect::<String>().trim_end().into();
        self.rows.iter().map(line).collect()
    }

    fn blank(width: usize, height: usize) -> Self {
        Self { rows: vec![vec![Cell::Blank; width]; height], ..Self::default() }
    }

    fn bare(plot: &Plot, view: Viewport, width: usize, height: usize) -> Self {
        let mut drawing = Self::blank(width, height);
        let extent = dots(width, height);
        for stroke in plot.lines() {
            drawing.stroke(stroke, view, extent);
        }
        let cell_of = |[x, y]: [f64; 2]| [x as usize / 2, y as usize / 4];
        let in_view = |at: &[f64; 2]| (0..2).all(|axis| (0.0..extent[axis]).contains(&at[axis]));
        for (at, ink) in plot.dust.iter().map(|&(at, ink)| (view.project(at, extent), ink)) {
            match ink {
                _ if !in_view(&at) => {}
                Ink::Marked => drawing.write(cell_of(at), "•", ink),
                _ => drawing.dot(at, ink),
            }
        }
        let places: Vec<_> =
            plot.points.iter().map(|point| Some(view.project(point.at, extent)).filter(in_view)).collect();
        drawing.places = places.iter().map(|at| at.map(cell_of)).collect();

        // In a crowd, only the points that get a label claim a whole cell; the rest stay specks around them.
        let mut room = Room::new(width, height);
        let visible = || plot.points.iter().zip(&places).filter_map(|(point, at)| Some((point, (*at)?)));
        for (point, at) in visible() {
            let symbol = match point.mark {
                Mark::Disc => "●",
                Mark::Cross => "×",
                Mark::Label | Mark::Name => continue,
                Mark::Speck => {
                    drawing.dot(at, point.ink);
                    continue;
                }
            };
            if room.take(cell_of(at)) {
                drawing.write(cell_of(at), symbol, point.ink);
            }
        }
        let is_crowd = visible().count() * 25 > width * height;
        let mut named = Vec::<[usize; 2]>::new();
        drawing.labels = vec![None; places.len()];
        for (number, point) in plot.labelling_order().map(|number| (number, &plot.points[number])) {
            let Some(at) = places[number].filter(|_| !point.label.is_empty()) else { continue };
            if point.mark == Mark::Name {
                drawing.labels[number] = drawing.name(&mut room, cell_of(at), point);
                named.extend(drawing.labels[number].as_ref().map(|_| cell_of(at)));
                continue;
            }
            let is_close =
                |other: &[usize; 2]| (0..2).all(|axis| other[axis].abs_diff(cell_of(at)[axis]) < ELBOW_ROOM[axis]);
            if point.mark == Mark::Speck && (!room.is_free(cell_of(at)) || is_crowd && named.iter().any(is_close)) {
                continue;
            }
            let label = text::truncate(
                &point.label,
                LABEL_CELLS.max(if is_crowd || !plot.dust.is_empty() { 0 } else { width / 2 }),
            );
            let clutter = |[x, y]: [usize; 2]| drawing.rows[y][x] != Cell::Blank;
            if let Some(start) = room.place(cell_of(at), text::width(&label), clutter) {
                if !plot.dust.is_empty() {
                    drawing.clear_round(start, text::width(&label));
                }
                drawing.write(start, &label, point.ink);
                drawing.labels[number] = Some(PlacedLabel { start, text: label.into() });
                named.push(cell_of(at));
                if point.mark != Mark::Label && room.take(cell_of(at)) {
                    drawing.write(cell_of(at), "●", point.ink);
                }
            }
        }
        let margins =
            drawing.labels.iter().flatten().flat_map(|PlacedLabel { start: [x, y], text }| {
                [[x.saturating_sub(1), *y], [x + text::width(text), *y]]
            });
        let margins: Vec<_> = margins.filter(|&[x, y]| drawing.rows[y].get(x) == Some(&Cell::Blank)).collect();
        for stroke in plot.pointers.iter() {
            drawing.stroke(stroke, view, extent);
        }
        for [x, y] in margins {
            drawing.rows[y][x] = Cell::Blank;
        }
        drawing
    }

    /// Writes the longest form of a name that has room.
    fn name(&mut self, room: &mut Room, cell: [usize; 2], point: &Point) -> Option<PlacedLabel> {
        let mut forms = shortenings(&point.label).map(|form| text::truncate(form, 2 * LABEL_CELLS));
        let (start, name) = forms.find_map(|form| Some((room.place_over(cell, text::width(&form))?, form)))?;
        self.clear_round(start, text::width(&name));
        self.write(start, &name, point.ink);
        Some(PlacedLabel { start, text: name.into() })
    }

    /// Takes away the dots at either end of a label, which would be read as its punctuation.
    fn clear_round(&mut self, [x, y]: [usize; 2], length: usize) {
        for cell in self.rows[y].iter_mut().take(x + length + 1).skip(x.saturating_sub(1)) {
            if let Cell::Dots(..) = cell {
                *cell = Cell::Blank;
            }
        }
    }

    fn with_axes(plot: &Plot, [across, up]: &[Axis; 2], view: Viewport, width: usize, height: usize) -> Self {
        let inner_height = height - 3;
        let y_ticks =
            |view: Viewport| up.ticks_between(view.range(1).0, view.range(1).1, (inner_height / 2).clamp(2, 6));
        let widest = y_ticks(fit(plot, view, width, inner_height)).iter().map(|tick| text::width(&tick.1)).max();
        let gutter = widest.unwrap_or(0).min(width / 3) + 1;
        let inner_width = width - gutter;
        let view = fit(plot, view, inner_width, inner_height);
        let extent = dots(inner_width, inner_height);
        let inner = Self::bare(plot, view, inner_width, inner_height);

        let mut drawing = Self::blank(width, height);
        drawing.places = inner.places.iter().map(|at| at.map(|[x, y]| [x + gutter, y + 1])).collect();
        let moved = |PlacedLabel { start: [x, y], text }| PlacedLabel { start: [x + gutter, y + 1], text };
        drawing.labels = inner.labels.into_iter().map(|label| label.map(moved)).collect();
        for (y, row) in inner.rows.into_iter().enumerate() {
            drawing.rows[y + 1].splice(gutter.., row);
            drawing.write([gutter - 1, y + 1], "│", Ink::Faint);
        }
        drawing.write([gutter - 1, height - 2], &format!("└{}", "─".repeat(inner_width)), Ink::Faint);
        drawing.write([0, 0], &text::truncate(&up.title, width), Ink::Faint);
        for (at, name) in y_ticks(view) {
            let y = (view.project([0.0, at], extent)[1] as usize / 4).min(inner_height - 1);
            drawing.write([0, y + 1], &format!("{}┤", text::pad_start(&name, gutter - 1)), Ink::Faint);
        }
        let mut free_from = 0;
        for (at, name) in across.ticks_between(view.range(0).0, view.range(0).1, (inner_width / 10).max(2)) {
            let x = gutter + (view.project([at, 0.0], extent)[0] as usize / 2).min(inner_width - 1);
            let start = x.saturating_sub(text::width(&name) / 2).min(width.saturating_sub(text::width(&name)));
            drawing.write([x, height - 2], "┬", Ink::Faint);
            if start >= free_from {
                drawing.write([start, height - 1], &name, Ink::Faint);
                free_from = start + text::width(&name) + 1;
            }
        }
        if !across.title.is_empty() {
            let title = format!(" {}", text::truncate(&across.title, inner_width - 2));
            drawing.write([width - text::width(&title), height - 2], &title, Ink::Faint);
        }
        drawing
    }

    fn write(&mut self, [x, y]: [usize; 2], text: &str, ink: Ink) {
        let filler = |grapheme| std::iter::repeat_n("", text::width(grapheme).saturating_sub(1));
        let symbols = text.graphemes(true).filter(|grapheme| text::width(grapheme) > 0);
        let symbols = symbols.flat_map(|grapheme| [grapheme].into_iter().chain(filler(grapheme)));
        for (cell, symbol) in self.rows[y].iter_mut().skip(x).zip(symbols) {
            *cell = Cell::Text(symbol.into(), ink);
        }
    }

    fn dot(&mut self, [x, y]: [f64; 2], ink: Ink) {
        const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let x = x as usize;
        let y = y as usize;
        let bit = BITS[y % 4][x % 2];
        match self.rows.get_mut(y / 4).and_then(|row| row.get_mut(x / 2)) {
            Some(cell @ Cell::Blank) => *cell = Cell::Dots(bit, ink),
            Some(Cell::Dots(bits, old)) => (*bits, *old) = (*bits | bit, if ink == Ink::Faint { *old } else { ink }),
            _ => {}
        }
    }

    fn stroke(&mut self, stroke: &Stroke, view: Viewport, extent: [f64; 2]) {
        for ends in stroke.through.windows(2) {
            self.line(view.project(ends[0], extent), view.project(ends[1], extent), extent, stroke.ink);
        }
    }

    /// Draws the part of a line that is on the surface, however far off its ends are.
    fn line(&mut self, from: [f64; 2], to: [f64; 2], extent: [f64; 2], ink: Ink) {
        let run = [to[0] - from[0], to[1] - from[1]];
        let mut enter = 0f64;
        let mut leave = 1f64;
        for axis in 0..2 {
            let [a, b] = [0.0, extent[axis]].map(|edge| (edge - from[axis]) / run[axis]);
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        }
        if enter > leave || !run.iter().all(|length| length.is_finite()) {
            return;
        }
        let steps = ((leave - enter) * run[0].abs().max(run[1].abs())).ceil().max(1.0);
        for step in 0..=steps as usize {
            let along = enter + (leave - enter) * step as f64 / steps;
            self.dot([0, 1].map(|axis| from[axis] + along * run[axis]), ink);
        }
    }
}

/// A surface's size in braille dots, which are about square.
fn dots(width: usize, height: usize) -> [f64; 2] {
    [2.0 * width as f64, 4.0 * height as f64]
}

/// Leaves room at the sides for the labels of the outermost points.
fn fit(plot: &Plot, view: Viewport, width: usize, height: usize) -> Viewport {
    let labelled = plot.points.iter().any(|point| !point.label.is_empty());
    view.fitted(dots(width, height), if labelled { [12.0, 3.0] } else { [1.0, 1.0] }, plot.aspect)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corner_to_corner() -> Plot {
        Plot {
            points: vec![Point::new([0.0, 0.0], "low", Ink::Plain), Point::new([4.0, 1.0], "霧猫", Ink::Plain)],
            strokes: vec![Stroke::new([[0.0, 0.0], [4.0, 1.0], [f64::NAN, 0.0]], Ink::Plain)],
            axes: Some([Axis::titled("across"), Axis::titled("up")]),
            ..Plot::default()
        }
    }

    #[test]
    fn points_lines_labels_and_axes_are_drawn() {
        let plot = corner_to_corner();
        insta::assert_snapshot!(Drawing::new(&plot, Viewport::around(&plot), 40, 9).lines().join("\n"));
    }

    #[test]
    fn a_drawing_keeps_to_any_size_and_view() {
        let plot = corner_to_corner();
        let zoomed = Viewport { centre: [2.0, 0.5], size: [1e-9, 1e-9] };
        for (width, height, view) in (0..30).flat_map(|w| [(w, w / 3, zoomed), (w, 7, Viewport::around(&plot))]) {
            let lines = Drawing::new(&plot, view, width, height).lines();
            assert!(lines.len() == height && lines.iter().all(|line| text::width(line) <= width));
        }
    }
}
