//! Parsing a file of one row a line on all cores, while it is still being read; and writing one.

use std::io::{self, Read, Write};
use std::mem;
use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::reading::Reading;
use crate::formats::rows::Rows;
use crate::input::{self, Head, Stream};
use crate::job::Job;
use crate::model::{Vectors, WordId};

/// Bytes that a thread parses at a time: few enough to stay in its cache.
const BLOCK: usize = 1 << 18;

/// Blocks in flight, for each thread.
const BLOCKS_A_THREAD: usize = 8;

/// A line that could not be read.
pub struct Fault {
    /// What was wrong, with its place.
    pub error: Error,
    /// The line's number, if the file ends in it with no line feed.
    pub unfinished: Option<u64>,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, unfinished: None }
    }
}

/// The rows of one block, up to its first bad line.
struct Parsed<S, R> {
    /// What its rows share.
    store: S,
    /// Each with its line in the block, from 1.
    rows: Vec<(u64, R)>,
    lines: u64,
    error: Option<Error>,
    /// Whether the last line looked at had no line feed.
    unfinished: bool,
}

/// The words and the numbers of a block's rows, end to end.
struct WordsAndValues(Vec<u8>, Vec<f32>);

impl Default for WordsAndValues {
    fn default() -> Self {
        Self(Vec::new(), Vec::with_capacity(BLOCK / 7))
    }
}

/// Fails unless lines end in a line feed, at which alone they are cut, since a word may hold a carriage return.
pub fn check_line_ends(head: &Head) -> Result<()> {
    if head.line_end() == b'\r' {
        return Err(Error::new("the lines end in carriage returns alone").hint("save it with LF or CRLF line ends"));
    }
    Ok(())
}

/// Adds the rows of a text file to `rows`, after skipping some lines. Blank lines are passed over.
///
/// `parse` appends a line's word and values. Gives the number of the last line if it has no line feed.
pub fn read_lines(
    reading: &Reading,
    skip: u64,
    rows: &mut Rows,
    parse: impl Fn(&[u8], &mut Vec<u8>, &mut Vec<f32>) -> Result<()> + Sync,
) -> Result<Option<u64>, Fault> {
    let parse = |line: &[u8], WordsAndValues(words, values): &mut WordsAndValues| {
        let (word, vector) = (words.len(), values.len());
        parse(line, words, values).map(|()| (word..words.len(), vector..values.len()))
    };
    each_line(reading, skip, parse, |WordsAndValues(words, values), (word, vector), _| {
        rows.push(&words[word], &values[vector])?;
        Ok(if rows.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })
}

/// The same for any kind of row. `accept` is given each in order, with its line, for as long as it wants more.
///
/// The rows of a block share a store, in which `parse` may put what would otherwise need memory of its own.
pub fn each_line<S: Default + Send, R: Send>(
    reading: &Reading,
    skip: u64,
    parse: impl Fn(&[u8], &mut S) -> Result<R> + Sync,
    mut accept: impl FnMut(&S, R, u64) -> Result<ControlFlow<()>> + Send,
) -> Result<Option<u64>, Fault> {
    let mut blocks = Blocks { stream: reading.text()?, rest: Vec::new(), error: None };
    for _ in 0..skip {
        blocks.stream.skip_until(b'\n').map_err(Error::from)?;
    }
    let mut line = skip;
    let mut unfinished = None;
    let mut accept_all = |parsed: Vec<Parsed<S, R>>| -> Result<ControlFlow<()>, Fault> {
        for block in parsed {
            for (offset, row) in block.rows {
                let at = line + offset;
                if accept(&block.store, row, at).map_err(|error| error.at_line(reading.source, at))?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            line += block.lines;
            unfinished = block.unfinished.then_some(line);
            if let Some(error) = block.error {
                return Err(Fault { error: error.at_line(reading.source, line), unfinished });
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    let mut batch = blocks.batch();
    let mut parsed = Vec::new();
    // While one batch is parsed, the batch before it is accepted and the batch after it is read.
    while !(batch.is_empty() && parsed.is_empty()) {
        let earlier = mem::take(&mut parsed);
        let (next, now) = rayon::join(
            || accept_all(earlier).map(|flow| flow.is_continue().then(|| blocks.batch())),
            || batch.par_iter().with_max_len(1).map(|block| parse_block(block, &parse)).collect(),
        );
        let Some(next) = next? else { return Ok(None) };
        batch = next;
        parsed = now;
    }
    match blocks.error {
        Some(error) if error == input::line_too_long() => Err(error.at_line(reading.source, line + 1).into()),
        Some(error) => Err(error.into()),
        None => Ok(unfinished),
    }
}

fn parse_block<S: Default, R>(block: &[u8], parse: impl Fn(&[u8], &mut S) -> Result<R>) -> Parsed<S, R> {
    let mut parsed = Parsed { store: S::default(), rows: Vec::new(), lines: 0, error: None, unfinished: false };
    let mut rest = block;
    while !rest.is_empty() && parsed.error.is_none() {
        let end = memchr::memchr(b'\n', rest);
        let line = rest[..end.unwrap_or(rest.len())].trim_ascii_end();
        rest = end.map_or(&[], |end| &rest[end + 1..]);
        parsed.lines += 1;
        if !line.is_empty() {
            parsed.unfinished = end.is_none();
            match parse(line, &mut parsed.store) {
                Ok(row) => parsed.rows.push((parsed.lines, row)),
                Err(error) => parsed.error = Some(error),
            }
        }
    }
    parsed
}

/// A stream cut into blocks of whole lines.
struct Blocks {
    stream: Stream,
    /// The start of a line that the last block did not finish.
    rest: Vec<u8>,
    /// Why the stream ended early. It counts only once the lines before it have been accepted.
    error: Option<Error>,
}

impl Blocks {
    fn batch(&mut self) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| self.next()).take(BLOCKS_A_THREAD * rayon::current_num_threads().min(16)).collect()
    }

    fn next(&mut self) -> Option<Vec<u8>> {
        let mut block = mem::take(&mut self.rest);
        while self.error.is_none() {
            let start = block.len();
            block.reserve(BLOCK);
            match (&mut self.stream).take(BLOCK as u64).read_to_end(&mut block) {
                Ok(0) => return Some(block).filter(|block| !block.is_empty()),
                Ok(_) => {}
                Err(error) => self.error = Some(error.into()),
            }
            if let Some(end) = memchr::memrchr(b'\n', &block[start..]) {
                self.rest = block.split_off(start + end + 1);
                return Some(block);
            }
            if block.len() > limits::LINE_BYTES {
                self.error = Some(input::line_too_long());
            }
        }
        None
    }
}

/// Writes a line for each vector, formatting them on all cores.
pub fn write_lines(
    vectors: &Vectors,
    out: &mut dyn Write,
    job: &Job,
    format: impl Fn(WordId, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> Result<()> {
    let step = (1 << 20) / vectors.dimensions() + 1;
    for start in (0..vectors.len()).step_by(step) {
        let rows = start..vectors.len().min(start + step);
        let add_line = |mut text: Vec<u8>, row| {
            format(WordId::from_row(row), &mut text).and_then(|()| writeln!(text)).map(|()| text)
        };
        let pieces: Vec<_> = rows.clone().into_par_iter().try_fold(Vec::new, add_line).collect();
        for piece in pieces {
            out.write_all(&piece?)?;
        }
        job.advance(rows.len() as u64)?;
    }
    Ok(())
}
