//! Sentences of CoNLL-U, the format of Universal Dependencies.

use std::ops::Range;

use super::Tokeniser;
use super::blocks::Passage;
use super::sentence::{Link, Sentence};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::model::{Design, TokenForm};
use crate::text;

const CONTENT_TAGS: [&[u8]; 5] = [b"NOUN", b"PROPN", b"VERB", b"ADJ", b"ADV"];

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

pub(super) fn is_word_line(line: &[u8]) -> bool {
    !line.starts_with(b"#") && !line.trim_ascii().is_empty()
}

/// The ten fields of a line, or how many it has.
fn fields(line: &[u8]) -> Result<[&[u8]; 10], usize> {
    let fields: Vec<_> = line.trim_ascii().split(|&byte| byte == b'\t').collect();
    fields.try_into().map_err(|fields: Vec<_>| fields.len())
}

fn number(field: &[u8]) -> Option<usize> {
    str::from_utf8(field).ok()?.parse().ok()
}

/// Whether a file starts as CoNLL-U does: one of its first lines, comments apart, is the first word of a sentence.
pub(super) fn recognises(start: &[u8]) -> bool {
    let is_first_word = |fields: [&[u8]; 10]| fields[0] == b"1" && (fields[6] == b"_" || number(fields[6]).is_some());
    lines(start).filter(|line| is_word_line(line)).take(3).any(|line| fields(line).is_ok_and(is_first_word))
}

/// Whether a sentence's comments say that it opens a document.
pub(super) fn opens_document(sentence: &[u8]) -> bool {
    lines(sentence).any(|line| line.strip_prefix(b"#").is_some_and(|rest| rest.trim_ascii().starts_with(b"newdoc")))
}

/// A token of the text that the treebank takes as several words, such as *didn't* or *del*.
#[derive(Default)]
struct Contraction {
    /// The id of its last word.
    last: usize,
    span: Range<usize>,
    /// The end of it that its words so far have not spelt out.
    rest: Range<usize>,
}

impl Contraction {
    /// Where its next word stands: in its own letters if it has them, as *n't* does, or else in the whole.
    fn span_of(&mut self, form: &[u8], id: usize, text: &[u8]) -> Range<usize> {
        let rest = &text[self.rest.clone()];
        let is_spelt_out = if id == self.last { rest == form } else { rest.starts_with(form) };
        let start = self.rest.start;
        if is_spelt_out {
            self.rest.start += form.len();
            start..self.rest.start
        } else {
            self.rest.start = self.rest.end;
            self.span.clone()
        }
    }
}

/// Adds a token to the text, and says where it stands.
fn write(form: &[u8], misc: &[u8], text: &mut Vec<u8>) -> Range<usize> {
    let span = text.len()..text.len() + form.len();
    text.extend_from_slice(form);
    if !misc.split(|&byte| byte == b'|').any(|note| note == b"SpaceAfter=No") {
        text.push(b' ');
    }
    span
}

struct Word<'a> {
    /// Its position in the sentence, if it is a token.
    position: Option<usize>,
    head: &'a [u8],
    relation: &'a [u8],
    line: u64,
}

/// Fills `sentence` with the words that have whole-number ids. Its text is the sentence as it was written.
pub(super) fn read(tokeniser: &Tokeniser, passage: Passage, source: &Source, sentence: &mut Sentence) -> Result<()> {
    let design = tokeniser.design;
    let mut words = Vec::new();
    let mut contraction = Contraction::default();
    for (line_number, line) in (passage.line..).zip(lines(passage.text)).filter(|(_, line)| is_word_line(line)) {
        let fail = |message: String| {
            Error::new(message).at_line(source, line_number).hint(
                "CoNLL-U has a word a line, numbered from 1, in ten fields with tabs between; a blank line ends a sentence",
            )
        };
        let [id, form, lemma, tag, _, _, head, relation, _, misc] =
            fields(line).map_err(|found| fail(format!("expected 10 fields, found {found}")))?;
        if let Some(dash) = memchr::memchr(b'-', id) {
            let span = write(form, misc, &mut sentence.text);
            contraction = Contraction { last: number(&id[dash + 1..]).unwrap_or(0), rest: span.clone(), span };
            continue;
        }
        if id.contains(&b'.') {
            continue;
        }
        if number(id) != Some(words.len() + 1) {
            return Err(fail(format!("expected word {}, found {}", words.len() + 1, text::from_bytes(id))));
        }
        let span = if words.len() < contraction.last {
            contraction.span_of(form, words.len() + 1, &sentence.text)
        } else {
            write(form, misc, &mut sentence.text)
        };
        let is_punctuation = || tag == b"PUNCT" || (tag == b"_" && form.iter().all(u8::is_ascii_punctuation));
        let wanted =
            if design.content_words { CONTENT_TAGS.contains(&tag) } else { design.tokenised || !is_punctuation() };
        let word = if design.token == TokenForm::Lemma && lemma != b"_" { lemma } else { form };
        let kept = wanted && tokeniser.push_as(word, tokeniser.is_stop_word(form), span, sentence);
        if kept
            && design.token == TokenForm::Tagged
            && let Some(token) = sentence.tokens.last_mut()
        {
            sentence.spellings.extend([b"/", tag].concat());
            token.spelling.end = sentence.spellings.len();
        }
        words.push(Word { position: kept.then(|| sentence.len() - 1), head, relation, line: line_number });
    }
    if design.follows_dependencies() { link(&words, design, source, sentence) } else { Ok(()) }
}

fn link(words: &[Word], design: &Design, source: &Source, sentence: &mut Sentence) -> Result<()> {
    for &Word { position, head, relation, line } in words {
        let head = number(head).filter(|&head| head <= words.len()).ok_or_else(|| {
            Error::new(format!("the head, {}, is not a word of this sentence", text::from_bytes(head)))
                .at_line(source, line)
                .hint("dependency contexts need a parse in the seventh and eighth fields")
        })?;
        let head = head.checked_sub(1).and_then(|head| words[head].position);
        if let Some((dependent, head)) = position.zip(head)
            && (design.relations.is_empty() || design.relations.iter().any(|chosen| covers(chosen, relation)))
        {
            let start = sentence.spellings.len();
            sentence.spellings.extend_from_slice(relation);
            sentence.links.push(Link { head, dependent, relation: start..sentence.spellings.len() });
        }
    }
    Ok(())
}

/// `nsubj` covers itself and its subtypes, such as `nsubj:pass`.
fn covers(chosen: &str, relation: &[u8]) -> bool {
    relation.split_at_checked(chosen.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(chosen.as_bytes()) && matches!(rest.first(), None | Some(b':'))
    })
}
