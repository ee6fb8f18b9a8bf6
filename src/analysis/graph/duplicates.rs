//! Groups of near-copies: the rows that are joined, directly or through each other, by cosines above a threshold.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Rows;
use crate::error::Result;
use crate::job::Job;
use crate::math::graph::pairs::{self, Points, Reach, Tile};
use crate::math::graph::{NEIGHBOURS, Neighbour};
use crate::model::{Space, WordId};

/// The cosine from which two rows are near-copies, unless the caller says otherwise.
pub const USUAL_THRESHOLD: f64 = 0.95;

/// A cosine in single precision that is this close to the threshold is computed again in double.
const DOUBT: f64 = 1e-4;
/// What double precision may lose, without which identical rows might not reach a threshold of 1.
const ROUNDING: f64 = 1e-12;

/// A member of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearCopy {
    /// The number of its group, from 0.
    pub group: usize,
    /// Its row.
    pub id: WordId,
    /// The member that is nearest to it.
    pub nearest: WordId,
    /// Their cosine, which is never below the threshold.
    pub cosine: f64,
}

/// All the groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Duplicates {
    /// The members, group by group from the largest, and in the order of their rows within each.
    pub members: Vec<NearCopy>,
    /// The size of each group.
    pub sizes: Vec<usize>,
    /// The recall of the graph, or `None` if it is exact.
    pub recall: Option<f64>,
}

impl Duplicates {
    /// Finds the groups among some rows.
    pub fn among(space: &Space, ids: &[WordId], threshold: f64, job: &Job) -> Result<Self> {
        let graph = super::among(space, ids, job)?;
        let test = Threshold { rows: Rows { space, ids }, cosine: threshold };
        let mut groups = Groups((0..ids.len() as u32).collect());
        let mut nearest: Vec<Option<Neighbour>> = vec![None; ids.len()];
        let mut crowded = Vec::new();
        for point in 0..ids.len() as u32 {
            job.check()?;
            let mut passed = 0;
            for &near in graph.neighbours(point as usize).iter().filter(|&&near| test.is_passed(point, near)) {
                passed += 1;
                groups.join(point, near.point);
                for (end, other) in [(point, near), (near.point, Neighbour { point, ..near })] {
                    let best = &mut nearest[end as usize];
                    if best.is_none_or(|best| other.cosine > best.cosine) {
                        *best = Some(other);
                    }
                }
            }
            if passed == NEIGHBOURS {
                crowded.push(point);
            }
        }
        let mut groups = test.join_crowded(groups, &crowded, job)?;

        let with_group = |(point, near): (u32, Option<Neighbour>)| Some((groups.first(point), point, near?.point));
        let mut linked: Vec<_> = (0..).zip(nearest).filter_map(with_group).collect();
        linked.sort_unstable();
        let mut found: Vec<_> = linked.chunk_by(|a, b| a.0 == b.0).collect();
        found.sort_by_key(|group| Reverse(group.len()));
        let members = found.par_iter().enumerate().flat_map(|(group, members)| {
            members.par_iter().map(move |&(_, point, near)| NearCopy {
                group,
                id: ids[point as usize],
                nearest: ids[near as usize],
                cosine: test.rows.cosine(point, near),
            })
        });
        Ok(Self {
            members: members.collect(),
            sizes: found.iter().map(|group| group.len()).collect(),
            recall: graph.recall(),
        })
    }
}

/// The least cosine of a near-copy, among some rows.
#[derive(Clone, Copy)]
struct Threshold<'a> {
    rows: Rows<'a>,
    cosine: f64,
}

impl Threshold<'_> {
    fn is_passed(&self, point: u32, near: Neighbour) -> bool {
        let margin = f64::from(near.cosine) - self.cosine;
        margin > DOUBT || (margin > -DOUBT && self.rows.cosine(point, near.point) >= self.cosine - ROUNDING)
    }

    /// A point whose list is full of near-copies may have more. Any pair that the graph lacks is of two such points, so
    /// they are compared with each other.
    fn join_crowded(&self, groups: Groups, crowded: &[u32], job: &Job) -> Result<Groups> {
        let groups = Mutex::new(groups);
        let lock = || groups.lock().unwrap_or_else(PoisonError::into_inner);
        let visit = |tile: &Tile| {
            let [of_rows, of_columns] = [tile.rows, tile.columns].map(|points| lock().firsts(points));
            for ((&point, own), cosines) in tile.rows.iter().zip(of_rows).zip(pairs::rows(&tile.cosines)) {
                for ((&other, &theirs), &cosine) in tile.columns.iter().zip(&of_columns).zip(cosines) {
                    if own != theirs && self.is_passed(point, Neighbour { point: other, cosine }) {
                        lock().join(point, other);
                    }
                }
            }
        };
        let reach = Reach::for_size(crowded.len(), self.rows.cost());
        pairs::compare(&self.rows, crowded, reach, "joining large groups", job, visit)?;
        Ok(groups.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Disjoint sets of points. Each point leads to an earlier one of its set, and the first leads to itself.
struct Groups(Vec<u32>);

impl Groups {
    fn first(&mut self, mut point: u32) -> u32 {
        while self.0[point as usize] != point {
            self.0[point as usize] = self.0[self.0[point as usize] as usize];
            point = self.0[point as usize];
        }
        point
    }

    fn firsts(&mut self, points: &[u32]) -> Vec<u32> {
        points.iter().map(|&point| self.first(point)).collect()
    }

    fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|point| self.first(point));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
