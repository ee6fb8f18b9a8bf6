//! A table of co-occurrence counts with its marginals.

use std::sync::{Arc, OnceLock};

use super::{Pruning, Vocabulary, WordId};
use crate::buffer::Buffer;
use crate::error::{Error, Result};
use crate::math::sparse::SparseRows;

/// Which of the counted cells a table still holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kept {
    /// All of them: an absent cell is 0.
    All,
    /// Those that this rule keeps, and perhaps others: an absent cell is unknown.
    Pruned(Pruning),
}

#[derive(Clone)]
enum Cells {
    Rows(SparseRows),
    /// Half of a symmetric table, which is mirrored when its cells are first needed.
    Triangle {
        lower: SparseRows,
        mirrored: OnceLock<SparseRows>,
    },
}

/// How often each word met each context. The marginals are always those of the whole table as counted.
#[derive(Clone)]
pub struct Counts {
    contexts: Arc<Vocabulary>,
    cells: Cells,
    row_totals: Buffer<f64>,
    column_totals: Buffer<f64>,
    total: f64,
    kept: Kept,
}

impl Counts {
    /// A whole table, with one column for each context.
    pub fn new(contexts: Arc<Vocabulary>, cells: SparseRows) -> Self {
        assert_eq!(cells.width(), contexts.len(), "one column for each context");
        let mut row_totals = vec![0.0; cells.height()];
        let mut column_totals = vec![0.0; cells.width()];
        for (row, row_total) in row_totals.iter_mut().enumerate() {
            for (column, count) in cells.row(row) {
                *row_total += count;
                column_totals[column as usize] += count;
            }
        }
        let total = column_totals.iter().sum();
        let row_totals = row_totals.into();
        let column_totals = column_totals.into();
        Self { contexts, cells: Cells::Rows(cells), row_totals, column_totals, total, kept: Kept::All }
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
        sound.then_some(Self { contexts, cells: Cells::Rows(cells), row_totals, column_totals, total, kept })
    }

    /// A symmetric table from its cells up to the diagonal, or `None` if the sizes do not agree.
    pub fn from_triangle(
        contexts: Arc<Vocabulary>,
        lower: SparseRows,
        totals: Buffer<f64>,
        kept: Kept,
    ) -> Option<Self> {
        let half = Self::with_marginals(contexts, lower.clone(), totals.clone(), totals, kept)?;
        Some(Self { cells: Cells::Triangle { lower, mirrored: OnceLock::new() }, ..half })
    }

    /// This table with only the cells that a rule keeps. The marginals stay.
    pub fn pruned(&self, pruning: Pruning) -> Self {
        let keeps = |row, column, count| pruning.keeps(count, self.expected(WordId::from_row(row), WordId(column)));
        let cells = self.cells().filtered(keeps);
        let kept = if cells.stored() < self.cells().stored() { Kept::Pruned(pruning) } else { self.kept };
        Self { cells: Cells::Rows(cells), kept, ..self.clone() }
    }

    /// A table of some of these rows, in a new order. `None` gives an empty row. The columns' marginals stay.
    pub fn select_rows(&self, rows: &[Option<WordId>]) -> Self {
        let cells = self.cells().select(rows.iter().map(|row| row.map(WordId::row)));
        let totals: Vec<f64> = rows.iter().map(|row| row.map_or(0.0, |row| self.row_totals[row.row()])).collect();
        Self { cells: Cells::Rows(cells), row_totals: totals.into(), ..self.clone() }
    }

    /// The names of the columns. For a symmetric window, this is the model's own vocabulary.
    pub fn contexts(&self) -> &Arc<Vocabulary> {
        &self.contexts
    }

    /// The cells that are not zero and were kept.
    pub fn cells(&self) -> &SparseRows {
        match &self.cells {
            Cells::Rows(rows) => rows,
            Cells::Triangle { lower, mirrored } => mirrored.get_or_init(|| lower.mirrored()),
        }
    }

    /// Whether cells were dropped.
    pub fn kept(&self) -> Kept {
        self.kept
    }

    /// Whether cells were dropped, so that an absent one is unknown.
    pub fn is_pruned(&self) -> bool {
        self.kept != Kept::All
    }

    /// Fails if cells were dropped. `what` needs them all.
    pub fn need_whole(&self, what: &str) -> Result<()> {
        if self.is_pruned() {
            return Err(Error::new(format!("{what} needs every count, and this model keeps only its strongest"))
                .hint("count a corpus and attach it: attach CORPUS -o FILE.firth"));
        }
        Ok(())
    }

    /// A cell's count, or `None` if it was not kept. It reads the row as far as that cell.
    pub fn count(&self, word: WordId, context: WordId) -> Option<f64> {
        self.cells().get(word.row(), context.0).or((self.kept == Kept::All).then_some(0.0))
    }

    /// The count that a cell would have if its word and context were independent.
    pub fn expected(&self, word: WordId, context: WordId) -> f64 {
        self.row_totals[word.row()] * self.column_totals[context.row()] / self.total
    }

    /// A word's stored cells, as `(context, count)`.
    pub fn row(&self, word: WordId) -> impl Iterator<Item = (WordId, f64)> + Clone {
        self.cells().row(word.row()).map(|(column, count)| (WordId(column), count))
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
