//! A corpus as blocks of text small enough to hold, cut where no token or sentence is split.

use std::io::Read;

use unicode_segmentation::UnicodeSegmentation;

use super::conllu;
use crate::error::{At, Error, Result};
use crate::input::{self, Source, Stream};
use crate::job::{Job, Unit};
use crate::model::{Design, TokenForm};

/// How much is read at a time. Tests use little, so that they cross many edges.
const BLOCK: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };
const LONGEST_SENTENCE: usize = 16 << 20;

/// How a file is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextLayout {
    Prose,
    Conllu,
}

/// A stretch of one source. Its lines end in `\n`, whatever they ended in there.
pub(super) struct Block {
    /// Its source's place among the sources.
    pub source: usize,
    pub text: Vec<u8>,
    layout: TextLayout,
    first_line: u64,
    /// Whether its last line goes on in the next block.
    continues: bool,
}

/// A line of prose, a part of a very long one, or a sentence of CoNLL-U.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub text: &'a [u8],
    pub layout: TextLayout,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Whether the next passage is more of the same line.
    pub continues: bool,
}

impl Block {
    pub fn passages(&self) -> impl Iterator<Item = Passage<'_>> {
        let mut rest = Some(&self.text[..]);
        let mut next_line = self.first_line;
        std::iter::from_fn(move || {
            let text = rest?;
            let line = next_line;
            let end = match self.layout {
                TextLayout::Prose => memchr::memchr(b'\n', text).map(|at| at + 1),
                TextLayout::Conllu => conllu::sentence_ends(text).next(),
            };
            let (text, after) = text.split_at(end.unwrap_or(text.len()));
            rest = Some(after).filter(|after| !after.is_empty());
            next_line += if self.layout == TextLayout::Prose { 1 } else { lines_in(text) };
            Some(Passage { text, layout: self.layout, line, continues: self.continues && rest.is_none() })
        })
    }
}

fn lines_in(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

/// Every block of every source in order, as a stage of `job`.
pub(super) fn blocks<'a>(
    sources: &'a [Source],
    design: &'a Design,
    stage: &str,
    job: &'a Job,
) -> Result<impl Iterator<Item = Result<Block>> + Send + use<'a>> {
    job.begin(stage, Some(sources.iter().map(Source::size).sum::<Result<u64>>()?), Unit::Bytes);
    Ok(sources.iter().enumerate().flat_map(move |(place, source)| {
        let mut reader = Some(Reader::open(source, place, design, job));
        std::iter::from_fn(move || {
            let step = reader.take()?.and_then(|mut open| Ok((open.next_block()?, open))).at(source);
            Some(step.map(|(block, open)| {
                reader = (!open.ended).then_some(Ok(open));
                block
            }))
        })
    }))
}

struct Reader {
    stream: Stream,
    source: usize,
    layout: TextLayout,
    /// Read, and not yet given out.
    pending: Vec<u8>,
    line: u64,
    after_return: bool,
    ended: bool,
}

impl Reader {
    fn open(source: &Source, place: usize, design: &Design, job: &Job) -> Result<Self> {
        let stream = source.open_text(design.encoding, job)?;
        let layout = TextLayout::Prose;
        let pending = Vec::new();
        let mut reader = Self { stream, source: place, layout, pending, line: 1, after_return: false, ended: false };
        reader.read_more()?;
        if input::is_binary(&reader.pending) {
            let error = Error::new("this is not a text file");
            return Err(error.hint("a corpus is plain text or CoNLL-U; for UTF-16, add --encoding utf-16le"));
        }
        if conllu::recognises(&reader.pending) {
            reader.layout = TextLayout::Conllu;
        } else if let Some(option) = option_that_needs_a_parse(design).filter(|_| !reader.pending.is_empty()) {
            let error = Error::new(format!("{option} needs parsed text, and this is not CoNLL-U"));
            return Err(error.hint("parse it first, with UDPipe, Stanza or spaCy, or leave the option out"));
        }
        Ok(reader)
    }

    /// Reads another block's worth, turning `\r\n` and `\r` into `\n`.
    fn read_more(&mut self) -> Result<()> {
        let start = self.pending.len();
        self.ended = self.stream.by_ref().take(BLOCK as u64).read_to_end(&mut self.pending)? < BLOCK;
        if self.after_return || memchr::memchr(b'\r', &self.pending[start..]).is_some() {
            for byte in self.pending.split_off(start) {
                if !(self.after_return && byte == b'\n') {
                    self.pending.push(if byte == b'\r' { b'\n' } else { byte });
                }
                self.after_return = byte == b'\r';
            }
        }
        Ok(())
    }

    fn next_block(&mut self) -> Result<Block> {
        if self.pending.len() < BLOCK / 2 && !self.ended {
            self.read_more()?;
        }
        let cut = loop {
            let cut = match self.layout {
                _ if self.ended => Some(self.pending.len()),
                TextLayout::Prose => Some(prose_cut(&self.pending)),
                TextLayout::Conllu => conllu::sentence_ends(&self.pending).last(),
            };
            match cut {
                Some(cut) => break cut,
                None if self.pending.len() < LONGEST_SENTENCE => self.read_more()?,
                None => {
                    let error = Error::new(format!("the sentence on line {} is over 16 MB long", self.line));
                    return Err(error.hint("CoNLL-U has a blank line after each sentence"));
                }
            }
        };
        let rest = self.pending.split_off(cut);
        let text = std::mem::replace(&mut self.pending, rest);
        let first_line = self.line;
        self.line += lines_in(&text);
        let continues = !self.ended && !text.ends_with(b"\n");
        Ok(Block { source: self.source, text, layout: self.layout, first_line, continues })
    }
}

fn option_that_needs_a_parse(design: &Design) -> Option<&'static str> {
    let needs = [
        (design.follows_dependencies(), "a dependency context"),
        (design.token != TokenForm::Form, "--token"),
        (design.content_words, "--content-words"),
    ];
    needs.into_iter().find(|(needed, _)| *needed).map(|(_, option)| option)
}

/// After the last line; failing that after the last space; failing that, as in Chinese, between two late words.
fn prose_cut(text: &[u8]) -> usize {
    let space = memchr::memrchr(b'\n', text).or_else(|| text.iter().rposition(u8::is_ascii_whitespace));
    space.map(|at| at + 1).unwrap_or_else(|| {
        let valid = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // The last two pieces, as in "don" and "'", may yet turn out to be one word.
        let boundary = valid.split_word_bound_indices().nth_back(2).map(|(at, _)| at);
        boundary.filter(|&at| at > 0).or(Some(valid.len()).filter(|&end| end > 0)).unwrap_or(text.len())
    })
}
