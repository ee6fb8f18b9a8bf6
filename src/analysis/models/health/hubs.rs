//! Hubs: the words that turn up in too many other words' lists of neighbours.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::geometry::RowStatistics;
use crate::error::Result;
use crate::job::Job;
use crate::math::spacing;
use crate::model::{Vectors, WordId};

/// The length of a list of neighbours.
const NEAREST: usize = 10;

/// Only this many rows from the start are looked at, and fewer if they are longer than 400 numbers.
const ROWS: usize = 100_000;

/// How many of those have their neighbours listed.
const LISTS: usize = 1000;

/// Each hub, with the share of the lists that it is in, the greatest first.
pub(super) fn find(vectors: &Vectors, survey: &RowStatistics, job: &Job) -> Result<Vec<(WordId, f64)>> {
    let rows = &survey.sound[..survey.sound.len().min(ROWS * 400 / vectors.dimensions().max(400))];
    let owners = spacing::evenly(rows, LISTS);
    let units = vectors.unit_rows(&owners);
    let nearest_in = |run: &[WordId]| -> Result<Vec<Vec<(f32, WordId)>>> {
        job.check()?;
        let cosines = units.dot(&vectors.unit_rows(run).t());
        let list = |(cosines, &owner): (ndarray::ArrayView1<f32>, &WordId)| {
            best(cosines.iter().copied().zip(run.iter().copied()).filter(|&(_, id)| id != owner))
        };
        Ok(cosines.rows().into_iter().zip(&owners).map(list).collect())
    };
    let merge =
        |a: Vec<Vec<_>>, b: Vec<Vec<_>>| Ok(a.into_iter().zip(b).map(|(a, b)| best(a.into_iter().chain(b))).collect());
    let lists = rows.par_chunks(2048).map(nearest_in).try_reduce_with(merge).transpose()?.unwrap_or_default();

    let mut tally = BTreeMap::<WordId, f64>::new();
    for &(_, id) in lists.iter().flatten() {
        *tally.entry(id).or_default() += 1.0;
    }
    // A hub is in five times as many lists as the average word, and in more than chance would put any word.
    let share = (owners.len() * NEAREST) as f64 / rows.len() as f64;
    let least = (5.0 * share).max(share + 5.0 * share.sqrt() + 4.0);
    let mut hubs: Vec<_> = tally
        .into_iter()
        .filter(|&(_, lists)| lists >= least)
        .map(|(id, lists)| (id, lists / owners.len() as f64))
        .collect();
    hubs.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(hubs)
}

/// The highest few, in order, ties going to those that come first.
fn best(all: impl Iterator<Item = (f32, WordId)>) -> Vec<(f32, WordId)> {
    let mut best = Vec::<(f32, WordId)>::with_capacity(NEAREST + 1);
    let mut floor = f32::NEG_INFINITY;
    for item in all {
        if item.0 > floor {
            best.insert(best.partition_point(|kept| kept.0 >= item.0), item);
            best.truncate(NEAREST);
            floor = best.get(NEAREST - 1).map_or(floor, |last| last.0);
        }
    }
    best
}
