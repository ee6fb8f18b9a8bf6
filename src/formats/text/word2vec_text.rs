//! A word and its numbers on each line: word2vec's text format, fastText's `.vec`, and GloVe's, which has no header.
//!
//! Only the space and the line feed delimit, since real words hold tabs and Unicode spaces. The numbers are taken
//! from the right, since real words hold plain spaces too.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::blocks::{self, Fault};
use super::fields::{self, AfterSizeLine, FieldSeparator, SizeLine};
use super::{number, shape};
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Holds, Sniff, VectorWriter, Writer};
use crate::input::sheet::{Separator, TITLE_LINES, is_label_name};
use crate::input::{Head, is_binary};
use crate::job::Job;
use crate::model::{Vectors, Vocabulary};
use crate::text;

pub const SPEC: FormatSpec = FormatSpec {
    name: "word2vec-text",
    title: "word2vec text",
    extensions: &["vec", "txt"],
    sniff: &[Sniff::Lines(starts_with_size_line), Sniff::Lines(has_size_line_below_title)],
    read: Some(|reading| read(reading, SizeLines::Expected)),
    write: Some(Writer {
        extensions: &["vec", "txt"],
        holds: Holds::Vectors(VectorWriter { write, words_file: None, word_fault: fields::space_fault }),
    }),
};

pub const GLOVE: FormatSpec = FormatSpec {
    name: "glove",
    title: "GloVe text",
    extensions: &["txt"],
    sniff: &[Sniff::Table(has_more_than_counts)],
    read: Some(|reading| read(reading, SizeLines::AreRows)),
    write: Some(Writer {
        extensions: &[],
        holds: Holds::Vectors(VectorWriter { write: write_rows, words_file: None, word_fault: fields::space_fault }),
    }),
};

fn starts_with_size_line(head: &Head) -> bool {
    fields::after_size_line(head) == Some(AfterSizeLine::Numbers)
}

fn has_size_line_below_title(head: &Head) -> bool {
    head.lines().take(TITLE_LINES + 1).any(|(_, line)| SizeLine::parse(line).is_some())
        && !is_binary(&head.text)
        && shape::is_tabular(head)
}

/// Whether the lines are anything but a word and one whole number each, which is a vocabulary with its counts.
fn has_more_than_counts(head: &Head, _: Separator) -> bool {
    let ends_in_count = |line: &[u8]| line.iter().rev().take_while(|&&byte| byte != b' ').all(u8::is_ascii_digit);
    FieldSeparator::most_numbers(head) != 1 || !head.lines().all(|(_, line)| ends_in_count(line))
}

/// What a line of two whole numbers at the start of a file is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SizeLines {
    Expected,
    /// A word and its one number, as in GloVe's format.
    AreRows,
}

/// What the first lines show of a file.
struct Layout {
    separator: FieldSeparator,
    dimensions: usize,
    /// How many rows the size line says there are.
    promised: Option<u64>,
    /// The lines before the first row.
    skip: u64,
    notes: Vec<String>,
}

impl Layout {
    fn of(head: &Head, size_lines: SizeLines) -> Result<Self> {
        blocks::check_line_ends(head)?;
        let separator = FieldSeparator::of(head);
        let dimensions = separator.usual_numbers(head);
        let mut layout = Self { separator, dimensions, promised: None, skip: 0, notes: Vec::new() };
        for (number, line) in head.lines().take(TITLE_LINES + 1) {
            if size_lines == SizeLines::Expected
                && let Some(size) = SizeLine::parse(line)
            {
                let dimensions = limits::dimensions(size.dimensions)?;
                return Ok(Self { dimensions, promised: Some(size.rows), skip: number, ..layout });
            }
            if !layout.is_title(line) {
                break;
            }
            layout.skip = number;
            layout.notes.push(format!("took line {number}, {}, for a title", number::excerpt(line)));
        }
        if dimensions == 0 {
            return Err(Error::new("the lines do not end in numbers")
                .hint("each needs a word, then numbers with decimal points, set apart by spaces"));
        }
        Ok(layout)
    }

    /// Whether a line above the first row is a title, or a data frame's header that numbers its columns.
    fn is_title(&self, line: &[u8]) -> bool {
        let numerals: Vec<_> = self.separator.fields(line).filter(|field| number::is_numeral(field)).collect();
        let counts_up_from =
            |first: usize| (first..).zip(&numerals).all(|(number, field)| *field == number.to_string().as_bytes());
        let has_corner = self.separator.fields(line).next().is_some_and(|word| is_label_name(word) || word == b"0");
        match numerals[..] {
            [] => self.separator.trailing_numbers(line) == 0,
            [only] => self.dimensions > 2 && !only.contains(&b'.'),
            [_, _] => false,
            _ => has_corner && numerals.len() == self.dimensions && (counts_up_from(0) || counts_up_from(1)),
        }
    }

    /// The quick way: appends a line's numbers and gives its word, if that has no space in it and all is well.
    #[inline]
    fn plain_row<'a>(&self, line: &'a [u8], values: &mut Vec<f32>) -> Option<&'a [u8]> {
        let word_end = line.iter().position(|&byte| self.separator.is(byte))?;
        let mut at = word_end;
        for _ in 0..self.dimensions {
            line.get(at).filter(|&&byte| self.separator.is(byte))?;
            let (value, length) = number::parse_start(&line[at + 1..])?;
            values.push(value);
            at += 1 + length;
        }
        (at == line.len()).then(|| &line[..word_end])
    }

    /// Appends the numbers of any line and gives its word, or says what is wrong with it.
    fn any_row<'a>(&self, line: &'a [u8], values: &mut Vec<f32>) -> Result<&'a [u8]> {
        let found = self.separator.trailing_numbers(line);
        let fields: Vec<&[u8]> = self.separator.fields(line).collect();
        if found < self.dimensions {
            return Err(match fields.iter().skip(1).rev().nth(found) {
                Some(field) if fields.len() > self.dimensions => number::not_a_number(field),
                _ => number::wrong_length(self.dimensions, found),
            });
        }
        let (in_word, numbers) = fields.split_at(fields.len() - self.dimensions);
        // "route 66" and "web 2.0" are words. A decimal like the vector's own, or a second number, is one too many.
        let is_measure = |field: &&[u8]| field.contains(&b'.') && field.len() + 3 > numbers[0].len().min(7);
        if found > self.dimensions + 1 || (found > self.dimensions && in_word.last().is_some_and(is_measure)) {
            return Err(number::wrong_length(self.dimensions, found));
        }
        values.extend(numbers.iter().filter_map(|field| number::parse(field)));
        let padded = &line[..numbers[0].as_ptr().addr() - line.as_ptr().addr() - 1];
        Ok(padded.iter().rposition(|&byte| !self.separator.is(byte)).map_or(padded, |last| &padded[..=last]))
    }
}

fn read(reading: &Reading, size_lines: SizeLines) -> Result<Loaded> {
    let mut layout = Layout::of(reading.head, size_lines)?;
    let mut rows = Rows::new(layout.dimensions, reading.options)?;
    // How many words hold a space, and how many numbers stand inside those words.
    let spaced = AtomicUsize::new(0);
    let surplus = AtomicUsize::new(0);
    let parse = |line: &[u8], words: &mut Vec<u8>, values: &mut Vec<f32>| {
        let start = values.len();
        let word = match layout.plain_row(line, values) {
            Some(word) => word,
            None => {
                values.truncate(start);
                let word = layout.any_row(line, values)?;
                spaced.fetch_add(word.contains(&b' ').into(), Relaxed);
                surplus.fetch_add(layout.separator.trailing_numbers(word), Relaxed);
                word
            }
        };
        words.extend_from_slice(word);
        Ok(())
    };
    match blocks::read_lines(reading, layout.skip, &mut rows, parse) {
        Err(Fault { unfinished: Some(line), .. }) => {
            return Err(rows.cut_short(layout.promised).at_line(reading.source, line));
        }
        Err(fault) => return Err(fault.error),
        Ok(Some(line)) if layout.promised.is_some_and(|promised| promised > rows.seen() as u64 + 1) => {
            return Err(rows.cut_short(layout.promised).at_line(reading.source, line));
        }
        Ok(_) => {}
    }
    // Threads parse ahead, so these two counts are exact only for a file that was read to its end.
    if !rows.is_full() {
        if surplus.into_inner() * 2 > rows.seen() {
            return Err(number::wrong_length(layout.dimensions, layout.dimensions + 1)
                .hint("most rows have more numbers than the header says: correct the header"));
        }
        if let spaced @ 1.. = spaced.into_inner() {
            layout.notes.push(format!("read {} with a space inside", text::plural(spaced, "word")));
        }
    }
    layout.notes.extend(rows.against_header(layout.promised));
    rows.finish(if layout.promised.is_some() { SPEC.title } else { GLOVE.title }, layout.notes)
}

fn write(words: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    writeln!(out, "{} {}", words.len(), vectors.dimensions())?;
    write_rows(words, vectors, out, job)
}

/// Writes each word and its numbers, in the fewest digits that read back the same.
fn write_rows(words: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    blocks::write_lines(vectors, out, job, |id, line| {
        line.extend_from_slice(words.bytes(id));
        vectors.row(id).iter().try_for_each(|value| write!(line, " {value}"))
    })
}
