//! From a path to its reader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::collection::arrow::folder::Shards;
use super::collection::json;
use super::format::Format;
use super::options::ReadOptions;
use super::reading::{Loaded, Reading};
use super::{archive, detect, folder, refusal, rows};
use crate::corpus;
use crate::error::{At, Result};
use crate::input::zip::{self, ZipMember};
use crate::input::{self, Head, Source};
use crate::job::Job;
use crate::model::Model;

/// What a path turned out to hold.
#[expect(clippy::large_enum_variant, reason = "one is made for each file, and taken apart at once")]
pub enum Content {
    /// Vectors or counts.
    Model {
        /// The model.
        model: Model,
        /// The format whose reader read it.
        format: Format,
        /// What the user should know of how it was read.
        notes: Vec<String>,
    },
    /// Prose or CoNLL-U, still to be counted.
    Corpus(Source),
    /// A folder that is no checkpoint.
    Folder(PathBuf),
}

/// Reads a file, a folder, or standard input for `-`.
pub fn read(path: &Path, options: &ReadOptions, job: &Job) -> Result<Content> {
    if input::is_stdin(path) || !path.is_dir() {
        return read_source(Source::named(path, job)?, options, job);
    }
    if options.format != Some(Format::Text)
        && let Some(entry) = folder::entry(path).at(path.display())?
    {
        return read(&entry, options, job);
    }
    if options.format != Some(Format::Text)
        && let Some(shards) = Shards::in_folder(path, options, job)?
        && !shards.are_a_series(options)
    {
        options.confirm_format(shards.format);
        let Loaded { model, notes } = shards.read(options, job).at(path.display())?;
        return Ok(Content::Model { model, format: shards.format, notes });
    }
    // The caller applies these two to the files in the folder, so they count as used.
    options.format();
    options.encoding();
    Ok(Content::Folder(path.into()))
}

/// Reads a file or bytes in memory, in the format that its content shows.
pub fn read_source(source: Source, options: &ReadOptions, job: &Job) -> Result<Content> {
    match zip::members(&source)? {
        Some(members) => read_archive(&source, &members, options, job).at(&source),
        None => read_file(&source, options, job).at(&source),
    }
}

fn read_archive(source: &Source, members: &[Arc<ZipMember>], options: &ReadOptions, job: &Job) -> Result<Content> {
    if let Some(format) = detect::by_members(members) {
        options.confirm_format(format);
        return read_as(format, &Reading { source, head: &Head::of(source, None)?, members, options, job });
    }
    refusal::by_members(members)?;
    let (member, options) = archive::choose(members, options, job)?;
    read_file(&member, &options, job).at(&member)
}

fn read_file(source: &Source, options: &ReadOptions, job: &Job) -> Result<Content> {
    let head = Head::of(source, options.encoding)?;
    let format = if let Some(format) = detect::by_name(source) {
        options.confirm_format(format);
        format
    } else if let Some(format) = options.format() {
        format
    } else {
        match detect::by_content(&head, &source.file_name()) {
            Ok(Format::Text) | Err(_) if options.vector.is_some() && json::document::is_document(&head) => Format::Json,
            Ok(Format::Text) | Err(_) if options.vector.is_some() && json::lines::has_objects(&head) => {
                Format::JsonLines
            }
            Ok(Format::Counts) if options.vector.is_some() => Format::Csv,
            Err(_) if corpus::holds_documents(source) => Format::Text,
            format => format?,
        }
    };
    read_as(format, &Reading { source, head: &head, members: &[], options, job })
}

fn read_as(format: Format, reading: &Reading) -> Result<Content> {
    let Some(read) = format.spec().read else {
        // The caller decodes the prose, so the encoding counts as used.
        reading.options.encoding();
        return Ok(Content::Corpus(reading.source.clone()));
    };
    let loaded = read(reading)?;
    Ok(Content::Model { model: rows::first(loaded.model, reading.options.first)?, format, notes: loaded.notes })
}
