//! The share of each word's nearest neighbours that two spaces do not have in common (Gonen et al. 2020).

mod by_graph;

use ndarray::Array2;
use rayon::prelude::*;

use crate::analysis::batch::Batch;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::graph::pairs;
use crate::memory;
use crate::model::{Space, WordId};

/// The most words whose cosines with every other are held at one time, by each thread.
const BLOCK: usize = 192;
/// The most cosines in a block, which is therefore smaller in a large vocabulary.
const BLOCK_COSINES: usize = 1 << 24;
/// Walking the graphs may be quicker than comparing every pair once the words are this many times a neighbourhood.
const MANY: usize = 200;
/// Two words this close to the last place in both spaces may have changed places by rounding alone.
const ROUNDING: f32 = 1e-4;

/// Some words that two spaces share, as the rows of one of them.
#[derive(Clone, Copy)]
pub struct SharedRows<'a> {
    pub space: &'a Space,
    pub rows: &'a [WordId],
}

/// A word's cosines with all the shared words in one space.
struct Near<'a> {
    cosines: &'a [f32],
    /// The least cosine that makes a neighbour.
    least: f32,
}

impl SharedRows<'_> {
    /// The cosines of some of the words with all of them. A word's cosine with itself is −∞, so it is no neighbour.
    fn cosines(self, words: &[usize], all: &Batch) -> Array2<f32> {
        let ids: Vec<WordId> = words.iter().map(|&word| self.rows[word]).collect();
        let mut cosines = Batch::new(self.space, &ids).cosines(all);
        for (row, &word) in words.iter().enumerate() {
            cosines[[row, word]] = f32::NEG_INFINITY;
        }
        cosines
    }

    fn nearest<'c>(self, cosines: &'c [f32], k: usize, scratch: &mut Vec<f32>) -> Near<'c> {
        let kth = kth_largest(cosines, k, scratch);
        // Count rows that share no context are not neighbours, however few neighbours that leaves.
        Near { cosines, least: if self.space.dense().is_some() { kth } else { kth.max(f32::MIN_POSITIVE) } }
    }
}

/// The change of each word, from 0 to 1. Its neighbours are the `k` nearest of the same words, of which there must be
/// more than `k`. If they are very many, only the first of those that `is_listed` passes are sure to be exact.
pub fn changes(ends: [SharedRows; 2], k: usize, is_listed: &dyn Fn(usize) -> bool, job: &Job) -> Result<Vec<f64>> {
    let words = ends[0].rows.len();
    let are_dense = ends.iter().all(|end| end.space.dense().is_some());
    if are_dense
        && words > MANY * k.max(by_graph::NARROWEST)
        && let Some(changes) = by_graph::changes(ends, k, is_listed, job)?
    {
        return Ok(changes);
    }
    exactly(ends, &(0..words).collect::<Vec<_>>(), k, job)
}

/// The changes of some of the words, from their cosines with all of them.
fn exactly([first, last]: [SharedRows; 2], chosen: &[usize], k: usize, job: &Job) -> Result<Vec<f64>> {
    let words = first.rows.len();
    let block_size = (BLOCK_COSINES / words.max(1)).clamp(1, BLOCK);
    // For each thread: a block of cosines in each space, and a row of scratch.
    let blocks = rayon::current_num_threads() * (2 * block_size + 1) * words * size_of::<f32>();
    let bytes = blocks + Batch::bytes(first.space, first.rows) + Batch::bytes(last.space, last.rows);
    memory::need(bytes, "comparing neighbours", "rank fewer words, with --top or --min-count")?;
    job.begin("comparing neighbours", Some(chosen.len() as u64), Unit::Items("words"));
    let all_in_first = Batch::new(first.space, first.rows);
    let all_in_last = Batch::new(last.space, last.rows);
    let block = |block: &[usize]| -> Result<Vec<f64>> {
        job.check()?;
        let in_first = first.cosines(block, &all_in_first);
        let in_last = last.cosines(block, &all_in_last);
        let mut scratch = Vec::new();
        let mut changes = Vec::new();
        for (in_first, in_last) in pairs::rows(&in_first).zip(pairs::rows(&in_last)) {
            let before = first.nearest(in_first, k, &mut scratch);
            let after = last.nearest(in_last, k, &mut scratch);
            changes.push(share_not_in_common(&before, &after, k));
        }
        job.advance(block.len() as u64)?;
        Ok(changes)
    };
    let blocks: Vec<_> = chosen.par_chunks(block_size).map(block).collect::<Result<_>>()?;
    Ok(blocks.concat())
}

fn kth_largest(values: &[f32], k: usize, scratch: &mut Vec<f32>) -> f32 {
    // A sample gives a floor that about 1.5 × k values pass, which spares selecting among the rest.
    const STRIDE: usize = 16;
    let select = |values: &mut [f32], k: usize| *values.select_nth_unstable_by(k - 1, |a, b| b.total_cmp(a)).1;
    scratch.clear();
    scratch.extend(values.iter().step_by(STRIDE));
    let place = scratch.len().min(3 * k / (2 * STRIDE) + 4);
    let floor = select(scratch, place);
    scratch.resize(values.len(), 0.0);
    // Each value is written, and kept only if it passes, so that the loop has no branch.
    let mut passed = 0;
    for &value in values {
        scratch[passed] = value;
        passed += usize::from(value >= floor);
    }
    if passed < k {
        scratch.copy_from_slice(values);
        passed = values.len();
    }
    select(&mut scratch[..passed], k)
}

/// The share of a word's neighbours that it has in only one space. `&` and `|` keep the loop free of branches.
fn share_not_in_common(before: &Near, after: &Near, k: usize) -> f64 {
    let mut in_a = 0u32;
    let mut in_b = 0u32;
    let mut common = 0u32;
    for (&a, &b) in before.cosines.iter().zip(after.cosines) {
        let on_both_edges = (a - before.least < ROUNDING) & (after.least - b < ROUNDING) & (b != 0.0);
        in_a += u32::from(a >= before.least);
        in_b += u32::from(b >= after.least);
        common += u32::from((a >= before.least) & ((b >= after.least) | on_both_edges));
    }
    let size = in_a.max(in_b).min(k as u32);
    f64::from(size.saturating_sub(common)) / f64::from(size.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows};
    use crate::analysis::ranking::nearest;

    #[test]
    fn it_gives_what_two_searches_for_each_word_give() {
        let words = BLOCK + 30;
        let job = Job::default();
        let [a, b] = [3, 5].map(|dimensions| member("m", numbered(0..words), random_rows(words, dimensions, 9)).space);
        let ids: Vec<WordId> = a.words().ids().collect();
        let rows = |space| SharedRows { space, rows: &ids };
        for k in [1, 20, words - 1] {
            for (&id, change) in ids.iter().zip(changes([rows(&a), rows(&b)], k, &|_| true, &job).unwrap()) {
                let [ours, theirs] = [&a, &b].map(|space| nearest(space, id, k, &job).unwrap());
                let lost = ours.iter().filter(|word| theirs.iter().all(|other| other.id != word.id)).count();
                assert_eq!(change, lost as f64 / k as f64, "k {k}");
            }
        }
    }
}
