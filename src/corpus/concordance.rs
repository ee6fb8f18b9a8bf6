//! The lines of text behind a word or a count.

use std::ops::Range;

use regex::bytes::Regex;

use super::blocks::{Passage, blocks};
use super::contexts::{self, Documents};
use super::spelling::FOLDED_LETTERS;
use super::verify::VerifiedText;
use super::{Sentence, Side, Tokeniser};
use crate::error::Result;
use crate::input::Source;
use crate::job::Job;
use crate::model::{ContextKind, CorpusLink, Design};
use crate::text;

/// How many lines to find, and how much of each.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The most lines.
    pub lines: usize,
    /// How many tokens are shown to each side of the word, unless its context stands further off.
    pub reach: usize,
}

impl Extent {
    /// The reach that fills a line.
    pub const USUAL_REACH: usize = 16;

    /// Some lines of the usual reach.
    pub fn lines(lines: usize) -> Self {
        Self { lines, reach: Self::USUAL_REACH }
    }
}

/// Occurrences of a word, in the order of the corpus.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Concordance {
    /// One line for each occurrence; with a context, one for each time that the pair was counted.
    pub lines: Vec<ConcordanceLine>,
    /// Whether these are all.
    pub complete: bool,
}

/// A word in its place. `left`, `word` and `right` run together give the text, which is not yet escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConcordanceLine {
    /// The file.
    pub file: String,
    /// The line, from 1. For CoNLL-U, the line on which the sentence starts.
    pub line: u64,
    /// The text before the word.
    pub left: String,
    /// The word as it is written there.
    pub word: String,
    /// The text after it.
    pub right: String,
    /// The bytes of `left` or `right` that are the context, if one was asked for and it is a word.
    pub context: Option<(Side, Range<usize>)>,
}

/// Finds the first occurrences of a word, or of a word with a context, as counting found them.
///
/// `context` is the name of a column: a word, `left-the`, `nsubj-of-bite` or a document. It fails if the files are
/// not the text that was counted.
pub fn concordance(
    link: &CorpusLink,
    word: &[u8],
    context: Option<&[u8]>,
    extent: Extent,
    job: &Job,
) -> Result<Concordance> {
    let text = VerifiedText::of(link, job)?;
    let found = search(text.sources, &link.design, word, context, extent, job);
    text.check_unchanged()?;
    found
}

fn search(
    sources: &[Source],
    design: &Design,
    word: &[u8],
    context: Option<&[u8]>,
    Extent { lines: limit, reach }: Extent,
    job: &Job,
) -> Result<Concordance> {
    let tokeniser = Tokeniser::new(design);
    let mut documents = Documents::new(design, sources);
    let spelling = tokeniser.spelling(word);
    let sieve = sieve(&spelling);
    let margin = design.window.max(reach);
    let mut lines = Vec::new();
    let mut sentence = Sentence::default();
    // Of a line that comes in parts: the text that later windows can reach, and how many of its tokens are done.
    let mut carried = Vec::new();
    let mut done = 0;
    for block in blocks(sources, design, "searching the corpus", job)? {
        let block = block?;
        let source = &sources[block.source];
        for passage in block.passages() {
            documents.enter(block.source, passage);
            let whole = carried.is_empty() && !passage.continues;
            if whole && sieve.as_ref().is_some_and(|sieve| !sieve.is_match(passage.text)) {
                continue;
            }
            carried.extend_from_slice(passage.text);
            tokeniser.read(Passage { text: &carried, ..passage }, source, &mut sentence)?;
            let ready = sentence.len().saturating_sub(if passage.continues { margin } else { 0 }).max(done);
            for position in (done..ready).filter(|&position| [word, &spelling].contains(&sentence.word(position))) {
                for other in meetings(design, &sentence, &documents, position, context) {
                    if lines.len() == limit {
                        return Ok(Concordance { lines, complete: false });
                    }
                    let line = passage.line_at(sentence.span(position).start);
                    lines.push(excerpt(&sentence, position, other, reach, source.to_string(), line));
                }
            }
            let first_kept = ready.saturating_sub(margin);
            if passage.continues && !sentence.is_empty() {
                carried.drain(..sentence.span(first_kept).start);
                // Counting never joined the two sides of a cut.
                carried.extend(carried.last().is_some_and(|byte| !byte.is_ascii_whitespace()).then_some(b' '));
                done = ready - first_kept;
            } else {
                carried.clear();
                done = 0;
            }
        }
    }
    Ok(Concordance { lines, complete: true })
}

/// A quick test that every passage holding the word passes, if the word is plain enough to have one.
fn sieve(spelling: &[u8]) -> Option<Regex> {
    let word = str::from_utf8(spelling).ok().filter(|word| word.is_ascii())?;
    let letters = word.chars().take_while(char::is_ascii_alphanumeric).map(String::from).collect::<Vec<_>>();
    // Spelling drops invisible characters such as soft hyphens, so they may stand between any two letters.
    Regex::new(&format!("(?i){}|{FOLDED_LETTERS}", letters.join(r"[\p{Cf}_]*"))).ok()
}

/// An item for each time that a token met the context, with the context's position if it is a token.
fn meetings(
    design: &Design,
    sentence: &Sentence,
    documents: &Documents,
    position: usize,
    context: Option<&[u8]>,
) -> Vec<Option<usize>> {
    let Some(context) = context else { return vec![None] };
    match design.context {
        ContextKind::Window => contexts::window(design, position, sentence.len())
            .filter(|near| near.side.column(design, sentence.word(near.position)) == context)
            .map(|near| Some(near.position))
            .collect(),
        ContextKind::Dependency | ContextKind::Linked => contexts::dependencies(design, sentence)
            .filter(|(token, _, name)| *token == position && name == context)
            .map(|(_, other, _)| Some(other))
            .collect(),
        ContextKind::Documents => Vec::from_iter((documents.name().as_bytes() == context).then_some(None)),
    }
}

fn excerpt(
    sentence: &Sentence,
    position: usize,
    other: Option<usize>,
    reach: usize,
    file: String,
    line: u64,
) -> ConcordanceLine {
    let whole = sentence.text();
    let word = sentence.span(position);
    let first = position.saturating_sub(reach).min(other.unwrap_or(position));
    let last = (position + reach).max(other.unwrap_or(position));
    let start = if first > 0 { sentence.span(first).start } else { whole.len() - whole.trim_ascii_start().len() };
    let end = if last + 1 < sentence.len() { sentence.span(last).end } else { whole.trim_ascii_end().len() };
    let start = start.min(sentence.span(first).start);
    let end = end.max(sentence.span(last.min(sentence.len() - 1)).end);
    let shown = |range: Range<usize>| text::from_bytes(&whole[range]).replace('\t', " ");
    let context = other.filter(|&other| sentence.stand_apart(position, other)).map(|other| {
        let (side, from) = if other < position { (Side::Left, start) } else { (Side::Right, word.end) };
        let span = sentence.span(other);
        (side, shown(from..span.start).len()..shown(from..span.end).len())
    });
    ConcordanceLine {
        file,
        line,
        left: shown(start..word.start),
        right: shown(word.end..end),
        word: shown(word),
        context,
    }
}
