//! Where a run's checkpoints may be, and whether one is still being written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::stamp::Stamp;
use crate::{formats, input, text};

/// How the names end of a run's logs, of which some would pass for tables.
const LOGS: [&str; 6] = [".log", ".out", ".err", ".csv", ".jsonl", ".wandb"];

/// The same for its settings and its unfinished files.
const OTHERS: [&str; 9] = [".json", ".yaml", ".yml", ".lock", ".tmp", ".temp", ".part", ".incomplete", "~"];

/// A file or folder that may be a checkpoint.
#[derive(PartialEq)]
pub(super) struct Place {
    pub path: PathBuf,
    /// All the files that it may be read from, as they are now.
    pub files: Vec<Stamp>,
}

/// The places that following a path looks at, with `step-900` before `step-1000`: the path itself if it is a file or
/// one checkpoint, and otherwise all that is in it.
pub(super) fn of(followed: &Path) -> Vec<Place> {
    let is_run = followed.is_dir() && formats::named_entry(followed).is_none();
    let folder = if is_run { followed } else { followed.parent().unwrap_or(followed) };
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let place = |path: PathBuf| Place { files: files_of(&path, &names), path };
    if !is_run {
        return followed.exists().then(|| place(followed.into())).into_iter().collect();
    }
    let mut candidates: Vec<&String> = names.iter().filter(|name| may_be_checkpoint(name)).collect();
    candidates.sort_by_cached_key(|name| text::natural_key(&name.to_lowercase()));
    // Opening a pipe would wait for ever.
    let paths = candidates.into_iter().map(|name| folder.join(name)).filter(|path| path.is_file() || path.is_dir());
    paths.map(place).collect()
}

fn may_be_checkpoint(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_aside = name.starts_with('.') || name.starts_with("tmp") || OTHERS.iter().any(|end| name.ends_with(end));
    !is_aside && !is_log(&name) && !input::is_readme(&name)
}

/// The files in a folder; or a file and those among the sorted `neighbours` that are named after it, as gensim's are.
fn files_of(path: &Path, neighbours: &[String]) -> Vec<Stamp> {
    if path.is_dir() {
        let files = WalkDir::new(path).min_depth(1).max_depth(2).sort_by_file_name().into_iter().flatten();
        let is_part =
            |file: &walkdir::DirEntry| !file.file_type().is_dir() && !is_log(&file.file_name().to_string_lossy());
        return files.filter(is_part).filter_map(|file| Stamp::of(file.path())).collect();
    }
    let prefix = format!("{}.", path.file_name().unwrap_or_default().display());
    let from_prefix = &neighbours[neighbours.partition_point(|name| *name < prefix)..];
    let side_files = from_prefix
        .iter()
        .take_while(|name| name.starts_with(&prefix))
        .filter(|name| name.ends_with(".npy") || name.ends_with(".npz"));
    let paths = side_files.map(|name| path.with_file_name(name));
    [path.into()].into_iter().chain(paths).filter_map(|path| Stamp::of(&path)).collect()
}

/// Whether a file is one that a run keeps adding to, even inside a checkpoint's folder.
fn is_log(name: &str) -> bool {
    name.starts_with("events.out.") || LOGS.iter().any(|end| name.ends_with(end))
}

/// The files that programs have open for writing, as far as the system tells, which only Linux does.
pub(super) struct Writers(HashSet<PathBuf>);

impl Writers {
    pub fn now() -> Self {
        let processes = Path::new("/proc").read_dir().into_iter().flatten().flatten();
        let open = processes.filter_map(|process| process.path().join("fd").read_dir().ok()).flatten().flatten();
        // The link for an open file has the permissions that it was opened with.
        let written = open.filter(|link| link.metadata().is_ok_and(|link| !link.permissions().readonly()));
        Self(written.filter_map(|link| link.path().read_link().ok()).collect())
    }

    pub fn are_at(&self, place: &Place) -> bool {
        place.files.iter().any(|file| file.path().canonicalize().is_ok_and(|real| self.0.contains(&real)))
    }
}
