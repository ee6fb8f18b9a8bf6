//! A cursor that hops between the points of any plot, with zoom and pan.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::plot::cells::Drawing;
use crate::plot::{Aspect, Mark, Plot, Point, Viewport};
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::{Screen, row_of};

/// How many times the scale can be doubled.
const DEEPEST: i32 = 12;

/// A change in what is seen of a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zoom {
    In,
    Out,
    Whole,
    /// Makes the arrows pan, or hop again.
    Pan,
}

impl Zoom {
    /// Its key, bound to a view's action for it.
    pub const fn key<A>(self, action: A) -> Binding<A> {
        match self {
            Self::In => bind("+ =", action, "zoom", "zoom in on the cursor, which makes room for more labels"),
            Self::Out => bind("- _", action, "out", "zoom out"),
            Self::Whole => bind("0", action, "", "show the whole picture"),
            Self::Pan => bind("z", action, "pan", "make the arrows move the picture, or hop between points again"),
        }
    }
}

/// The selected point of a plot, and the part that is in sight.
///
/// The arrows hop to the nearest point that way, and the picture follows. The page keys go through the points in
/// order, which reaches those that lie on top of each other. A point that is only a label is passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlotCursor {
    at: usize,
    /// How many times the scale is doubled.
    depth: i32,
    /// The middle of what is in sight, when zoomed.
    centre: [f64; 2],
    pans: bool,
    /// The cells that it was last drawn in.
    cells: [u16; 2],
}

fn stops(plot: &Plot) -> impl DoubleEndedIterator<Item = (usize, &Point)> {
    let is_stop = |point: &Point| point.mark.is_drawn() && point.at.iter().all(|value| value.is_finite());
    plot.points.iter().enumerate().filter(move |(_, point)| is_stop(point))
}

impl PlotCursor {
    /// The selected one of this many points; 0 if there are none.
    pub fn at(&self, len: usize) -> usize {
        self.at.min(len.saturating_sub(1))
    }

    /// Whether a change would do anything.
    pub fn can(&self, zoom: Zoom) -> bool {
        if zoom == Zoom::In { self.depth < DEEPEST } else { self.depth > 0 }
    }

    /// Changes what is seen, keeping the selected point in the middle.
    pub fn zoom(&mut self, zoom: Zoom, plot: &Plot) {
        match zoom {
            Zoom::In => self.depth = (self.depth + 1).min(DEEPEST),
            Zoom::Out => self.depth = (self.depth - 1).max(0),
            Zoom::Whole => self.depth = 0,
            Zoom::Pan => self.pans = !self.pans,
        }
        self.pans &= self.depth > 0;
        self.centre = self.place(plot);
    }

    /// Moves the cursor, or the picture while panning.
    pub fn step(&mut self, step: Motion, plot: &Plot) {
        let at = self.at(plot.points.len());
        let number = |(number, _): (usize, &Point)| number;
        let next = match step {
            Motion::Left => return self.go(0, -1.0, plot),
            Motion::Right => return self.go(0, 1.0, plot),
            Motion::Down => return self.go(1, -1.0, plot),
            Motion::Up => return self.go(1, 1.0, plot),
            Motion::PageDown => stops(plot).map(number).find(|&point| point > at),
            Motion::PageUp => stops(plot).map(number).rfind(|&point| point < at),
            Motion::First => stops(plot).map(number).next(),
            Motion::Last => stops(plot).map(number).next_back(),
            Motion::To(point) => Some(point),
        };
        self.at = next.unwrap_or(at);
        self.keep_in_sight(plot);
    }

    /// Hops or pans along an axis.
    fn go(&mut self, axis: usize, sign: f64, plot: &Plot) {
        // Distances are measured in braille dots, which are square, unlike cells.
        let view = self.view(plot);
        let extent = [2.0 * f64::from(self.cells[0].max(1)), 4.0 * f64::from(self.cells[1].max(1))];
        let seen = view.fitted(extent, [0.0; 2], plot.aspect);
        let offset =
            |from: [f64; 2], to: [f64; 2]| [0, 1].map(|axis| (to[axis] - from[axis]) / seen.size[axis] * extent[axis]);
        let cheapest = |cost: &dyn Fn([f64; 2]) -> Option<f64>| {
            let costs = stops(plot).filter_map(|(number, point)| Some((cost(point.at)?, number)));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number)| number)
        };
        if self.pans {
            let (low, high) = plot.view().range(axis);
            self.centre[axis] = (self.centre[axis] + sign * view.size[axis] / 4.0).clamp(low, high);
            self.at = cheapest(&|to| Some(offset(self.centre, to)).map(|[x, y]| x.hypot(y))).unwrap_or(self.at);
            return;
        }
        let from = self.place(plot);
        let at_least = |dots: f64| {
            cheapest(&|to| {
                let offset = offset(from, to);
                (sign * offset[axis] > dots).then(|| sign * offset[axis] + 2.0 * offset[1 - axis].abs())
            })
        };
        // In a crowd, a hop to the very nearest point could not be seen.
        let stride = if plot.points.iter().any(|point| point.mark == Mark::Speck) { 4.0 } else { 0.0 };
        self.at = at_least(stride).or_else(|| at_least(0.0)).unwrap_or(self.at);
        self.keep_in_sight(plot);
    }

    fn place(&self, plot: &Plot) -> [f64; 2] {
        stops(plot).find(|(number, _)| *number >= self.at(plot.points.len())).map_or([0.0; 2], |(_, point)| point.at)
    }

    fn keep_in_sight(&mut self, plot: &Plot) {
        let place = self.place(plot);
        let size = self.view(plot).size;
        self.centre = [0, 1]
            .map(|axis| self.centre[axis].max(place[axis] - size[axis] / 2.0).min(place[axis] + size[axis] / 2.0));
    }

    fn view(&self, plot: &Plot) -> Viewport {
        let whole = plot.view();
        if self.depth == 0 {
            whole
        } else {
            Viewport { centre: self.centre, size: whole.size.map(|size| size / 2f64.powi(self.depth)) }
        }
    }

    /// A plot cut down to what is in sight, for export.
    pub fn framed(&self, plot: Plot) -> Plot {
        let aspect = if self.depth > 0 && plot.aspect == Aspect::Quadrant { Aspect::Equal } else { plot.aspect };
        let title = if self.depth > 0 { format!("{} (a detail)", plot.title) } else { plot.title.clone() };
        Plot { window: Some(self.view(&plot)), aspect, title, ..plot }
    }

    /// How far it is zoomed and whether the arrows pan, for a caption. It is empty for the whole picture.
    pub fn remark(&self) -> String {
        if self.depth == 0 {
            String::new()
        } else {
            format!("zoom {}{}", 1 << self.depth, if self.pans { ", panning" } else { "" })
        }
    }

    /// Draws a plot, whose points can then be clicked. The selected point has first claim on room for its label,
    /// and then the `lit` ones, whose labels take these styles.
    pub fn draw(&mut self, screen: &mut Screen, area: Rect, plot: Plot, lit: &[(usize, Style)]) {
        self.cells = [area.width, area.height];
        let selected =
            plot.points.get(self.at(plot.points.len())).map(|_| (self.at(plot.points.len()), screen.theme.selected));
        let lit: Vec<_> = selected.into_iter().chain(lit.iter().copied()).collect();
        let style = |point: usize| lit.iter().find(|lit| lit.0 == point).map(|lit| lit.1);

        // Labels stay where they are as the cursor moves, unless a lit point has none.
        let mut plot = self.framed(plot);
        let usual = Drawing::new(&plot, plot.view(), area.width.into(), area.height.into());
        let is_slighted = lit.iter().any(|&(point, _)| usual.places[point].is_some() && usual.labels[point].is_none());
        if is_slighted {
            plot.precedence.splice(0..0, lit.iter().map(|lit| lit.0));
            for &(point, _) in &lit {
                if plot.points[point].mark == Mark::Speck {
                    plot.points[point].mark = Mark::Disc;
                }
            }
        }
        let drawing = super::plot(screen, area, &plot, plot.window);
        let cells = |[x, y]: [usize; 2], width: usize| {
            Rect { x: area.x + x as u16, width: width as u16, ..row_of(area, y) }.intersection(area)
        };
        let stops: Vec<usize> = stops(&plot).map(|(at, _)| at).collect();
        for &at in stops.iter().rev() {
            if let Some(place) = drawing.places[at] {
                screen.clickable(cells(place, 1), at);
            }
        }
        for &at in &stops {
            let Some(placed) = &drawing.labels[at] else { continue };
            let label = super::label_cells(area, placed);
            screen.clickable(label, at);
            if let Some(style) = style(at) {
                screen.put(label, 0, Span::styled(&placed.text, style));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Ink;

    #[test]
    fn it_hops_zooms_and_pans() {
        let places = [[0.0, 0.0], [1.0, 0.1], [0.2, 4.0], [8.0, 0.0], [8.0, 0.0], [f64::NAN, 0.0]];
        let plot = Plot { points: places.map(|at| Point::new(at, "", Ink::Plain)).into(), ..Plot::default() };
        let mut cursor = PlotCursor::default();
        let mut after = |step| {
            cursor.step(step, &plot);
            cursor.at(6)
        };
        assert_eq!(
            [Motion::Right, Motion::Right, Motion::Right, Motion::PageDown, Motion::PageDown].map(&mut after),
            [1, 3, 3, 4, 4]
        );
        for zoom in [Zoom::In, Zoom::In] {
            cursor.zoom(zoom, &plot);
        }
        assert_eq!(cursor.view(&plot), Viewport { centre: [8.0, 0.0], size: [2.0, 1.0] });
        cursor.step(Motion::First, &plot);
        assert_eq!(cursor.view(&plot).range(0), (0.0, 2.0));
        cursor.zoom(Zoom::Pan, &plot);
        for _ in 0..30 {
            cursor.step(Motion::Up, &plot);
        }
        assert_eq!((cursor.centre, cursor.at(6), &*cursor.remark()), ([0.0, 4.0], 2, "zoom 4, panning"));
    }
}
