//! From a path, `sample:NAME` or `hf:OWNER/NAME` to open models.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::samples::Sample;
use super::series::{self, FolderContents};
use super::{Entry, Origin, SeriesId, texts};
use crate::corpus::{self, Counting};
use crate::encoder::{config, hub};
use crate::error::{Error, Result};
use crate::formats::{self, AtomicFile, Content, Format, ReadOptions};
use crate::input::Source;
use crate::job::Job;
use crate::model::{EncoderLink, EncoderLocation, Model};
use crate::stamp::Stamp;
use crate::{buffer, text};

/// A load that takes longer than this is worth a word about `save`.
const SLOW: Duration = Duration::from_secs(2);

/// Opens what `spec` names: one model, or a series of them. Prose is counted on the spot.
pub fn open(spec: &Path, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
    let earlier = job.input_count();
    let mut entries = read(spec, options, job)?;
    let stamps: Arc<[Stamp]> = job.inputs_since(earlier).into();
    for entry in &mut entries {
        entry.stamps = stamps.clone();
    }
    // The first of a series may have been replaced while the last was read.
    entries.iter().try_for_each(|entry| check_settled(&entry.model.backing.files))?;
    Ok(entries)
}

/// What a path holds. A model knows its files, and is refused if they were being written meanwhile.
pub(super) fn read_content(path: &Path, options: &ReadOptions, job: &Job) -> Result<Content> {
    let earlier = job.input_count();
    let check = || check_settled(&job.inputs_since(earlier));
    let mut content = buffer::checked(|| formats::read(path, options, job), check)?;
    if let Content::Model { model, .. } = &mut content {
        model.backing.files = job.inputs_since(earlier).into();
        model.verify_what_was_read()?;
    }
    Ok(content)
}

/// Fails if files that have just been read are being written, or were left unfinished.
fn check_settled(files: &[Stamp]) -> Result<()> {
    for file in files.iter().filter(|file| file.path().is_file()) {
        AtomicFile::check_finished(file.path())?;
        if !file.is_current() {
            let error = Error::new("the file changed while it was being read").at(file.path().display());
            return Err(error.hint("open it again when it has been written"));
        }
    }
    Ok(())
}

fn read(spec: &Path, options: &ReadOptions, job: &Job) -> Result<Vec<Entry>> {
    let origin = Origin { spec: spec.into(), options: options.clone() };
    let entry = |name: &str, model: Model| Entry { origin: Some(origin.clone()), ..Entry::unsaved(name, model) };
    let together = |mut entries: Vec<Entry>| {
        let series = (entries.len() > 1).then(SeriesId::fresh);
        entries.iter_mut().for_each(|entry| entry.series = series);
        entries
    };
    if let Some(name) = spec.to_str().and_then(|spec| spec.strip_prefix("sample:")) {
        let options = ReadOptions { first: options.first, ..ReadOptions::default() };
        let read = |(name, source)| {
            let content = formats::read_source(source, &options, job)?;
            Ok(entry(name, into_model(content, &options, &Job::default())?))
        };
        return Sample::named(name)?.sources().map(read).collect::<Result<_>>().map(together);
    }
    let path = hub_name(spec).map_or_else(|| Ok(spec.into()), |name| hub::fetch(name, options, job))?;
    let began = Instant::now();
    if path.is_dir() {
        job.reads(&path)?;
    }
    let model = match read_content(&path, options, job)? {
        Content::Folder(folder) => match series::read(&folder, options, job)? {
            FolderContents::Models(models) => {
                let read = |(path, content): (PathBuf, _)| {
                    Ok(entry(&name_of(&path, options), into_model(content, options, job)?))
                };
                return models.into_iter().map(read).collect::<Result<_>>().map(together);
            }
            FolderContents::Texts => count(&texts(&[folder], job)?, options, job)?,
        },
        content @ Content::Model { format: Format::Safetensors, .. } => {
            with_encoder(into_model(content, options, job)?, spec, &path)
        }
        content => into_model(content, options, job)?,
    };
    if began.elapsed() > SLOW {
        let took = text::duration(began.elapsed().as_secs_f64());
        job.note(format!("opening took {took}; `save FILE.firth` writes a file that opens at once"));
    }
    // The cache names a model's folder after a commit.
    let repository = hub_name(spec).filter(|_| path.is_dir()).and_then(|name| Path::new(name).file_name());
    Ok(vec![entry(&repository.map_or_else(|| name_of(&path, options), |name| name.to_string_lossy().into()), model)])
}

/// What follows `hf:`, if a model is named as one on the hub. Opening such a one may download.
pub fn hub_name(spec: &Path) -> Option<&str> {
    spec.to_str()?.strip_prefix(EncoderLocation::HUB_PREFIX)
}

/// A model that was read from `path`, with its architecture if it is a checkpoint's tokens, and with a link to the
/// rest of the checkpoint if that can be run.
fn with_encoder(mut model: Model, spec: &Path, path: &Path) -> Model {
    let beside = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let folder = if path.is_dir() { path } else { beside };
    let Some(model_type) = config::model_type(folder) else { return model };
    let has_weights = (path.is_dir() || path.ends_with(config::WEIGHTS)) && folder.join(config::WEIGHTS).is_file();
    if has_weights && config::Architecture::named(&model_type).is_ok() {
        let checkpoint =
            hub_name(spec).map_or(EncoderLocation::Folder(folder.into()), |name| EncoderLocation::Hub(name.into()));
        model.encoder = Some(EncoderLink::new(checkpoint, false));
    }
    model.provenance = model.provenance.with("architecture", model_type);
    model
}

fn into_model(content: Content, options: &ReadOptions, job: &Job) -> Result<Model> {
    match content {
        Content::Model { model, notes, .. } => {
            notes.into_iter().for_each(|note| job.note(note));
            Ok(model)
        }
        Content::Corpus(source) => count(&[source], options, job),
        Content::Folder(folder) => count(&texts(&[folder], job)?, options, job),
    }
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

/// A file's name without its extensions for format and compression.
fn name_of(path: &Path, options: &ReadOptions) -> String {
    let path = options.member.as_ref().map_or(path, Path::new);
    if path == Path::new("-") {
        return "stdin".into();
    }
    let is_compressed =
        path.extension().is_some_and(|end| ["gz", "bz2", "xz", "zst"].iter().any(|known| end == *known));
    let inner = if is_compressed { path.with_extension("") } else { path.into() };
    let name = if path.is_dir() { inner.file_name() } else { inner.file_stem() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into()
}
