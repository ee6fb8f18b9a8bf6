//! Telling a file's format, by the ways that each format declares. Names say little: a `.bin` may be any of four things.

use std::path::Path;
use std::sync::Arc;

use super::format::{Format, has_extension};
use super::refusal;
use super::registry::first_with;
use super::spec::Sniff;
use super::text::shape;
use super::text::table::separator;
use crate::error::{Error, Result};
use crate::input::zip::ZipMember;
use crate::input::{Head, Source, is_binary};

/// The format of a file that only its name shows, such as one that describes the files beside it.
pub(super) fn by_name(source: &Source) -> Option<Format> {
    let path = source.path()?;
    first_with(|sniff| match sniff {
        Sniff::Named(name) => path.ends_with(name),
        Sniff::Extension(end) => has_extension(path, &[end]),
        _ => false,
    })
}

/// The format of a zip archive that is one model, and no mere wrapping.
pub(super) fn by_members(members: &[Arc<ZipMember>]) -> Option<Format> {
    first_with(|sniff| matches!(sniff, Sniff::Archive(fits) if fits(members)))
}

/// The format of a file, or why firth does not read it. Its name only keeps a broken table from passing for prose.
pub(super) fn by_content(head: &Head, name: &str) -> Result<Format> {
    // Signatures come before the refusals, since the length of a safetensors header can begin as a pickle does.
    if let Some(format) = first_with(|sniff| matches!(sniff, Sniff::Signature(fits) if fits(head))) {
        return Ok(format);
    }
    refusal::by_signature(head)?;
    if head.lines().next().is_none() {
        return Err(
            Error::new("the file is empty").hint("check that the download or the program that wrote it finished")
        );
    }
    if let Some(format) = first_with(|sniff| matches!(sniff, Sniff::Lines(fits) if fits(head))) {
        return Ok(format);
    }
    if is_binary(&head.text) {
        let known: Vec<&str> = Format::ALL.iter().map(|format| format.title()).collect();
        return Err(refusal::unknown_binary(head, &known));
    }
    if shape::is_conllu(head) {
        return Ok(Format::Text);
    }
    if shape::is_tabular(head) {
        return table_format(head);
    }
    check_may_be_prose(Path::new(name))?;
    Ok(Format::Text)
}

/// The format of text whose lines are mostly rows of numbers.
fn table_format(head: &Head) -> Result<Format> {
    let separator = separator::of(head);
    // GloVe's format takes any table that no other does, except a list of words with their counts.
    first_with(|sniff| matches!(sniff, Sniff::Table(fits) if fits(head, separator))).ok_or_else(|| {
        Error::new("this is a list of words with a whole number each, not vectors")
            .hint("if it is the vocabulary of a matrix, open the matrix and give this with --vocab")
    })
}

/// Fails if a file is named as only models are.
fn check_may_be_prose(name: &Path) -> Result<()> {
    let formats: Vec<Format> = Format::by_extension(name).collect();
    if formats.is_empty() || formats.contains(&Format::Text) {
        return Ok(());
    }
    let extension = name.extension().unwrap_or_default().display();
    Err(Error::new(format!("this .{extension} file has no rows of numbers"))
        .hint("each row needs a label and its numbers; to count its words as prose, use --as text"))
}
