//! Sentences of CoNLL-U, the format of Universal Dependencies.

use super::Tokeniser;
use super::blocks::Passage;
use super::sentence::{Link, Sentence};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::model::TokenForm;
use crate::text;

const CONTENT_TAGS: [&[u8]; 5] = [b"NOUN", b"PROPN", b"VERB", b"ADJ", b"ADV"];

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_word_line(line: &[u8]) -> bool {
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

/// The place after each blank line.
pub(super) fn sentence_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text).filter_map(move |end| {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        line.trim_ascii_start().is_empty().then_some(start)
    })
}

/// Whether a sentence's comments say that it opens a document.
pub(super) fn opens_document(sentence: &[u8]) -> bool {
    lines(sentence).any(|line| line.strip_prefix(b"#").is_some_and(|rest| rest.trim_ascii().starts_with(b"newdoc")))
}

/// Fills `sentence` with the words that have whole-number ids. Its text is their forms, spaced as the file says.
pub(super) fn read(tokeniser: &Tokeniser, passage: Passage, source: &Source, sentence: &mut Sentence) -> Result<()> {
    let design = tokeniser.design;
    // For each word: its position if it is a token, its head's id, its relation and its line.
    let mut words = Vec::new();
    for (line_number, line) in (passage.line..).zip(lines(passage.text)).filter(|(_, line)| is_word_line(line)) {
        let fail = |message: String| {
            Error::new(message).at_line(source, line_number).hint(
                "CoNLL-U has a word a line, numbered from 1, in ten fields with tabs between; a blank line ends a sentence",
            )
        };
        let [id, form, lemma, tag, _, _, head, relation, _, misc] =
            fields(line).map_err(|found| fail(format!("expected 10 fields, found {found}")))?;
        if id.contains(&b'-') || id.contains(&b'.') {
            continue;
        }
        if number(id) != Some(words.len() + 1) {
            return Err(fail(format!("expected word {}, found {}", words.len() + 1, text::from_bytes(id))));
        }
        let span = sentence.text.len()..sentence.text.len() + form.len();
        sentence.text.extend_from_slice(form);
        if !misc.split(|&byte| byte == b'|').any(|note| note == b"SpaceAfter=No") {
            sentence.text.push(b' ');
        }
        let is_punctuation = || tag == b"PUNCT" || (tag == b"_" && form.iter().all(u8::is_ascii_punctuation));
        let wanted =
            if design.content_words { CONTENT_TAGS.contains(&tag) } else { design.tokenised || !is_punctuation() };
        let word = if design.token == TokenForm::Lemma && lemma != b"_" { lemma } else { form };
        let kept = wanted && !tokeniser.is_stop_word(form) && tokeniser.push(word, span, sentence);
        if kept
            && design.token == TokenForm::Tagged
            && let Some(token) = sentence.tokens.last_mut()
        {
            sentence.spellings.extend([b"/", tag].concat());
            token.spelling.end = sentence.spellings.len();
        }
        words.push((kept.then(|| sentence.len() - 1), head, relation, line_number));
    }
    for &(position, head, relation, line_number) in words.iter().filter(|_| design.follows_dependencies()) {
        let head = number(head).filter(|&head| head <= words.len()).ok_or_else(|| {
            Error::new(format!("the head, {}, is not a word of this sentence", text::from_bytes(head)))
                .at_line(source, line_number)
                .hint("dependency contexts need a parse in the seventh and eighth fields")
        })?;
        let head = head.checked_sub(1).and_then(|head| words[head].0);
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
