//! How alike words are, and the contexts that make them so.

use super::lookup::{self, Word};
use crate::error::Result;
use crate::model::{Space, Weigher, Weighting, WordId};

/// A context that two words share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedContext {
    /// The context, among the table's columns.
    pub context: WordId,
    /// Its weighted value in each word's row.
    pub values: [f64; 2],
    /// Its part of the cosine of the two rows: the product of the values over the product of the norms.
    pub contribution: f64,
}

/// The cosine of two weighted count rows, taken apart.
#[derive(Clone)]
pub struct Explanation {
    /// The table and its weighting.
    pub weigher: Weigher,
    /// Whether these rows are the space itself, so that the contributions add up to the words' cosine. Beside
    /// trained vectors they are only evidence.
    pub exact: bool,
    /// The shared contexts, the largest contribution first.
    pub contexts: Vec<SharedContext>,
}

/// The cosine of two words.
pub fn cosine(space: &Space, a: &Word, b: &Word) -> f64 {
    b.id.map_or_else(|| a.unit.dot(&b.unit).clamp(-1.0, 1.0), |id| space.cosine(id, &a.unit))
}

/// The contexts that two words share, if the model has counts: those of the space, or else by PPMI.
pub fn explain(space: &Space, words: [WordId; 2]) -> Option<Explanation> {
    let weigher = match space.weighted() {
        Some(rows) => rows.weigher().clone(),
        None => Weigher::new(space.model().counts.clone()?, Weighting::default()),
    };
    let takes_part =
        |&(context, value): &(WordId, f64)| value != 0.0 && space.weighted().is_none_or(|rows| rows.uses(context));
    let [a, b] = words.map(|word| weigher.row(word).filter(takes_part).collect::<Vec<_>>());
    let norm = |row: &[(WordId, f64)]| row.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
    let norms = norm(&a) * norm(&b);
    let shared = |&(context, first): &(WordId, f64)| {
        let second = b[b.binary_search_by_key(&context, |cell| cell.0).ok()?].1;
        Some(SharedContext { context, values: [first, second], contribution: first * second / norms })
    };
    let mut contexts: Vec<_> = a.iter().filter_map(shared).collect();
    contexts.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
    Some(Explanation { weigher, exact: space.weighted().is_some(), contexts })
}

/// Each word's cosine with the mean of them all, the oddest first.
pub fn odd_one_out(space: &Space, words: Vec<Word>) -> Result<Vec<(Word, f64)>> {
    let mut words: Vec<(Word, f64)> = words.into_iter().map(|word| (word, 1.0)).collect();
    let mean = lookup::direction_of_sum(space, &words)?;
    words.iter_mut().for_each(|(word, cosine)| *cosine = word.unit.dot(&mean));
    words.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(words)
}
