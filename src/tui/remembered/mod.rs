//! What the explorer remembers between runs, in the user's state folder.
//!
//! | In `explorer/` | |
//! |---|---|
//! | `history.json` | The commands and models of all runs |
//! | `last.json` | How the last run was left |
//! | `kept/TIME-PROCESS/` | A run that was cut off with unsaved models: `snapshot.json`, and a `.firth` file for each |
//!
//! A kept run has a folder of its own, so that no later run can write over it.

mod history;
mod snapshot;

use std::fs::{self, File};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use history::History;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use snapshot::{Address, OpenModel, Snapshot, absolute};

use crate::error::{At, Error, Result};
use crate::formats::AtomicFile;
use crate::state;

const HISTORY: &str = "history.json";
const LAST: &str = "last.json";
const KEPT: &str = "kept";
const KEPT_SNAPSHOT: &str = "snapshot.json";

/// The folder in which all this is.
pub struct Store {
    folder: PathBuf,
}

/// A run that is being brought back.
pub struct Resumed {
    /// How it was left.
    pub snapshot: Snapshot,
    /// Where its unsaved models are, if it had any.
    pub kept: Option<Kept>,
}

/// The folder of a run that was cut off. While this exists, no other explorer takes it.
pub struct Kept {
    /// The folder.
    pub folder: PathBuf,
    _lock: File,
}

impl Kept {
    /// Takes a folder, unless it is unfinished or another explorer has it.
    fn take(folder: PathBuf) -> Option<Self> {
        let file = File::open(folder.join(KEPT_SNAPSHOT)).ok()?;
        let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        (!is_taken).then_some(Self { folder, _lock: file })
    }

    /// Deletes it, with its models.
    pub fn delete(self) -> Result<()> {
        fs::remove_dir_all(&self.folder).at(self.folder.display())
    }
}

impl Store {
    /// The user's own, whether or not it exists yet.
    pub fn usual() -> Option<Self> {
        state::path("explorer").map(Self::at)
    }

    /// The one in a folder.
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The commands and models of earlier runs.
    pub fn history(&self) -> Result<History> {
        Ok(read(&self.folder.join(HISTORY))?.unwrap_or_default())
    }

    /// Adds this run's commands and models to those of all the others, some of which may have ended since it began.
    pub fn add_to_history(&self, own: History) -> Result<()> {
        state::make_private(&self.folder)?;
        // A damaged file was reported when the run began.
        let history = self.history().unwrap_or_default().followed_by(own);
        write(&self.folder.join(HISTORY), &history)
    }

    /// The newest run that was cut off with unsaved models, and that no explorer has.
    pub fn newest_kept(&self) -> Option<Kept> {
        let entries = self.folder.join(KEPT).read_dir().into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        folders.sort();
        folders.into_iter().rev().find_map(Kept::take)
    }

    /// The run to bring back: one with unsaved models, or else the last.
    pub fn resume(&self) -> Result<Resumed> {
        let kept = self.newest_kept();
        let file = kept.as_ref().map_or_else(|| self.folder.join(LAST), |kept| kept.folder.join(KEPT_SNAPSHOT));
        let nothing = || Error::new("there is no earlier run to resume").hint("start one: firth, or firth MODEL");
        Ok(Resumed { snapshot: read(&file)?.ok_or_else(nothing)?, kept })
    }

    /// Records how a run with no models to keep was left.
    pub fn leave(&self, snapshot: &Snapshot) -> Result<()> {
        state::make_private(&self.folder)?;
        write(&self.folder.join(LAST), snapshot)
    }

    /// Makes a folder for this run's unsaved models. It counts once it has been [finished](Self::finish_keeping).
    pub fn start_keeping(&self) -> Result<PathBuf> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let folder = self.folder.join(KEPT).join(format!("{now}-{}", std::process::id()));
        state::make_private(&folder)?;
        Ok(folder)
    }

    /// Records how the run whose models are in a folder was left.
    pub fn finish_keeping(folder: &Path, snapshot: &Snapshot) -> Result<()> {
        write(&folder.join(KEPT_SNAPSHOT), snapshot)
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
    let bytes = match fs::read(file) {
        Err(error) if error.kind() == NotFound => return Ok(None),
        bytes => bytes.at(file.display())?,
    };
    serde_json::from_slice(&bytes).map_err(|error| Error::new(format!("it is damaged: {error}")).at(file.display()))
}

fn write(file: &Path, content: &impl Serialize) -> Result<()> {
    AtomicFile::new(file, true)?.write(|out| Ok(serde_json::to_writer(out, content).map_err(std::io::Error::from)?))
}
