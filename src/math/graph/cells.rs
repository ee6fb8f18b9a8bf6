//! A partition of points by spherical k-means, and the other cells in which each point looks for neighbours.

use rayon::prelude::*;

use super::pairs::{self, BLOCK, Points};
use crate::error::Result;
use crate::job::{Job, Unit};

/// How many cells each point looks in, its own included.
const PROBES: usize = 16;
/// The centres are fitted to this many points for each cell, in this many rounds.
const SAMPLE_PER_CELL: usize = 32;
const ROUNDS: usize = 4;
/// A cell of more than this many times the mean size is cut into parts.
const LARGEST: usize = 8;

/// Some points that are near each other.
#[derive(Clone, Default)]
pub(super) struct Cell {
    pub members: Vec<u32>,
    /// The points of other cells that are compared with the members.
    pub visitors: Vec<u32>,
}

/// Cells that have each point as a member once.
pub(super) struct Cells(pub Vec<Cell>);

impl Cells {
    /// Sorts at least one point into about twice as many cells as the square root of their number.
    pub fn new<P: Points>(points: &P, among: &[u32], job: &Job) -> Result<Self> {
        let count = (2 * among.len().isqrt()).min(among.len());
        let mut sample = fastrand::Rng::with_seed(1).choose_multiple(among.iter().copied(), count * SAMPLE_PER_CELL);
        fastrand::Rng::with_seed(2).shuffle(&mut sample);
        job.begin("sorting rows into cells", Some((ROUNDS * sample.len() + among.len()) as u64), Unit::Items("rows"));

        let mut centres = points.gather(&sample[..count]);
        for _ in 0..ROUNDS {
            let mut groups = vec![Vec::new(); count];
            for (&point, nearest) in sample.iter().zip(nearest_cells::<P, 1>(points, &sample, &centres, job)?) {
                groups[nearest[0] as usize].push(point);
            }
            groups.retain(|group| !group.is_empty());
            centres = points.centres(&groups);
        }

        let mut cells = vec![Cell::default(); count];
        for (&point, nearest) in among.iter().zip(nearest_cells::<P, PROBES>(points, among, &centres, job)?) {
            cells[nearest[0] as usize].members.push(point);
            for &cell in nearest[1..].iter().filter(|&&cell| cell != nearest[0]) {
                cells[cell as usize].visitors.push(point);
            }
        }
        let largest = (LARGEST * among.len() / count).max(BLOCK);
        Ok(Self(cells.into_iter().flat_map(|cell| cell.cut(largest)).collect()))
    }
}

impl Cell {
    /// Copies of one vector share a cell however many they are, and comparing them all would be quadratic. So a large
    /// cell is cut into parts, of which the first takes the visitors and is visited by the other parts too.
    fn cut(self, largest: usize) -> Vec<Self> {
        let Self { members, mut visitors } = self;
        let mut parts: Vec<Self> =
            members.chunks(largest).map(|part| Self { members: part.to_vec(), visitors: Vec::new() }).collect();
        if let Some(first) = parts.first_mut() {
            visitors.extend(&members[first.members.len()..]);
            first.visitors = visitors;
        }
        parts
    }
}

/// The `N` nearest centres to each point, the nearest first. If there are too few, the nearest is repeated.
fn nearest_cells<P: Points, const N: usize>(
    points: &P,
    among: &[u32],
    centres: &P::Block,
    job: &Job,
) -> Result<Vec<[u32; N]>> {
    let mut nearest = vec![[0; N]; among.len()];
    nearest.par_chunks_mut(BLOCK).zip(among.par_chunks(BLOCK)).try_for_each(|(nearest, block)| {
        let cosines = points.cosines(&points.gather(block), centres);
        for (nearest, cosines) in nearest.iter_mut().zip(pairs::rows(&cosines)) {
            *nearest = highest(cosines);
        }
        job.advance(block.len() as u64)
    })?;
    Ok(nearest)
}

fn highest<const N: usize>(values: &[f32]) -> [u32; N] {
    let mut best = [(f32::NEG_INFINITY, 0); N];
    for (place, &value) in (0..).zip(values) {
        if value > best[N - 1].0 {
            let mut rank = N - 1;
            while rank > 0 && value > best[rank - 1].0 {
                best[rank] = best[rank - 1];
                rank -= 1;
            }
            best[rank] = (value, place);
        }
    }
    best.map(|(value, place)| if value.is_finite() { place } else { best[0].1 })
}
