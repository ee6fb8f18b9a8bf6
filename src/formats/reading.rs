//! What every reader is given, and what it gives back.

use std::sync::Arc;

use super::options::ReadOptions;
use crate::error::Result;
use crate::input::zip::ZipMember;
use crate::input::{self, Head, Source, Stream};
use crate::job::{Job, Unit};
use crate::model::Model;

/// The setting of a model's provenance that names the checkpoint's output head, if that is not the table itself.
pub const UNTIED_HEAD: &str = "untied_output_head";

/// A file that is to be read.
pub struct Reading<'a> {
    pub source: &'a Source,
    pub head: &'a Head,
    /// The files in it, if it is a zip archive.
    pub members: &'a [Arc<ZipMember>],
    pub options: &'a ReadOptions,
    pub job: &'a Job,
}

impl Reading<'_> {
    /// The content from its start, with progress.
    pub fn bytes(&self) -> Result<Stream> {
        self.job.begin(format!("reading {}", self.source), Some(self.source.size()?), Unit::Bytes);
        self.source.open(self.job)
    }

    /// The content from its start as UTF-8, with progress.
    pub fn text(&self) -> Result<Stream> {
        Ok(input::decode(self.bytes()?, self.options.encoding()))
    }
}

/// A model fresh from a reader.
pub struct Loaded {
    pub model: Model,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
}

impl Loaded {
    /// This model with a setting added to its provenance.
    pub fn with(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.model.provenance = self.model.provenance.with(name, value);
        self
    }
}
