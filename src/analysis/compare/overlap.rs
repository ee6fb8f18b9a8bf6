//! The share of each word's nearest neighbours that two spaces do not have in common (Gonen et al. 2020).

use ndarray::ArrayView1;
use rayon::prelude::*;

use crate::analysis::batch::Batch;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::memory;
use crate::model::{Space, WordId};

/// The most words whose cosines with every other are held at one time, by each thread.
const BLOCK: usize = 192;
/// The most cosines in a block, which is therefore smaller in a large vocabulary.
const BLOCK_COSINES: usize = 1 << 24;
/// Two words this close to the last place in both spaces may have changed places by rounding alone.
const ROUNDING: f32 = 1e-4;

/// The change of each word, from 0 to 1, given its row in each space. Its neighbours are the `k` nearest of the
/// same words, of which there must be more than `k`.
pub fn changes(spaces: [&Space; 2], rows: [&[WordId]; 2], k: usize, job: &Job) -> Result<Vec<f64>> {
    let block_size = (BLOCK_COSINES / rows[0].len().max(1)).clamp(1, BLOCK);
    // For each thread: a block of cosines in each space, and a row of scratch.
    let blocks = rayon::current_num_threads() * (2 * block_size + 1) * rows[0].len() * size_of::<f32>();
    let bytes = blocks + Batch::bytes(spaces[0], rows[0]) + Batch::bytes(spaces[1], rows[1]);
    memory::need(bytes, "comparing neighbours", "rank fewer words, with --top or --min-count")?;
    job.begin("comparing neighbours", Some(rows[0].len() as u64), Unit::Items("words"));
    let all = [0, 1].map(|side| Batch::new(spaces[side], rows[side]));
    let block = |start: usize| -> Result<Vec<f64>> {
        job.check()?;
        let words = start..rows[0].len().min(start + block_size);
        let mut cosines = [0, 1].map(|side| Batch::new(spaces[side], &rows[side][words.clone()]).cosines(&all[side]));
        let mut scratch = Vec::new();
        let change = |(row, word): (usize, usize)| {
            cosines.iter_mut().for_each(|cosines| cosines[[row, word]] = f32::NEG_INFINITY);
            let [a, b] = [0, 1].map(|side| {
                let cosines = cosines[side].row(row);
                let last = kth_largest(cosines, k, &mut scratch);
                // Count rows that share no context are not neighbours, however few neighbours that leaves.
                (cosines, if spaces[side].dense().is_some() { last } else { last.max(f32::MIN_POSITIVE) })
            });
            share_not_in_common(a, b, k)
        };
        let changes = words.clone().enumerate().map(change).collect();
        job.advance(words.len() as u64)?;
        Ok(changes)
    };
    let blocks: Vec<_> = (0..rows[0].len()).into_par_iter().step_by(block_size).map(block).collect::<Result<_>>()?;
    Ok(blocks.concat())
}

fn kth_largest(values: ArrayView1<f32>, k: usize, scratch: &mut Vec<f32>) -> f32 {
    // A sample gives a floor that about 1.5 × k values pass, which spares selecting among the rest.
    const STRIDE: usize = 16;
    let select = |values: &mut [f32], k: usize| *values.select_nth_unstable_by(k - 1, |a, b| b.total_cmp(a)).1;
    let values = values.to_slice().unwrap_or_default();
    scratch.clear();
    scratch.extend(values.iter().step_by(STRIDE));
    let place = scratch.len().min(3 * k / (2 * STRIDE) + 4);
    let floor = select(scratch, place);
    scratch.resize(values.len(), 0.0);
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

/// Each side is a word's cosines, and the least that makes a neighbour.
fn share_not_in_common((a, a_last): (ArrayView1<f32>, f32), (b, b_last): (ArrayView1<f32>, f32), k: usize) -> f64 {
    let mut in_a = 0u32;
    let mut in_b = 0u32;
    let mut common = 0u32;
    for (&a, &b) in a.to_slice().unwrap_or_default().iter().zip(b.to_slice().unwrap_or_default()) {
        let on_both_edges = (a - a_last < ROUNDING) & (b_last - b < ROUNDING) & (b != 0.0);
        in_a += u32::from(a >= a_last);
        in_b += u32::from(b >= b_last);
        common += u32::from((a >= a_last) & ((b >= b_last) | on_both_edges));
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
        for k in [1, 20, words - 1] {
            for (&id, change) in ids.iter().zip(changes([&a, &b], [&ids, &ids], k, &job).unwrap()) {
                let [ours, theirs] = [&a, &b].map(|space| nearest(space, id, k, &job).unwrap());
                let lost = ours.iter().filter(|word| theirs.iter().all(|other| other.id != word.id)).count();
                assert_eq!(change, lost as f64 / k as f64, "k {k}");
            }
        }
    }
}
