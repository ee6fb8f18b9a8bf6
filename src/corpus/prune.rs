//! Keeping a small part of a table that is still worth reading.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Kept, Model, Weigher, Weight, WordId};

/// Which cells to keep. A floor on counts alone would leave a word like "frog" with only "the" and "of".
#[derive(Clone, Debug, PartialEq)]
pub struct Pruning {
    /// How many of each word's strongest contexts stay, by ln(1 + count) · PPMI.
    pub strongest: usize,
    /// The least count that can make a context one of the strongest.
    pub least: f64,
    /// Every cell with this count or more stays.
    pub frequent: f64,
    /// Contexts whose whole columns stay.
    pub columns: Vec<WordId>,
}

impl Default for Pruning {
    fn default() -> Self {
        Self { strongest: 20, least: 3.0, frequent: 100.0, columns: Vec::new() }
    }
}

/// The model with most cells of its table dropped. The marginals stay true, and a symmetric table stays symmetric.
pub fn prune(model: &Model, pruning: &Pruning) -> Result<Model> {
    let counts = model.need_counts()?;
    let (cells, ppmi) = (counts.cells(), Weigher::new(counts.clone(), Weight::Ppmi.into()));
    let chosen = (0..cells.height()).into_par_iter().map(|row| chosen_cells(&ppmi, WordId::from_row(row), pruning));
    let mut rows: Vec<_> = chosen.collect();
    if Arc::ptr_eq(counts.contexts(), &model.words) {
        for (row, chosen) in (0..).zip(rows.clone()) {
            for (column, _) in chosen {
                rows[column as usize].extend(cells.get(column as usize, row).map(|count| (row, count)));
            }
        }
    }
    rows.par_iter_mut().for_each(|row| {
        row.sort_by_key(|cell| cell.0);
        row.dedup();
    });
    let pruned = SparseRows::from_rows(rows, cells.width());
    let kept = if pruned.stored() < cells.stored() { Kept::Some } else { counts.kept() };
    let (row_totals, column_totals) = (counts.row_totals().clone(), counts.column_totals().clone());
    let counts = Counts::with_marginals(counts.contexts().clone(), pruned, row_totals, column_totals, kept);
    Ok(model.clone().with_counts(counts.ok_or_else(|| Error::new("the counts do not form a table"))?))
}

fn chosen_cells(ppmi: &Weigher, word: WordId, pruning: &Pruning) -> Vec<(u32, f64)> {
    let row = || ppmi.counts().row(word);
    let strength = |(context, count): (WordId, f64)| (count.ln_1p() * ppmi.value(word, context, count), context, count);
    let mut strong: Vec<_> =
        row().filter(|cell| cell.1 >= pruning.least).map(strength).filter(|cell| cell.0 > 0.0).collect();
    strong.sort_by(|a, b| b.0.total_cmp(&a.0));
    let strongest = strong.into_iter().take(pruning.strongest).map(|(_, context, count)| (context, count));
    let certain = row().filter(|(context, count)| *count >= pruning.frequent || pruning.columns.contains(context));
    strongest.chain(certain).map(|(context, count)| (context.0, count)).collect()
}
