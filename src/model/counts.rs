//! A table of co-occurrence counts with its marginals.

use std::sync::Arc;

use super::{Vocabulary, WordId};
use crate::buffer::Buffer;
use crate::math::sparse::SparseRows;

/// Which of the counted cells a table still holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    /// All of them: an absent cell is 0.
    All,
    /// Some were dropped for size: an absent cell is unknown.
    Some,
}

/// How often each word met each context. The marginals are always those of the whole table as counted.
#[derive(Clone)]
pub struct Counts {
    contexts: Arc<Vocabulary>,
    cells: SparseRows,
    row_totals: Buffer<f64>,
    column_totals: Buffer<f64>,
    total: f64,
    kept: Kept,
}

impl Counts {
    /// A whole table, with one column for each context.
    pub fn new(contexts: Arc<Vocabulary>, cells: SparseRows) -> Self {
        assert_eq!(cells.width(), contexts.len(), "one column for each context");
        let (mut row_totals, mut column_totals) = (vec![0.0; cells.height()], vec![0.0; cells.width()]);
        for (row, row_total) in row_totals.iter_mut().enumerate() {
            for (column, count) in cells.row(row) {
                *row_total += count;
                column_totals[column as usize] += count;
            }
        }
        let total = column_totals.iter().sum();
        let (row_totals, column_totals) = (row_totals.into(), column_totals.into());
        Self { contexts, cells, row_totals, column_totals, total, kept: Kept::All }
    }

    /// A table whose marginals are known, or `None` if the sizes do not agree. Rows or cells may be missing from it.
    pub fn with_marginals(
        contexts: Arc<Vocabulary>,
        cells: SparseRows,
        row_totals: Buffer<f64>,
        column_totals: Buffer<f64>,
        kept: Kept,
    ) -> Option<Self> {
        let sound = row_totals.len() == cells.height() && [contexts.len(), column_totals.len()] == [cells.width(); 2];
        let total = column_totals.iter().sum();
        sound.then_some(Self { contexts, cells, row_totals, column_totals, total, kept })
    }

    /// The names of the columns. For a symmetric window, this is the model's own vocabulary.
    pub fn contexts(&self) -> &Arc<Vocabulary> {
        &self.contexts
    }

    /// The cells that are not zero and were kept.
    pub fn cells(&self) -> &SparseRows {
        &self.cells
    }

    /// Whether cells were dropped.
    pub fn kept(&self) -> Kept {
        self.kept
    }

    /// A cell's count, or `None` if it was not kept.
    pub fn count(&self, word: WordId, context: WordId) -> Option<f64> {
        self.cells.get(word.row(), context.0).or((self.kept == Kept::All).then_some(0.0))
    }

    /// A word's stored cells, as `(context, count)`.
    pub fn row(&self, word: WordId) -> impl ExactSizeIterator<Item = (WordId, f64)> + Clone {
        self.cells.row(word.row()).map(|(column, count)| (WordId(column), count))
    }

    /// count(w) for each word.
    pub fn row_totals(&self) -> &Buffer<f64> {
        &self.row_totals
    }

    /// count(c) for each context.
    pub fn column_totals(&self) -> &Buffer<f64> {
        &self.column_totals
    }

    /// The sum of the whole table.
    pub fn total(&self) -> f64 {
        self.total
    }
}
