//! CoNLL-U and CoNLL-U Plus, as a sentence at a time in the ten usual columns.

use super::{Line, Lines};
use crate::corpus::conllu;
use crate::error::{Error, Result};
use crate::model::{Cleaning, Design, TokenForm};

const USUAL: [&str; 10] = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
const LONGEST_SENTENCE: usize = 16 << 20;

/// The columns of a parsed file.
pub(super) enum Columns {
    Usual,
    /// Those that the first line of CoNLL-U Plus declares.
    Declared(Vec<String>),
}

impl Columns {
    /// The columns of a file with this start, if it is parsed. It fails if they lack one that the design needs.
    pub fn of(start: &[u8], design: &Design) -> Result<Option<Self>> {
        let Some(names) = declared(start).filter(|_| design.cleanings.has(Cleaning::Markup)) else {
            return Ok(conllu::recognises(start).then_some(Self::Usual));
        };
        let mut needed = vec!["FORM"];
        if design.token == TokenForm::Lemma {
            needed.push("LEMMA");
        }
        if design.token == TokenForm::Tagged || design.content_words {
            needed.push("UPOS");
        }
        if design.follows_dependencies() {
            needed.extend(["HEAD", "DEPREL"]);
        }
        match needed.into_iter().find(|needed| !names.iter().any(|name| name == needed)) {
            Some(missing) => Err(Error::new(format!("this CoNLL-U Plus has no {missing} column"))
                .hint(format!("its columns are {}", names.join(", ")))),
            None => Ok(Some(Self::Declared(names))),
        }
    }
}

fn declared(start: &[u8]) -> Option<Vec<String>> {
    let first = start.trim_ascii_start().split(|&byte| byte == b'\n').next()?;
    let (key, names) = str::from_utf8(first).ok()?.strip_prefix('#')?.split_once('=')?;
    (key.trim() == "global.columns").then(|| names.split_whitespace().map(str::to_uppercase).collect())
}

/// Each sentence with its comments and the blank line after it.
pub(super) fn sentences(mut lines: Lines<'_>, columns: Columns) -> Lines<'_> {
    Box::new(std::iter::from_fn(move || {
        let sentence = next_sentence(&mut lines).transpose()?;
        Some(match &columns {
            Columns::Usual => sentence,
            Columns::Declared(names) => sentence.and_then(|sentence| in_usual_columns(&sentence, names)),
        })
    }))
}

fn next_sentence(lines: &mut Lines) -> Result<Option<Line>> {
    let mut sentence = None;
    while let Some(line) = lines.next().transpose()? {
        let sentence = sentence.get_or_insert_with(|| Line::new([], line.number));
        let starts_line = sentence.text.last().is_none_or(|&byte| byte == b'\n');
        sentence.text.extend_from_slice(&line.text);
        if starts_line && line.is_blank() {
            break;
        }
        if sentence.text.len() > LONGEST_SENTENCE {
            let error = Error::new(format!("the sentence on line {} is over 16 MB long", sentence.number));
            return Err(error.hint("CoNLL-U has a blank line after each sentence"));
        }
    }
    Ok(sentence)
}

fn in_usual_columns(sentence: &Line, names: &[String]) -> Result<Line> {
    let places = USUAL.map(|usual| names.iter().position(|name| name == usual));
    let mut rewritten = Line::new([], sentence.number);
    let mut words = 0;
    for (number, line) in (sentence.number..).zip(conllu::lines(&sentence.text)) {
        if !conllu::is_word_line(line) {
            rewritten.text.extend_from_slice(line);
            continue;
        }
        let fields: Vec<&[u8]> = line.trim_ascii().split(|&byte| byte == b'\t').collect();
        if fields.len() != names.len() {
            let message =
                format!("line {number} has {} fields, and the first line names {}", fields.len(), names.len());
            return Err(Error::new(message).hint("CoNLL-U Plus has a tab between fields, and _ for an empty one"));
        }
        words += 1;
        let id = words.to_string();
        let mut usual = places.map(|place| place.map_or(&b"_"[..], |place| fields[place]));
        if places[0].is_none() {
            usual[0] = id.as_bytes();
        }
        rewritten.text.extend(usual.join(&b'\t'));
        rewritten.text.push(b'\n');
    }
    Ok(rewritten)
}
