//! One open model, and where it came from.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::spec::ModelSpec;
use crate::encoder::{Encoder, Fit};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::ReadOptions;
use crate::job::Job;
use crate::model::Model;
use crate::stamp::Stamp;

/// An open model.
#[derive(Clone)]
pub struct Entry {
    /// A short name, unique in its workspace. It may hold untrusted text.
    pub name: String,
    /// The model.
    pub model: Arc<Model>,
    /// What opens it again from a shell, or `None` if it was made in this run and has not been saved.
    pub origin: Option<Origin>,
    /// The series that it was opened or made with, if any.
    pub series: Option<SeriesId>,
    /// The files and folders of its origin, as they were when it was read or saved.
    pub stamps: Arc<[Stamp]>,
    /// Whether a lesson made it, and so can make it again.
    pub is_from_lesson: bool,
    /// The model's encoder, once it has been needed. Clones of the entry share it.
    pub(crate) loaded_encoder: Arc<OnceLock<Arc<Encoder>>>,
    /// How well each encoder that has been tried gives its vectors.
    pub(crate) fits: Arc<Mutex<Vec<TriedEncoder>>>,
}

type TriedEncoder = (Weak<Encoder>, Fit);

/// Where an open model is stored.
#[derive(Clone)]
pub struct Origin {
    /// Its address. The models of a series share one.
    pub spec: ModelSpec,
    /// How it was read.
    pub options: ReadOptions,
}

impl Origin {
    /// Whether another names the same rows of the same place, however that is spelt.
    fn is_same_as(&self, other: &Self) -> bool {
        let place = |spec: &ModelSpec| {
            spec.path().and_then(|path| path.canonicalize().ok()).map_or_else(|| spec.clone(), ModelSpec::Path)
        };
        self.options.member == other.options.member
            && self.spec.member() == other.spec.member()
            && self.options.first == other.options.first
            && place(&self.spec) == place(&other.spec)
    }
}

impl From<&Path> for Origin {
    fn from(path: &Path) -> Self {
        Self { spec: ModelSpec::Path(path.into()), options: ReadOptions::default() }
    }
}

impl Entry {
    /// A model that exists only in memory.
    pub fn unsaved(name: impl Into<String>, model: impl Into<Arc<Model>>) -> Self {
        Self {
            name: name.into(),
            model: model.into(),
            origin: None,
            series: None,
            stamps: Arc::default(),
            is_from_lesson: false,
            loaded_encoder: Arc::default(),
            fits: Arc::default(),
        }
    }

    /// Whether closing it would lose work.
    pub fn needs_saving(&self) -> bool {
        self.origin.is_none() && !self.is_from_lesson
    }

    /// This entry, just saved as some files that `spec` opens.
    #[must_use]
    pub fn saved<'a>(self, spec: &'a Path, files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { origin: Some(spec.into()), stamps: files.into_iter().filter_map(Stamp::of).collect(), ..self }
    }

    /// Whether its origin has changed on disk, so that opening it must read it again. One that is gone has not.
    pub fn is_outdated(&self) -> bool {
        let Some(origin) = &self.origin else { return false };
        let exists = origin.spec.path().is_some_and(Path::exists) || origin.spec.is_on_hub();
        self.model.check_unchanged().is_err() || (exists && !self.stamps.iter().all(Stamp::is_current))
    }

    /// Whether this is another entry's origin, read again since it changed.
    pub(super) fn supersedes(&self, old: &Self) -> bool {
        let (Some(new_origin), Some(old_origin)) = (&self.origin, &old.origin) else { return false };
        new_origin.is_same_as(old_origin) && !self.is(old) && old.is_outdated() && !self.is_outdated()
    }

    /// Whether it is one of the built-in samples.
    pub fn is_sample(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.spec.is_sample())
    }

    /// The encoder that the model links to. It is loaded only once, and never downloaded.
    pub(crate) fn encoder(&self, job: &Job) -> Result<Arc<Encoder>> {
        if let Some(encoder) = self.loaded_encoder.get() {
            encoder.check_unchanged()?;
            return Ok(encoder.clone());
        }
        let Some(link) = &self.model.encoder else {
            return Err(Error::of_kind(ErrorKind::MissingPart, "this model has no encoder"));
        };
        let encoder = Arc::new(Encoder::of(link, job)?);
        Ok(self.loaded_encoder.get_or_init(|| encoder).clone())
    }

    /// How well an encoder gives the model's vectors. It is found out once for each encoder.
    pub(crate) fn fit_of(&self, encoder: &Arc<Encoder>, job: &Job) -> Result<Fit> {
        let known = || self.fits.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, fit)) = known().iter().find(|(other, _)| other.as_ptr() == Arc::as_ptr(encoder)) {
            return Ok(fit.clone());
        }
        let fit = Fit::of(&self.model, encoder, job)?;
        known().push((Arc::downgrade(encoder), fit.clone()));
        Ok(fit)
    }

    /// Fails if its encoder is loaded, and the weights have since been written over.
    pub(crate) fn check_encoder_unchanged(&self) -> Result<()> {
        self.loaded_encoder.get().map_or(Ok(()), |encoder| encoder.check_unchanged())
    }

    /// Whether another entry is for the very same model.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
    }
}

/// What the models of one series have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeriesId(u64);

impl SeriesId {
    /// An id that no other series has.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
