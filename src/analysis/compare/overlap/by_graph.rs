//! The changes of a large vocabulary in linear time: each word's neighbours are found by a walk along each graph.

use rayon::prelude::*;

use super::{SharedRows, exactly, share_not_in_common};
use crate::analysis::graph;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::graph::NEIGHBOURS;
use crate::math::graph::links::Links;
use crate::math::graph::walk::Walker;
use crate::math::{kernels, spacing, stats};
use crate::memory;
use crate::text;

/// How many words at the head of the ranking are measured exactly.
const EXACT: usize = 1000;
/// How many words the walks are tried on first.
const SAMPLE: usize = 200;
/// The greatest mean error in those at which the walks are used for the rest.
const TOLERANCE: f64 = 0.005;
/// The most links of a word that a walk follows.
const LINKS: usize = 2 * NEIGHBOURS;
const BLOCK: usize = 256;

/// One space, made ready to walk.
struct Side<'a> {
    shared: SharedRows<'a>,
    links: Links,
    units: Vec<f32>,
    dimensions: usize,
}

impl<'a> Side<'a> {
    fn new(shared: SharedRows<'a>, job: &Job) -> Result<Option<Self>> {
        let Some(vectors) = shared.space.dense() else { return Ok(None) };
        let links = Links::strongest(&graph::among(shared.space, shared.rows, job)?, LINKS);
        let dimensions = vectors.dimensions();
        let bytes = shared.rows.len() * dimensions * size_of::<f32>();
        memory::need(bytes, "comparing neighbours", "rank fewer words, with --top or --min-count")?;
        let (units, _) = vectors.unit_rows(shared.rows).into_raw_vec_and_offset();
        Ok(Some(Self { shared, links, units, dimensions }))
    }

    fn cosines(&self, word: u32, others: &[u32]) -> Vec<f32> {
        kernels::dot_chosen_rows(&self.units, others, &self.units[word as usize * self.dimensions..][..self.dimensions])
    }
}

/// The change of each word, or `None` if walks cannot find the neighbours well enough. The first of the words that
/// `is_listed` passes have their exact changes.
pub(super) fn changes(
    ends: [SharedRows; 2],
    k: usize,
    is_listed: &dyn Fn(usize) -> bool,
    job: &Job,
) -> Result<Option<Vec<f64>>> {
    let [first, last] = ends;
    let (Some(before), Some(after)) = (Side::new(first, job)?, Side::new(last, job)?) else { return Ok(None) };
    let sides = [before, after];
    let all: Vec<usize> = (0..first.rows.len()).collect();
    let sample = spacing::evenly(&all, SAMPLE);
    let tried = walk(&sides, &sample, k, job)?.into_iter().zip(exactly(ends, &sample, k, job)?);
    let errors: Vec<f64> = tried.filter_map(|(walked, exact)| Some((walked? - exact).abs())).collect();
    let error = stats::mean(&errors);
    if 2 * errors.len() < sample.len() || error > TOLERANCE {
        return Ok(None);
    }
    // A word whose walks came up short goes to the head, to be measured exactly.
    let mut changes: Vec<f64> =
        walk(&sides, &all, k, job)?.into_iter().map(|change| change.unwrap_or(f64::INFINITY)).collect();
    drop(sides);

    let mut is_exact = vec![false; all.len()];
    let mut ranking: Vec<usize> =
        all.into_iter().filter(|&word| is_listed(word) || changes[word].is_infinite()).collect();
    loop {
        ranking.sort_by(|&a, &b| changes[b].total_cmp(&changes[a]).then(a.cmp(&b)));
        let mut head = ranking.iter().filter(|&&word| is_listed(word) || !is_exact[word]).take(EXACT);
        if head.all(|&word| is_exact[word]) {
            break;
        }
        let next: Vec<usize> = ranking.iter().copied().filter(|&word| !is_exact[word]).take(2 * EXACT).collect();
        for (&word, change) in next.iter().zip(exactly(ends, &next, k, job)?) {
            changes[word] = change;
            is_exact[word] = true;
        }
    }
    job.note(format!(
        "the first {} changes are exact; the rest are from the graphs of neighbours, and off by {} on average",
        text::thousands(EXACT),
        text::fixed(error, 4)
    ));
    Ok(Some(changes))
}

/// The changes of some words, with `None` where the walks found fewer than `k` others.
fn walk(sides: &[Side; 2], words: &[usize], k: usize, job: &Job) -> Result<Vec<Option<f64>>> {
    job.begin("comparing neighbours", Some(words.len() as u64), Unit::Items("words"));
    let walkers = || sides.each_ref().map(|side| Walker::new(&side.links));
    let block = |walkers: &mut [Walker; 2], block: &[usize]| -> Result<Vec<Option<f64>>> {
        let changes = block.iter().map(|&word| change_of(word as u32, sides, walkers, k)).collect();
        job.advance(block.len() as u64)?;
        Ok(changes)
    };
    Ok(words.par_chunks(BLOCK).map_init(walkers, block).collect::<Result<Vec<_>>>()?.concat())
}

/// What either walk finds is ranked in both spaces, so a neighbour that one walk misses is not taken for a change.
fn change_of(word: u32, sides: &[Side; 2], walkers: &mut [Walker; 2], k: usize) -> Option<f64> {
    let mut pool = Vec::new();
    for (side, walker) in sides.iter().zip(walkers) {
        let found = walker.nearest(word, k, |others| side.cosines(word, others));
        if found.len() < k {
            return None;
        }
        pool.extend(found.iter().map(|near| near.point));
    }
    pool.sort_unstable();
    pool.dedup();
    let cosines = sides.each_ref().map(|side| side.cosines(word, &pool));
    let [before, after] = [0, 1].map(|end| sides[end].shared.nearest(&cosines[end], k, &mut Vec::new()));
    Some(share_not_in_common(&before, &after, k))
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, s};

    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows};
    use crate::model::WordId;

    /// The changes by walks and the exact ones, with no word listed, and so none measured again for its rank.
    fn both_ways(before: Array2<f32>, after: Array2<f32>, k: usize) -> (Option<Vec<f64>>, Vec<f64>) {
        let words = before.nrows();
        let spaces = [before, after].map(|rows| member("m", numbered(0..words), rows).space);
        let ids: Vec<WordId> = spaces[0].words().ids().collect();
        let ends = spaces.each_ref().map(|space| SharedRows { space, rows: &ids });
        let job = Job::default();
        (changes(ends, k, &|_| false, &job).unwrap(), exactly(ends, &(0..words).collect::<Vec<_>>(), k, &job).unwrap())
    }

    #[test]
    fn walks_give_the_exact_changes_even_of_words_on_an_island() {
        let mut before = random_rows(200, 4, 1);
        before.column_mut(0).fill(0.0);
        before.slice_mut(s![..20, 0]).fill(50.0);
        let after = &before + &(0.3 * random_rows(200, 4, 2));
        let (walked, exact) = both_ways(before, after, 30);
        assert!(stats::mean(&exact) > 0.05);
        assert_eq!(walked, Some(exact));
    }

    #[test]
    fn graphs_in_small_pieces_are_not_used() {
        let rows = Array2::from_shape_fn((120, 6), |(row, column)| f32::from(row % 6 == column))
            + 0.01 * random_rows(120, 6, 1);
        assert_eq!(both_ways(rows.clone(), rows, 30).0, None);
    }
}
