//! A word and its numbers on each line: word2vec's text format, fastText's `.vec`, and GloVe's, which has no header.
//!
//! Only the space and the line feed delimit, since real words hold tabs and Unicode spaces. The numbers are taken
//! from the right, since real words hold plain spaces too.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::blocks::{self, Fault};
use super::number;
use crate::error::{Error, Result};
use crate::formats::detect;
use crate::formats::rows::Rows;
use crate::formats::{Format, Loaded, Reading, limits};
use crate::input::Head;
use crate::input::sheet::{TITLE_LINES, is_label_name};
use crate::job::Job;
use crate::model::{Vectors, Vocabulary, WordId};
use crate::text;

/// What stands between the fields of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldSeparator {
    Spaces,
    SpacesOrTabs,
}

impl FieldSeparator {
    /// The gap under which the first lines end in the most numbers, and how many that is.
    pub fn of(head: &Head) -> (Self, usize) {
        let numbers = |gap: Self| {
            let counts = head.lines().filter(|(_, line)| detect::header(line).is_none());
            number::commonest(counts.map(|(_, line)| gap.trailing_numbers(line)).filter(|&count| count > 0))
        };
        let [spaces, tabs] = [Self::Spaces, Self::SpacesOrTabs].map(|gap| numbers(gap).unwrap_or(0));
        if tabs > spaces { (Self::SpacesOrTabs, tabs) } else { (Self::Spaces, spaces) }
    }

    #[inline]
    fn is(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self == Self::SpacesOrTabs)
    }

    fn fields(self, line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
        line.split(move |&byte| self.is(byte)).filter(|field| !field.is_empty())
    }

    /// How many numbers end a line, always leaving a field for the word.
    pub fn trailing_numbers(self, line: &[u8]) -> usize {
        let after_word = line.iter().position(|&byte| self.is(byte)).unwrap_or(line.len());
        self.fields(&line[after_word..]).rev().take_while(|field| number::parse(field).is_some()).count()
    }
}

/// What the first lines show of a file.
struct Layout {
    gap: FieldSeparator,
    dimensions: usize,
    promised: Option<u64>,
    /// The lines before the first row.
    skip: u64,
    notes: Vec<String>,
}

impl Layout {
    fn of(head: &Head, format: Format) -> Result<Self> {
        if head.line_end() == b'\r' {
            return Err(Error::new("the lines end in carriage returns alone").hint("save it with LF or CRLF line ends"));
        }
        let (gap, dimensions) = FieldSeparator::of(head);
        let mut layout = Self { gap, dimensions, promised: None, skip: 0, notes: Vec::new() };
        for (number, line) in head.lines().take(TITLE_LINES + 1) {
            if let Some((rows, dimensions)) = detect::header(line).filter(|_| format == Format::Word2vecText) {
                return Ok(Self {
                    dimensions: limits::dimensions(dimensions)?,
                    promised: Some(rows),
                    skip: number,
                    ..layout
                });
            }
            let numerals: Vec<_> = gap.fields(line).filter(|field| number::is_numeral(field)).collect();
            // A data frame's header, which numbers its columns.
            let counts_up =
                |first| (first..).zip(&numerals).all(|(n, field): (usize, _)| *field == n.to_string().as_bytes());
            let has_corner = gap.fields(line).next().is_some_and(|word| is_label_name(word) || word == b"0");
            let is_title = match numerals[..] {
                [_, _, _, ..] if has_corner && numerals.len() == dimensions => counts_up(0) || counts_up(1),
                [] => gap.trailing_numbers(line) == 0,
                [only] => dimensions > 2 && !only.contains(&b'.'),
                _ => false,
            };
            if !is_title {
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

    /// Appends a line's numbers and gives its word, if that has no gap in it and all is well.
    #[inline]
    fn plain_row<'a>(&self, line: &'a [u8], values: &mut Vec<f32>) -> Option<&'a [u8]> {
        let word_end = line.iter().position(|&byte| self.gap.is(byte))?;
        let mut at = word_end;
        for _ in 0..self.dimensions {
            line.get(at).filter(|&&byte| self.gap.is(byte))?;
            let (value, length) = number::parse_start(&line[at + 1..])?;
            values.push(value);
            at += 1 + length;
        }
        (at == line.len()).then(|| &line[..word_end])
    }

    /// Appends the numbers of any line and gives its word, or says what is wrong with it.
    fn any_row<'a>(&self, line: &'a [u8], values: &mut Vec<f32>) -> Result<&'a [u8]> {
        let found = self.gap.trailing_numbers(line);
        let fields: Vec<&[u8]> = self.gap.fields(line).collect();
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
        Ok(padded.iter().rposition(|&byte| !self.gap.is(byte)).map_or(padded, |last| &padded[..=last]))
    }
}

pub fn read(reading: &Reading, format: Format) -> Result<Loaded> {
    let mut layout = Layout::of(reading.head, format)?;
    let mut rows = Rows::new(layout.dimensions, reading.options)?;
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
                surplus.fetch_add(layout.gap.trailing_numbers(word), Relaxed);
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
    rows.finish(if layout.promised.is_some() { Format::Word2vecText } else { Format::Glove }, layout.notes)
}

/// Writes each word and its numbers, in the fewest digits that read back the same.
pub fn write(words: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    write_lines(vectors, out, job, |id, line| {
        line.extend_from_slice(words.bytes(id));
        vectors.row(id).iter().try_for_each(|value| write!(line, " {value}"))
    })
}

/// Writes a line for each vector, formatting them on all cores.
pub fn write_lines(
    vectors: &Vectors,
    out: &mut dyn Write,
    job: &Job,
    format: impl Fn(WordId, &mut Vec<u8>) -> std::io::Result<()> + Sync,
) -> Result<()> {
    let step = (1 << 20) / vectors.dimensions() + 1;
    for start in (0..vectors.len()).step_by(step) {
        let rows = start..vectors.len().min(start + step);
        let add_line = |mut text: Vec<u8>, row| {
            format(WordId::from_row(row), &mut text).and_then(|()| writeln!(text)).map(|()| text)
        };
        let pieces: Vec<_> = rows.clone().into_par_iter().try_fold(Vec::new, add_line).collect();
        pieces.into_iter().try_for_each(|text| out.write_all(&text?))?;
        job.advance(rows.len() as u64)?;
    }
    Ok(())
}
