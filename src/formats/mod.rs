//! Bytes to a [`Model`] and back: one file for each format, one detector and one atomic writer.

mod archive;
mod binary;
mod detect;
mod folder;
mod format;
pub mod limits;
mod native;
mod options;
mod refusal;
mod rows;
mod tensor;
#[cfg(test)]
mod tests;
mod text;
mod vocab;
mod write;

use std::path::{Path, PathBuf};

pub use self::write::atomic::AtomicFile;
pub use self::write::destination::{Destination, Precision};
pub use folder::SHARD_INDEX;
pub use format::Format;
pub use options::{ReadOptions, UsedOptions};

pub use self::tensor::safetensors::shard_with_embeddings;
use crate::error::{At, Error, Result};
use crate::input::{Head, Source, Stream, zip};
use crate::job::{Job, Unit};
use crate::model::Model;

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
        let entry = if options.format == Some(Format::Text) { None } else { folder::entry(path).at(path.display())? };
        if let Some(entry) = entry {
            return read(&entry, options, job);
        }
        // Both apply to the files in it.
        options.format();
        options.encoding();
        return Ok(Content::Folder(path.into()));
    }
    let source = Source::named(path, job)?;
    match &*source.file_name() {
        SHARD_INDEX => Ok(tensor::safetensors::read_sharded(&source, options, job)?.into_content(options)),
        text::projector::CONFIG => {
            // It chooses among the configuration's tensors.
            options.member();
            text::projector::read_config(path, options, job).at(&source)
        }
        _ => read_source(source, options, job),
    }
}

/// Reads a file or bytes in memory, in the format that its content shows.
pub fn read_source(source: Source, options: &ReadOptions, job: &Job) -> Result<Content> {
    let read = || {
        if let Some(members) = zip::members(&source)? {
            return archive::read(&members, options, job);
        }
        let head = Head::of(&source, options.encoding)?;
        let reading = Reading { source: &source, head: &head, options, job };
        let format = options.format().map_or_else(|| detect::format(&head, &source.file_name()), Ok)?;
        let loaded = match format {
            Format::Text => {
                // The caller decodes it.
                options.encoding();
                return Ok(Content::Corpus(source.clone()));
            }
            Format::Native => native::read(&reading),
            Format::Word2vec => binary::word2vec_binary::read(&reading),
            Format::Word2vecText | Format::Glove => text::word2vec_text::read(&reading, format),
            Format::FastText => binary::fasttext::read(&reading),
            Format::Npy => tensor::npy::read(&reading),
            Format::Safetensors => tensor::safetensors::read(&source, options, job),
            Format::Gguf => tensor::gguf::read(&reading),
            Format::JsonLines => text::json_lines::read(&reading),
            Format::Csv | Format::Projector => text::csv_vectors::read(&reading),
            Format::Counts => text::counts::read(&reading),
        };
        Ok(loaded?.into_content(options))
    };
    read().at(&source)
}

/// The setting of a model's provenance that names the checkpoint's output head, if that is not the table itself.
pub const UNTIED_HEAD: &str = "untied_output_head";

fn cut_short() -> Error {
    std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into()
}

pub(crate) fn bad_json(error: serde_json::Error) -> Error {
    if error.is_eof() {
        cut_short()
    } else {
        Error::new(format!("the JSON cannot be read: {error}")).hint("download or save it again")
    }
}

/// A model fresh from a reader.
pub(crate) struct Loaded {
    model: Model,
    notes: Vec<String>,
}

impl Loaded {
    fn into_content(self, options: &ReadOptions) -> Content {
        Content::Model { model: rows::first(self.model, options.first), notes: self.notes }
    }
}

/// What every reader is given.
pub(crate) struct Reading<'a> {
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
        Ok(crate::input::decode(self.bytes()?, self.options.encoding()))
    }
}
