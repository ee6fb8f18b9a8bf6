//! The rows of a table of any size, read from a stream.

use std::borrow::Cow;
use std::io::{Cursor, Read, Take};

use csv::ByteRecord;

use super::{Separator, TITLE_LINES};
use crate::error::{Error, Result};
use crate::input::{Head, LINE_BYTES, Stream, line_too_long};

/// How many of a file's first rows are looked at to tell its layout.
const SAMPLE_ROWS: usize = 200;

/// A row that is not empty. Its cells are bytes, since a word need not be UTF-8.
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: u64,
    record: ByteRecord,
}

impl Row {
    /// The cells, without their quotes.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.record.iter()
    }

    /// A cell, which is empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default()
    }

    /// The number of cells up to the last that holds anything.
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows of a table, in order. Empty rows are passed over.
pub struct Sheet {
    /// The stream's limit is set anew for each row, so that an unclosed quote cannot fill memory.
    reader: csv::Reader<Take<Stream>>,
    separator: Separator,
    record: ByteRecord,
}

impl Sheet {
    /// Reads a stream of decoded text. Its `head` shows how lines end, and whether a TSV file quotes its cells.
    pub fn new(stream: Stream, head: &Head, separator: Separator) -> Self {
        Self::with_quoting(stream, head, separator, quotes_cells(head, separator))
    }

    /// The same, for a caller that knows whether quotes protect separators and line ends.
    pub fn with_quoting(stream: Stream, head: &Head, separator: Separator, is_quoted: bool) -> Self {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator.byte())
            .quoting(is_quoted)
            // R puts a backslash before a quote inside a name.
            .escape((separator == Separator::Spaces).then_some(b'\\'))
            // Naming one byte, rather than any line end, keeps the count of lines true under CRLF.
            .terminator(csv::Terminator::Any(head.line_end()))
            .from_reader(stream.take(0));
        Self { reader, separator, record: ByteRecord::new() }
    }

    /// The first rows of a file, from which a caller tells its separator and its header.
    pub fn sample(head: &Head, separator: Separator) -> Vec<Row> {
        let sheet = Self::new(Box::new(Cursor::new(head.text.clone())), head, separator);
        sheet.map_while(Result::ok).take(SAMPLE_ROWS).collect()
    }

    /// Reads the next record into `self.record`, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        self.reader.get_mut().set_limit(LINE_BYTES as u64);
        match self.reader.read_byte_record(&mut self.record).map_err(csv::Error::into_kind) {
            Ok(_) if self.reader.get_ref().limit() == 0 => Err(line_too_long()),
            Ok(found) => Ok(found),
            Err(csv::ErrorKind::Io(error)) => Err(error.into()),
            Err(other) => Err(Error::new(format!("{other:?}"))),
        }
    }

    /// The line on which the record starts. Its own position is that of any blank lines before it.
    fn first_line(&self) -> u64 {
        let claimed = self.record.position().map_or(1, csv::Position::line);
        let lines = 1 + memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64;
        claimed.max(self.reader.position().line().saturating_sub(lines))
    }

    /// The record's cells, without the carriage return of a CRLF and without quotes that the parser left on.
    fn cells(&self) -> ByteRecord {
        let last = self.record.len().saturating_sub(1);
        let cells = self.record.iter().enumerate().map(|(column, cell)| match cell {
            [text @ .., b'\r'] if column == last => text,
            _ => cell,
        });
        match self.separator {
            Separator::Comma | Separator::Semicolon | Separator::Bar => cells.collect(),
            Separator::Tab => cells.map(unquote).collect(),
            Separator::Spaces => cells.filter(|cell| !cell.is_empty()).map(unquote).collect(),
        }
    }
}

impl Iterator for Sheet {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        loop {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
            let row = Row { line: self.first_line(), record: self.cells() };
            if row.width() > 0 {
                return Some(Ok(row));
            }
        }
    }
}

/// Whether quotes protect separators and line ends. In a TSV file they do only if it shows a quoted list of
/// numbers, or a quoted text that goes on to the next line.
fn quotes_cells(head: &Head, separator: Separator) -> bool {
    let opens_quote = |line: &[u8]| {
        let last = line.rsplit(|&byte| byte == b'\t').next().unwrap_or_default();
        last.starts_with(b"\"") && last.len() > 1 && memchr::memchr_iter(b'"', last).count() % 2 == 1
    };
    separator.is_csv()
        || memchr::memmem::find(&head.text, b"\t\"[").is_some()
        || (separator == Separator::Tab && head.lines().any(|(_, line)| opens_quote(line)))
        || (separator == Separator::Spaces && quotes_row_names(head))
}

/// Whether every row starts with a name in quotes, as R's `write.table` has it. Only a title may stand above them.
pub fn quotes_row_names(head: &Head) -> bool {
    let is_quoted = |line: &[u8]| line.starts_with(b"\"") && memchr::memmem::find(&line[1..], b"\" ").is_some();
    let quoted: Vec<bool> = head.lines().map(|(_, line)| is_quoted(line)).collect();
    let titles = quoted.iter().take(TITLE_LINES).take_while(|&&is_quoted| !is_quoted).count();
    quoted.len() > 2 * titles + 1 && !quoted[titles..].contains(&false)
}

/// A cell without the quotes that a spreadsheet or R put round it.
fn unquote(cell: &[u8]) -> Cow<'_, [u8]> {
    let inner = str::from_utf8(cell).ok().and_then(|cell| cell.strip_prefix('"')?.strip_suffix('"'));
    match inner {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\"").into_bytes().into(),
        _ => cell.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Source;

    fn rows(text: &'static str, separator: Separator) -> Vec<String> {
        let head = Head::of(&Source::held("test", text), None).unwrap();
        let describe = |row: &Row| {
            let cells: Vec<_> = row.cells().map(String::from_utf8_lossy).collect();
            format!("{}: {}", row.line, cells.join("|"))
        };
        Sheet::sample(&head, separator).iter().map(describe).collect()
    }

    #[test]
    fn a_row_keeps_the_number_of_its_first_line() {
        let text = "\u{feff}a,b\r\n\r\n,\r\n\"c,\nd\",e\r\nf,g\r\n";
        assert_eq!(rows(text, Separator::Comma), ["1: a|b", "4: c,\nd|e", "6: f|g"]);
    }

    #[test]
    fn a_lone_quote_between_tabs_is_a_word() {
        assert_eq!(rows("\"\t1\n\"a\"\t2\n", Separator::Tab), ["1: \"|1", "2: a|2"]);
    }
}
