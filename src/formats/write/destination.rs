//! Saving a model: choosing the format, refusing what it cannot hold, and saying what it leaves out.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::atomic::Staged;
use crate::error::{At, Error, Result};
use crate::formats::binary::word2vec_binary;
use crate::formats::tensor::npy;
use crate::formats::text::{number, projector, word2vec_text};
use crate::formats::vocab::labels;
use crate::formats::{AtomicFile, Format, native};
use crate::job::{Job, Unit};
use crate::model::{Model, Vocabulary, WordId};
use crate::{buffer, text};

/// The formats that are chosen by extension.
const EXTENSIONS: [(&str, Format); 6] = [
    ("firth", Format::Native),
    ("bin", Format::Word2vec),
    ("vec", Format::Word2vecText),
    ("txt", Format::Word2vecText),
    ("npy", Format::Npy),
    ("tsv", Format::Projector),
];

const CHOICES: &str = "end the name in .firth, .bin (word2vec binary), .vec or .txt (word2vec text), .npy (NumPy)\n\
                       or .tsv (TensorBoard's projector), or use --as glove\n\
                       for a table, use `vector --all --export FILE`";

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
        let name = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let labels = match format {
            Format::Native | Format::Word2vec | Format::Word2vecText | Format::Glove => None,
            Format::Npy => Some(name(path.file_stem()) + npy::VOCABULARY_SUFFIX),
            Format::Projector => projector::metadata_names(&name(path.file_name())).into_iter().next(),
            _ => return Err(Error::new(format!("firth reads {format} but does not write it")).hint(CHOICES)),
        };
        Ok(Self {
            file: file(path)?,
            labels: labels.map(|name| file(&path.with_file_name(name))).transpose()?,
            format,
            precision: Precision::Unchanged,
        })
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
        let stage = format!("writing {}", self.path().display());
        if self.format == Format::Native {
            let (sections, notes) =
                native::sections(model, self.precision, &self.file.folder()).at(self.path().display())?;
            job.begin(stage, Some(sections.size()), Unit::Bytes);
            files.push(self.file.stage(|out| sections.write(out, job))?);
            return Ok(notes);
        }
        let vectors = model.vectors.as_ref().ok_or_else(|| {
            Error::new(format!("{} holds dense vectors, and this model has only counts", self.format.title()))
                .hint("save it as a .firth file")
        })?;
        let words = &model.words;
        check_words(words, self.format).at(self.path().display())?;
        job.begin(stage, Some(words.len() as u64), Unit::Items("rows"));
        let staged = self.file.stage(|out| {
            if matches!(self.format, Format::Word2vec | Format::Word2vecText) {
                writeln!(out, "{} {}", words.len(), vectors.dimensions())?;
            }
            match self.format {
                Format::Word2vec => word2vec_binary::write(words, vectors, out, job),
                Format::Npy => npy::write(vectors, out, job),
                Format::Projector => projector::write(vectors, out, job),
                _ => word2vec_text::write(words, vectors, out, job),
            }
        })?;
        let mut notes = Vec::from_iter(left_out(model, self.format));
        if let Some(file) = &self.labels {
            files.push(file.stage(|out| labels::write(words, out))?);
            notes.insert(0, format!("the words are in {}", file.path().display()));
        }
        files.push(staged);
        Ok(notes)
    }
}

fn by_extension(path: &Path) -> Result<Format> {
    let is_ours =
        |(extension, _): &&(&str, Format)| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let found = EXTENSIONS.iter().find(is_ours).map(|&(_, format)| format);
    found.ok_or_else(|| Error::new("the name does not say which format to write").hint(CHOICES))
}

/// Refuses words that would make a file which other tools misread or cannot open.
fn check_words(words: &Vocabulary, format: Format) -> Result<()> {
    let has_own_line = matches!(format, Format::Npy | Format::Projector);
    let fault = |word: &[u8]| match word {
        [] => Some("is empty"),
        _ if word.contains(&b' ') && !has_own_line => Some("has a space"),
        _ if word.contains(&b'\t') && has_own_line => Some("has a tab"),
        _ if word.starts_with("\u{feff}".as_bytes()) && word == words.bytes(WordId(0)) => {
            Some("starts with a byte-order mark")
        }
        _ if format == Format::Projector && text::from_bytes(word).trim().is_empty() => Some("is blank"),
        _ if word.contains(&b'\n') || word.contains(&b'\r') => Some("has a line end"),
        _ if str::from_utf8(word).is_err() => Some("is not valid UTF-8"),
        _ => None,
    };
    let mut faults = words.ids().filter_map(|id| Some((id, fault(words.bytes(id))?)));
    let Some((id, fault)) = faults.next() else { return Ok(()) };
    let others = match faults.count() {
        0 => String::new(),
        count => format!(", nor {}", text::plural(count, "other")),
    };
    Err(Error::new(format!(
        "{} cannot hold the word {}, which {fault}{others}",
        format.title(),
        number::excerpt(words.bytes(id))
    ))
    .hint("a .firth file holds any word"))
}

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
