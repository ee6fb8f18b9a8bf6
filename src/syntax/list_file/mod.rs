//! A file of words or pairs, as typed in an editor, saved from a spreadsheet or published with a paper.

mod heading;
mod json;
mod lines;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::heading::Heading;
use self::lines::Bars;
use super::list::{self, Pair};
use crate::error::{At, Error, Result};
use crate::input::Source;
use crate::input::sheet::{self, TextRow};
use crate::job::Job;
use crate::memory;
use crate::model::Term;

/// The most text that a list may have.
pub const MAX_BYTES: u64 = 1 << 28;

/// The memory that a cell takes besides its letters, as part of a row and then as a word, with spare capacity.
const CELL_BYTES: usize = 320;

/// A list's words: one a line, or all on one line.
pub fn words(path: &Path, job: &Job) -> Result<Vec<Term>> {
    let content = read(path, job)?;
    if json::recognises(path, &content) {
        return json::words(&content).at(path.display());
    }
    if lines::bars(&content) == Bars::Comments {
        return Ok(lines::snowball_words(&content).map(Term::bare).collect());
    }
    let mut rows = lines::rows(&content);
    let heading = Heading::take(&mut rows, path, job);
    if let [only] = &rows[..]
        && heading.is_none()
        && is_line_of_words(only)
    {
        return Ok(only.cells.iter().map(|cell| Term::from(cell.as_str())).collect());
    }
    if let Some(total) = rows.pop_if(|last| is_total(last)) {
        job.note(format!("{}:{}: took the last line for a total", path.display(), total.line));
    }
    // A word that looks like a number, or whose rating is `n/a`, stands in the same column as the others.
    let rated = rows.iter().find(|row| row.cells.len() > 1 && only_text_column(row).is_some());
    let usual_column = |row: &TextRow| only_text_column(rated.filter(|rated| rated.cells.len() == row.cells.len())?);
    let mut words = Vec::new();
    for row in &rows {
        let column = only_text_column(row).or_else(|| heading.as_ref()?.word_column(row)).or_else(|| usual_column(row));
        let column = if row.cells.len() == 1 { Some(0) } else { column };
        let Some(word) = column.and_then(|column| row.cell(column)) else {
            let error = Error::new(format!("expected one word on the line, found {} columns", row.cells.len()));
            let hint = "keep one column, or head that of the words `word`; put quotes round a word with a comma";
            return Err(error.at_line(path.display(), row.line).hint(hint));
        };
        words.push(Term::from(word));
    }
    Ok(words)
}

/// A list's pairs: `she:he`, or two columns.
pub fn pairs(path: &Path, job: &Job) -> Result<Vec<Pair>> {
    let content = read(path, job)?;
    if json::recognises(path, &content) {
        return json::pairs(&content).at(path.display());
    }
    let mut rows = lines::rows(&content);
    Heading::take(&mut rows, path, job);
    let mut pairs = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        let written: Result<Vec<Pair>> = row.cells.iter().map(|cell| list::pair(cell)).collect();
        let mut columns = match &row.cells[..] {
            [cell] => sheet::split(cell, ' ').filter(|word| !word.is_empty()).collect(),
            _ => row.filled(),
        };
        if columns.len() > 2 {
            columns.retain(|cell| !is_number(cell));
        }
        match (written, &columns[..]) {
            (Ok(written), _) => pairs.extend(written),
            (_, &[first, second]) => pairs.push(Pair(first.into(), second.into())),
            _ if place == 0 && row.cells.len() == 1 => heading::note(row, path, job),
            _ if columns.len() > 2 && !row.cells.iter().any(|cell| cell.contains(':')) => {
                let error =
                    Error::new(format!("expected a pair on the line, found {} columns of words", columns.len()));
                return Err(error.at_line(path.display(), row.line).hint("keep two columns"));
            }
            (Err(error), _) => return Err(error.at_line(path.display(), row.line)),
        }
    }
    Ok(pairs)
}

fn read(path: &Path, job: &Job) -> Result<String> {
    let source = Source::named(path, job)?;
    let need = |bytes| memory::need(bytes, "this word list", "keep fewer words in it").at(path.display());
    need(3 * source.size()?.min(MAX_BYTES) as usize)?;
    let content = source.published_text("word list", MAX_BYTES, job)?;
    let most_cells = content.bytes().filter(|byte| b"\n\t;,| ".contains(byte)).count();
    need(2 * content.len() + most_cells * CELL_BYTES)?;
    Ok(content)
}

/// Beside a word, a number is its count, its rating or its place.
fn is_number(cell: &str) -> bool {
    sheet::number(cell).is_some()
}

/// The column of a row's one cell that is not a number, if it has just one.
fn only_text_column(row: &TextRow) -> Option<usize> {
    let mut columns = (0..row.cells.len()).filter(|&column| !is_number(&row.cells[column]));
    columns.next().filter(|_| columns.next().is_none())
}

/// Whether a row is the sum that a spreadsheet puts under a column of counts.
fn is_total(row: &TextRow) -> bool {
    only_text_column(row) == Some(0)
        && row.cells.len() > 1
        && ["Total", "TOTAL", "Grand Total"].contains(&&*row.cells[0])
}

/// Whether a list's only line is all words, and not one word with its count.
fn is_line_of_words(row: &TextRow) -> bool {
    row.cells.len() > 2 || only_text_column(row) != Some(0)
}
