//! Changing some counts, on a copy of their table.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

use crate::analysis::lookup;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::sparse::RowPacker;
use crate::model::{Counts, Vocabulary, WordId};
use crate::syntax::list::{List, Pair};

/// The largest count that can be set. Whole numbers are exact well beyond it.
const LARGEST: f64 = 1e12;

/// A cell, written `word:context`.
#[derive(Clone, Debug, PartialEq)]
pub struct CellName(pub Pair);

impl CellName {
    /// Its row and column.
    pub fn find(&self, words: &Vocabulary, counts: &Counts, job: &Job) -> Result<(WordId, WordId)> {
        let Pair(word, context) = &self.0;
        Ok((lookup::need(words, word, job)?, lookup::need(counts.contexts(), context, job)?))
    }
}

impl FromStr for CellName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match List::Written(text.into()).pairs(&Job::default()).as_deref() {
            Ok([pair]) => Ok(Self(pair.clone())),
            _ => Err(Error::new("expected one cell, as WORD:CONTEXT")),
        }
    }
}

impl serde::Serialize for CellName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A new count for a cell, written `word:context=count`.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The cell.
    pub cell: CellName,
    /// Its new count.
    pub count: f64,
}

impl Edit {
    /// An edit to a count as it was typed, perhaps with its thousands marked as the table marks them.
    pub fn new(cell: CellName, count: &str) -> Result<Self> {
        let whole = count.trim().split('.').next().unwrap_or_default();
        let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
        let count = count.trim().replace(',', "").parse().ok().filter(|count| (0.0..=LARGEST).contains(count));
        let count = count.filter(|&count: &f64| is_grouped && (count == 0.0 || count >= 1.0 / LARGEST));
        Ok(Self { cell, count: count.ok_or_else(|| Error::new("expected a count from 0 to 1e12, such as 12 or 0.5"))? })
    }
}

impl FromStr for Edit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (cell, count) = text.rsplit_once('=').ok_or_else(|| Error::new("expected WORD:CONTEXT=COUNT"))?;
        Self::new(cell.parse()?, count)
    }
}

impl Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.cell.0, self.count)
    }
}

impl serde::Serialize for Edit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A copy of a table with some cells changed, and its marginals with them. Of two edits to a cell, the later holds.
pub fn apply(edits: &[Edit], words: &Vocabulary, counts: &Counts, job: &Job) -> Result<Counts> {
    let mut changes = BTreeMap::new();
    for edit in edits {
        changes.insert(edit.cell.find(words, counts, job)?, edit.count);
    }
    let mut row_totals = counts.row_totals().to_vec();
    let mut column_totals = counts.column_totals().to_vec();
    for (&(word, context), count) in &changes {
        let old = counts.count(word, context).ok_or_else(|| {
            Error::new("a cell that was not kept cannot be changed, since its part of the marginals is unknown")
                .hint("choose a cell that shows a count")
        })?;
        for total in [&mut row_totals[word.row()], &mut column_totals[context.row()]] {
            *total = (*total - old).max(0.0) + count;
        }
    }
    let mut packer = RowPacker::default();
    for word in words.ids() {
        job.check()?;
        let changed = changes.range((word, WordId(0))..=(word, WordId(u32::MAX)));
        let mut row: Vec<_> = changed.map(|(cell, &count)| (cell.1.0, count)).collect();
        row.extend(counts.cells().row(word.row()));
        row.sort_by_key(|cell| cell.0);
        row.dedup_by_key(|cell| cell.0);
        // In a pruned table an absent cell is unknown, so there a zero is stored.
        packer.push(row.into_iter().filter(|cell| cell.1 > 0.0 || counts.is_pruned()));
    }
    let contexts = counts.contexts().clone();
    let cells = packer.finish(contexts.len());
    Counts::with_marginals(contexts, cells, row_totals.into(), column_totals.into(), counts.kept())
        .filter(|counts| counts.total() > 0.0)
        .ok_or_else(|| Error::new("that leaves the table with no counts").hint("keep one above zero"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::sparse::SparseRows;

    #[test]
    fn an_edited_table_is_the_one_that_those_counts_would_make() {
        let words: std::sync::Arc<Vocabulary> = Vocabulary::from_iter(["a", "b"]).into();
        let table =
            |rows: [[f64; 2]; 2]| Counts::new(words.clone(), SparseRows::from_rows(rows.map(|row| (0..).zip(row)), 2));
        let edits = ["a:a=9", "a:a=1,000", "b:b=0"].map(|edit| edit.parse().unwrap());
        let edited = apply(&edits, &words, &table([[0.0, 2.0], [3.0, 4.0]]), &Job::default()).unwrap();
        let parts = |counts: &Counts| {
            let rows: Vec<Vec<_>> = words.ids().map(|word| counts.row(word).collect()).collect();
            (rows, counts.row_totals().to_vec(), counts.column_totals().to_vec(), counts.total())
        };
        assert_eq!(parts(&edited), parts(&table([[1000.0, 2.0], [3.0, 0.0]])));
    }

    #[test]
    fn what_is_not_a_count_is_refused() {
        assert!(
            ["a:b=-1", "a:b=nan", "a:b=1,5", "a:b", "a=1", "a:b="].iter().all(|edit| edit.parse::<Edit>().is_err())
        );
    }
}
