//! One repository's folder in the Hugging Face cache, laid out as Python's `huggingface_hub` lays it out.
//!
//! `blobs/ETAG` holds a file's content, `snapshots/COMMIT/FILE` is a link to it, and `refs/main` names the commit.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::client::{Client, Version, is_hash};
use super::environment::{home, path_variable};
use crate::error::{At, Error, Result};
use crate::formats::AtomicFile;
use crate::job::{Job, Unit};
use crate::text;

pub(super) struct Cache(PathBuf);

impl Cache {
    pub fn of(repository: &str) -> Result<Self> {
        let named = path_variable("HF_HUB_CACHE").or_else(|| path_variable("HUGGINGFACE_HUB_CACHE"));
        let root = named.or_else(|| Some(home()?.join("hub")));
        let root = root.ok_or_else(|| Error::new("there is no home folder for the cache").hint("set HF_HOME"))?;
        Ok(Self(root.join(format!("models--{}", repository.replace('/', "--")))))
    }

    /// The commit that was last downloaded.
    pub fn head(&self) -> Option<String> {
        Some(fs::read_to_string(self.0.join("refs/main")).ok()?.trim().to_owned()).filter(|commit| is_hash(commit))
    }

    pub fn set_head(&self, commit: &str) -> Result<()> {
        replace(&self.0.join("refs/main"))?.write(|out| Ok(out.write_all(commit.as_bytes())?))
    }

    /// Where a file of a commit is, or would be.
    pub fn place(&self, commit: &str, file: &str) -> PathBuf {
        self.0.join("snapshots").join(commit).join(file)
    }

    /// Puts a file in its place, once all of it has come. Content that is there already is not read again.
    pub fn store(&self, file: &str, version: &Version, client: &Client, job: &Job) -> Result<PathBuf> {
        let blob = Path::new("blobs").join(&version.etag);
        let place = self.place(&version.commit, file);
        if !self.0.join(&blob).is_file() {
            job.begin(format!("downloading {file}"), version.size, Unit::Bytes);
            job.set_status(version.size.map(|size| format!("{} in all", text::size(size))).unwrap_or_default());
            let copy = |out: &mut dyn Write| copy(client.open(&version.commit, file)?, version, out, job).at(file);
            replace(&self.0.join(&blob))?.write(copy)?;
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
}

fn make_folder_of(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    let hint = "set HF_HOME to a folder that can be written";
    fs::create_dir_all(folder).map_err(|error| Error::from(error).at(folder.display()).hint(hint))
}

fn replace(path: &Path) -> Result<AtomicFile> {
    make_folder_of(path)?;
    AtomicFile::new(path, true)
}

/// Copies a download, and fails unless it has the promised size and, if its tag is a SHA-256, that too.
fn copy(mut body: impl Read, version: &Version, out: &mut dyn Write, job: &Job) -> Result<()> {
    let broken = |cause: String| Error::new(format!("the download {cause}")).hint("nothing of it was kept; try again");
    let mut buffer = vec![0; 1 << 16];
    let mut hash = Sha256::new();
    let mut size = 0;
    while version.size.is_none_or(|promised| size <= promised) {
        let read = body.read(&mut buffer).map_err(|error| broken(format!("broke off: {error}")))?;
        if read == 0 {
            break;
        }
        hash.update(&buffer[..read]);
        out.write_all(&buffer[..read])?;
        size += read as u64;
        job.advance(read as u64)?;
    }
    let hash: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    match version.size {
        Some(promised) if promised != size => Err(broken(format!("is not of the promised {}", text::size(promised)))),
        _ if version.etag.len() == hash.len() && version.etag != hash => Err(broken("fails its checksum".into())),
        _ => Ok(()),
    }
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
