//! The nearest-neighbour graph of some points, by cosine.
//!
//! Few points are all compared with each other. Many are compared within and between near cells of a k-means
//! partition, and the lists are then improved by NN-descent. Which pairs are compared never depends on timing, and a
//! list is the best of what it was offered in any order, so the graph is the same on any number of threads.

mod cells;
mod descent;
pub mod links;
mod lists;
pub mod pairs;
pub mod walk;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use self::lists::Lists;
use self::pairs::{BLOCK, Points, Reach};
use super::spacing;
use crate::buffer::Buffer;
use crate::error::Result;
use crate::job::{Job, Unit};

/// How many neighbours each point has, given points enough.
pub const NEIGHBOURS: usize = 15;

/// How many points the recall is measured on.
const RECALL_SAMPLE: usize = 500;

/// Cosines in single precision that are this close may be equal.
pub const ROUNDING: f32 = 2e-6;

/// One of a point's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Neighbour {
    /// Which point it is.
    pub point: u32,
    /// Its cosine, in single precision.
    pub cosine: f32,
}

impl Neighbour {
    /// What fills a list that is short.
    const NONE: Self = Self { point: u32::MAX, cosine: 0.0 };
}

/// Each point's nearest others. Cheap to clone.
#[derive(Clone)]
pub struct Graph {
    lists: Buffer<[Neighbour; NEIGHBOURS]>,
    recall: Option<f64>,
}

impl Graph {
    /// About the most memory that building takes for each point.
    pub const BYTES_PER_POINT: usize = 600;

    /// Finds the neighbours, exactly if that is quick.
    pub fn build(points: &impl Points, job: &Job) -> Result<Self> {
        Self::with_reach(points, Reach::for_size(points.count(), points.cost()), job)
    }

    /// Finds the neighbours with a given reach.
    pub fn with_reach(points: &impl Points, reach: Reach, job: &Job) -> Result<Self> {
        let sound = points.sound();
        let lists = Lists::new(points.count());
        let order = pairs::compare(points, &sound, reach, "finding neighbours", job, |tile| lists.offer(tile))?;
        if reach == Reach::All || sound.len() < 2 {
            return Ok(Self { lists: lists.neighbours().into(), recall: None });
        }
        let graph = descent::improve(points, &lists, &order, job)?;
        drop(lists);
        Ok(Self { recall: Some(graph.measure_recall(points, &sound, job)?), ..graph })
    }

    /// A graph from what [`lists`](Self::lists) and [`recall`](Self::recall) give.
    pub fn from_parts(lists: Buffer<[Neighbour; NEIGHBOURS]>, recall: Option<f64>) -> Self {
        Self { lists, recall }
    }

    /// Every point's list, as it is stored. A list ends at the first neighbour that is not a point.
    pub fn lists(&self) -> &Buffer<[Neighbour; NEIGHBOURS]> {
        &self.lists
    }

    /// The number of points, including those that have no cosine.
    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    /// A point's neighbours, the nearest first and ties to the earlier. A point with no cosine has none.
    pub fn neighbours(&self, point: usize) -> &[Neighbour] {
        let list = &self.lists.part(point..point + 1)[0];
        let points = self.len();
        &list[..list.iter().position(|near| near.point as usize >= points).unwrap_or(NEIGHBOURS)]
    }

    /// The share of the true neighbours that a sample of the lists hold, or `None` if the graph is exact.
    pub fn recall(&self) -> Option<f64> {
        self.recall
    }

    /// Whether the graph is exact, or else its recall, in words.
    pub fn describe(&self) -> String {
        describe_recall(self.recall)
    }

    fn measure_recall(&self, points: &impl Points, sound: &[u32], job: &Job) -> Result<f64> {
        let sample = spacing::evenly(sound, RECALL_SAMPLE);
        let truth = Self::exact_for(points, &sample, "measuring recall", job)?;
        let length = NEIGHBOURS.min(sound.len() - 1);
        let found = |(&point, truth): (&u32, &Vec<Neighbour>)| {
            let least = truth[length - 1].cosine - ROUNDING;
            self.neighbours(point as usize).iter().filter(|near| near.cosine >= least).count()
        };
        let found: usize = sample.iter().zip(&truth).map(found).sum();
        Ok(found as f64 / (sample.len() * length) as f64)
    }

    /// The true neighbours of a few of the points, in one pass over all of them.
    pub fn exact_for(points: &impl Points, few: &[u32], stage: &str, job: &Job) -> Result<Vec<Vec<Neighbour>>> {
        let sound = points.sound();
        let gathered = points.gather(few);
        let lists = Lists::new(few.len());
        job.begin(stage, Some(sound.len() as u64), Unit::Items("rows"));
        sound.par_chunks(BLOCK).try_for_each(|others| {
            let cosines = points.cosines(&gathered, &points.gather(others));
            for (list, (&point, cosines)) in few.iter().zip(pairs::rows(&cosines)).enumerate() {
                lists.offer_row(list, point, others, cosines);
            }
            job.advance(others.len() as u64)
        })?;
        let length = NEIGHBOURS.min(sound.len().saturating_sub(1));
        Ok(lists.neighbours().iter().map(|list| list[..length].to_vec()).collect())
    }
}

/// A graph's [recall](Graph::recall), in words.
pub fn describe_recall(recall: Option<f64>) -> String {
    match recall {
        None => "exact neighbours".into(),
        Some(recall) => format!("approximate neighbours, recall {recall:.3}"),
    }
}

#[cfg(test)]
pub(crate) mod tests;
