//! A crowd too large to draw point by point: how thick it is at each dot of a surface, and whose each cell is.
//!
//! It is made anew for each frame, in one pass over the points. That takes a few milliseconds for a million, so
//! there is no index to build or to keep up while a layout settles.

use super::Viewport;
use crate::math::borders::Vote;
use crate::math::stats;

/// The dots across and down a cell.
const CELL: [usize; 2] = [2, 4];
/// The share of the dots that are drawn where the crowd is thickest.
const DARKEST: f32 = 0.95;
/// The tone grows as this power of the density.
const GAMMA: f32 = 0.7;
/// A crowd that has points at less than this share of the dots is drawn whole.
const THIN: f32 = 0.08;

/// A view, cut into cells of 2 × 4 dots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The view.
    pub view: Viewport,
    /// The columns and rows of cells.
    pub cells: [usize; 2],
}

impl Grid {
    /// A grid on a view, which is moved by less than a cell so that panning shifts the picture and does not redraw it.
    pub fn new(view: Viewport, cells: [usize; 2]) -> Self {
        let cells = cells.map(|count| count.max(1));
        let step = |axis: usize| view.size[axis] / cells[axis] as f64;
        let centre = [0, 1].map(|axis| (view.centre[axis] / step(axis)).round() * step(axis));
        Self { view: Viewport { centre, ..view }, cells }
    }

    /// The dots across and down.
    pub fn dots(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.cells[axis] * CELL[axis])
    }

    /// The place at some columns and rows from the top left corner.
    pub fn place(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        let share = [column / self.cells[0] as f64 - 0.5, 0.5 - row / self.cells[1] as f64];
        [0, 1].map(|axis| self.view.centre[axis] + share[axis] * self.view.size[axis])
    }

    /// A number from 0 to 1 that is spread evenly among nearby dots, and stays with its place in the picture
    /// (interleaved gradient noise, Jimenez 2014).
    fn threshold(&self, dot: [usize; 2]) -> f32 {
        let shift = |axis: usize| (self.view.centre[axis] / self.view.size[axis] * self.dots()[axis] as f64).round();
        let [x, y] = [dot[0] as f64 + shift(0), dot[1] as f64 - shift(1)];
        (52.982_918_9 * (0.067_110_56 * x + 0.005_837_15 * y).rem_euclid(1.0)).fract() as f32
    }
}

/// The points that are in a grid.
pub struct Density {
    grid: Grid,
    /// How many are at each dot, and the first of them.
    dots: Vec<(u32, u32)>,
    cells: Vec<Vote>,
}

/// A point that is drawn for the others at its dot.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// The first point there.
    pub point: usize,
    /// Its cell, counted along the rows.
    pub cell: usize,
}

/// The part of a grid that a group holds.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// The group.
    pub group: usize,
    /// How many cells it holds.
    pub cells: usize,
    /// How many points are in those.
    pub points: usize,
    /// A place where it is thick, near its middle.
    pub heart: [f64; 2],
    /// The place just above it, over its heart.
    pub shore: [f64; 2],
}

impl Density {
    /// Counts those of some points that are in view. `group_of` gives a point's group.
    pub fn of(
        grid: Grid,
        places: &[[f32; 2]],
        points: impl Iterator<Item = usize>,
        group_of: impl Fn(usize) -> usize,
    ) -> Self {
        let [across, down] = grid.dots();
        let [left, top] = grid.place([0.0; 2]);
        let scale = [across as f64 / grid.view.size[0], down as f64 / grid.view.size[1]];
        let mut dots = vec![(0, u32::MAX); across * down];
        let mut cells = vec![Vote::default(); grid.cells[0] * grid.cells[1]];
        for point in points {
            let Some(&[x, y]) = places.get(point) else { continue };
            let [x, y] = [(f64::from(x) - left) * scale[0], (top - f64::from(y)) * scale[1]];
            if (x >= 0.0) & (x < across as f64) & (y >= 0.0) & (y < down as f64) {
                let [x, y] = [x as u32 as usize, y as u32 as usize];
                let dot = &mut dots[y * across + x];
                *dot = (dot.0 + 1, dot.1.min(point as u32));
                cells[y / CELL[1] * grid.cells[0] + x / CELL[0]].cast(group_of(point) as u32);
            }
        }
        Self { grid, dots, cells }
    }

    /// How many points are in view.
    pub fn total(&self) -> usize {
        self.cells.iter().map(|cell| cell.count as usize).sum()
    }

    /// How many points a cell has on average, if it has any.
    pub fn crowding(&self) -> f64 {
        self.total() as f64 / self.cells.iter().filter(|cell| cell.count > 0).count().max(1) as f64
    }

    /// Whether a cell has any point.
    pub fn covers(&self, cell: usize) -> bool {
        self.cells[cell].count > 0
    }

    /// A grain for every dot that has a point.
    pub fn grains(&self) -> impl Iterator<Item = Grain> {
        (0..self.dots.len()).filter(|&dot| self.dots[dot].0 > 0).map(|dot| self.grain(dot))
    }

    fn grain(&self, dot: usize) -> Grain {
        let across = self.grid.dots()[0];
        let cell = dot / across / CELL[1] * self.grid.cells[0] + dot % across / CELL[0];
        Grain { point: self.dots[dot].1 as usize, cell }
    }

    /// The grains to draw, so that their number shows the density: all of them, until they would fill the dots.
    /// `weight` thins a cell's further, from 1 down to 0.
    pub fn stipple(&self, weight: impl Fn(usize) -> f32) -> Vec<Grain> {
        let size = self.grid.dots();
        let taken: Vec<usize> = (0..self.dots.len()).filter(|&dot| self.dots[dot].0 > 0).collect();
        // The points at each dot and the eight round it, and how many of those dots have any.
        let surroundings = |&dot: &usize| {
            let counts = window(size, dot, [1, 1]).map(|dot| self.dots[dot].0);
            counts.fold((0.0, 0.0), |(points, dots), count| (points + count as f32, dots + count.min(1) as f32))
        };
        let around: Vec<(f32, f32)> = taken.iter().map(surroundings).collect();
        let sample: Vec<f64> = around.iter().step_by(7).map(|&(points, _)| points.into()).collect();
        let thickest = if sample.is_empty() { 1.0 } else { stats::quantile(&sample, 0.88) as f32 };
        let least_share = (2.0 - taken.len() as f32 / (THIN * self.dots.len() as f32)).clamp(0.0, 1.0);
        let is_drawn = |(&dot, (points, dots)): (&usize, (f32, f32))| {
            let tone = DARKEST * (points / thickest).powf(GAMMA).min(1.0);
            let share = (tone * 9.0 / dots).clamp(least_share, 1.0) * weight(self.grain(dot).cell);
            (self.grid.threshold([dot % size[0], dot / size[0]]) < share).then(|| self.grain(dot))
        };
        taken.iter().zip(around).filter_map(is_drawn).collect()
    }

    /// The group that holds each cell that has a point: the strongest within so many columns and rows.
    pub fn owners(&self, reach: [usize; 2]) -> Vec<Option<usize>> {
        let mut votes = Vec::<(usize, u32)>::new();
        let owner = |cell: usize| {
            self.cells[cell].winner()?;
            votes.clear();
            for vote in window(self.grid.cells, cell, reach).map(|near| self.cells[near]) {
                let Some(group) = vote.winner() else { continue };
                match votes.iter_mut().find(|known| known.0 == group) {
                    Some(known) => known.1 += vote.count,
                    None => votes.push((group, vote.count)),
                }
            }
            // A cell's own points count for more, so that a small island keeps its group beside a large one.
            let own = self.cells[cell];
            let strength = |vote: &&(usize, u32)| vote.1 + if own.winner() == Some(vote.0) { own.count } else { 0 };
            votes.iter().max_by_key(strength).map(|vote| vote.0)
        };
        (0..self.cells.len()).map(owner).collect()
    }

    /// What each group holds, given each cell's owner: the group with the most points in view first.
    pub fn holdings(&self, owners: &[Option<usize>]) -> Vec<Holding> {
        let width = self.grid.cells[0];
        let mut held: Vec<(usize, usize)> = (0..owners.len()).filter_map(|cell| Some((owners[cell]?, cell))).collect();
        held.sort_unstable();
        let holding = |cells: &[(usize, usize)]| {
            let group = cells[0].0;
            let count = |cell: usize| f64::from(self.cells[cell].count);
            let at = |cell: usize| [(cell % width) as f64 + 0.5, (cell / width) as f64 + 0.5];
            let points: f64 = cells.iter().map(|&(_, cell)| count(cell)).sum();
            let middle =
                [0, 1].map(|axis| cells.iter().map(|&(_, cell)| count(cell) * at(cell)[axis]).sum::<f64>() / points);
            let merit = |cell: usize| {
                let own = window(self.grid.cells, cell, [3, 1]).filter(|&near| owners[near] == Some(group));
                let off_centre = (at(cell)[0] - middle[0]).powi(2) + 4.0 * (at(cell)[1] - middle[1]).powi(2);
                own.map(|near| count(near).sqrt()).sum::<f64>() / (1.0 + off_centre / cells.len() as f64).sqrt()
            };
            let best = cells.iter().map(|&(_, cell)| (merit(cell), cell)).max_by(|a, b| a.0.total_cmp(&b.0));
            let heart = best.map_or(cells[0].1, |best| best.1);
            let upwards = (heart % width..=heart).rev().step_by(width);
            let is_own = |cell: &usize| window(self.grid.cells, *cell, [2, 0]).any(|near| owners[near] == Some(group));
            let [x, y] = at(upwards.take_while(is_own).last().unwrap_or(heart));
            let [heart, shore] = [at(heart), [x, (y - 1.0).max(0.5)]].map(|at| self.grid.place(at));
            Holding { group, cells: cells.len(), points: points as usize, heart, shore }
        };
        let mut holdings: Vec<_> = held.chunk_by(|a, b| a.0 == b.0).map(holding).collect();
        holdings.sort_by_key(|holding| std::cmp::Reverse(holding.points));
        holdings
    }
}

/// The squares of a grid within so many columns and rows of one.
fn window([width, height]: [usize; 2], square: usize, reach: [usize; 2]) -> impl Iterator<Item = usize> {
    let span = |at: usize, reach: usize, len: usize| at.saturating_sub(reach)..len.min(at + reach + 1);
    let columns = span(square % width, reach[0], width);
    span(square / width, reach[1], height).flat_map(move |row| columns.clone().map(move |column| row * width + column))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A unit square whose right half, of group 1, is four times as thick as its left.
    fn halves(points: usize) -> Density {
        let mut random = fastrand::Rng::with_seed(1);
        let place = |point| [random.f32() / 2.0 + if point % 5 == 0 { 0.0 } else { 0.5 }, random.f32()];
        let places: Vec<_> = (0..points).map(place).chain([[f32::NAN; 2], [2.0, 0.5]]).collect();
        let grid = Grid::new(Viewport { centre: [0.5; 2], size: [1.0; 2] }, [40, 20]);
        Density::of(grid, &places, 0..places.len(), |point| usize::from(point % 5 > 0))
    }

    #[test]
    fn a_thin_crowd_is_drawn_whole_and_a_thick_one_in_tones() {
        assert_eq!(halves(60).stipple(|_| 1.0).len(), halves(60).grains().count());
        let thick = halves(100_000);
        let drawn = |half| thick.stipple(|_| 1.0).iter().filter(|grain| grain.cell % 40 / 20 == half).count();
        assert!(thick.total() == 100_000 && drawn(1) > 2 * drawn(0) && drawn(0) > 500);
    }

    #[test]
    fn each_group_is_named_in_its_own_half_and_the_larger_first() {
        let density = halves(20_000);
        let holdings = density.holdings(&density.owners([2, 1]));
        assert_eq!(
            holdings.iter().map(|it| (it.group, it.heart[0] > 0.5)).collect::<Vec<_>>(),
            [(1, true), (0, false)]
        );
    }
}
