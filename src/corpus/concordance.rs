//! The lines of text behind a word, a phrase or a count.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use serde::Serialize;

use super::blocks::{Passage, blocks};
use super::contexts::{self, Documents};
use super::keyword::Matcher;
use super::verify::VerifiedText;
use super::{Keyword, Sentence, Side, Tokeniser};
use crate::error::Result;
use crate::input::Source;
use crate::job::Job;
use crate::model::{ContextKind, CorpusLink, Design, Named};
use crate::text;

/// How many words beside the keyword decide a line's place in a sorted concordance.
const SORTED_WORDS: usize = 5;

/// The order of a concordance's lines. Lines that tie stay in the order of the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LineOrder {
    /// As they stand in the text.
    #[default]
    Text,
    /// By the words before the keyword, the nearest first.
    Left,
    /// By the words after it.
    Right,
    /// By the keyword itself, which varies under a pattern, and then by the words after it.
    Word,
}

impl Named for LineOrder {
    const NAMES: &[(Self, &str)] =
        &[(Self::Text, "text"), (Self::Left, "left"), (Self::Right, "right"), (Self::Word, "word")];
}

/// Which lines to keep, and how much of each.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The most lines.
    pub lines: usize,
    /// The order in which they are the first.
    pub order: LineOrder,
    /// How many tokens are shown to each side of the word, unless its context stands further off.
    pub reach: usize,
}

impl Extent {
    /// The reach that fills a line.
    pub const USUAL_REACH: usize = 16;

    /// The first lines of the text, with the usual reach.
    pub fn lines(lines: usize) -> Self {
        Self { lines, order: LineOrder::Text, reach: Self::USUAL_REACH }
    }
}

/// Occurrences of a keyword.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Concordance {
    /// One line for each occurrence; with a context, one for each time that the pair was counted.
    pub lines: Vec<ConcordanceLine>,
    /// Whether these are all.
    pub complete: bool,
    /// How many there are in all, if the whole text was read.
    pub total: Option<usize>,
}

/// A keyword in its place. `left`, `word` and `right` run together give the text, which is not yet escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConcordanceLine {
    /// The file.
    pub file: String,
    /// The line, from 1. For CoNLL-U, the line on which the sentence starts.
    pub line: u64,
    /// The document, as a table of documents would name its column.
    pub document: String,
    /// The text before the keyword.
    pub left: String,
    /// The keyword as it is written there.
    pub word: String,
    /// The text after it.
    pub right: String,
    /// The bytes of `left` or `right` that are the context, if one was asked for and it is a word.
    pub context: Option<(Side, Range<usize>)>,
}

/// Finds the occurrences of a keyword, or of a keyword with a context, as counting found them.
///
/// `context` is the name of a column: a word, `left-the`, `nsubj-of-bite` or a document. It fails if the files are
/// not the text that was counted. Memory follows the number of lines that are kept, even when they are sorted.
pub fn concordance(
    link: &CorpusLink,
    keyword: &Keyword,
    context: Option<&[u8]>,
    extent: Extent,
    job: &Job,
) -> Result<Concordance> {
    let mut first = FirstLines { extent, kept: Vec::new(), cutoff: None, seen: 0 };
    search(link, keyword, context, extent.reach, job, |hit| first.offer(hit))?;
    Ok(first.finish())
}

/// How often a keyword occurs in the text.
pub(super) fn occurrences(link: &CorpusLink, keyword: &Keyword, job: &Job) -> Result<u64> {
    let mut count = 0;
    search(link, keyword, None, 0, job, |_| {
        count += 1;
        ControlFlow::Continue(())
    })?;
    Ok(count)
}

/// The lines that come first in some order, among those that have been seen.
struct FirstLines {
    extent: Extent,
    /// Each line after its sort key.
    kept: Vec<(String, ConcordanceLine)>,
    /// The least key that is known to come too late.
    cutoff: Option<String>,
    seen: usize,
}

impl FirstLines {
    fn offer(&mut self, hit: &Hit) -> ControlFlow<()> {
        self.seen += 1;
        if self.stopped_early() {
            return ControlFlow::Break(());
        }
        let key = hit.sort_key(self.extent.order);
        if self.cutoff.as_ref().is_none_or(|cutoff| key < *cutoff) {
            self.kept.push((key, hit.line(self.extent.reach)));
        }
        if self.kept.len() > self.extent.lines.saturating_mul(2) {
            self.trim();
        }
        ControlFlow::Continue(())
    }

    fn stopped_early(&self) -> bool {
        self.extent.order == LineOrder::Text && self.seen > self.extent.lines
    }

    fn trim(&mut self) {
        self.kept.sort_by(|(a, _), (b, _)| a.cmp(b));
        if let Some((key, _)) = self.kept.get(self.extent.lines) {
            self.cutoff = Some(key.clone());
        }
        self.kept.truncate(self.extent.lines);
    }

    fn finish(mut self) -> Concordance {
        self.trim();
        Concordance {
            complete: self.seen == self.kept.len(),
            total: (!self.stopped_early()).then_some(self.seen),
            lines: self.kept.into_iter().map(|(_, line)| line).collect(),
        }
    }
}

/// One occurrence, while its passage is at hand.
struct Hit<'a> {
    sentence: &'a Sentence,
    /// The positions of the keyword's tokens.
    tokens: Range<usize>,
    /// The position of the context, if it is a token.
    context: Option<usize>,
    source: &'a Source,
    line: u64,
    documents: &'a Documents,
}

/// Shows each occurrence to `visit`, in the order of the text, with `reach` tokens at hand to each side.
fn search(
    link: &CorpusLink,
    keyword: &Keyword,
    context: Option<&[u8]>,
    reach: usize,
    job: &Job,
    mut visit: impl FnMut(&Hit) -> ControlFlow<()>,
) -> Result<()> {
    let text = VerifiedText::of(link, job)?;
    // A cell's lines follow the table. Anything else is looked for among the words as they stand in the text.
    let design = match context {
        None if !keyword.is_token() => {
            &Design { stop_words: Vec::new(), content_words: false, phrases: Arc::default(), ..link.design.clone() }
        }
        _ => &link.design,
    };
    let tokeniser = Tokeniser::new(design);
    let matcher = Matcher::new(keyword, &tokeniser)?;
    let sieve = matcher.sieve();
    let margin = design.window.max(reach).max(SORTED_WORDS) + matcher.longest();
    let mut documents = Documents::new(design, text.sources);
    let mut sentence = Sentence::default();
    // Of a line that comes in parts: the text that later windows can reach, and how many of its tokens are done.
    let mut carried = Vec::new();
    let mut done = 0;
    for block in blocks(text.sources, design, "searching the corpus", job)? {
        let block = block?;
        let source = &text.sources[block.source];
        for passage in block.passages() {
            documents.enter(block.source, passage);
            let whole = carried.is_empty() && !passage.continues;
            if whole && sieve.as_ref().is_some_and(|sieve| !sieve.is_match(passage.text)) {
                continue;
            }
            let offset = passage.offset.saturating_sub(carried.len());
            carried.extend_from_slice(passage.text);
            let with_carried = Passage { text: &carried, offset, ..passage };
            tokeniser.read(with_carried, source, &mut sentence)?;
            let ready = sentence.len().saturating_sub(if passage.continues { margin } else { 0 }).max(done);
            for tokens in (done..ready).filter_map(|position| matcher.match_at(&sentence, position)) {
                let line = with_carried.line_at(sentence.span(tokens.start).start);
                let mut hit = Hit { sentence: &sentence, tokens, context: None, source, line, documents: &documents };
                for position in hit.meetings(design, context) {
                    hit.context = position;
                    if visit(&hit).is_break() {
                        return text.check_unchanged();
                    }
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
    text.check_unchanged()
}

impl Hit<'_> {
    /// An item for each time that the keyword met the context, with the context's position if it is a token.
    fn meetings(&self, design: &Design, context: Option<&[u8]>) -> Vec<Option<usize>> {
        let Some(context) = context else { return vec![None] };
        let Self { sentence, tokens, .. } = self;
        match design.context {
            ContextKind::Window => {
                let window = |position, side| {
                    contexts::window(design, position, sentence.len()).filter(move |near| near.side == side)
                };
                let around = window(tokens.start, Side::Left).chain(window(tokens.end - 1, Side::Right));
                around
                    .filter(|near| near.side.column(design, sentence.word(near.position)) == context)
                    .map(|near| Some(near.position))
                    .collect()
            }
            ContextKind::Dependency | ContextKind::Linked => contexts::dependencies(design, sentence)
                .filter(|(token, _, name)| tokens.contains(token) && name == context)
                .map(|(_, other, _)| Some(other))
                .collect(),
            ContextKind::Documents if self.documents.name().as_bytes() == context => vec![None],
            ContextKind::Documents => Vec::new(),
        }
    }

    /// The words that place its line in an order, in lower case. A NUL after each sorts `a z` before `ab`.
    fn sort_key(&self, order: LineOrder) -> String {
        let Range { start, end } = self.tokens;
        let furthest = self.sentence.len().min(end + SORTED_WORDS);
        let word = |position| text::from_bytes(self.sentence.word(position)).to_lowercase() + "\0";
        match order {
            LineOrder::Text => String::new(),
            LineOrder::Left => (0..start).rev().take(SORTED_WORDS).map(word).collect(),
            LineOrder::Right => (end..furthest).map(word).collect(),
            LineOrder::Word => (start..furthest).map(word).collect(),
        }
    }

    /// The bytes of the text that hold `reach` tokens to each side, and the context. At an end of the passage they
    /// take in its punctuation.
    fn shown_bytes(&self, reach: usize) -> Range<usize> {
        let sentence = self.sentence;
        let whole = sentence.text();
        let context = self.context.unwrap_or(self.tokens.start);
        let first = self.tokens.start.saturating_sub(reach).min(context);
        let last = (self.tokens.end - 1 + reach).max(context).min(sentence.len() - 1);
        let mut bytes = sentence.span(first).start..sentence.span(last).end;
        if first == 0 {
            bytes.start = bytes.start.min(whole.len() - whole.trim_ascii_start().len());
        }
        if last == sentence.len() - 1 {
            bytes.end = bytes.end.max(whole.trim_ascii_end().len());
        }
        bytes
    }

    fn line(&self, reach: usize) -> ConcordanceLine {
        let sentence = self.sentence;
        let shown = |bytes: Range<usize>| text::from_bytes(&sentence.text()[bytes]).replace('\t', " ");
        let Range { start, end } = self.shown_bytes(reach);
        let word = sentence.span(self.tokens.start).start..sentence.span(self.tokens.end - 1).end;
        let context = self.context.map(|position| sentence.span(position)).and_then(|span| {
            let within = |from: usize| shown(from..span.start).len()..shown(from..span.end).len();
            if span.end <= word.start {
                Some((Side::Left, within(start)))
            } else if span.start >= word.end {
                Some((Side::Right, within(word.end)))
            } else {
                None
            }
        });
        ConcordanceLine {
            file: self.source.to_string(),
            line: self.line,
            document: self.documents.name(),
            left: shown(start..word.start),
            right: shown(word.end..end),
            word: shown(word),
            context,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::{Counting, count};

    const TEXT: &str = "The State of the Union is well-known.\nA state, and a union: free states, freedom's cause.";

    fn link(text: &str, design: Design) -> CorpusLink {
        let counting = Counting { design, ..Counting::default() };
        count(&[Source::held("text", text.to_owned())], &counting, &Job::default()).unwrap().corpus.unwrap()
    }

    fn found(link: &CorpusLink, keyword: Result<Keyword>, context: Option<&str>) -> Vec<String> {
        let found =
            concordance(link, &keyword.unwrap(), context.map(str::as_bytes), Extent::lines(99), &Job::default());
        found.unwrap().lines.into_iter().map(|line| line.word).collect()
    }

    #[test]
    fn phrases_and_patterns_match_whole_words_in_any_case() {
        let link = link(TEXT, Design::default());
        assert_eq!(found(&link, Keyword::phrase("state of THE union"), None), ["State of the Union"]);
        assert_eq!(found(&link, Keyword::phrase("is well-known"), None), ["is well-known"]);
        assert_eq!(found(&link, Keyword::phrase("free*"), None), ["free", "freedom's"]);
        assert_eq!(
            found(&link, Keyword::phrase("state * * union"), None),
            ["State of the Union", "state, and a union"]
        );
        assert_eq!(found(&link, Keyword::regex("a|free States?"), None), ["A state", "free states"]);
        assert!(found(&link, Keyword::phrase("known a"), None).is_empty());
        assert!(occurrences(&link, &Keyword::regex("a)(b").unwrap(), &Job::default()).is_err());
    }

    #[test]
    fn a_phrase_keeps_its_stop_words_and_has_a_window_at_each_end() {
        let stop_words = ["of", "the", "and", "a"].map(String::from).into();
        let stopped = link(TEXT, Design { stop_words, ..Design::default() });
        assert_eq!(found(&stopped, Keyword::phrase("state of the union"), None), ["State of the Union"]);
        let narrow = link("x a b x x\nx y a b y", Design { window: 1, ..Design::default() });
        assert_eq!(found(&narrow, Keyword::phrase("a b"), Some("x")).len(), 2);
    }

    #[test]
    fn the_first_lines_of_a_sort_are_those_of_a_plain_sort_even_across_blocks() {
        let mut random = fastrand::Rng::with_seed(5);
        let words: Vec<&str> = (0..3000).map(|_| ["a", "ab", "b", "c"][random.usize(..4)]).collect();
        let link = link(&words.join(" "), Design::default());
        let keyword = Keyword::phrase("a b").unwrap();
        let lines = |lines, order| {
            concordance(&link, &keyword, None, Extent { lines, order, reach: 5 }, &Job::default()).unwrap()
        };
        let mut all = lines(usize::MAX, LineOrder::Text).lines;
        assert_eq!(all.len(), words.windows(2).filter(|pair| *pair == ["a", "b"]).count());
        let mut by_left = all.clone();
        by_left.sort_by(|a, b| a.left.split_whitespace().rev().cmp(b.left.split_whitespace().rev()));
        assert_eq!(lines(7, LineOrder::Left).lines, by_left[..7]);
        all.sort_by(|a, b| a.right.split_whitespace().cmp(b.right.split_whitespace()));
        let sorted = lines(7, LineOrder::Right);
        assert_eq!((&sorted.lines[..], sorted.total, sorted.complete), (&all[..7], Some(all.len()), false));
    }
}
