//! From a path, `sample:NAME` or `hf:OWNER/NAME` to open models.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::content::{check_settled, read_content};
use super::entry::{Entry, Origin, SeriesId};
use super::samples::{SERIES, Sample};
use super::series::{self, FolderContents};
use super::spec::ModelSpec;
use super::texts::texts;
use crate::corpus::{self, Counting};
use crate::encoder::checkpoint::Checkpoint;
use crate::encoder::{LazyTokenizer, config, hub};
use crate::error::{Error, Result};
use crate::formats::{self, Content, Format, ReadOptions};
use crate::input::{self, Source};
use crate::job::Job;
use crate::model::{EncoderLink, EncoderLocation, Model};
use crate::stamp::Stamp;
use crate::text;

/// A load that takes longer than this is worth a word about `save`.
const SLOW: Duration = Duration::from_secs(2);

/// Opens what a word of the command line names: one model, or a series of them. Prose is counted on the spot.
pub fn open(spec: &Path, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
    ModelSpec::from(spec).open(options, job)
}

/// The periods of the built-in series, for comparing them without opening them. They are read when first asked for.
pub(crate) fn sample_periods() -> Result<&'static [Entry]> {
    static PERIODS: LazyLock<Result<Vec<Entry>>> =
        LazyLock::new(|| open(SERIES.as_ref(), &ReadOptions::default(), &Job::default()));
    PERIODS.as_deref().map_err(Error::clone)
}

impl ModelSpec {
    /// Opens the model, or the series of them. Prose is counted on the spot.
    pub fn open(&self, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
        let earlier = job.input_count();
        let mut entries = match self.member() {
            Some(member) => options.for_member(member, |options| self.read(options, job))?,
            None => self.read(options, job)?,
        };
        let stamps: Arc<[Stamp]> = job.inputs_since(earlier).into();
        let series = (entries.len() > 1).then(SeriesId::fresh);
        for entry in &mut entries {
            // The first of a series may have been replaced while the last was read.
            check_settled(&entry.model.backing.files)?;
            entry.origin = Some(Origin { spec: self.clone(), options: options.clone() });
            entry.stamps = stamps.clone();
            entry.series = series;
        }
        Ok(entries)
    }

    fn read(&self, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
        if let Self::Sample(name) = self {
            return read_sample(name, options, job);
        }
        let path = match self.hub_name() {
            Some(name) => hub::fetch(name, options, job)?,
            None => self.place(),
        };
        read_path(self, &path, options, job)
    }
}

/// The model in a file or a checkpoint's folder, or `None` if that holds anything else, such as prose or a series.
pub(super) fn one_model(origin: Origin, job: &Job) -> Result<Option<Entry>> {
    let Origin { spec, options } = &origin;
    let path = spec.place();
    let read = |options: &ReadOptions| read_content(&path, options, job);
    let content = match spec.member() {
        Some(member) => options.for_member(member, read)?,
        None => read(options)?,
    };
    let model = match content {
        Content::Model { format: Format::Safetensors | Format::PyTorch, .. } => {
            with_encoder(into_model(content, options, job)?, spec, &path, options)
        }
        Content::Model { .. } => into_model(content, options, job)?,
        _ => return Ok(None),
    };
    let entry = Entry::unsaved(with_member(name_of(&path), spec), model);
    Ok(Some(Entry { stamps: job.inputs_since(0).into(), origin: Some(origin), ..entry }))
}

fn read_sample(name: &str, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
    let own = ReadOptions { first: options.first, ..ReadOptions::default() };
    let mut entries = Vec::new();
    for (name, source) in Sample::named(name)?.sources() {
        let content = formats::read_source(source, &own, job)?;
        // The notes on how a sample was read would only be noise, so they go to a job that nobody watches.
        let model = into_model(content, &own, &Job::default())?;
        entries.push(Entry::unsaved(name, formats::join_meta(model, options, job)?));
    }
    Ok(entries)
}

/// Reads the file or folder at which a spec was found.
fn read_path(spec: &ModelSpec, path: &Path, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
    let began = Instant::now();
    if path.is_dir() {
        job.reads(path)?;
    }
    let model = match read_content(path, options, job)? {
        Content::Folder(folder) => match series::read(&folder, options, job)? {
            FolderContents::Models(models) => {
                let mut entries = Vec::new();
                for (path, content) in models {
                    entries.push(Entry::unsaved(with_member(name_of(&path), spec), into_model(content, options, job)?));
                }
                return Ok(entries);
            }
            FolderContents::Texts => into_model(Content::Folder(folder), options, job)?,
        },
        checkpoint @ Content::Model { format: Format::Safetensors | Format::PyTorch, .. } => {
            with_encoder(into_model(checkpoint, options, job)?, spec, path, options)
        }
        content => into_model(content, options, job)?,
    };
    if began.elapsed() > SLOW {
        let took = text::duration(began.elapsed().as_secs_f64());
        job.note(format!("opening took {took}; `save FILE.firth` writes a file that opens at once"));
    }
    let is_archive = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
    let name = match (&options.member, spec.hub_name()) {
        (Some(member), _) if is_archive || spec.member().is_none() => name_of(Path::new(member)),
        // The cache names a model's folder after a commit.
        (_, Some(name)) if path.is_dir() => {
            with_member(name.trim_end_matches('/').rsplit('/').next().unwrap_or(name).into(), spec)
        }
        _ => with_member(name_of(path), spec),
    };
    Ok(vec![Entry::unsaved(name, model)])
}

/// A checkpoint's tokens that were read from `path`, with its tokenizer, its architecture if it says, and a link to
/// the rest of the checkpoint if that can be run.
fn with_encoder(mut model: Model, spec: &ModelSpec, path: &Path, options: &ReadOptions) -> Model {
    let beside = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let folder = if path.is_dir() { path } else { beside };
    // A list of modules that cannot be read is for the encoder to report.
    let parts = Checkpoint::at(folder).unwrap_or_else(|_| Checkpoint::bare(folder));
    if options.vocab.is_none() && parts.has_tokenizer() {
        let tokenizer = Arc::new(LazyTokenizer::of(&parts.network));
        model.words = Arc::unwrap_or_clone(model.words).with_splitter(tokenizer).into();
    }
    let Some(model_type) = parts.model_type() else { return model };
    let has_weights = parts.weights().is_some_and(|weights| path.is_dir() || weights.file_name() == path.file_name());
    if has_weights && config::Architecture::named(&model_type).is_ok() {
        let checkpoint = match spec.hub_name() {
            Some(name) => EncoderLocation::Hub(name.into()),
            None => EncoderLocation::Folder(folder.into()),
        };
        model.encoder = Some(EncoderLink::new(checkpoint));
    }
    model.provenance = model.provenance.with("architecture", model_type);
    model
}

fn into_model(content: Content, options: &ReadOptions, job: &Job) -> Result<Model> {
    let model = match content {
        Content::Model { model, notes, .. } => {
            for note in notes {
                job.note(note);
            }
            model
        }
        Content::Corpus(source) => count(&[source], options, job)?,
        Content::Folder(folder) => count(&texts(&[folder], job)?, options, job)?,
    };
    formats::join_meta(model, options, job)
}

fn count(sources: &[Source], options: &ReadOptions, job: &Job) -> Result<Model> {
    let mut counting = Counting { max_words: options.first, ..Counting::default() };
    counting.design.encoding = options.encoding;
    let model = corpus::count(sources, &counting, job)?;
    let words = text::plural(model.words.len(), "word");
    let window = counting.design.window;
    job.note(format!("read as prose and counted: {words}, in a window of {window}; `count` has other settings"));
    Ok(model)
}

/// A model's name with the member that its address names, so that two tables of one checkpoint are told apart.
fn with_member(name: String, spec: &ModelSpec) -> String {
    match spec.member() {
        Some(member) => format!("{name}#{}", member.strip_suffix(".weight").unwrap_or(member)),
        None => name,
    }
}

/// A file's name without its extensions for format and compression.
fn name_of(path: &Path) -> String {
    if input::is_stdin(path) {
        return "stdin".into();
    }
    let inner = if input::is_named_as_compressed(path) { path.with_extension("") } else { path.into() };
    let name = if path.is_dir() { inner.file_name() } else { inner.file_stem() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into()
}
