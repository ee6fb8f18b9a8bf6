//! Counting a table that does not fit in memory: a slice of its rows at a time, of which the strongest cells stay.

use super::Corpus;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Unit};
use crate::math::sparse::SparseRows;
use crate::model::{ContextKind, Counts, Kept, Pruning, WordId};

/// The numbers of slices that are tried in turn.
const SLICES: [usize; 3] = [4, 16, 64];

impl Corpus {
    /// The whole table if it fits in memory, and otherwise a pruned one, with a note.
    pub fn count_what_fits(&self, job: &Job) -> Result<Counts> {
        let mut counts = self.count(job);
        for slices in SLICES {
            let is_too_large = counts.as_ref().is_err_and(|error| *error.kind() == ErrorKind::OutOfMemory);
            if is_too_large && self.link().design.context == ContextKind::Window {
                job.note("the whole table of counts does not fit in memory, so the model keeps its strongest cells");
                counts = self.count_pruned(Pruning::default(), slices, job);
            }
        }
        counts
    }

    /// The pruned table of windows, with never more than one slice of the whole table in memory.
    ///
    /// Each slice is counted twice, since no cell can be judged until the marginals are known.
    pub(super) fn count_pruned(&self, pruning: Pruning, slices: usize, job: &Job) -> Result<Counts> {
        let contexts = self.window_contexts();
        let height = self.words().len();
        let width = contexts.len();
        let count_slice = |slice: usize| self.count_rows(width, |word: WordId| word.row() % slices == slice, job);
        job.begin("counting in slices", Some(2 * self.frequencies().iter().sum::<u64>()), Unit::Items("tokens"));

        let mut row_totals = vec![0.0; height];
        let mut column_totals = vec![0.0; width];
        for slice in 0..slices {
            let part = Counts::new(contexts.clone(), count_slice(slice)?);
            add_to(&mut row_totals, part.row_totals());
            add_to(&mut column_totals, part.column_totals());
        }

        let total: f64 = column_totals.iter().sum();
        let keeps = |row: usize, column: u32, count| {
            pruning.keeps(count, row_totals[row] * column_totals[column as usize] / total)
        };
        let mut kept: SparseRows = count_slice(0)?.filtered(keeps);
        for slice in 1..slices {
            kept = kept.interleaved(&count_slice(slice)?.filtered(keeps));
        }
        Counts::with_marginals(contexts, kept, row_totals.into(), column_totals.into(), Kept::Pruned(pruning))
            .ok_or_else(|| Error::new("the counts do not form a table"))
    }
}

fn add_to(totals: &mut [f64], part: &[f64]) {
    for (total, part) in totals.iter_mut().zip(part) {
        *total += part;
    }
}
