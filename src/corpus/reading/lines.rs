//! A text as a stream of lines, which each step of reading takes and gives.

use std::io::BufRead;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use crate::error::Result;
use crate::input::Stream;
use crate::model::Cleanings;

/// A line of more bytes than this comes in parts. Tests use few, so that they cross many edges.
pub(in crate::corpus) const LONGEST_PART: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };

/// Lines in order. After an error there is no use in asking for more.
pub(in crate::corpus) type Lines<'a> = Box<dyn Iterator<Item = Result<Line>> + Send + 'a>;

/// A line of a file, or what a step made of several: a paragraph, a cue or a sentence of CoNLL-U.
#[derive(Clone, Debug, Default)]
pub(in crate::corpus) struct Line {
    /// It ends in `\n`, unless it continues or is the unended last line of a file.
    pub text: Vec<u8>,
    /// The line of the file on which it starts, from 1.
    pub number: u64,
    /// Where later lines of the file start in the text.
    pub joints: Vec<Joint>,
    /// Whether the next line is more of this one.
    pub continues: bool,
    /// The row of a table that it comes from.
    pub row: Option<Arc<TableRow>>,
    /// The steps that made or changed it.
    pub cleaned: Cleanings,
}

/// The place in a joined text where a line of the file starts.
#[derive(Clone, Copy, Debug)]
pub(in crate::corpus) struct Joint {
    pub offset: usize,
    pub line: u64,
}

/// A row of a table of documents.
#[derive(Debug)]
pub(in crate::corpus) struct TableRow {
    /// Its place among the rows below the header, from 1.
    pub number: u64,
    /// Its cell in a column such as `id`.
    pub id: Option<String>,
    /// Its cell in the column that rows are chosen by.
    pub group: Option<String>,
    /// Whether it has no text, and so gives only a blank line.
    pub is_empty: bool,
}

impl Line {
    pub fn new(text: impl Into<Vec<u8>>, number: u64) -> Self {
        Self { text: text.into(), number, ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        !self.continues && self.text.trim_ascii_start().is_empty()
    }

    /// Records that what is added next comes from this line of the file.
    pub fn add_joint(&mut self, line: u64) {
        self.joints.push(Joint { offset: self.text.len(), line });
    }
}

/// The first lines, to about so many bytes, for a step to judge the text by.
pub(super) fn sample(lines: &mut Lines, bytes: usize) -> Result<Vec<Line>> {
    let mut sample = Vec::new();
    let mut size = 0;
    while size < bytes
        && let Some(line) = lines.next().transpose()?
    {
        size += line.text.len();
        sample.push(line);
    }
    Ok(sample)
}

/// A sample put back before the lines that it was taken from.
pub(super) fn rejoined(sample: Vec<Line>, rest: Lines<'_>) -> Lines<'_> {
    Box::new(sample.into_iter().map(Ok).chain(rest))
}

/// The lines of a stream, each ending in `\n` whether it ended in that, in `\r\n` or in `\r`.
pub(super) fn split(stream: Stream) -> Lines<'static> {
    let mut splitter = Splitter { stream, number: 1, after_return: false, rest_of_line: None };
    Box::new(std::iter::from_fn(move || splitter.next_line().transpose()))
}

struct Splitter {
    stream: Stream,
    number: u64,
    after_return: bool,
    /// What has been read of a long line beyond its last part.
    rest_of_line: Option<Vec<u8>>,
}

impl Splitter {
    fn next_line(&mut self) -> Result<Option<Line>> {
        let is_begun = self.rest_of_line.is_some();
        let mut line = Line::new(self.rest_of_line.take().unwrap_or_default(), self.number);
        loop {
            let buffer = self.stream.fill_buf()?;
            if buffer.is_empty() {
                return Ok((is_begun || !line.text.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.stream.consume(1);
                continue;
            }
            let buffer = &buffer[..buffer.len().min(LONGEST_PART - line.text.len())];
            if let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) {
                line.text.extend_from_slice(&buffer[..=end]);
                self.after_return = line.text.pop() == Some(b'\r');
                line.text.push(b'\n');
                self.stream.consume(end + 1);
                self.number += 1;
                return Ok(Some(line));
            }
            let read = buffer.len();
            line.text.extend_from_slice(buffer);
            self.stream.consume(read);
            if line.text.len() == LONGEST_PART {
                self.rest_of_line = Some(line.text.split_off(last_gap(&line.text)));
                line.continues = true;
                return Ok(Some(line));
            }
        }
    }
}

/// After the last space; failing that, as in Chinese, after the last comma or full stop; failing that, between two
/// late words.
fn last_gap(text: &[u8]) -> usize {
    if let Some(space) = text.iter().rposition(u8::is_ascii_whitespace) {
        return space + 1;
    }
    let valid = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if let Some((at, mark)) = valid.rmatch_indices(['。', '、', '，']).next() {
        return at + mark.len();
    }
    // The last two pieces, as in "don" and "'", may yet turn out to be one word.
    match valid.split_word_bound_indices().nth_back(2) {
        Some((at, _)) if at > 0 => at,
        _ if !valid.is_empty() => valid.len(),
        _ => text.len(),
    }
}
