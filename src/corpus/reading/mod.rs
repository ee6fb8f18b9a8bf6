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
mod table;
#[cfg(test)]
mod tests;
mod unwrap;

pub(super) use self::lines::{Joint, LONGEST_PART, Line, Lines, TableRow};
use self::table::Table;
pub use self::table::{Dialect, holds_documents};
use crate::error::{Error, Result};
use crate::input::{self, Head, Source};
use crate::job::Job;
use crate::model::{Cleaning, Design, TokenForm};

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
    /// It is a table, whose text is in these columns.
    TextColumns(String),
    /// It gives no text, for this reason.
    Unreadable(Error),
}

/// A file that is being read.
pub(super) struct Text<'a> {
    pub layout: TextLayout,
    pub lines: Lines<'a>,
    pub remark: Option<Remark>,
}

impl<'a> Text<'a> {
    fn unreadable(reason: Error) -> Self {
        Self {
            layout: TextLayout::Prose,
            lines: Box::new(std::iter::empty()),
            remark: Some(Remark::Unreadable(reason)),
        }
    }
}

/// Opens one of a corpus's sources.
pub(super) fn open<'a>(source: &Source, design: &'a Design, job: &Job) -> Result<Text<'a>> {
    let head = Head::of(source, design.encoding)?;
    if input::is_binary(&head.text) {
        let error = Error::new("this is not a text file");
        return Err(error.hint("a corpus is plain text or CoNLL-U; for UTF-16, add --encoding utf-16le"));
    }
    let start = start_of(&head)?;
    let extension = extension(source);
    let stream = source.open_text(design.encoding, job)?;
    let columns = parsed::Columns::of(&start, design)?;
    let is_empty = start.trim_ascii().is_empty();
    if let Some(option) = option_that_needs_a_parse(design).filter(|_| columns.is_none() && !is_empty) {
        let error = Error::new(format!("{option} needs parsed text, and this is not CoNLL-U"));
        return Err(error.hint("parse it first, with UDPipe, Stanza or spaCy, or leave the option out"));
    }
    if design.does(Cleaning::Tables)
        && columns.is_none()
        && let Some(table) = Table::of(&head, &extension, design)
    {
        return Ok(table.read(stream, &head, design));
    }
    if let Some(reason) = other_markup::refusal(&start, design).or_else(|| lacks_columns(design).filter(|_| !is_empty))
    {
        return Ok(Text::unreadable(reason));
    }
    if let Some(columns) = columns {
        let lines = parsed::sentences(lines::split(stream), columns);
        return Ok(Text { layout: TextLayout::Conllu, lines, remark: None });
    }
    let takes_markup_off = design.does(Cleaning::Markup);
    if let Some(kind) = subtitles::Kind::of(&start).filter(|_| takes_markup_off) {
        let lines = subtitles::cues(lines::split(stream), kind);
        return Ok(Text { layout: TextLayout::Prose, lines, remark: None });
    }
    let mut lines = match markup::Language::of(&start, &extension).filter(|_| takes_markup_off) {
        Some(language) => markup::lines(stream, language),
        None => lines::split(stream),
    };
    let sample = lines::sample(&mut lines, SAMPLE)?;
    let remark = takes_markup_off.then(|| other_markup::name(&sample)).flatten().map(Remark::OtherMarkup);
    Ok(Text { layout: TextLayout::Prose, lines: prose(lines::rejoined(sample, lines), design)?, remark })
}

/// A file's first lines, each ending in `\n`.
fn start_of(head: &Head) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    for line in lines::split(Box::new(std::io::Cursor::new(head.text.clone()))) {
        start.extend(line?.text);
    }
    Ok(start)
}

/// The error for a file that is not a table, if the design names a column.
fn lacks_columns(design: &Design) -> Option<Error> {
    let option = if design.rows.is_some() { Some("--by") } else { (!design.text.is_empty()).then_some("--text") };
    let error = Error::new(format!("{} names a column, and this is not a table", option?));
    Some(error.hint("a table of documents is CSV, TSV or JSON Lines"))
}

/// The end of a file's name, before any that names its compression, in lower case.
pub(super) fn extension(source: &Source) -> String {
    let name = source.file_name().to_lowercase();
    let ends = name.split('.').skip(1).filter(|end| !["gz", "bz2", "xz", "zst"].contains(end));
    ends.last().unwrap_or_default().into()
}

/// Lines of prose, after the steps that they call for.
fn prose<'a>(mut lines: Lines<'a>, design: &Design) -> Result<Lines<'a>> {
    let mut sample = lines::sample(&mut lines, SAMPLE)?;
    let is_gutenberg = design.does(Cleaning::Gutenberg) && gutenberg::recognises(&sample);
    if is_gutenberg {
        lines = gutenberg::book(lines::rejoined(sample, lines));
        sample = lines::sample(&mut lines, SAMPLE)?;
    }
    // Project Gutenberg's editors put broken words together, so a hyphen that is left belongs to its word.
    let wrapping = design.does(Cleaning::Unwrap).then(|| unwrap::Wrapping::of(&sample, !is_gutenberg)).flatten();
    let lines = lines::rejoined(sample, lines);
    Ok(match wrapping {
        Some(wrapping) => wrapping.paragraphs(lines),
        None => lines,
    })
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
