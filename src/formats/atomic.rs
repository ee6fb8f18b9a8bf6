//! Writing a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{At, Error, Result};

/// A file that is going to be written: beside its place first, then synced and renamed into it.
///
/// Whatever stops the writing, a file that was there stays whole. On Linux the new one has no name until it is
/// complete, so that even a killed process leaves nothing behind.
#[derive(Clone, Debug)]
pub struct AtomicFile {
    path: PathBuf,
    force: bool,
}

impl AtomicFile {
    /// Checks, before any work is done, that the file can be written. Without `force` it must not exist.
    pub fn new(path: impl AsRef<Path>, force: bool) -> Result<Self> {
        let file = Self { path: path.as_ref().into(), force };
        file.check().at(file.path.display())?;
        Ok(file)
    }

    /// The path as given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file with whatever `content` writes, unless that fails.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.stage(content)?.commit()
    }

    /// Writes the content without yet putting it in place, for files that must change together.
    pub(super) fn stage(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Staged<'_>> {
        let stage = || -> Result<Staged> {
            let (file, name) = create(&self.folder())?;
            if let Ok(old) = self.path.metadata() {
                // Some file systems have no permissions to keep.
                let _ = file.set_permissions(old.permissions());
            }
            let mut out = BufWriter::with_capacity(1 << 20, file);
            content(&mut out)?;
            let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.sync_all()?;
            Ok(Staged { target: self, file, name })
        };
        stage().at(self.path.display())
    }

    /// The folder that will really hold the file.
    pub(super) fn folder(&self) -> PathBuf {
        self.resolved().parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).into()
    }

    /// A symbolic link is written through, not replaced.
    fn resolved(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    fn check(&self) -> Result<()> {
        let names_folder =
            self.path.file_name().is_none() || self.path.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || self.path == Path::new("-") || self.path.metadata().is_ok_and(|old| !old.is_file()) {
            return Err(Error::new("this is not the name of an ordinary file").hint("give a file name to write to"));
        }
        if !self.force && self.path.symlink_metadata().is_ok() {
            return Err(exists());
        }
        let folder = self.folder();
        if !folder.is_dir() {
            return Err(Error::new(format!("there is no folder {}", folder.display())).hint("make it first"));
        }
        create(&folder).map(drop).map_err(|error| {
            Error::new(format!("cannot write in {}: {error}", folder.display())).hint("choose another folder")
        })
    }
}

fn exists() -> Error {
    Error::new("the file exists").hint("choose another name, or replace it with --force")
}

/// Content that is safely on disk but not yet in its place. Dropping it removes it.
pub(super) struct Staged<'a> {
    target: &'a AtomicFile,
    file: File,
    name: Option<TempPath>,
}

impl Staged<'_> {
    pub fn commit(self) -> Result<()> {
        let (path, folder) = (self.target.resolved(), self.target.folder());
        let commit = || {
            let name = self.name.map_or_else(|| nameless::link(&self.file, &folder), Ok)?;
            if self.target.force { name.persist(path) } else { name.persist_noclobber(path) }
                .map_err(|failed| failed.error)
        };
        commit()
            .map_err(
                |error: io::Error| if error.kind() == io::ErrorKind::AlreadyExists { exists() } else { error.into() },
            )
            .at(self.target.path.display())?;
        // This makes the rename itself durable, on systems that can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".firth-").suffix(".part");
    builder
}

/// A new file in a folder, with the usual permissions, and its name if it must have one.
fn create(folder: &Path) -> io::Result<(File, Option<TempPath>)> {
    if let Some(file) = nameless::create(folder) {
        return Ok((file, None));
    }
    let (file, name) = temporary().make_in(folder, |path| File::create_new(path))?.into_parts();
    Ok((file, Some(name)))
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, TempPath, io, temporary};

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, folder: &Path) -> io::Result<TempPath> {
        let link = |path: &Path| Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?);
        Ok(temporary().make_in(folder, link)?.into_temp_path())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, TempPath, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        AtomicFile::new(&path, false).unwrap().write(|out| Ok(out.write_all(b"old")?)).unwrap();
        assert!(AtomicFile::new(&path, false).unwrap_err().to_string().contains("--force"));

        let file = AtomicFile::new(&path, true).unwrap();
        let failed = file.write(|out| out.write_all(&[0; 1 << 21]).map_err(Error::from).and(Err(Error::new("stop"))));
        assert!(failed.is_err());
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".into(), 1));

        file.write(|out| Ok(out.write_all(b"new")?)).unwrap();
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"new".into(), 1));
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let file = AtomicFile::new(folder.path().join("a.txt"), false).unwrap();
        fs::write(file.path(), "theirs").unwrap();
        assert!(file.write(|out| Ok(out.write_all(b"ours")?)).is_err());
        assert_eq!(fs::read(file.path()).unwrap(), b"theirs");
    }

    #[test]
    fn a_place_that_cannot_be_written_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(AtomicFile::new(folder.path(), true).is_err());
        assert!(AtomicFile::new(folder.path().join("no/a.txt"), true).unwrap_err().to_string().contains("no folder"));
    }
}
