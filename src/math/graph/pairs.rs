//! The cosines of the pairs of points that may be near, a tile at a time.

use ndarray::Array2;
use rayon::prelude::*;

use super::cells::Cells;
use crate::error::Result;
use crate::job::{Job, Unit};

/// The most points along the side of a tile.
pub const BLOCK: usize = 512;

/// The most multiplications for which every pair is compared: a few seconds of one core.
pub const QUICK: f64 = 1e11;

/// What it costs to look at a cosine once it is computed, in multiplications.
const OVERHEAD: usize = 30;

/// Points that can be compared by cosine, many with many.
pub trait Points: Sync {
    /// Some points, made ready to compare.
    type Block: Sync;

    /// How many points there are.
    fn count(&self) -> usize;

    /// The points that have a cosine, in order.
    fn sound(&self) -> Vec<u32>;

    /// About how many multiplications a cosine takes.
    fn cost(&self) -> usize;

    /// Makes some points ready.
    fn gather(&self, points: &[u32]) -> Self::Block;

    /// A direction in the midst of each group. No group is empty.
    fn centres(&self, groups: &[Vec<u32>]) -> Self::Block;

    /// A row for each point of one block, of its cosine with each point of another, in row-major order.
    fn cosines(&self, rows: &Self::Block, columns: &Self::Block) -> Array2<f32>;
}

/// Which pairs are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every pair.
    All,
    /// Each point with the members of the cells that are nearest to it.
    NearCells,
}

impl Reach {
    /// Every pair if that is quick, for so many points at this [cost](Points::cost).
    pub fn for_size(points: usize, cost: usize) -> Self {
        if work_of_all(points, cost) <= QUICK { Self::All } else { Self::NearCells }
    }
}

/// About how many multiplications it takes to compare every pair of so many points at this [cost](Points::cost).
pub fn work_of_all(points: usize, cost: usize) -> f64 {
    (points as f64).powi(2) / 2.0 * (cost + OVERHEAD) as f64
}

/// The cosines of some points with some others.
pub struct Tile<'a> {
    /// The point of each row.
    pub rows: &'a [u32],
    /// The point of each column. These may begin with the points of the rows.
    pub columns: &'a [u32],
    /// Their cosines.
    pub cosines: Array2<f32>,
}

/// The rows of a matrix that [`Points::cosines`] gave.
pub fn rows(cosines: &Array2<f32>) -> impl Iterator<Item = &[f32]> {
    cosines.as_slice().unwrap_or_default().chunks_exact(cosines.ncols().max(1))
}

/// Shows `visit` each pair of `among` that is within reach, at least once, from any thread and in any order.
///
/// It gives back those points in an order that keeps near ones together, if it found one.
pub fn compare(
    points: &impl Points,
    among: &[u32],
    reach: Reach,
    stage: &str,
    job: &Job,
    visit: impl Fn(&Tile) + Sync,
) -> Result<Vec<u32>> {
    let tiles = Tiles { points, job, visit };
    if reach == Reach::All || among.is_empty() {
        job.begin(stage, Some(pairs_within(among.len())), Unit::Items("pairs"));
        tiles.within(among)?;
        return Ok(among.to_vec());
    }
    let cells = Cells::new(points, among, job)?.0;
    let pairs =
        cells.iter().map(|cell| pairs_within(cell.members.len()) + (cell.members.len() * cell.visitors.len()) as u64);
    job.begin(stage, Some(pairs.sum()), Unit::Items("pairs"));
    // The nearest pairs come first, so that most of the later ones are dismissed at a glance.
    cells.par_iter().with_max_len(1).try_for_each(|cell| tiles.within(&cell.members))?;
    cells.par_iter().with_max_len(1).try_for_each(|cell| tiles.between(&cell.members, &cell.visitors))?;
    Ok(cells.into_iter().flat_map(|cell| cell.members).collect())
}

/// The number of cosines that [`Tiles::within`] computes.
fn pairs_within(points: usize) -> u64 {
    (0..points).step_by(BLOCK).map(|start| (BLOCK.min(points - start) * (points - start)) as u64).sum()
}

struct Tiles<'a, P, V> {
    points: &'a P,
    job: &'a Job,
    visit: V,
}

impl<P: Points, V: Fn(&Tile) + Sync> Tiles<'_, P, V> {
    fn within(&self, members: &[u32]) -> Result<()> {
        let blocks = members.par_chunks(BLOCK).with_max_len(1).enumerate();
        blocks.try_for_each(|(block, rows)| self.between(rows, &members[block * BLOCK..]))
    }

    fn between(&self, members: &[u32], others: &[u32]) -> Result<()> {
        for rows in members.chunks(BLOCK) {
            let gathered = self.points.gather(rows);
            for columns in others.chunks(BLOCK) {
                let cosines = self.points.cosines(&gathered, &self.points.gather(columns));
                (self.visit)(&Tile { rows, columns, cosines });
                self.job.advance((rows.len() * columns.len()) as u64)?;
            }
        }
        Ok(())
    }
}
