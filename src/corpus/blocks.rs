//! A corpus as blocks of passages, each block small enough to hold.

use hashbrown::HashMap;

pub(super) use super::reading::TextLayout;
use super::reading::{self, Joint, LONGEST_PART, Line, Remark, TableRow, Text};
use super::{Sentence, Tokeniser, sentence_ends};
use crate::error::{At, Result};
use crate::input::Source;
use crate::job::{Job, Unit};
use crate::model::{Cleanings, Design};

/// What a line costs in memory besides its text, so that a block of blank lines is no larger than any other.
const LINE_OVERHEAD: usize = if cfg!(test) { 0 } else { size_of::<Line>() };

/// A stretch of one source, as reading left it.
pub(super) struct Block {
    /// Its source's place among the sources.
    pub source: usize,
    /// What there is to say of the source, in its first block.
    pub remark: Option<Remark>,
    lines: Vec<Line>,
    layout: TextLayout,
    parts_sentences: bool,
}

/// What no window reaches outside: a line or joined paragraph of prose, or a sentence of CoNLL-U or under
/// `--sentences`. A very long one comes in parts.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    /// Prose has no line end in it but at its end.
    pub text: &'a [u8],
    pub layout: TextLayout,
    /// The line on which its paragraph starts, from 1. [`line_at`](Self::line_at) gives that of a word.
    pub line: u64,
    /// Whether the next passage is more of the same.
    pub continues: bool,
    /// The row that it is from, if its file is a table of documents.
    pub row: Option<&'a TableRow>,
    /// Where the file's lines start in its paragraph.
    pub joints: &'a [Joint],
    /// Where it starts in its paragraph.
    pub offset: usize,
}

impl Passage<'_> {
    /// The line of the file that a byte of prose is on. A sentence of CoNLL-U and a row are on their first.
    pub fn line_at(&self, byte: usize) -> u64 {
        let passed = self.joints.partition_point(|joint| joint.offset <= self.offset + byte);
        self.joints[..passed].last().map_or(self.line, |joint| joint.line)
    }
}

impl Block {
    pub fn passages(&self) -> impl Iterator<Item = Passage<'_>> {
        self.lines.iter().flat_map(move |line| {
            let whole = (!self.parts_sentences).then_some(&line.text[..]);
            let sentences = self.parts_sentences.then(|| sentence_ends::sentences(&line.text));
            let mut end = 0;
            whole.into_iter().chain(sentences.into_iter().flatten()).map(move |text| {
                let offset = end;
                end += text.len();
                let is_ended = || self.parts_sentences && sentence_ends::ends_sentence(&String::from_utf8_lossy(text));
                Passage {
                    text,
                    layout: self.layout,
                    line: line.number,
                    continues: line.continues && end == line.text.len() && !is_ended(),
                    row: line.row.as_deref(),
                    joints: &line.joints,
                    offset,
                }
            })
        })
    }

    pub fn add_to(&self, checksum: &mut flate2::Crc) {
        for line in &self.lines {
            checksum.update(&line.text);
        }
    }

    /// The lines on which its rows with no text start.
    pub fn empty_rows(&self) -> impl Iterator<Item = u64> {
        self.lines.iter().filter(|line| line.row.as_ref().is_some_and(|row| row.is_empty)).map(|line| line.number)
    }

    /// The steps that made or changed its lines.
    pub fn cleaned(&self) -> Cleanings {
        self.lines.iter().fold(Cleanings::NONE, |steps, line| steps.with(line.cleaned))
    }
}

/// Every block of every source in order, as a stage of `job`.
pub(super) fn blocks<'a>(
    sources: &'a [Source],
    design: &'a Design,
    stage: &str,
    job: &'a Job,
) -> Result<impl Iterator<Item = Result<Block>> + Send + use<'a>> {
    job.begin(stage, Some(sources.iter().map(Source::size).sum::<Result<u64>>()?), Unit::Bytes);
    let mut reader = Reader {
        sources,
        tokeniser: Tokeniser::new(design),
        job,
        place: 0,
        text: None,
        carried: Vec::new(),
        sizes: None,
    };
    Ok(std::iter::from_fn(move || {
        let source = sources.get(reader.place)?;
        let block = reader.next_block().at(source);
        if block.is_err() {
            reader.place = sources.len();
        }
        Some(block)
    }))
}

struct Reader<'a> {
    sources: &'a [Source],
    tokeniser: Tokeniser<'a>,
    job: &'a Job,
    /// The source that is being read, or is next.
    place: usize,
    text: Option<Text<'a>>,
    /// The end of a line's last part, which may begin a phrase and so goes with the next part.
    carried: Vec<u8>,
    /// The bytes in the files with each extension.
    sizes: Option<HashMap<String, u64>>,
}

impl Reader<'_> {
    /// Whether the source is of a kind that makes up little of the corpus, as a README or a table of authors does.
    fn is_stray(&mut self) -> Result<bool> {
        if self.sizes.is_none() {
            let sizes = self.sizes.insert(HashMap::new());
            for source in self.sources {
                *sizes.entry(reading::extension(source)).or_default() += source.size()?;
            }
        }
        let own = reading::extension(&self.sources[self.place]);
        Ok(self.sizes.as_ref().is_some_and(|sizes| 2 * sizes[&own] < sizes.values().sum()))
    }

    fn next_block(&mut self) -> Result<Block> {
        let design = self.tokeniser.design;
        let mut text = match self.text.take() {
            Some(text) => text,
            None => reading::open(&self.sources[self.place], design, self.job)?,
        };
        if let Some(Remark::Unreadable(reason)) = text.remark.clone()
            && !self.is_stray()?
        {
            return Err(reason);
        }
        let mut block = Block {
            source: self.place,
            remark: text.remark.take(),
            lines: Vec::new(),
            layout: text.layout,
            parts_sentences: design.sentences && text.layout == TextLayout::Prose,
        };
        let mut size = 0;
        while size < LONGEST_PART {
            let Some(mut line) = text.lines.next().transpose()? else {
                self.place += 1;
                return Ok(block);
            };
            if !self.carried.is_empty() {
                line.text.splice(..0, self.carried.drain(..));
            }
            if line.continues {
                self.carried = line.text.split_off(self.tokeniser.end_of_whole_phrases(&line.text));
            }
            size += line.text.len() + LINE_OVERHEAD;
            block.lines.push(line);
        }
        self.text = Some(text);
        Ok(block)
    }
}

/// The passages of a typed text that have any tokens, as counting would find them in a file.
pub fn typed_passages(text: &str, design: &Design) -> Result<Vec<Sentence>> {
    let sources = [Source::held("the text", text.to_owned())];
    let tokeniser = Tokeniser::new(design);
    let mut passages = Vec::new();
    let mut whole = Vec::new();
    for block in blocks(&sources, design, "reading", &Job::default())? {
        for passage in block?.passages() {
            whole.extend_from_slice(passage.text);
            if !passage.continues {
                let mut sentence = Sentence::default();
                tokeniser.read(Passage { text: &whole, ..passage }, &sources[0], &mut sentence)?;
                passages.extend((!sentence.is_empty()).then_some(sentence));
                whole.clear();
            }
        }
    }
    Ok(passages)
}
