//! Documents in CSV and TSV.

use std::collections::BTreeMap;
use std::io::Cursor;

use super::columns::{self, Chosen, Sample};
use super::{Record, Records};
use crate::error::Error;
use crate::input::sheet::{self, Row, Separator, Sheet, TITLE_LINES};
use crate::input::{Head, Stream};

const EXTENSIONS: [&str; 4] = ["csv", "tsv", "tab", "psv"];
/// The least likely to stand in prose comes first.
const SEPARATORS: [Separator; 4] = [Separator::Tab, Separator::Bar, Separator::Semicolon, Separator::Comma];
const SAMPLE_ROWS: usize = 200;
/// The most words in a heading.
const LONGEST_HEADING: usize = 4;

/// How a file writes its rows.
pub struct Dialect {
    pub separator: Separator,
    /// Whether quotes protect separators and line ends.
    pub is_quoted: bool,
    pub width: usize,
    /// How many rows stand above the first document: any title, and the header.
    pub rows_above: usize,
}

/// A file's first rows, as one separator cuts them.
struct Trial {
    dialect: Dialect,
    rows: Vec<Row>,
    has_header: bool,
    /// Whether the header was known by its name for the text.
    names_text: bool,
}

/// The dialect and columns of a file, if it is named as a table or starts as a table of documents does.
pub(super) fn sample(head: &Head, extension: &str, wanted: &[String]) -> Option<(Dialect, Sample)> {
    let is_named = EXTENSIONS.contains(&extension) || !wanted.is_empty();
    let is_heading = |cell: &[u8]| columns::names_text(cell.strip_prefix(b"\"").unwrap_or(cell), wanted);
    let may_be_header = |(_, line): (u64, &[u8])| line.split(|byte| b"\t|;,\"".contains(byte)).any(is_heading);
    if !is_named && !head.lines().take(TITLE_LINES + 1).any(may_be_header) {
        return None;
    }
    let trials = SEPARATORS.into_iter().filter_map(|separator| Trial::best_with(separator, head, wanted));
    let trial = trials.rev().max_by(|a, b| a.merit().partial_cmp(&b.merit()).unwrap_or(std::cmp::Ordering::Equal))?;
    // Prose may have a line such as "body, mind", but then its other lines do not have two cells each.
    let is_plainly_a_table = trial.names_text && trial.dialect.width > 1 && trial.regularity() >= 0.9;
    let is_a_table = EXTENSIONS.contains(&extension) || is_plainly_a_table || (is_named && trial.is_wanted());
    is_a_table.then(|| trial.into_sample())
}

impl Trial {
    /// A quote in TSV may protect tabs and line ends, as pandas has it, or be only a part of the text.
    fn best_with(separator: Separator, head: &Head, wanted: &[String]) -> Option<Self> {
        let quoted = Self::of(separator, true, head, wanted)?;
        if separator != Separator::Tab {
            return Some(quoted);
        }
        let plain = Self::of(separator, false, head, wanted)?;
        let is_enclosed = |cell: &&[u8]| cell.len() > 1 && cell.ends_with(b"\"");
        let mut opened = head
            .lines()
            .flat_map(|(_, line)| line.split(|&byte| byte == b'\t'))
            .filter(|cell| cell.starts_with(b"\""))
            .peekable();
        let shows_quoting =
            opened.peek().is_some() && opened.all(|cell| is_enclosed(&cell) && has_doubled_quotes(cell));
        Some(if shows_quoting || quoted.regularity() > plain.regularity() { quoted } else { plain })
    }

    fn of(separator: Separator, is_quoted: bool, head: &Head, wanted: &[String]) -> Option<Self> {
        let sheet = Sheet::with_quoting(Box::new(Cursor::new(head.text.clone())), head, separator, is_quoted);
        let rows: Vec<Row> = sheet.map_while(Result::ok).take(SAMPLE_ROWS).collect();
        let usual_width = usual_width(&rows)?;
        let top = &rows[..rows.len().min(TITLE_LINES + 1)];
        let names_text = |row: &Row| row.cells().any(|cell| columns::names_text(cell, wanted));
        let named = top.iter().position(|row| names_text(row) && row.width() >= usual_width);
        let named = named.or_else(|| top.iter().position(|row| names_text(row) && is_header(row)));
        // A title has fewer cells than the table, or only empty ones after its first.
        let is_title = |row: &Row| row.cells().len() < usual_width || (row.width() == 1 && usual_width > 1);
        let first = named.or_else(|| top.iter().position(|row| !is_title(row))).unwrap_or(0);
        let has_header = named.is_some() || (usual_width > 1 && is_header(&rows[first]));
        let width = if has_header { rows[first].cells().len() } else { usual_width };
        let rows_above = if has_header { first + 1 } else { 0 };
        Some(Self {
            dialect: Dialect { separator, is_quoted, width, rows_above },
            rows,
            has_header,
            names_text: named.is_some(),
        })
    }

    fn documents(&self) -> &[Row] {
        &self.rows[self.dialect.rows_above..]
    }

    /// The share of the rows that have a cell for each column, and no more.
    fn regularity(&self) -> f64 {
        let width = self.dialect.width;
        let regular = self.documents().iter().filter(|row| row.width() <= width && width <= row.cells().len()).count();
        regular as f64 / self.documents().len().max(1) as f64
    }

    fn merit(&self) -> (bool, bool, f64) {
        (self.names_text, self.dialect.width > 1 && self.regularity() >= 0.8, self.regularity())
    }

    /// Whether it is the table that `--text` speaks of, by a heading or a number.
    fn is_wanted(&self) -> bool {
        self.names_text || (self.dialect.width > 1 && self.regularity() >= 0.9)
    }

    fn into_sample(self) -> (Dialect, Sample) {
        let header = self.has_header.then(|| &self.rows[self.dialect.rows_above - 1]);
        let name = |column: usize| match header.map(|header| header.cell(column).trim_ascii()) {
            Some(heading) if !heading.is_empty() => String::from_utf8_lossy(heading).into_owned(),
            _ => (column + 1).to_string(),
        };
        let words = |column: usize| {
            let total: usize = self.documents().iter().map(|row| columns::words_in(row.cell(column))).sum();
            total as f64 / self.documents().len().max(1) as f64
        };
        let columns = || 0..self.dialect.width;
        let sample = Sample { names: columns().map(name).collect(), words: columns().map(words).collect() };
        (self.dialect, sample)
    }
}

/// Whether every quote inside a quoted cell is written twice.
fn has_doubled_quotes(cell: &[u8]) -> bool {
    !String::from_utf8_lossy(&cell[1..cell.len() - 1]).replace("\"\"", "").contains('"')
}

/// The number of cells that most rows have.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let mut widths = BTreeMap::<usize, usize>::new();
    for row in rows {
        *widths.entry(row.cells().len()).or_default() += 1;
    }
    widths.into_iter().max_by_key(|&(_, rows)| rows).map(|(width, _)| width)
}

/// Whether a row could be headings: it has no number and no sentence.
fn is_header(row: &Row) -> bool {
    row.cells().all(|cell| {
        let is_number = sheet::number(String::from_utf8_lossy(cell).trim()).is_some();
        !is_number && columns::words_in(cell) <= LONGEST_HEADING && !cell.trim_ascii().ends_with(b".")
    })
}

impl Dialect {
    /// The dialect of a file that is known to be a table, whose header may have some wanted names.
    pub fn of(head: &Head, wanted: &[String]) -> Option<Self> {
        sample(head, EXTENSIONS[0], wanted).map(|(dialect, _)| dialect)
    }

    pub(super) fn records(self, stream: Stream, head: &Head, chosen: Chosen) -> Records {
        let sheet = Sheet::with_quoting(stream, head, self.separator, self.is_quoted);
        let last = self.width - 1;
        Box::new(sheet.skip(self.rows_above).map(move |row| {
            let row = row?;
            // Separators in an unquoted text do no harm if nothing comes after it.
            if row.width() > self.width && !chosen.text.contains(&last) {
                let message = format!("line {} has {} cells, and the table has {}", row.line, row.width(), self.width);
                return Err(Error::new(message).hint("put double quotes round each text that holds the separator"));
            }
            let cell = |column: usize| {
                let end = if column == last { row.width().max(self.width) } else { column + 1 };
                (column..end).map(|column| row.cell(column)).collect::<Vec<_>>().join(&self.separator.byte())
            };
            Ok(Record::new(row.line, &chosen, cell))
        }))
    }
}
