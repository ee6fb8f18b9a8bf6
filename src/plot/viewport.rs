//! The part of a plot that is in view.

use super::{Aspect, Plot};
use crate::math::borders;

/// A rectangle in a plot's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// Its middle.
    pub centre: [f64; 2],
    /// Its width and height, both above zero.
    pub size: [f64; 2],
}

impl Viewport {
    /// The smallest view of everything in a plot.
    pub fn around(plot: &Plot) -> Self {
        let places = plot.points.iter().map(|point| &point.at).chain(plot.lines().flat_map(|line| &line.through));
        Self::between(borders::bounds(places.copied()))
    }

    /// The view between the least and the greatest x and y. An axis along which nothing varies gets a size of 1.
    pub fn between([low, high]: [[f64; 2]; 2]) -> Self {
        let centre = [0, 1].map(|axis| Some((low[axis] + high[axis]) / 2.0).filter(|at| at.is_finite()).unwrap_or(0.0));
        let size = [0, 1].map(|axis| Some(high[axis] - low[axis]).filter(|&size| size > 1e-12).unwrap_or(1.0));
        Self { centre, size }
    }

    /// This view widened to fill a surface of `extent` square units, with a `margin` of them on each side.
    #[must_use]
    pub fn fitted(self, extent: [f64; 2], margin: [f64; 2], aspect: Aspect) -> Self {
        if aspect == Aspect::Exact {
            return self;
        }
        let inner = |axis: usize| (extent[axis] - 2.0 * margin[axis]).max(extent[axis] / 2.0);
        let mut scales = [0, 1].map(|axis| self.size[axis] / inner(axis));
        if aspect != Aspect::Free {
            scales = [scales[0].max(scales[1]); 2];
        }
        let from_corner = |axis: usize| self.range(axis).0 + scales[axis] * inner(axis) / 2.0;
        let centre = if aspect == Aspect::Quadrant { [0, 1].map(from_corner) } else { self.centre };
        Self { centre, size: [0, 1].map(|axis| scales[axis] * extent[axis]) }
    }

    /// The least and greatest values in view along an axis, 0 being x.
    pub fn range(&self, axis: usize) -> (f64, f64) {
        (self.centre[axis] - self.size[axis] / 2.0, self.centre[axis] + self.size[axis] / 2.0)
    }

    /// Whether a place is in view.
    pub fn contains(&self, at: [f64; 2]) -> bool {
        (0..2).all(|axis| (at[axis] - self.centre[axis]).abs() <= self.size[axis] / 2.0)
    }

    /// Where a place falls on a surface of this extent, whose y runs downwards.
    pub fn project(&self, at: [f64; 2], extent: [f64; 2]) -> [f64; 2] {
        let share = [0, 1].map(|axis| (at[axis] - self.centre[axis]) / self.size[axis]);
        [(0.5 + share[0]) * extent[0], (0.5 - share[1]) * extent[1]]
    }
}
