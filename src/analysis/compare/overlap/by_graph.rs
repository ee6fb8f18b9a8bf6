//! The changes of a large vocabulary without comparing every pair: each word's neighbours are found along the graphs.

use rayon::prelude::*;

use super::{SharedRows, exactly};
use crate::analysis::graph::{self, Rows};
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::graph::links::Links;
use crate::math::graph::walk::{self, Walk};
use crate::math::graph::{NEIGHBOURS, Neighbour};
use crate::math::{spacing, stats};
use crate::text;

/// How many words at the head of the ranking are measured exactly.
const EXACT: usize = 1000;
/// The most words that walk together.
const PARTY: usize = 128;
/// How many parties the walks are tried on first.
const SAMPLE: usize = 10;
/// The walks are used for the rest if those have at most this mean error, and reach at most this share of the words.
const TOLERANCE: f64 = 0.01;
const WORTHWHILE: f64 = 0.6;
/// The most links of a word that a walk follows.
const LINKS: usize = 2 * NEIGHBOURS;
/// A walk looks for at least this many neighbours, since a narrower one misses more of the nearest.
pub(super) const NARROWEST: usize = 300;

/// The change of each word, or `None` if walks would be too rough or no quicker. The first of the words that
/// `is_listed` passes have their exact changes.
pub(super) fn changes(
    ends: [SharedRows; 2],
    k: usize,
    is_listed: &dyn Fn(usize) -> bool,
    job: &Job,
) -> Result<Option<Vec<f64>>> {
    let words = ends[0].rows.len();
    let spaces = [with_links(ends[0], job)?, with_links(ends[1], job)?];
    let parties = walk::parties(&spaces[0].0, PARTY, job)?;
    let (tried, reached) = walk_all(&spaces, &spacing::evenly(&parties, SAMPLE), k, job)?;
    let exact = exactly(ends, &tried.iter().map(|&(word, _)| word).collect::<Vec<_>>(), k, job)?;
    let errors: Vec<f64> = tried.iter().zip(exact).map(|((_, walked), exact)| (walked - exact).abs()).collect();
    let error = stats::mean(&errors);
    if errors.is_empty() || error > TOLERANCE || reached > WORTHWHILE * words as f64 {
        return Ok(None);
    }
    // A word whose walk came up short goes to the head, to be measured exactly.
    let mut changes = vec![f64::INFINITY; words];
    for (word, change) in walk_all(&spaces, &parties, k, job)?.0 {
        changes[word] = change;
    }
    drop(spaces);

    let mut is_exact = vec![false; words];
    let mut ranking: Vec<usize> = (0..words).filter(|&word| is_listed(word) || changes[word].is_infinite()).collect();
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

fn with_links<'a>(SharedRows { space, rows }: SharedRows<'a>, job: &Job) -> Result<(Rows<'a>, Links)> {
    Ok((Rows { space, ids: rows }, Links::strongest(&graph::among(space, rows, job)?, LINKS)))
}

/// Each member for which `k` neighbours were found, with its change; and how many words a party reached on average.
fn walk_all(
    spaces: &[(Rows, Links); 2],
    parties: &[Vec<u32>],
    k: usize,
    job: &Job,
) -> Result<(Vec<(usize, f64)>, f64)> {
    job.begin("comparing neighbours", Some(parties.iter().map(|party| party.len() as u64).sum()), Unit::Items("words"));
    let of_party = |party: &Vec<u32>| -> Result<(Vec<(usize, f64)>, f64)> {
        let Walk { nearest: [before, after], reached } = Walk::new(spaces, party, k.max(NARROWEST), job)?;
        let members = party.iter().zip(before.into_iter().zip(after));
        let changes = members.filter_map(|(&word, (before, after))| Some((word as usize, change([before, after], k)?)));
        job.advance(party.len() as u64)?;
        Ok((changes.collect(), reached as f64))
    };
    let (changes, reached): (Vec<_>, Vec<_>) = parties.par_iter().map(of_party).collect::<Result<_>>()?;
    Ok((changes.concat(), stats::mean(&reached)))
}

/// The share of the `k` nearest of one list that are not among those of the other, if both have so many.
fn change(mut lists: [Vec<Neighbour>; 2], k: usize) -> Option<f64> {
    for list in &mut lists {
        walk::keep_nearest(list, k);
    }
    let mut points: Vec<u32> = lists.iter().flatten().map(|near| near.point).collect();
    if points.len() < 2 * k {
        return None;
    }
    points.sort_unstable();
    points.dedup();
    Some((points.len() - k) as f64 / k as f64)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, s};

    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows};
    use crate::model::WordId;

    /// The changes by walks and the exact ones, with no word listed, and so none measured again for its rank.
    fn both_ways(before: Array2<f32>, k: usize) -> (Option<Vec<f64>>, Vec<f64>) {
        let (words, dimensions) = before.dim();
        let after = &before + &(0.3 * random_rows(words, dimensions, 2));
        let spaces = [before, after].map(|rows| member("m", numbered(0..words), rows).space);
        let ids: Vec<WordId> = spaces[0].words().ids().collect();
        let ends = spaces.each_ref().map(|space| SharedRows { space, rows: &ids });
        let job = Job::default();
        (changes(ends, k, &|_| false, &job).unwrap(), exactly(ends, &(0..words).collect::<Vec<_>>(), k, &job).unwrap())
    }

    #[test]
    fn walks_give_the_exact_changes_even_of_words_on_an_island_smaller_than_a_neighbourhood() {
        let mut rows = random_rows(200, 8, 1);
        for (axis, island) in [0..20, 20..80, 80..140, 140..200].into_iter().enumerate() {
            rows.slice_mut(s![island, axis]).fill(5.0);
        }
        let (walked, exact) = both_ways(rows, 30);
        assert!(stats::mean(&exact) > 0.05);
        // The exact way forgives two words on the edge that change places within rounding.
        let differing = walked.unwrap().iter().zip(&exact).filter(|(walked, exact)| walked != exact).count();
        assert!(differing < 10, "{differing}");
    }

    #[test]
    fn walks_that_reach_every_word_are_not_used() {
        assert_eq!(both_ways(random_rows(100, 4, 1), 30).0, None);
    }
}
