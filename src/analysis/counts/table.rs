//! A window on a table of counts: which rows and columns to show, and what is in their cells.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use ndarray::Array2;

use crate::model::{Counts, Kept, Vocabulary, Weigher, Weighting, WordId};

/// A table with no more rows and columns than this is shown whole.
pub const SMALL: usize = 24;

/// Some rows and columns of a weighted table. Marginals are those of the whole table.
#[derive(Clone)]
pub struct WeightedTable {
    /// The names of the rows.
    pub words: Arc<Vocabulary>,
    /// The whole table and its weighting.
    pub weigher: Weigher,
    /// The rows shown.
    pub rows: Vec<WordId>,
    /// The columns shown.
    pub columns: Vec<WordId>,
    /// The width of the window, if the text is at hand to count another.
    pub window: Option<usize>,
    /// The place of a cell that was asked for.
    pub chosen: Option<CellPlace>,
    /// The table as it was counted, if this is an edited copy.
    pub original: Option<Arc<Counts>>,
    /// The cosines among the rows shown, over all their columns, if they were asked for.
    pub cosines: Option<Array2<f64>>,
    /// The stored counts among the cells shown.
    shown: HashMap<(WordId, WordId), f64>,
}

/// Where a cell is among the rows and columns shown, each counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellPlace {
    /// Its row.
    pub row: usize,
    /// Its column.
    pub column: usize,
}

/// A cell that was kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// How often the word met the context.
    pub count: f64,
    /// That count, weighted.
    pub value: f64,
}

impl WeightedTable {
    /// Some rows and columns of a table, with no cell chosen and no cosines.
    pub fn new(words: Arc<Vocabulary>, weigher: Weigher, rows: Vec<WordId>, columns: Vec<WordId>) -> Self {
        let wanted: HashSet<WordId> = columns.iter().copied().collect();
        let mut shown = HashMap::new();
        for &word in &rows {
            let cells = weigher.counts().row(word).filter(|(context, _)| wanted.contains(context));
            shown.extend(cells.map(|(context, count)| ((word, context), count)));
        }
        Self { words, weigher, rows, columns, window: None, chosen: None, original: None, cosines: None, shown }
    }

    /// The whole table.
    pub fn counts(&self) -> &Arc<Counts> {
        self.weigher.counts()
    }

    /// One of the cells shown, or `None` if it was not kept.
    pub fn cell(&self, word: WordId, context: WordId) -> Option<Cell> {
        let absent = (!self.counts().is_pruned()).then_some(0.0);
        let count = self.shown.get(&(word, context)).copied().or(absent)?;
        Some(Cell { count, value: self.weigher.value(word, context, count) })
    }

    /// Whether any of the cells shown was not kept.
    pub fn has_dropped_cell(&self) -> bool {
        self.counts().is_pruned() && self.shown.len() < self.rows.len() * self.columns.len()
    }

    /// What a cell that was not kept stayed under: any count as high would have been kept.
    pub fn bound(&self, word: WordId, context: WordId) -> Option<Cell> {
        let counted = self.original.as_ref().unwrap_or(self.counts());
        let Kept::Pruned(pruning) = counted.kept() else { return None };
        let count = pruning.bound(counted.expected(word, context));
        Some(Cell { count, value: self.weigher.value(word, context, count) })
    }

    /// The largest finite size of a value on show, to scale colours by.
    pub fn largest_value(&self) -> f64 {
        let cells =
            self.rows.iter().flat_map(|&row| self.columns.iter().filter_map(move |&column| self.cell(row, column)));
        cells.map(|cell| cell.value.abs()).filter(|size| size.is_finite()).fold(0.0, f64::max)
    }
}

/// Up to `k` contexts that characterise some words: all of them in a small table, and otherwise the strongest of
/// each word in turn, by ln(1 + count) · PPMI. That is multiplied by the square of the number of words that share
/// the context, so that the columns have a value in most rows.
pub fn strongest_contexts(counts: &Arc<Counts>, names: &Vocabulary, words: &[WordId], k: usize) -> Vec<WordId> {
    if counts.contexts().len() <= SMALL {
        return counts.contexts().ids().collect();
    }
    let weigher = Weigher::new(counts.clone(), Weighting::default());
    let strength =
        |word, (context, count): (WordId, f64)| (context, count.ln_1p() * weigher.value(word, context, count));
    // A word is often its own strongest context, which tells nothing.
    let is_itself = |word, context| names.bytes(word) == counts.contexts().bytes(context);
    let rows: Vec<Vec<(WordId, f64)>> = words
        .iter()
        .take(k)
        .map(|&word| {
            counts.row(word).filter(|cell| !is_itself(word, cell.0)).map(|cell| strength(word, cell)).collect()
        })
        .collect();
    let mut sharers = HashMap::<WordId, f64>::new();
    for cell in rows.iter().flatten().filter(|cell| cell.1 > 0.0) {
        *sharers.entry(cell.0).or_default() += 1.0;
    }
    let mut queues: Vec<_> = (rows.into_iter())
        .map(|mut row| {
            for (context, strength) in row.iter_mut() {
                *strength *= sharers.get(context).map_or(0.0, |n| n * n);
            }
            row.sort_by(|a, b| b.1.total_cmp(&a.1));
            row.into_iter().map(|(context, _)| context)
        })
        .collect();
    let mut chosen = Vec::new();
    for turn in 0..k * queues.len() {
        let queue = turn % queues.len();
        let next = queues[queue].find(|context| !chosen.contains(context));
        chosen.extend(next);
        if chosen.len() == k {
            break;
        }
    }
    chosen
}
