//! The nearest-neighbour graph of a space, and what it shows.

pub mod duplicates;
pub mod outliers;

use ndarray::{Array2, Axis};

use super::batch::Batch;
use crate::error::Result;
use crate::job::Job;
use crate::math::graph::Graph;
use crate::math::graph::pairs::{self, Points};
use crate::memory;
use crate::model::{Space, WordId};

/// About what a cosine of two rows of counts costs, in multiplications.
const SPARSE_COST: usize = 100;

/// The graph of every row, whose points are the rows' numbers. It is built once, and stays with the rows.
pub fn of(space: &Space, job: &Job) -> Result<Graph> {
    among(space, &space.words().ids().collect::<Vec<_>>(), job)
}

/// The graph of some rows, whose points are their places in `ids`.
pub fn among(space: &Space, ids: &[WordId], job: &Job) -> Result<Graph> {
    let rows = Rows { space, ids };
    let survey = rows.is_whole().then(|| space.survey());
    if let Some(graph) = survey.and_then(|survey| survey.graph()) {
        return Ok(graph);
    }
    memory::need(ids.len() * Graph::BYTES_PER_POINT, "the graph of neighbours", "open fewer rows, with --first")?;
    let graph = Graph::build(&rows, job)?;
    if let Some(survey) = survey {
        survey.keep_graph(graph.clone());
    }
    Ok(graph)
}

/// Whether the graph of every row is at hand, or takes at most so many multiplications.
pub fn is_within(space: &Space, work: f64) -> bool {
    space.survey().graph().is_some() || pairs::work_of_all(space.words().len(), Rows { space, ids: &[] }.cost()) <= work
}

/// Some rows of a space, as points.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub space: &'a Space,
    pub ids: &'a [WordId],
}

impl Rows<'_> {
    /// Whether these are all the rows, in order.
    pub fn is_whole(&self) -> bool {
        self.ids.iter().copied().eq(self.space.words().ids())
    }

    /// The cosine of two points that have one, in double precision.
    fn cosine(&self, a: u32, b: u32) -> f64 {
        let unit = self.space.unit(self.ids[a as usize]);
        unit.map_or(f64::NAN, |unit| self.space.cosine(self.ids[b as usize], &unit))
    }

    fn ids_of(&self, points: &[u32]) -> Vec<WordId> {
        points.iter().map(|&point| self.ids[point as usize]).collect()
    }
}

impl Points for Rows<'_> {
    type Block = Batch;

    fn count(&self) -> usize {
        self.ids.len()
    }

    fn sound(&self) -> Vec<u32> {
        (0..).zip(self.ids).filter(|&(_, &id)| self.space.has_cosine(id)).map(|(point, _)| point).collect()
    }

    fn cost(&self) -> usize {
        self.space.dense().map_or(SPARSE_COST, |vectors| vectors.dimensions())
    }

    fn gather(&self, points: &[u32]) -> Batch {
        Batch::new(self.space, &self.ids_of(points))
    }

    fn centres(&self, groups: &[Vec<u32>]) -> Batch {
        let Some(vectors) = self.space.dense() else {
            // The mean of rows of counts has too many cells to be quick, so a member stands for it.
            return self.gather(&groups.iter().map(|group| group[0]).collect::<Vec<_>>());
        };
        let mut centres = Array2::zeros((groups.len(), vectors.dimensions()));
        for (mut centre, group) in centres.outer_iter_mut().zip(groups) {
            let sum = vectors.unit_rows(&self.ids_of(group)).sum_axis(Axis(0));
            centre.scaled_add(sum.dot(&sum).sqrt().max(f32::MIN_POSITIVE).recip(), &sum);
        }
        Batch::Dense(centres)
    }

    fn cosines(&self, rows: &Batch, columns: &Batch) -> Array2<f32> {
        rows.cosines(columns)
    }
}

#[cfg(test)]
mod tests;
