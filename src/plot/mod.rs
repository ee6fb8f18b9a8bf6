//! Pictures made of points, lines and labels, for no particular surface.

mod bars;
pub mod cells;
pub mod density;
pub mod grid;
mod labels;
pub mod svg;
pub mod tree;
mod viewport;

pub use viewport::Viewport;

/// What a mark means. Each surface turns it into a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ink {
    /// Ordinary.
    #[default]
    Plain,
    /// Background: axes, guides, words that only give bearings.
    Faint,
    /// What the picture is about.
    Accent,
    /// Under the cursor.
    Selected,
    /// Marked by the user.
    Marked,
    /// One of several groups, from 0.
    Series(usize),
    /// A place on a scale, from 0 to 1.
    Ramp(f64),
    /// A lean, from −1 to 1.
    Signed(f64),
}

/// The shape of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// A word.
    #[default]
    Disc,
    /// A computed place.
    Cross,
    /// One of a crowd: as small as the surface can draw.
    Speck,
    /// None: the point is only its label.
    Label,
    /// None: its label names the points round it, and stands over them. Short of room, it sheds what follows a comma.
    Name,
}

impl Mark {
    /// Whether it stands for one thing, which a cursor can be on.
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Label | Self::Name)
    }
}

/// A name, and then its shorter forms.
fn shortenings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| name.rsplit_once(", ").map(|(start, _)| start))
}

/// A point, with a label that is drawn if there is room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// Its x and y. A point that is not finite is not drawn.
    pub at: [f64; 2],
    /// Escaped text, or nothing.
    pub label: String,
    /// Its shape.
    pub mark: Mark,
    /// Its colour.
    pub ink: Ink,
}

impl Point {
    /// A labelled disc.
    pub fn new(at: [f64; 2], label: impl Into<String>, ink: Ink) -> Self {
        Self { at, label: label.into(), mark: Mark::Disc, ink }
    }
}

/// A line through some places. A place that is not finite leaves a gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stroke {
    /// The places, in order.
    pub through: Vec<[f64; 2]>,
    /// Its colour.
    pub ink: Ink,
}

impl Stroke {
    /// A line through some places.
    pub fn new(through: impl IntoIterator<Item = [f64; 2]>, ink: Ink) -> Self {
        Self { through: through.into_iter().collect(), ink }
    }
}

/// An axis that is drawn, with a scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// What it measures, as escaped text.
    pub title: String,
    /// Named places along it. With none, it is numbered.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A numbered axis.
    pub fn titled(title: impl Into<String>) -> Self {
        Self { title: title.into(), ticks: Vec::new() }
    }

    /// The places to mark between two values, about `count` of them if the axis is numbered.
    pub fn ticks_between(&self, low: f64, high: f64, count: usize) -> Vec<(f64, String)> {
        if !self.ticks.is_empty() {
            return self.ticks.iter().filter(|(at, _)| (low..=high).contains(at)).cloned().collect();
        }
        let rough = (high - low) / count.max(1) as f64;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough);
        let Some(step) = step.filter(|step| step.is_normal()) else { return Vec::new() };
        let places = (-step.log10().floor()).max(0.0) as usize;
        let marks = (0..=count).map(|place| ((low / step).ceil() + place as f64) * step);
        marks.take_while(|&at| at <= high).map(|at| (at, crate::text::fixed(at, places))).collect()
    }
}

/// Whether the two axes share a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aspect {
    /// Each is stretched to fill the picture.
    #[default]
    Free,
    /// A unit is as long across as up, so that angles and distances are true.
    Equal,
    /// The same, with all the spare room above and to the right: for vectors that have no negative part.
    Quadrant,
    /// The window has been fitted to the surface already, and is shown with no margin.
    Exact,
}

/// A picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    /// What it shows, as escaped text.
    pub title: String,
    /// How it was made and how far to trust it, as escaped text, for a figure that stands alone.
    pub caption: String,
    /// What its inks stand for, as escaped text.
    pub legend: Vec<(Ink, String)>,
    /// The points.
    pub points: Vec<Point>,
    /// The points that have first claim on room for their labels. The others follow in their order.
    pub precedence: Vec<usize>,
    /// Nameless specks under everything else. Later ones lie over earlier ones.
    pub dust: Vec<([f64; 2], Ink)>,
    /// The lines, drawn under the points.
    pub strokes: Vec<Stroke>,
    /// Lines that have a head at their end, where the surface can draw one.
    pub arrows: Vec<Stroke>,
    /// Lines that follow a cursor. They give way to the labels and move none, and a figure leaves them out.
    pub pointers: Vec<Stroke>,
    /// The x and y axes, if they are drawn.
    pub axes: Option<[Axis; 2]>,
    /// Whether the axes share a scale.
    pub aspect: Aspect,
    /// The part to show, if not all.
    pub window: Option<Viewport>,
}

impl Plot {
    /// The part to show.
    pub fn view(&self) -> Viewport {
        self.window.unwrap_or_else(|| Viewport::around(self))
    }

    /// This plot with a faint line where x is 0 and where y is, if it has points on both sides.
    #[must_use]
    pub fn with_zero_lines(mut self) -> Self {
        let [(left, right), (bottom, top)] = [0, 1].map(|axis| self.view().range(axis));
        let upright = (left < 0.0 && right > 0.0).then_some([[0.0, bottom], [0.0, top]]);
        let level = (bottom < 0.0 && top > 0.0).then_some([[left, 0.0], [right, 0.0]]);
        self.strokes.extend(upright.into_iter().chain(level).map(|ends| Stroke::new(ends, Ink::Faint)));
        self
    }

    /// The numbers of the points, in the order in which their labels are given room.
    pub fn labelling_order(&self) -> impl Iterator<Item = usize> {
        let mut is_listed = vec![false; self.points.len()];
        let all = self.precedence.iter().copied().chain(0..self.points.len());
        all.filter(move |&point| !std::mem::replace(&mut is_listed[point], true))
    }

    /// The lines, with heads and without.
    pub fn lines(&self) -> impl Iterator<Item = &Stroke> {
        self.strokes.iter().chain(&self.arrows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_axis_has_round_ticks() {
        let names = |low, high| -> Vec<_> {
            Axis::default().ticks_between(low, high, 4).into_iter().map(|tick| tick.1).collect()
        };
        assert_eq!(names(-0.13, 0.52), ["0.0", "0.2", "0.4"]);
        assert_eq!(names(3.0, 180.0), ["50", "100", "150"]);
        assert!(names(1.0, 1.0).is_empty());
    }
}
