//! A table of counts: a word at the start of each row, a context at the head of each column.

use std::sync::Arc;

use super::number;
use super::table::{SheetLayout, is_blank, is_total_name, separator};
use crate::error::{Error, Result};
use crate::formats::{Format, Loaded, Reading};
use crate::input::sheet::Row;
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Model, Provenance, Vocabulary, VocabularyBuilder};

/// A row's counts that are not zero, by column.
type Cells = Vec<(u32, f64)>;

pub fn read(reading: &Reading) -> Result<Loaded> {
    let plan = SheetLayout::of(reading.head, separator::of(reading.head), None)?;
    let label = plan.label.unwrap_or(0);
    let columns = plan.count_columns(label);
    if plan.header.is_empty() || columns.is_empty() {
        return Err(Error::new("the table has no named columns of counts")
            .hint("name the contexts in a first row, above their counts"));
    }
    let mut contexts: Vec<Vec<u8>> = columns.iter().map(|&column| plan.word(&plan.header[column]).to_vec()).collect();
    let mut words = Vec::new();
    let mut rows = Vec::new();
    for row in plan.rows(reading)? {
        let row = row?;
        rows.push(cells(&plan, &columns, &row).map_err(|error| error.at_line(reading.source, row.line))?);
        words.push(plan.word(row.cell(label).trim_ascii()).to_vec());
    }
    let mut notes = drop_totals(&mut words, &mut contexts, &mut rows);
    let others = (0..plan.width).filter(|column| *column != label && columns.binary_search(column).is_err());
    notes.extend(others.map(|column| format!("left out column {}, which holds no counts", plan.column_name(column))));
    let words = distinct(&words, "row")?;
    let contexts = distinct(&contexts, "column")?;
    let counts = Counts::new(contexts.clone(), SparseRows::from_rows(rows, contexts.len()));
    if !counts.total().is_normal() {
        return Err(Error::new("the counts add up to nothing usable").hint("at least one must be above zero"));
    }
    Ok(Loaded { model: Model::new(words, Provenance::read_from(Format::Counts.title())).with_counts(counts), notes })
}

fn cells(plan: &SheetLayout, columns: &[usize], row: &Row) -> Result<Cells> {
    let surplus = row.width().saturating_sub(plan.width);
    let missing = columns.iter().filter(|&&column| column >= row.cells().len()).count();
    if surplus + missing > 0 {
        let error = number::wrong_length(columns.len(), columns.len() + surplus - missing);
        return Err(error.hint("give each row one count for each context"));
    }
    let mut cells = Cells::new();
    for (column, cell) in (0..).zip(columns.iter().map(|&column| row.cell(column))) {
        match if is_blank(cell) { 0.0 } else { plan.mark.read(cell)? } {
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

/// Takes off a last row and a last column that are named as totals and do hold the sums of the others.
fn drop_totals(words: &mut Vec<Vec<u8>>, contexts: &mut Vec<Vec<u8>>, rows: &mut Vec<Cells>) -> Vec<String> {
    let is_total = |names: &[Vec<u8>]| matches!(names, [_, .., last] if is_total_name(last));
    let agree = |total: f64, all: f64| (2.0 * total - all).abs() <= 1e-9 * all;
    let mut notes = Vec::new();
    if is_total(words)
        && let Some(last) = rows.last()
    {
        let mut sums = vec![0.0; contexts.len()];
        rows.iter().flatten().for_each(|&(column, count)| sums[column as usize] += count);
        if !last.is_empty() && last.iter().all(|&(column, total)| agree(total, sums[column as usize])) {
            rows.pop();
            notes.extend(
                words.pop().map(|name| format!("left out the row {}, which holds totals", number::excerpt(&name))),
            );
        }
    }
    let last = contexts.len() as u32 - 1;
    let ends_in_total = |row: &Cells| {
        row.last().is_none_or(|&(column, total)| column == last && agree(total, row.iter().map(|cell| cell.1).sum()))
    };
    if is_total(contexts) && rows.iter().all(ends_in_total) {
        rows.iter_mut().for_each(|row| row.retain(|cell| cell.0 != last));
        notes.extend(
            contexts.pop().map(|name| format!("left out the column {}, which holds totals", number::excerpt(&name))),
        );
    }
    notes
}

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
