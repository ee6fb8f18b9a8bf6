//! Tables as spreadsheets and data frames save them: any separator, a title, empty rows, decimal commas.

mod cell;
mod plan;

use std::io::{Cursor, Read, Take};

use csv::ByteRecord;

pub use self::cell::{DecimalMark, is_blank};
pub use self::plan::{LABEL_NAMES, SheetLayout, Values, is_label_name, is_total_name};
use super::word2vec_text::FieldSeparator;
use crate::error::{Error, Result};
use crate::formats::detect::Head;
use crate::formats::limits;
use crate::input::Stream;

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Comma,
    Semicolon,
    /// With no quoting across cells: in most such files a lone `"` is a word.
    Tab,
    /// Any run of spaces, as in a table typed by hand.
    Spaces,
}

impl Separator {
    /// The separator under which the first rows hold the most numbers.
    pub fn of(head: &Head) -> Self {
        // The last of those that tie wins, and a comma may be a decimal one.
        let scores = [Self::Comma, Self::Semicolon, Self::Tab].map(|separator| (separator, separator.numbers(head)));
        let (best, count) = scores.into_iter().max_by_key(|&(_, count)| count).unwrap_or((Self::Comma, 0));
        if FieldSeparator::of(head).1.max(Self::Spaces.numbers(head)) > count { Self::Spaces } else { best }
    }

    /// How many numbers the first rows usually hold after their first cell.
    pub fn numbers(self, head: &Head) -> usize {
        let rows = Sheet::sample(head, self);
        if 2 * rows.iter().filter(|row| row.width() > 1).count() <= rows.len() {
            return 0;
        }
        let mut counts: Vec<usize> = rows.iter().map(Row::numbers).collect();
        counts.sort_unstable();
        // Not the median, which in a very short table is the title's or the header's.
        counts.get(counts.len() * 3 / 4).copied().unwrap_or(0)
    }

    /// Whether most of the first rows have one shape, with several numbers, however many lines their labels take.
    pub fn gives_a_table(self, head: &Head) -> bool {
        let shapes: Vec<_> = Sheet::sample(head, self).iter().map(|row| (row.width(), row.numbers())).collect();
        let Some(&usual @ (_, 2..)) = shapes.get(shapes.len() / 2) else { return false };
        2 * shapes.iter().filter(|&&shape| shape == usual).count() > shapes.len().max(2)
    }

    fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Spaces => b' ',
        }
    }
}

/// A row that is not empty.
pub struct Row {
    /// The line on which it starts.
    pub line: u64,
    record: ByteRecord,
}

impl Row {
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.record.iter()
    }

    /// A cell, which is empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default()
    }

    /// How many numbers it holds, leaving the first cell for the label unless that is a list.
    fn numbers(&self) -> usize {
        self.cells().skip(usize::from(cell::numbers_in(self.cell(0)) <= 1)).map(cell::numbers_in).sum()
    }

    /// The number of cells up to the last that holds anything.
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows of a table, in order.
pub struct Sheet {
    reader: csv::Reader<Take<Stream>>,
    separator: Separator,
    record: ByteRecord,
}

impl Sheet {
    pub fn new(stream: Stream, head: &Head, separator: Separator) -> Self {
        // A label that goes on to the next line. Elsewhere in a TSV file, a quote is a word.
        let opens_quote = |line: &[u8]| line.starts_with(b"\"") && !line.ends_with(b"\"") && !line.contains(&b'\t');
        let quoting = matches!(separator, Separator::Comma | Separator::Semicolon)
            || memchr::memmem::find(&head.text, b"\t\"[").is_some()
            || (separator == Separator::Tab && head.lines().any(|(_, line)| opens_quote(line)));
        // Naming the line feed, rather than any line end, keeps the count of lines true under CRLF.
        let end = if head.ends_lines_with_returns() { b'\r' } else { b'\n' };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).quoting(quoting).terminator(csv::Terminator::Any(end));
        Self {
            reader: builder.delimiter(separator.byte()).from_reader(stream.take(0)),
            separator,
            record: ByteRecord::new(),
        }
    }

    /// The first rows of a file.
    fn sample(head: &Head, separator: Separator) -> Vec<Row> {
        Self::new(Box::new(Cursor::new(head.text.clone())), head, separator).map_while(Result::ok).take(200).collect()
    }

    fn tidy(&self) -> ByteRecord {
        let last = self.record.len().saturating_sub(1);
        let cells = self.record.iter().enumerate();
        let cells = cells.map(|(column, cell)| cell.strip_suffix(b"\r").filter(|_| column == last).unwrap_or(cell));
        match self.separator {
            Separator::Comma | Separator::Semicolon => cells.collect(),
            Separator::Tab => cells.map(cell::unquote).collect(),
            Separator::Spaces => cells.filter(|cell| !cell.is_empty()).map(cell::unquote).collect(),
        }
    }
}

impl Iterator for Sheet {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        loop {
            self.reader.get_mut().set_limit(limits::LINE_BYTES as u64);
            match self.reader.read_byte_record(&mut self.record).map_err(csv::Error::into_kind) {
                Ok(_) if self.reader.get_ref().limit() == 0 => return Some(Err(limits::line_too_long())),
                Ok(true) => {}
                Ok(false) => return None,
                Err(csv::ErrorKind::Io(error)) => return Some(Err(error.into())),
                Err(other) => return Some(Err(Error::new(format!("{other:?}")))),
            }
            // The record's own position is that of any blank lines before it, so count back from its end.
            let inside = memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64;
            let start = self.record.position().map_or(1, csv::Position::line);
            let row =
                Row { line: start.max(self.reader.position().line().saturating_sub(inside + 1)), record: self.tidy() };
            if row.width() > 0 {
                return Some(Ok(row));
            }
        }
    }
}
