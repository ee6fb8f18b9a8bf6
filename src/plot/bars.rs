//! A chart with a named row for each of some values.

use super::{Axis, Ink, Plot, Point, Stroke};

impl Plot {
    /// A stem from zero to each value, the first at the top. The names are escaped text.
    pub fn bars(measure: impl Into<String>, rows: impl IntoIterator<Item = (String, f64, Ink)>) -> Self {
        let mut plot = Self::default();
        let mut names = Axis::default();
        for (row, (name, value, ink)) in rows.into_iter().enumerate() {
            let y = -(row as f64);
            plot.strokes.push(Stroke::new([[0.0, y], [value, y]], ink));
            plot.points.push(Point::new([value, y], "", ink));
            names.ticks.push((y, name));
        }
        plot.strokes
            .insert(0, Stroke::new([[0.0, 0.0], [0.0, names.ticks.last().map_or(0.0, |tick| tick.0)]], Ink::Faint));
        Self { axes: Some([Axis::titled(measure), names]), ..plot }
    }
}
