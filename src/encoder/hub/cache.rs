//! One repository's folder in the Hugging Face cache, laid out as Python's `huggingface_hub` lays it out.
//!
//! `blobs/ETAG` holds a file's content, `snapshots/COMMIT/FILE` is a link to it, and `refs/REVISION` names the commit.
//! `blobs/ETAG.incomplete` is a download that was cut, and `.no_exist/COMMIT/FILE` says that there is no such file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::client::{Client, Version, is_hash};
use super::download;
use super::environment::{home, path_variable};
use crate::error::{At, Error, Result};
use crate::formats::AtomicFile;
use crate::job::{Job, Unit};

pub(super) struct Cache(PathBuf);

impl Cache {
    pub fn of(repository: &str) -> Result<Self> {
        let named = path_variable("HF_HUB_CACHE").or_else(|| path_variable("HUGGINGFACE_HUB_CACHE"));
        let root = named.or_else(|| Some(home()?.join("hub")));
        let root = root.ok_or_else(|| Error::new("there is no home folder for the cache").hint("set HF_HOME"))?;
        Ok(Self(root.join(format!("models--{}", repository.replace('/', "--")))))
    }

    /// The commit that was last downloaded for a branch or a tag.
    pub fn head(&self, revision: &str) -> Option<String> {
        let commit = fs::read_to_string(self.0.join("refs").join(revision)).ok()?;
        Some(commit.trim().to_owned()).filter(|commit| is_hash(commit))
    }

    pub fn set_head(&self, revision: &str, commit: &str) -> Result<()> {
        let path = self.0.join("refs").join(revision);
        make_folder_of(&path)?;
        AtomicFile::new(path, true)?.write(|out| Ok(out.write_all(commit.as_bytes())?))
    }

    /// Whether a commit is known to have no such file.
    pub fn lacks(&self, commit: &str, file: &str) -> bool {
        self.0.join(".no_exist").join(commit).join(file).is_file()
    }

    /// Remembers that it has none. If the cache cannot be written, the hub is only asked again.
    pub fn note_lack(&self, commit: &str, file: &str) {
        let mark = self.0.join(".no_exist").join(commit).join(file);
        let _ = make_folder_of(&mark).map(|()| File::create(mark));
    }

    /// Where a file of a commit is, or would be.
    pub fn place(&self, commit: &str, file: &str) -> PathBuf {
        self.0.join("snapshots").join(commit).join(file)
    }

    /// Puts a file in its place, once all of it has come. Content that is there already is not read again.
    pub fn store(&self, file: &str, version: &Version, client: &Client, job: &Job) -> Result<PathBuf> {
        let blob = Path::new("blobs").join(&version.etag);
        let place = self.place(&version.commit, file);
        let whole = self.0.join(&blob);
        make_folder_of(&whole)?;
        let _lock = self.lock(&version.etag, job)?;
        if !whole.is_file() {
            let partial = whole.with_extension("incomplete");
            download::complete(&partial, file, version, client, job).at(file)?;
            fs::rename(partial, &whole).at(whole.display())?;
        }
        make_folder_of(&place)?;
        if !place.is_file() {
            // It may be a link to a blob that was deleted.
            let _ = fs::remove_file(&place);
            // Another program may have made the same link meanwhile.
            let linked =
                link(&self.0, &blob, &place).or_else(|error| if place.is_file() { Ok(()) } else { Err(error) });
            linked.at(place.display())?;
        }
        Ok(place)
    }

    /// Waits until no other program is downloading the same content, and keeps any from starting.
    fn lock(&self, etag: &str, job: &Job) -> Result<File> {
        let path =
            self.0.with_file_name(".locks").join(self.0.file_name().unwrap_or_default()).join(format!("{etag}.lock"));
        make_folder_of(&path)?;
        let lock = File::options().append(true).create(true).open(&path).at(path.display())?;
        job.begin("waiting for another download", None, Unit::Bytes);
        // Some file systems have no locks. There the checksum still finds a download that two have written to.
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            job.advance(0)?;
            thread::sleep(Duration::from_millis(100));
        }
        Ok(lock)
    }
}

fn make_folder_of(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    let hint = "set HF_HOME to a folder that can be written";
    fs::create_dir_all(folder).map_err(|error| Error::from(error).at(folder.display()).hint(hint))
}

/// Links a place to a blob, both under `root`, by a relative path so that the cache can be moved.
#[cfg(unix)]
fn link(root: &Path, blob: &Path, place: &Path) -> io::Result<()> {
    let climb: PathBuf = place.ancestors().skip(1).take_while(|&folder| folder != root).map(|_| "..").collect();
    std::os::unix::fs::symlink(climb.join(blob), place).or_else(|_| fs::hard_link(root.join(blob), place))
}

#[cfg(not(unix))]
fn link(root: &Path, blob: &Path, place: &Path) -> io::Result<()> {
    fs::hard_link(root.join(blob), place)
}
