//! The rows that are furthest from their neighbours.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::Rows;
use crate::error::Result;
use crate::job::Job;
use crate::math::graph::{Graph, Neighbour};
use crate::math::stats;
use crate::model::{Space, WordId};

/// How many rows at the head of a ranking are exact, even if the graph is not.
pub const EXACT: usize = 1000;

/// Tukey's fence is this many interquartile ranges below the first quartile.
const FENCE: f64 = 1.5;

/// A row and how far it is from its neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlier {
    /// The row.
    pub id: WordId,
    /// The mean of its cosines with them.
    pub cosine: f64,
    /// Its neighbours with their cosines, the nearest first. There is at least one.
    pub neighbours: Vec<(WordId, f64)>,
}

/// The loneliest rows of a space.
#[derive(Clone, Debug, PartialEq)]
pub struct Outliers {
    /// The lowest mean cosine first.
    pub ranked: Vec<Outlier>,
    /// The median of the mean cosines of all the rows.
    pub median: f64,
    /// The mean cosine below which a row stands out from the rest.
    pub fence: f64,
    /// The recall of the graph, or `None` if it is exact.
    pub recall: Option<f64>,
}

/// How many rows to rank.
#[derive(Clone, Copy, Debug)]
pub enum Wanted {
    /// This many.
    First(usize),
    /// Those below the fence.
    BelowFence,
}

impl Outliers {
    /// Ranks the rows that `admits` passes. Their neighbours are any rows.
    pub fn of(space: &Space, wanted: Wanted, admits: impl Fn(WordId) -> bool, job: &Job) -> Result<Self> {
        let graph = super::of(space, job)?;
        let ids: Vec<WordId> = space.words().ids().collect();
        let rows = Rows { space, ids: &ids };
        let linked = (0..graph.len()).filter(|&point| !graph.neighbours(point).is_empty());
        let mut ranking: Vec<(f64, u32)> = linked.map(|point| (mean(graph.neighbours(point)), point as u32)).collect();
        let means: Vec<f64> = ranking.iter().map(|&(mean, _)| mean).collect();
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| stats::quantile(&means, share));
        let fence = low - FENCE * (high - low);

        ranking.retain(|&(_, point)| admits(WordId(point)));
        let (count, ceiling) = match wanted {
            Wanted::First(count) => (count, f64::INFINITY),
            Wanted::BelowFence => (means.iter().filter(|&&mean| mean < fence).count(), fence),
        };
        let sort = |ranking: &mut [(f64, u32)]| ranking.par_sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        sort(&mut ranking);

        // A neighbour that the graph missed can only raise a row's mean. So once the first rows have been measured
        // exactly and are still the first, no other can come before them.
        let head = if graph.recall().is_some() { count.min(EXACT) } else { 0 };
        let mut exact: HashMap<u32, Vec<Neighbour>> = HashMap::new();
        while ranking.iter().take(head).any(|(_, point)| !exact.contains_key(point)) {
            let unmeasured = ranking.iter_mut().filter(|(_, point)| !exact.contains_key(point));
            let next: Vec<_> = unmeasured.take((2 * head).clamp(100, EXACT)).collect();
            let points: Vec<u32> = next.iter().map(|entry| entry.1).collect();
            for (entry, list) in next.into_iter().zip(Graph::exact_for(&rows, &points, "checking outliers", job)?) {
                entry.0 = mean(&list);
                exact.insert(entry.1, list);
            }
            sort(&mut ranking);
        }

        let outlier = |&(_, point): &(f64, u32)| -> Result<Outlier> {
            job.check()?;
            let list = exact.get(&point).map_or(graph.neighbours(point as usize), Vec::as_slice);
            let unit = space.unit(WordId(point)).unwrap_or_else(|| space.row(WordId(point)));
            let neighbours: Vec<_> =
                list.iter().map(|near| WordId(near.point)).map(|id| (id, space.cosine(id, &unit))).collect();
            let cosine = neighbours.iter().map(|(_, cosine)| cosine).sum::<f64>() / neighbours.len() as f64;
            Ok(Outlier { id: WordId(point), cosine, neighbours })
        };
        let mut ranked: Vec<Outlier> = ranking.par_iter().take(count).map(outlier).collect::<Result<_>>()?;
        ranked.retain(|outlier| outlier.cosine < ceiling);
        ranked.sort_by(|a, b| a.cosine.total_cmp(&b.cosine));
        Ok(Self { ranked, median, fence, recall: graph.recall() })
    }
}

fn mean(neighbours: &[Neighbour]) -> f64 {
    neighbours.iter().map(|near| f64::from(near.cosine)).sum::<f64>() / neighbours.len() as f64
}
