//! Bytes to a [`Model`] and back: one file for each format, one detector and one atomic writer.

mod atomic;
mod blocks;
mod counts;
mod csv_vectors;
mod destination;
mod detect;
mod format;
pub mod limits;
mod native;
mod number;
mod refusal;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;
mod word2vec_binary;
mod word2vec_text;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

pub use atomic::AtomicFile;
pub use destination::{Destination, Precision};
pub use format::Format;

use self::detect::Head;
use crate::error::{At, Result};
use crate::input::{Source, Stream};
use crate::job::{Job, Unit};
use crate::model::Model;

/// What a user may say about a file, where its content does not say enough.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, in place of the one that the content suggests.
    pub format: Option<Format>,
    /// The file of words that goes with a bare matrix.
    pub vocab: Option<PathBuf>,
    /// Which of several tables to read: a file in an archive, a tensor, an array or a column.
    pub member: Option<String>,
    /// Read only this many words.
    pub first: Option<usize>,
    /// The encoding of text that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<&'static Encoding>,
}

/// What a path turned out to hold.
#[expect(clippy::large_enum_variant, reason = "one is made for each file, and taken apart at once")]
pub enum Content {
    /// Vectors or counts.
    Model {
        /// The model.
        model: Model,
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
    if path != Path::new("-") && path.is_dir() {
        return Ok(Content::Folder(path.into()));
    }
    read_source(Source::named(path, job)?, options, job)
}

/// Reads a file or bytes in memory, in the format that its content shows.
pub fn read_source(source: Source, options: &ReadOptions, job: &Job) -> Result<Content> {
    let read = || {
        let head = Head::of(&source, options.encoding)?;
        let reading = Reading { source: &source, head: &head, options, job };
        let format = options.format.map_or_else(|| detect::format(&head), Ok)?;
        let loaded = match format {
            Format::Text => return Ok(Content::Corpus(source.clone())),
            Format::Native => native::read(&reading),
            Format::Word2vec => word2vec_binary::read(&reading),
            Format::Word2vecText | Format::Glove => word2vec_text::read(&reading, format),
            Format::Csv => csv_vectors::read(&reading),
            Format::Counts => counts::read(&reading),
        }?;
        Ok::<_, crate::Error>(Content::Model { model: rows::first(loaded.model, options.first), notes: loaded.notes })
    };
    read().at(&source)
}

/// A model fresh from a reader.
struct Loaded {
    model: Model,
    notes: Vec<String>,
}

/// What every reader is given.
struct Reading<'a> {
    source: &'a Source,
    head: &'a Head,
    options: &'a ReadOptions,
    job: &'a Job,
}

impl Reading<'_> {
    /// The content from its start, with progress.
    fn bytes(&self) -> Result<Stream> {
        self.job.begin(format!("reading {}", self.source), Some(self.source.size()?), Unit::Bytes);
        self.source.open(self.job)
    }

    /// The content from its start as UTF-8, with progress.
    fn text(&self) -> Result<Stream> {
        Ok(crate::input::decode(self.bytes()?, self.options.encoding))
    }
}
