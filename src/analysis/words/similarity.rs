//! How alike words are, and the contexts that make them so.

use crate::analysis::lookup::{self, Word};
use crate::error::Result;
use crate::model::{self, Pruning, Space, Weigher, Weighting, WordId};

/// A context that two words share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedContext {
    /// The context, among the table's columns.
    pub context: WordId,
    /// Its weighted value in each word's row.
    pub values: [f64; 2],
    /// Its part of the cosine of the two rows: the product of the values over the product of the norms.
    pub contribution: f64,
    /// What the contexts are ranked by: the contribution if that is exact, and otherwise the product of the two
    /// cells' [strengths](model::strength).
    pub support: f64,
}

/// The cosine of two weighted count rows, taken apart.
#[derive(Clone)]
pub struct Explanation {
    /// The table and its weighting.
    pub weigher: Weigher,
    /// Whether these rows are the space itself, so that the contributions add up to the words' cosine. Beside
    /// trained vectors they are only evidence.
    pub exact: bool,
    /// The shared contexts, the best supported first.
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
    let exact = space.weighted().is_some();
    let counts = weigher.counts();
    let cells_of = |word: WordId| -> Vec<WeightedCell> {
        let is_evidence = |cell: &WeightedCell| match space.weighted() {
            Some(rows) => rows.uses(cell.context),
            // Version 1 files kept the gender pairs' columns whole. Weak cells there would stand out only because other
            // weak cells were dropped, so the pruning rule is applied to them too.
            None => !counts.is_pruned() || Pruning::default().keeps(cell.count, counts.expected(word, cell.context)),
        };
        let weigh = |(context, count)| WeightedCell { context, count, value: weigher.value(word, context, count) };
        counts.row(word).map(weigh).filter(|cell| cell.value != 0.0).filter(is_evidence).collect()
    };
    let [a, b] = words.map(cells_of);
    let norm = |row: &[WeightedCell]| row.iter().map(|cell| cell.value * cell.value).sum::<f64>().sqrt();
    let norms = norm(&a) * norm(&b);
    let shared = |first: &WeightedCell| {
        let second = &b[b.binary_search_by_key(&first.context, |cell| cell.context).ok()?];
        let contribution = first.value * second.value / norms;
        let support = if exact { contribution } else { first.strength() * second.strength() };
        Some(SharedContext { context: first.context, values: [first.value, second.value], contribution, support })
    };
    let mut contexts: Vec<_> = a.iter().filter_map(shared).collect();
    contexts.sort_by(|a, b| b.support.total_cmp(&a.support).then(b.contribution.total_cmp(&a.contribution)));
    Some(Explanation { weigher, exact, contexts })
}

struct WeightedCell {
    context: WordId,
    count: f64,
    value: f64,
}

impl WeightedCell {
    fn strength(&self) -> f64 {
        model::strength(self.count, self.value)
    }
}

/// Each word's cosine with the mean of them all, the oddest first.
pub fn odd_one_out(space: &Space, words: Vec<Word>) -> Result<Vec<(Word, f64)>> {
    let mut words: Vec<(Word, f64)> = words.into_iter().map(|word| (word, 1.0)).collect();
    let mean = lookup::direction_of_sum(space, &words)?;
    for (word, cosine) in words.iter_mut() {
        *cosine = word.unit.dot(&mean);
    }
    words.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(words)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::math::sparse::SparseRows;
    use crate::model::{Counts, Kept, Model, Provenance, Vectors, Vocabulary};

    /// The contexts that two words share beside trained vectors. Each met `pond` often and `typo` once.
    fn evidence(kept: Kept) -> Vec<String> {
        let contexts: Arc<Vocabulary> = Vocabulary::from_iter(["typo", "pond", "the"]).into();
        let cells = SparseRows::from_rows([[(0, 1.0), (1, 20.0)]; 2], 3);
        let counts = Counts::with_marginals(contexts, cells, vec![21.0; 2].into(), vec![2.0, 400.0, 1e5].into(), kept);
        let model = Model::new(Vocabulary::from_iter(["frog", "toad"]), Provenance::default())
            .with_vectors(Vectors::new(vec![1.0, 1.0], 1))
            .with_counts(counts.unwrap());
        let explanation = explain(&Space::of(&Arc::new(model)).unwrap(), [WordId(0), WordId(1)]).unwrap();
        let names = explanation.weigher.counts().contexts();
        explanation.contexts.iter().map(|shared| names.label(shared.context).shown).collect()
    }

    #[test]
    fn a_pair_seen_once_comes_last_and_in_a_pruned_table_is_no_evidence() {
        assert_eq!(evidence(Kept::All), ["pond", "typo"]);
        assert_eq!(evidence(Kept::Pruned(Pruning::default())), ["pond"]);
    }
}
