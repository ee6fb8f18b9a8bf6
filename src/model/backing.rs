//! The files behind a model, which can change or be damaged while it is in use.

use std::sync::Arc;

use super::Model;
use crate::buffer::{self, Checksum};
use crate::error::{Error, Result};
use crate::stamp::Stamp;

/// What a model was read from. One that is derived from it inherits this, since they share parts.
#[derive(Clone, Default)]
pub struct Backing {
    /// The files, as they were then.
    pub files: Arc<[Stamp]>,
    /// The sections of a native file that were too large to test on opening, by name.
    pub sections: Vec<(String, Arc<Checksum>)>,
}

impl Model {
    /// Fails if a file that the model uses in place has been written over.
    pub fn check_unchanged(&self) -> Result<()> {
        buffer::check_unchanged(&self.backing.files)
    }

    /// This model with no more need of its files. Its vectors are copied into memory, which spares the rest of a large
    /// checkpoint, and any file that it still uses is copied to the temporary folder.
    pub fn detached(mut self) -> Result<Self> {
        for vectors in [&mut self.vectors, &mut self.context_vectors].into_iter().flatten() {
            *vectors = Arc::new(vectors.copied()?);
        }
        self.check_unchanged()?;
        buffer::detach(&self.backing.files)?;
        Ok(self)
    }

    /// Fails if any part of the model has changed or is damaged. The first call reads the whole of a native file.
    pub fn verify(&self) -> Result<()> {
        self.verify_sections(|_| true)
    }

    /// The same for only the sections of which much has been read.
    pub fn verify_what_was_read(&self) -> Result<()> {
        self.verify_sections(Checksum::is_due)
    }

    fn verify_sections(&self, is_wanted: impl Fn(&Checksum) -> bool) -> Result<()> {
        let damaged = self.backing.sections.iter().find(|(_, checksum)| is_wanted(checksum) && !checksum.holds());
        self.check_unchanged()?;
        let Some((section, _)) = damaged else { return Ok(()) };
        Err(match self.backing.files.first() {
            Some(file) => Backing::damaged(section).at(file.path().display()),
            None => Backing::damaged(section),
        })
    }
}

impl Backing {
    /// The error for a section that is missing, fails its checksum or does not agree with the rest.
    pub fn damaged(section: &str) -> Error {
        Error::new(format!("the file is damaged, in its {section} section"))
            .hint("copy it again, or save it again from its source")
    }
}
