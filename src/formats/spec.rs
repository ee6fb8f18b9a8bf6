//! What a format declares about itself: its names, how it is recognised, and how it is read and written.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::collection::write::Output;
use super::format::Format;
use super::reading::{Loaded, Reading};
use crate::error::Result;
use crate::input::Head;
use crate::input::sheet::Separator;
use crate::input::zip::ZipMember;
use crate::job::Job;
use crate::model::{Model, Vectors, Vocabulary};

/// Everything that the rest of firth knows of a format.
pub struct FormatSpec {
    /// The name that `--as` takes.
    pub name: &'static str,
    /// What a report calls it.
    pub title: &'static str,
    /// What its files' names usually end in. The content decides the format; a name only shows that a file was
    /// meant to be a model.
    pub extensions: &'static [&'static str],
    /// The ways to recognise it, of which any one is enough.
    pub sniff: &'static [Sniff],
    /// `None` for prose, which is handed back to be counted.
    pub read: Option<fn(&Reading) -> Result<Loaded>>,
    pub write: Option<Writer>,
}

impl FormatSpec {
    pub const fn format(&self) -> Format {
        Format { name: self.name, title: self.title }
    }
}

/// A way to recognise a format. The kinds are tried in this order, and each kind in the order of the registry.
pub enum Sniff {
    /// A folder that has a file of this name is one model, and opening the folder opens that file.
    InFolder(&'static str),
    /// A file of this name describes the files beside it.
    Named(&'static str),
    /// A file whose name ends so is bare numbers, which nothing in it would show.
    Extension(&'static str),
    /// The members of a zip archive, for a format that is such an archive.
    Archive(fn(&[Arc<ZipMember>]) -> bool),
    /// First bytes that no other file has.
    Signature(fn(&Head) -> bool),
    /// The first lines, for a file with no signature.
    Lines(fn(&Head) -> bool),
    /// The first lines and their separator, for text that is known to be rows of numbers.
    Table(fn(&Head, Separator) -> bool),
}

/// How a format is written.
pub struct Writer {
    /// The extensions that choose this format for a file that is saved.
    pub extensions: &'static [&'static str],
    pub holds: Holds,
}

/// What a format can hold of a model, and how it writes that.
pub enum Holds {
    /// Every part. The function gives notes on anything that was left out all the same.
    WholeModel(fn(&Saving, &mut dyn Write) -> Result<Vec<String>>),
    /// Ids, columns and dense vectors. The function advances the job by rows, and gives any notes.
    Table(TableWriter),
    /// Only words and dense vectors.
    Vectors(VectorWriter),
}

pub type TableWriter = fn(&Output, &mut dyn Write, &Job) -> Result<Vec<String>>;

pub struct VectorWriter {
    /// Writes the file, and advances the job by rows.
    pub write: fn(&Vocabulary, &Vectors, &mut dyn Write, &Job) -> Result<()>,
    /// The name of the file of words that goes with a path, for a format that keeps the words apart.
    pub words_file: Option<fn(&Path) -> String>,
    /// Why the format cannot hold a word, such as "has a space". Empty words, line ends and invalid UTF-8 are
    /// refused for all of them.
    pub word_fault: fn(&[u8]) -> Option<&'static str>,
}

/// What the writer of a whole model is given.
pub struct Saving<'a> {
    pub model: &'a Model,
    pub precision: Precision,
    /// The file as the user named it.
    pub path: &'a Path,
    /// The folder that will really hold the file.
    pub folder: &'a Path,
    pub job: &'a Job,
}

/// How many bits each number of a vector gets in a native file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// As many as it has now, so that nothing is lost.
    #[default]
    Unchanged,
    /// 16: half the size of f32, with about three decimal digits.
    Half,
    /// 8: a quarter of the size of f32, with cosines to about three decimal digits.
    Int8,
}
