//! Reading a path so that a file which changes meanwhile is noticed.

use std::path::Path;

use crate::buffer;
use crate::error::{Error, Result};
use crate::formats::{self, AtomicFile, Content, ReadOptions};
use crate::job::Job;
use crate::stamp::Stamp;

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
pub(super) fn check_settled(files: &[Stamp]) -> Result<()> {
    for file in files.iter().filter(|file| file.path().is_file()) {
        AtomicFile::check_finished(file.path())?;
        if !file.is_current() {
            let error = Error::new("the file changed while it was being read").at(file.path().display());
            return Err(error.hint("open it again when it has been written"));
        }
    }
    Ok(())
}
