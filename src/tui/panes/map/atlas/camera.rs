//! Where one is in an atlas, and how the cursor finds its next row.

use crate::model::WordId;
use crate::plot::Viewport;
use crate::plot::density::Grid;
use crate::query::map::AtlasAnswer;

/// How many times the scale can be doubled.
const DEEPEST: i32 = 12;
/// The cursor is kept within this share of the view, so that what it is heading for can be seen.
const INNER: f64 = 0.76;
/// How many dots further off a row may be for each e-fold of its rank, so that the cursor finds well-known words.
const PULL_OF_FREQUENCY: f64 = 0.6;

/// The part of an atlas that is in sight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// How many times the scale is doubled.
    depth: i32,
    /// The middle of what is in sight, when zoomed.
    centre: [f64; 2],
}

impl Camera {
    /// The closest view that holds the bulk of a region with some room round it.
    pub fn on([low, high]: [[f64; 2]; 2], bounds: Viewport) -> Self {
        let fits = |axis: usize| bounds.size[axis] / (1.25 * (high[axis] - low[axis])).max(f64::MIN_POSITIVE);
        let depth = (fits(0).min(fits(1)).log2() as i32).clamp(1, DEEPEST);
        Self { depth, centre: [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0) }
    }

    /// How many times larger things are than in the whole picture.
    pub fn magnification(&self) -> usize {
        1 << self.depth
    }

    pub fn is_zoomed(&self) -> bool {
        self.depth > 0
    }

    pub fn can_zoom_in(&self) -> bool {
        self.depth < DEEPEST
    }

    /// What must be in sight of a picture with these bounds.
    pub fn view(&self, bounds: Viewport) -> Viewport {
        let size = bounds.size.map(|size| size / self.magnification() as f64);
        // It stops a little past the edge, so that the screen is not spent on the void.
        let slack = |axis: usize| bounds.size[axis] / 2.0 - size[axis] / 3.0;
        let within = |axis: usize| (self.centre[axis] - bounds.centre[axis]).clamp(-slack(axis), slack(axis));
        let centre = [0, 1].map(|axis| bounds.centre[axis] + within(axis));
        if self.is_zoomed() { Viewport { centre, size } } else { bounds }
    }

    /// Doubles the scale so many times, or halves it, and puts a place in the middle.
    pub fn zoom_to(&mut self, steps: i32, place: [f64; 2]) {
        *self = Self { depth: (self.depth + steps).clamp(0, DEEPEST), centre: place };
    }

    /// The same, but the place stays where it is on screen.
    pub fn zoom_about(&mut self, steps: i32, place: [f64; 2], bounds: Viewport) {
        let before = self.view(bounds);
        self.zoom_to(steps, place);
        let shrink = self.view(bounds).size[0] / before.size[0];
        self.centre = [0, 1].map(|axis| place[axis] + shrink * (before.centre[axis] - place[axis]));
    }

    /// Moves a fifth of what is `seen` along an axis, and gives the new middle.
    pub fn pan(&mut self, axis: usize, sign: f64, seen: Viewport, bounds: Viewport) -> [f64; 2] {
        self.centre = self.view(bounds).centre;
        self.centre[axis] += sign * seen.size[axis] / 5.0;
        self.view(bounds).centre
    }

    /// Moves just enough to have a place well within what is `seen`, or right to it if it was out of sight.
    pub fn keep_in_sight(&mut self, place: [f64; 2], seen: Viewport) {
        let nudged = |axis: usize| {
            let reach = INNER * seen.size[axis] / 2.0;
            seen.centre[axis].clamp(place[axis] - reach, place[axis] + reach)
        };
        let is_near = Viewport { size: seen.size.map(|size| 1.5 * size), ..seen }.contains(place);
        self.centre = if is_near { [0, 1].map(nudged) } else { place };
    }
}

/// The row to which a place leads: a near one, and of those a frequent one.
pub fn row_at(atlas: &AtlasAnswer, grid: &Grid, place: [f64; 2]) -> Option<WordId> {
    cheapest(atlas, grid, place, |[x, y]| Some((x * x + y * y).sqrt()))
}

/// The row to which an arrow leads from a place: one about `stride` dots that way, or else any that lies that way.
pub fn row_towards(
    atlas: &AtlasAnswer,
    grid: &Grid,
    from: [f64; 2],
    (axis, sign): (usize, f64),
    stride: f64,
) -> Option<WordId> {
    cheapest(atlas, grid, from, |offset| {
        let along = sign * offset[axis];
        let shortfall = if along < stride { 1e6 } else { 0.0 };
        (along > 0.0).then(|| along + 2.0 * offset[1 - axis].abs() + shortfall)
    })
}

/// The row with the least cost, which is a function of its offset in dots from a place.
fn cheapest(
    atlas: &AtlasAnswer,
    grid: &Grid,
    from: [f64; 2],
    cost: impl Fn([f64; 2]) -> Option<f64>,
) -> Option<WordId> {
    let scale = [0, 1].map(|axis| grid.dots()[axis] as f64 / grid.view.size[axis]);
    let pull = if atlas.space.words().is_collection() { 0.0 } else { PULL_OF_FREQUENCY };
    let mut best = (f64::INFINITY, None);
    for (row, [x, y]) in atlas.layout.places.iter().enumerate() {
        let offset = [(f64::from(*x) - from[0]) * scale[0], (f64::from(*y) - from[1]) * scale[1]];
        if let Some(cost) = cost(offset).filter(|&cost| cost < best.0) {
            let cost = cost + pull * (100.0 + row as f64).ln();
            if cost < best.0 {
                best = (cost, Some(WordId::from_row(row)));
            }
        }
    }
    best.1
}
