//! Writing a file, or several that belong together, so that they appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use crate::error::{At, Error, Result};
use crate::input;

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
        Staged::commit_all(vec![self.stage(content)?], || Ok(()))
    }

    /// Fails if a file is one of several whose replacement was cut short, so that some may be old and some new.
    pub fn check_finished(path: &Path) -> Result<()> {
        if !marker_of(path).exists() {
            return Ok(());
        }
        let error = Error::new("the writing of this file and those that go with it was not finished");
        Err(error.at(path.display()).hint("if no firth is still writing them, write them again with --force"))
    }

    /// Writes the content without yet putting it in place, for files that must change together.
    pub fn stage(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Staged<'_>> {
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
    pub fn folder(&self) -> PathBuf {
        self.resolved().parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).into()
    }

    /// A symbolic link is written through, not replaced.
    fn resolved(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    fn check_vacant(&self) -> Result<()> {
        if !self.force && self.path.symlink_metadata().is_ok() { Err(exists()) } else { Ok(()) }
    }

    fn replace_with(&self, new: TempPath) -> Result<()> {
        let renamed = if self.force { new.persist(self.resolved()) } else { new.persist_noclobber(self.resolved()) };
        renamed.map_err(|failed| match failed.error.kind() {
            io::ErrorKind::AlreadyExists => exists(),
            _ => failed.error.into(),
        })
    }

    fn check(&self) -> Result<()> {
        let names_folder =
            self.path.file_name().is_none() || self.path.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || input::is_stdin(&self.path) || self.path.metadata().is_ok_and(|old| !old.is_file()) {
            return Err(Error::new("this is not the name of an ordinary file").hint("give a file name to write to"));
        }
        self.check_vacant()?;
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
pub struct Staged<'a> {
    target: &'a AtomicFile,
    file: File,
    name: Option<TempPath>,
}

impl Staged<'_> {
    /// Puts files of one folder in their places, if `is_clear` passes once no other firth is doing the same there.
    ///
    /// No system renames several files in one step, so each has a marker beside it until all are in place.
    pub fn commit_all(files: Vec<Self>, is_clear: impl FnOnce() -> Result<()>) -> Result<()> {
        let targets: Vec<&AtomicFile> = files.iter().map(|file| file.target).collect();
        let Some(folder) = targets.first().map(|first| first.folder()) else { return Ok(()) };
        // Not every system can open a folder, to lock and sync it.
        let handle = File::open(&folder).ok();
        let sync = || drop(handle.as_ref().map(File::sync_all));
        let is_group = files.len() > 1;
        if let Some(handle) = handle.as_ref().filter(|_| is_group) {
            wait_for_lock(handle);
        }
        is_clear()?;
        for target in &targets {
            target.check_vacant().at(target.path.display())?;
        }

        // All that needs room on the disk comes before the first rename.
        let names: Vec<TempPath> = files.into_iter().map(Self::into_named).collect::<Result<_>>()?;
        if is_group {
            mark_unfinished(&targets).at(folder.display())?;
            sync();
        }
        for (name, target) in names.into_iter().zip(&targets) {
            target.replace_with(name).at(target.path.display())?;
        }
        sync();
        for target in targets {
            match fs::remove_file(marker_of(&target.path)) {
                Err(error) if is_group && error.kind() != io::ErrorKind::NotFound => {
                    return Err(error).at(folder.display());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn into_named(self) -> Result<TempPath> {
        match self.name {
            Some(name) => Ok(name),
            None => nameless::link(&self.file, &self.target.folder()).at(self.target.path.display()),
        }
    }
}

/// The empty file that says that a file may not agree with the others of its group.
fn marker_of(path: &Path) -> PathBuf {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    path.with_file_name(format!(".{}.unfinished", path.file_name().unwrap_or_default().display()))
}

/// Makes every file's marker, or none.
fn mark_unfinished(targets: &[&AtomicFile]) -> io::Result<()> {
    let mut made = Vec::new();
    for marker in targets.iter().map(|target| marker_of(&target.path)) {
        match File::create_new(&marker) {
            Ok(_) => made.push(marker),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => {
                made.iter().try_for_each(fs::remove_file)?;
                return Err(error);
            }
        }
    }
    Ok(())
}

/// Another firth holds the lock only for a few renames. A script that runs firth under `flock` holds it throughout.
fn wait_for_lock(folder: &File) {
    let deadline = Instant::now() + Duration::from_secs(10);
    while matches!(folder.try_lock(), Err(fs::TryLockError::WouldBlock)) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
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

    fn stage_all(files: &[AtomicFile]) -> Vec<Staged<'_>> {
        files.iter().map(|file| file.stage(|out| Ok(out.write_all(b"ours")?)).unwrap()).collect()
    }

    #[test]
    fn none_of_a_group_is_written_if_a_second_writer_got_to_one() {
        let folder = tempfile::tempdir().unwrap();
        let files = ["a", "b"].map(|name| AtomicFile::new(folder.path().join(name), false).unwrap());
        let staged = stage_all(&files);
        fs::write(files[1].path(), "theirs").unwrap();
        assert!(Staged::commit_all(staged, || Ok(())).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_group_that_is_cut_short_is_refused_until_it_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let files = ["a", "b"].map(|name| AtomicFile::new(folder.path().join(name), true).unwrap());
        let staged = stage_all(&files);
        // No file can be renamed over a folder.
        fs::create_dir(files[1].path()).unwrap();
        assert!(Staged::commit_all(staged, || Ok(())).is_err());
        assert!(files[0].path().is_file() && AtomicFile::check_finished(files[0].path()).is_err());

        fs::remove_dir(files[1].path()).unwrap();
        Staged::commit_all(stage_all(&files), || Ok(())).unwrap();
        assert_eq!((AtomicFile::check_finished(files[0].path()), fs::read_dir(&folder).unwrap().count()), (Ok(()), 2));
    }

    #[test]
    fn a_place_that_cannot_be_written_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(AtomicFile::new(folder.path(), true).is_err());
        assert!(AtomicFile::new(folder.path().join("no/a.txt"), true).unwrap_err().to_string().contains("no folder"));
    }
}
