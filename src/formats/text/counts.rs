//! A table of counts: a word at the start of each row, a context at the head of each column.

use std::sync::Arc;

use super::number;
use super::table::{SheetLayout, is_blank, is_total_name, separator};
use crate::error::{Error, Result};
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::input::Head;
use crate::input::sheet::{Row, Separator};
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Model, Provenance, Vocabulary, VocabularyBuilder};

pub const SPEC: FormatSpec = FormatSpec {
    name: "counts",
    title: "table of counts",
    extensions: &["csv", "tsv"],
    sniff: &[Sniff::Table(holds_counts)],
    read: Some(read),
    write: None,
};

/// A row's counts that are not zero, by column.
type Cells = Vec<(u32, f64)>;

fn holds_counts(head: &Head, separator: Separator) -> bool {
    SheetLayout::of(head, separator, &ReadOptions::default()).is_ok_and(|layout| layout.holds_counts())
}

fn read(reading: &Reading) -> Result<Loaded> {
    let layout = SheetLayout::of(reading.head, separator::of(reading.head), &ReadOptions::default())?;
    let label = layout.label.unwrap_or(0);
    let columns = layout.count_columns(label);
    if layout.header.is_empty() || columns.is_empty() {
        return Err(Error::new("the table has no named columns of counts")
            .hint("name the contexts in a first row, above their counts"));
    }
    let mut contexts: Vec<Vec<u8>> =
        columns.iter().map(|&column| layout.word(&layout.header[column]).to_vec()).collect();
    let mut words = Vec::new();
    let mut rows = Vec::new();
    for row in layout.rows(reading)? {
        let row = row?;
        rows.push(cells(&layout, &columns, &row).map_err(|error| error.at_line(reading.source, row.line))?);
        words.push(layout.word(row.cell(label).trim_ascii()).to_vec());
    }
    let mut notes = Vec::new();
    if let Some(name) = drop_total_row(&mut words, &mut rows, contexts.len()) {
        notes.push(format!("left out the row {}, which holds totals", number::excerpt(&name)));
    }
    if let Some(name) = drop_total_column(&mut contexts, &mut rows) {
        notes.push(format!("left out the column {}, which holds totals", number::excerpt(&name)));
    }
    let others = (0..layout.width).filter(|column| *column != label && columns.binary_search(column).is_err());
    notes.extend(others.map(|column| format!("left out column {}, which holds no counts", layout.column_name(column))));
    let words = distinct(&words, "row")?;
    let contexts = distinct(&contexts, "column")?;
    let counts = Counts::new(contexts.clone(), SparseRows::from_rows(rows, contexts.len()));
    if !counts.total().is_normal() {
        return Err(Error::new("the counts add up to nothing usable").hint("at least one must be above zero"));
    }
    Ok(Loaded { model: Model::new(words, Provenance::read_from(SPEC.title)).with_counts(counts), notes })
}

fn cells(layout: &SheetLayout, columns: &[usize], row: &Row) -> Result<Cells> {
    let surplus = row.width().saturating_sub(layout.width);
    let missing = columns.iter().filter(|&&column| column >= row.cells().len()).count();
    if surplus + missing > 0 {
        let error = number::wrong_length(columns.len(), columns.len() + surplus - missing);
        return Err(error.hint("give each row one count for each context"));
    }
    let mut cells = Cells::new();
    for (column, cell) in (0..).zip(columns.iter().map(|&column| row.cell(column))) {
        match if is_blank(cell) { 0.0 } else { layout.mark.read(cell)? } {
            0.0 => {}
            count if count > 0.0 && count.is_finite() => cells.push((column, count)),
            _ => {
                return Err(Error::new(format!("{} cannot be a count", number::excerpt(cell)))
                    .hint("counts are 0 or more; if the rows are vectors, use --as csv"));
            }
        }
    }
    Ok(cells)
}

/// Takes off the last row, and gives its name, if it is named as totals and does hold the sums of the others.
fn drop_total_row(words: &mut Vec<Vec<u8>>, rows: &mut Vec<Cells>, width: usize) -> Option<Vec<u8>> {
    let (last, others) = rows.split_last().filter(|_| ends_in_total_name(words))?;
    let mut sums = vec![0.0; width];
    for &(column, count) in others.iter().flatten() {
        sums[column as usize] += count;
    }
    if last.is_empty() || !last.iter().all(|&(column, total)| agree(total, sums[column as usize])) {
        return None;
    }
    rows.pop();
    words.pop()
}

/// The same for the last column.
fn drop_total_column(contexts: &mut Vec<Vec<u8>>, rows: &mut [Cells]) -> Option<Vec<u8>> {
    let last = contexts.len() as u32 - 1;
    let ends_in_total = |row: &Cells| match row.split_last() {
        Some((&(column, total), others)) => column == last && agree(total, others.iter().map(|(_, count)| count).sum()),
        None => true,
    };
    if !ends_in_total_name(contexts) || !rows.iter().all(ends_in_total) {
        return None;
    }
    for row in rows {
        row.pop();
    }
    contexts.pop()
}

fn ends_in_total_name(names: &[Vec<u8>]) -> bool {
    matches!(names, [_, .., last] if is_total_name(last))
}

fn agree(total: f64, sum: f64) -> bool {
    (total - sum).abs() <= 1e-9 * (total + sum)
}

/// The names of the rows or of the columns, which must differ and not be empty.
fn distinct(names: &[Vec<u8>], place: &str) -> Result<Arc<Vocabulary>> {
    let mut vocabulary = VocabularyBuilder::default();
    for (number, name) in (1..).zip(names) {
        if name.is_empty() {
            return Err(Error::new(format!("{place} {number} of the counts has no name")).hint("name it or remove it"));
        }
        if !vocabulary.insert(name).1 {
            return Err(Error::new(format!("more than one {place} is called {}", number::excerpt(name)))
                .hint("add them together, or rename one"));
        }
    }
    Ok(Arc::new(vocabulary.finish()))
}
