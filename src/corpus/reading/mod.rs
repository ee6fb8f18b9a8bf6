//! From a file as it comes to lines of the text in it.
//!
//! A file's layout is told from its start. Prose then passes through the steps of [`Cleaning`] that its own first
//! lines call for, so every reading of a file gives the same lines, whoever asks.

mod gutenberg;
mod lines;
mod markup;
mod other_markup;
mod parsed;
mod subtitles;
#[cfg(test)]
mod tests;
mod unwrap;

use std::io::Read;

pub(super) use self::lines::{Joint, LONGEST_PART, Line, Lines, TableRow};
use crate::error::{Error, Result};
use crate::input::{self, Source};
use crate::job::Job;
use crate::model::{Cleaning, Design, TokenForm};

/// How much of a file's start tells its layout.
const START: usize = 1 << 16;
/// How much of a text tells whether it is wrapped or from Project Gutenberg. A table of contents must not fill it.
const SAMPLE: usize = 1 << 18;

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextLayout {
    Prose,
    /// A sentence in the ten columns of CoNLL-U.
    Conllu,
}

/// Something about a file that its user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Remark {
    /// It is in this markup, whose commands are counted as words.
    OtherMarkup(&'static str),
}

/// A file that is being read.
pub(super) struct Text<'a> {
    pub layout: TextLayout,
    pub lines: Lines<'a>,
    pub remark: Option<Remark>,
}

/// Opens one of a corpus's sources.
pub(super) fn open<'a>(source: &Source, design: &'a Design, job: &Job) -> Result<Text<'a>> {
    let start = start_of(source, design)?;
    if input::is_binary(&start) {
        let error = Error::new("this is not a text file");
        return Err(error.hint("a corpus is plain text or CoNLL-U; for UTF-16, add --encoding utf-16le"));
    }
    let stream = source.open_text(design.encoding, job)?;
    if let Some(columns) = parsed::Columns::of(&start, design)? {
        let lines = parsed::sentences(lines::split(stream), columns);
        return Ok(Text { layout: TextLayout::Conllu, lines, remark: None });
    }
    if let Some(option) = option_that_needs_a_parse(design).filter(|_| !start.is_empty()) {
        let error = Error::new(format!("{option} needs parsed text, and this is not CoNLL-U"));
        return Err(error.hint("parse it first, with UDPipe, Stanza or spaCy, or leave the option out"));
    }
    if !design.does(Cleaning::Markup) {
        return prose(lines::split(stream), design);
    }
    other_markup::refuse_unreadable(&start)?;
    if let Some(kind) = subtitles::Kind::of(&start) {
        let lines = subtitles::cues(lines::split(stream), kind);
        return Ok(Text { layout: TextLayout::Prose, lines, remark: None });
    }
    match markup::Language::of(&start, &extension(source)) {
        Some(language) => prose(markup::lines(stream, language), design),
        None => prose(lines::split(stream), design),
    }
}

/// A file's first bytes, decoded, with `\n` for every line end.
fn start_of(source: &Source, design: &Design) -> Result<Vec<u8>> {
    let stream = source.open_text(design.encoding, &Job::default())?.take(START as u64);
    let mut start = Vec::new();
    for line in lines::split(Box::new(stream)) {
        start.extend(line?.text);
    }
    Ok(start)
}

/// The end of a file's name, before any that names its compression, in lower case.
fn extension(source: &Source) -> String {
    let name = source.file_name().to_lowercase();
    let ends = name.split('.').skip(1).filter(|end| !["gz", "bz2", "xz", "zst"].contains(end));
    ends.last().unwrap_or_default().into()
}

/// Lines of prose, after the steps that they call for.
fn prose<'a>(mut lines: Lines<'a>, design: &Design) -> Result<Text<'a>> {
    let mut sample = lines::sample(&mut lines, SAMPLE)?;
    let is_gutenberg = design.does(Cleaning::Gutenberg) && gutenberg::recognises(&sample);
    if is_gutenberg {
        lines = gutenberg::book(lines::rejoined(sample, lines));
        sample = lines::sample(&mut lines, SAMPLE)?;
    }
    let other = design.does(Cleaning::Markup).then(|| other_markup::name(&sample)).flatten();
    // Project Gutenberg's editors put broken words together, so a hyphen that is left belongs to its word.
    let wrapping = design.does(Cleaning::Unwrap).then(|| unwrap::Wrapping::of(&sample, !is_gutenberg)).flatten();
    lines = lines::rejoined(sample, lines);
    if let Some(wrapping) = wrapping {
        lines = wrapping.paragraphs(lines);
    }
    Ok(Text { layout: TextLayout::Prose, lines, remark: other.map(Remark::OtherMarkup) })
}

fn option_that_needs_a_parse(design: &Design) -> Option<&'static str> {
    if design.follows_dependencies() {
        Some("a dependency context")
    } else if design.token != TokenForm::Form {
        Some("--token")
    } else {
        design.content_words.then_some("--content-words")
    }
}
