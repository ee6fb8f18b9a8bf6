//! Choosing the counts that show GloVe's weighting curve.

use crate::error::{Error, ErrorKind, Result};
use crate::math::spacing;
use crate::model::{Counts, Label, WordId};

/// How many cells are shown.
const EXAMPLES: usize = 10;

/// Some of a word's contexts and their counts, no two counts alike, from the largest to the smallest.
pub fn example_cells(counts: &Counts, id: WordId) -> Result<Vec<(Label, f64)>> {
    let mut row: Vec<_> = counts.row(id).collect();
    row.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    row.dedup_by_key(|&mut (_, count)| count);
    if row.is_empty() {
        return Err(Error::of_kind(ErrorKind::NotFound, "this word has no counts").hint("try a more frequent one"));
    }
    let chosen = spacing::by_logarithm(row.len(), EXAMPLES).into_iter().rev().map(|place| row[place]);
    Ok(chosen.map(|(context, count)| (counts.contexts().label(context), count)).collect())
}
