//! Saving a model: choosing the format, refusing what it cannot hold, and saying what it leaves out.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::atomic::{AtomicFile, Staged};
use super::words;
use crate::buffer;
use crate::error::{At, Error, Result};
use crate::formats::collection::write::Output;
use crate::formats::collection::write::lines::write_metadata;
use crate::formats::format::{Format, has_extension};
use crate::formats::native;
use crate::formats::registry::SPECS;
use crate::formats::spec::{Holds, Precision, Saving, TableWriter, VectorWriter};
use crate::formats::vocab;
use crate::job::{Job, Unit};
use crate::model::{Model, Vectors};

/// A place where a model is going to be saved, checked before the work of making the model begins.
#[derive(Clone, Debug)]
pub struct Destination {
    file: AtomicFile,
    /// The words, for a format that keeps them apart.
    labels: Option<AtomicFile>,
    format: Format,
    precision: Precision,
}

impl Destination {
    /// A file in the format given, or else the one that its extension implies. Without `force` it must not exist.
    pub fn new(path: &Path, format: Option<Format>, force: bool) -> Result<Self> {
        Self::of_files(path, format, |path| AtomicFile::new(path, force))
    }

    /// The same, with a check of the caller's own for each of its files.
    pub fn of_files(path: &Path, format: Option<Format>, file: impl Fn(&Path) -> Result<AtomicFile>) -> Result<Self> {
        let format = format.map_or_else(|| by_extension(path), Ok).at(path.display())?;
        let labels = match holds(format)? {
            Holds::Vectors(writer) => writer.words_file.map(|name_for| name_for(path)),
            Holds::WholeModel(_) | Holds::Table(_) => None,
        };
        Ok(Self {
            file: file(path)?,
            labels: labels.map(|name| file(&path.with_file_name(name))).transpose()?,
            format,
            precision: Precision::Unchanged,
        })
    }

    /// The extensions that choose a format, each with its format's title, as help lists them.
    pub fn extensions() -> Vec<String> {
        let mut choices = Vec::new();
        for spec in SPECS {
            if let Some(writer) = spec.write.as_ref().filter(|writer| !writer.extensions.is_empty()) {
                let extensions = format!(".{}", writer.extensions.join(" or ."));
                let is_plain = writer.extensions == [spec.title];
                choices.push(if is_plain { extensions } else { format!("{extensions} ({})", spec.title) });
            }
        }
        choices
    }

    /// Whether there is a `.firth` file at a path, under whatever name.
    pub fn is_native_file(path: &Path) -> bool {
        let mut start = [0; native::MAGIC.len()];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *native::MAGIC
    }

    /// This destination with another precision, which only the native format has.
    pub fn with_precision(self, precision: Precision) -> Result<Self> {
        if precision != Precision::Unchanged && self.format != Format::Native {
            return Err(Error::new("only a .firth file is written in 16 or 8 bits").at(self.path().display()));
        }
        Ok(Self { precision, ..self })
    }

    /// The path as given.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The format that will be written.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the file will hold every number of any model, so that the model need not be kept in memory.
    pub fn is_lossless(&self) -> bool {
        self.format == Format::Native && self.precision == Precision::Unchanged
    }

    /// Saves a model, whole or not at all. Gives notes on anything that the file leaves out.
    pub fn write(&self, model: &Model, job: &Job) -> Result<Vec<String>> {
        Self::write_all([(self, model)], || Ok(()), job)
    }

    /// Saves models in one folder, all or none, if `is_clear` passes once no other firth is saving there.
    pub fn write_all<'a>(
        models: impl IntoIterator<Item = (&'a Self, &'a Model)>,
        is_clear: impl FnOnce() -> Result<()>,
        job: &Job,
    ) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let mut notes = Vec::new();
        for (destination, model) in models {
            // Damage must not get a fresh checksum.
            model.verify()?;
            notes.extend(buffer::checked(|| destination.stage(model, &mut files, job), || model.check_unchanged())?);
        }
        Staged::commit_all(files, is_clear)?;
        Ok(notes)
    }

    /// Writes a model's files without putting them in place, and gives the notes.
    fn stage<'a>(&'a self, model: &Model, files: &mut Vec<Staged<'a>>, job: &Job) -> Result<Vec<String>> {
        match holds(self.format)? {
            Holds::Vectors(writer) => self.stage_vectors(writer, model, files, job),
            Holds::Table(write) => self.stage_table(*write, model, files, job),
            Holds::WholeModel(write) => {
                let folder = &self.file.folder();
                let saving = Saving { model, precision: self.precision, path: self.path(), folder, job };
                let mut notes = Vec::new();
                files.push(self.file.stage(|out| {
                    notes = write(&saving, out)?;
                    Ok(())
                })?);
                Ok(notes)
            }
        }
    }

    fn stage_vectors<'a>(
        &'a self,
        writer: &VectorWriter,
        model: &Model,
        files: &mut Vec<Staged<'a>>,
        job: &Job,
    ) -> Result<Vec<String>> {
        let vectors = self.begin_vectors(model, job)?;
        let has_metadata = self.format == Format::Projector && model.words.records().is_some();
        let labels = words::labels_as_words(&model.words, writer).filter(|_| !has_metadata);
        let words = labels.as_ref().unwrap_or(&model.words);
        words::check(words, |word| words::line_fault(word, writer), self.format).at(self.path().display())?;
        let staged = self.file.stage(|out| (writer.write)(words, vectors, out, job))?;
        let mut notes = Vec::from_iter(left_out(model, self.format));
        if !has_metadata {
            notes.extend(words::note_on_columns(&model.words, labels.is_some(), self.format));
        }
        if let Some(file) = &self.labels {
            notes.insert(0, format!("the {}s are in {}", words.noun(), file.path().display()));
            files.push(file.stage(|out| {
                if !has_metadata {
                    return vocab::file::write(words, out);
                }
                notes.extend(write_metadata(&Output::of(model, vectors), out)?);
                Ok(())
            })?);
        }
        files.push(staged);
        Ok(notes)
    }

    fn stage_table<'a>(
        &'a self,
        write: TableWriter,
        model: &Model,
        files: &mut Vec<Staged<'a>>,
        job: &Job,
    ) -> Result<Vec<String>> {
        let vectors = self.begin_vectors(model, job)?;
        words::check(&model.words, |_| None, self.format).at(self.path().display())?;
        let mut notes = Vec::from_iter(left_out(model, self.format));
        files.push(self.file.stage(|out| {
            notes.extend(write(&Output::of(model, vectors), out, job)?);
            Ok(())
        })?);
        Ok(notes)
    }

    /// The vectors that are about to be written.
    fn begin_vectors<'m>(&self, model: &'m Model, job: &Job) -> Result<&'m Vectors> {
        job.begin(format!("writing {}", self.path().display()), Some(model.words.len() as u64), Unit::Items("rows"));
        model.vectors.as_deref().ok_or_else(|| {
            Error::new(format!("{} holds dense vectors, and this model has only counts", self.format.title()))
                .hint("save it as a .firth file")
        })
    }
}

/// How a format is written, if it is.
fn holds(format: Format) -> Result<&'static Holds> {
    match &format.spec().write {
        Some(writer) => Ok(&writer.holds),
        None => Err(Error::new(format!("firth reads {format} but does not write it")).hint(choices())),
    }
}

fn by_extension(path: &Path) -> Result<Format> {
    let found =
        SPECS.iter().find(|spec| spec.write.as_ref().is_some_and(|writer| has_extension(path, writer.extensions)));
    match found {
        Some(spec) => Ok(spec.format()),
        None => Err(Error::new("the name does not say which format to write").hint(choices())),
    }
}

/// The advice on what can be written.
fn choices() -> String {
    let unnamed = SPECS.iter().filter(|spec| spec.write.as_ref().is_some_and(|writer| writer.extensions.is_empty()));
    let others: String = unnamed.map(|spec| format!(", or use --as {}", spec.name)).collect();
    let advice = format!("end the name in {}{others}", Destination::extensions().join(", "));
    textwrap::fill(&advice, 76)
}

/// A note on the parts of a model that a format of vectors does not hold.
fn left_out(model: &Model, format: Format) -> Option<String> {
    let parts = [
        (model.counts.is_some(), "counts"),
        (model.context_vectors.is_some(), "context vectors"),
        (model.subwords.is_some(), "subwords"),
        (model.words.frequencies().is_some(), "word frequencies"),
    ];
    let parts: Vec<_> = parts.into_iter().filter_map(|(has, part)| has.then_some(part)).collect();
    (!parts.is_empty())
        .then(|| format!("{} leaves out the {}; a .firth file keeps them", format.title(), parts.join(", ")))
}
