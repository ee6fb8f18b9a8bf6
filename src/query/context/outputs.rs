//! Choosing the files that a query writes, none of which may be one of its inputs.
//!
//! The job refuses any file that is both read and written. This module also knows the inputs that are still to be
//! read, so that the refusal comes before the work, and before any advice to use `--force`.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::{Context, Frontend};
use crate::error::{Error, Result};
use crate::formats::{AtomicFile, Destination, Format};
use crate::input::Source;
use crate::job;
use crate::stamp::{self, Stamp};

impl Context {
    /// Says that these files and folders are going to be read.
    pub fn name_inputs(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        let mut named = self.named_inputs.lock().unwrap_or_else(PoisonError::into_inner);
        for path in paths {
            if !named.iter().any(|known| known == path.as_ref()) {
                named.push(path.as_ref().into());
            }
        }
    }

    /// Those that have been named so far, in order.
    pub fn named_inputs(&self) -> Vec<PathBuf> {
        self.named_inputs.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// A file to write, once it is known to be no input and, without `--force`, not to exist.
    pub fn output_file(&self, path: &Path) -> Result<AtomicFile> {
        self.claim_output(path)?;
        AtomicFile::new(path, self.force || self.may_belong_to_unopened_model(path))
    }

    /// Whether a file could turn out to be part of a model, as a matrix's words are. The shell checks each output
    /// again once the models are open, and only then can it say whether `--force` would help.
    fn may_belong_to_unopened_model(&self, path: &Path) -> bool {
        let is_beside = |input: &PathBuf| input.is_file() && input.parent() == path.parent();
        self.frontend == Frontend::Shell
            && self.workspace.entries().is_empty()
            && path.extension().is_none_or(|extension| extension != "firth")
            && self.named_inputs().iter().any(is_beside)
    }

    /// The same for a model, which may take two files.
    pub fn destination(&self, path: &Path, format: Option<Format>) -> Result<Destination> {
        Destination::of_files(path, format, |path| self.output_file(path))
    }

    fn claim_output(&self, path: &Path) -> Result<()> {
        let Some(output) = Stamp::of(path).filter(|_| path.is_file()) else { return Ok(()) };
        let named = self.named_inputs();
        let is_output = |input: &Path| stamp::is_same_file(input, path);
        let models = || self.workspace.entries().iter().map(|entry| &entry.model);
        let texts = models().filter_map(|model| model.corpus.as_ref()).flat_map(|link| link.places().flatten());
        // A .firth file that is merely open may be made anew, as when training is run again.
        let is_native = Destination::is_native_file(path);
        let sources = models().filter(|_| !is_native).flat_map(|model| model.backing.files.iter().map(Stamp::path));
        if named.iter().map(PathBuf::as_path).chain(texts.filter_map(Source::path)).chain(sources).any(is_output) {
            return Err(job::input_as_output(path));
        }
        self.job.writes(output)?;
        if !self.force && !is_native && named.iter().any(|folder| lies_in(path, folder)) {
            let error = Error::new("the file exists, in a folder that is being read").at(path.display());
            return Err(error.hint("choose another name"));
        }
        Ok(())
    }
}

fn lies_in(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}
