//! Telling one file from another, and a file from an earlier state of itself.

use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::Error;

/// A file or folder as it was at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    path: Arc<Path>,
    id: FileId,
    size: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, no program can set this back, as `cp -p` does. Renaming or unlinking a file moves it too.
    status_changed: (i64, i64),
}

/// The device and the inode, which hard and symbolic links share.
#[cfg(unix)]
type FileId = (u64, u64);

#[cfg(not(unix))]
type FileId = Option<std::path::PathBuf>;

/// Whether two paths lead to one file that exists, through any hard or symbolic links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((Stamp::of(a), Stamp::of(b)), (Some(a), Some(b)) if a.is_same_file(&b))
}

impl Stamp {
    /// What is at a path now, if anything.
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::new(path, &path.metadata().ok()?))
    }

    /// The stamp of a file whose metadata is at hand.
    pub fn new(path: &Path, metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (id, status_changed) = {
            use std::os::unix::fs::MetadataExt;
            ((metadata.dev(), metadata.ino()), (metadata.ctime(), metadata.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let id = path.canonicalize().ok();
        #[cfg(not(unix))]
        let status_changed = (0, 0);
        Self { path: path.into(), id, size: metadata.len(), modified: metadata.modified().ok(), status_changed }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether two stamps are of one file, under any names.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.id == other.id
    }

    /// Whether two stamps are of one file, which was not written to between them.
    pub fn is_same_version(&self, other: &Self) -> bool {
        self.is_same_file(other) && self.size == other.size && self.modified == other.modified
    }

    /// Whether the path still leads to the same file, untouched.
    pub fn is_current(&self) -> bool {
        Self::of(&self.path).as_ref() == Some(self)
    }

    /// The error for a file that is no longer as it was read.
    pub fn changed(&self) -> Error {
        Error::new(format!("{} has changed since it was opened", self.path.display())).hint("open the model again")
    }
}
