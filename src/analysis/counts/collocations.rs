//! A word's contexts, ranked by how strongly they keep its company.

use serde::Serialize;

use crate::math::contingency::Contingency;
use crate::model::{Counts, Kept, Named, WordId};

/// What collocates are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Association {
    /// How often the two met.
    Count,
    /// Pointwise mutual information, which favours rare contexts.
    Pmi,
    /// logDice, which favours pairs that are seldom apart.
    #[default]
    LogDice,
    /// G², the evidence against chance, which favours frequent contexts.
    LogLikelihood,
}

impl Named for Association {
    const NAMES: &[(Self, &str)] = &[
        (Self::Count, "count"),
        (Self::Pmi, "pmi"),
        (Self::LogDice, "log-dice"),
        (Self::LogLikelihood, "log-likelihood"),
    ];
}

impl Association {
    /// Every measure, in the order of the columns.
    pub const ALL: [Self; 4] = [Self::Count, Self::Pmi, Self::LogDice, Self::LogLikelihood];

    /// A cell's figure.
    pub fn of(self, cell: Contingency) -> f64 {
        match self {
            Self::Count => cell.count,
            Self::Pmi => cell.pmi(),
            Self::LogDice => cell.log_dice(),
            Self::LogLikelihood => cell.log_likelihood(),
        }
    }

    /// What a cell is ranked by, which rises with its count. G² is also high for a context that shuns the word.
    pub fn score(self, cell: Contingency) -> f64 {
        let is_shunned = self == Self::LogLikelihood && cell.count < cell.expected();
        if is_shunned { -self.of(cell) } else { self.of(cell) }
    }
}

/// A context of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collocate {
    /// Its column.
    pub context: WordId,
    /// Its count with the word, and the marginals.
    pub cell: Contingency,
}

/// A word's contexts, the strongest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Collocations {
    /// Each has the figures that it has in the whole table.
    pub ranked: Vec<Collocate>,
    /// If a pruned table may have dropped some contexts of the list: how many at its start have their true rank.
    pub sure_ranks: Option<usize>,
}

impl Collocations {
    /// Ranks the admitted contexts that met a word `floor` times or more.
    pub fn of(counts: &Counts, word: WordId, by: Association, floor: f64, admits: impl Fn(WordId) -> bool) -> Self {
        let mut scored = Vec::new();
        for (context, count) in counts.row(word) {
            if count >= floor && admits(context) {
                let cell = contingency(counts, word, context, count);
                scored.push((by.score(cell), Collocate { context, cell }));
            }
        }
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let ceiling = best_dropped_score(counts, word, by, floor, admits);
        let sure_ranks = ceiling.map(|ceiling| scored.partition_point(|(score, _)| *score >= ceiling));
        Self { ranked: scored.into_iter().map(|(_, collocate)| collocate).collect(), sure_ranks }
    }
}

/// How often a context must meet a word, unless the caller says otherwise. In a few pages of text, few pairs recur.
pub fn usual_floor(counts: &Counts) -> usize {
    if counts.total() < 100_000.0 { 2 } else { 5 }
}

fn contingency(counts: &Counts, word: WordId, context: WordId, count: f64) -> Contingency {
    Contingency {
        count,
        row_total: counts.row_totals()[word.row()],
        column_total: counts.column_totals()[context.row()],
        total: counts.total(),
    }
}

/// A score that no dropped cell of the word's row can exceed, or `None` if no such cell could be in the ranking.
fn best_dropped_score(
    counts: &Counts,
    word: WordId,
    by: Association,
    floor: f64,
    admits: impl Fn(WordId) -> bool,
) -> Option<f64> {
    let Kept::Pruned(pruning) = counts.kept() else { return None };
    let mut is_kept = vec![false; counts.contexts().len()];
    let mut dropped_total = counts.row_totals()[word.row()];
    for (context, count) in counts.row(word) {
        is_kept[context.row()] = true;
        dropped_total -= count;
    }
    let dropped = counts.contexts().ids().filter(|&context| !is_kept[context.row()] && admits(context));
    let best_score = |context: WordId| {
        // The cell had less than the bound, and no more than its marginals leave for it.
        let bound = pruning.bound(counts.expected(word, context));
        let most = bound.min(dropped_total).min(counts.column_totals()[context.row()]);
        (bound > floor && most >= floor).then(|| by.score(contingency(counts, word, context, most)))
    };
    dropped.filter_map(best_score).max_by(f64::total_cmp)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::math::sparse::SparseRows;
    use crate::model::Pruning;

    fn table(rows: Vec<Vec<f64>>) -> Counts {
        let width = rows[0].len();
        let contexts = (0..width).map(|column| format!("c{column}")).collect();
        let cells = rows.into_iter().map(|row| (0..).zip(row).filter(|&(_, count)| count > 0.0).collect::<Vec<_>>());
        Counts::new(Arc::new(contexts), SparseRows::from_rows(cells, width))
    }

    #[test]
    fn a_shunned_context_comes_last_and_a_rare_one_not_at_all() {
        let counts = table(vec![vec![5.0, 30.0, 4.0, 20.0], vec![900.0, 10.0, 0.0, 60.0]]);
        let found = Collocations::of(&counts, WordId(0), Association::LogLikelihood, 5.0, |_| true);
        assert_eq!(found.ranked.iter().map(|collocate| collocate.context.0).collect::<Vec<_>>(), [1, 3, 0]);
        assert!(found.ranked[2].cell.log_likelihood() > found.ranked[1].cell.log_likelihood());
        assert_eq!(found.sure_ranks, None);
    }

    #[test]
    fn a_pruned_table_gives_the_start_of_the_whole_tables_ranking() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut row = || (0..60).map(|_| (random.f64().powi(12) * 150.0 + random.f64() * 8.0).floor()).collect();
        let whole = table((0..20).map(|_| row()).collect());
        let pruned = whole.pruned(Pruning::default());
        for by in Association::ALL {
            let mut listed = 0;
            for word in (0..20).map(WordId) {
                let [all, some] = [&whole, &pruned].map(|counts| Collocations::of(counts, word, by, 5.0, |_| true));
                let sure = &some.ranked[..some.sure_ranks.unwrap()];
                assert!(all.ranked.starts_with(sure), "{by:?}");
                assert!(some.ranked.iter().all(|collocate| all.ranked.contains(collocate)));
                listed += sure.len();
            }
            assert!(listed > 40, "{by:?} is sure of only {listed}");
        }
    }
}
