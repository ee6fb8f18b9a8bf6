//! Following a run of training: each checkpoint is opened once it is whole, and only a few stay open.

mod kept;
mod places;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

pub use self::kept::Checkpoints;
use self::kept::LATEST;
use self::places::{Place, Writers};
use super::entry::{Entry, Origin};
use super::open;
use super::spec::ModelSpec;
use crate::error::{At, Error, Result};
use crate::formats::{self, ReadOptions};
use crate::job::Job;
use crate::stamp::Stamp;
use crate::text;

/// The time between two looks. A checkpoint must be the same at both.
const INTERVAL: Duration = Duration::from_millis(500);

/// Watches a file that is written again and again, or a folder that gains checkpoints.
pub struct Follower {
    path: PathBuf,
    member: Option<String>,
    options: ReadOptions,
    /// The places that are there now.
    known: HashMap<PathBuf, Known>,
    has_opened: bool,
    next_look: Instant,
}

#[derive(Default)]
struct Known {
    /// Its files at the last look.
    files: Vec<Stamp>,
    /// Whether it has been tried as it then was.
    is_tried: bool,
    /// How many checkpoints it has held.
    versions: usize,
}

/// What a look has found.
#[derive(Default)]
pub struct Arrival {
    /// New checkpoints, in the order of their names.
    pub entries: Vec<Entry>,
    /// Why others could not be opened. Each is tried again when it changes.
    pub failures: Vec<Error>,
    /// What the user should know of how they were read.
    pub notes: Vec<String>,
}

/// The notes on the last checkpoint, so that a note which holds for a whole run is said once.
#[derive(Default)]
pub struct Said(HashSet<String>);

impl Said {
    /// Those of a checkpoint's notes that the last did not have, but for its name.
    pub fn news(&mut self, notes: &[String], name: &str) -> Vec<String> {
        let before = std::mem::take(&mut self.0);
        let is_new = |note: &&String| {
            let nameless = note.strip_prefix(name).unwrap_or(note);
            self.0.insert(nameless.into()) && !before.contains(nameless)
        };
        notes.iter().filter(is_new).cloned().collect()
    }
}

impl Follower {
    /// Prepares to follow a file or a folder, which need not exist yet.
    pub fn new(spec: &ModelSpec, options: &ReadOptions) -> Result<Self> {
        let path = spec.path().ok_or_else(|| {
            Error::new(format!("{spec} cannot be followed")).hint("--follow watches the last model, a file or a folder")
        })?;
        let member = spec.member().map(String::from);
        Ok(Self {
            path: path.into(),
            member,
            options: options.clone(),
            known: HashMap::new(),
            has_opened: false,
            next_look: Instant::now(),
        })
    }

    /// The file or folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it follows, and how that is read.
    pub fn origin(&self) -> Origin {
        Origin { spec: ModelSpec::of_path(self.path.clone(), self.member.as_deref()), options: self.options.clone() }
    }

    /// Waits until there is something new, or `job` is cancelled.
    pub fn wait(&mut self, job: &Job) -> Result<Arrival> {
        loop {
            thread::sleep(self.next_look.saturating_duration_since(Instant::now()));
            job.check()?;
            self.next_look = Instant::now() + INTERVAL;
            let arrival = self.look();
            if !arrival.entries.is_empty() || !arrival.failures.is_empty() {
                return Ok(arrival);
            }
        }
    }

    /// Opens the new checkpoints that are as they were at the last look.
    fn look(&mut self) -> Arrival {
        let mut ready = self.ready();
        let mut arrival = Arrival::default();
        while !self.has_opened
            && let Some(place) = ready.pop_front()
        {
            self.try_to_open(&place, &mut arrival);
            self.has_opened = !arrival.entries.is_empty();
        }
        // Where many have come at once, only those are read that would stay open.
        let first = arrival.entries.len();
        while arrival.entries.len() < first + LATEST
            && let Some(place) = ready.pop_back()
        {
            self.try_to_open(&place, &mut arrival);
        }
        arrival.entries[first..].reverse();
        let passed = ready.iter().filter(|place| self.is_like_a_checkpoint(&place.path)).count();
        if passed > 0 {
            arrival
                .notes
                .push(format!("passed over {} before the latest {LATEST}", text::plural(passed, "checkpoint")));
        }
        for place in ready {
            self.known.entry(place.path).or_default().is_tried = true;
        }
        arrival
    }

    /// The places that have not been tried, have not changed since the last look, and are not open for writing.
    fn ready(&mut self) -> VecDeque<Place> {
        let mut before = std::mem::take(&mut self.known);
        let mut ready = VecDeque::new();
        for place in places::of(&self.path) {
            let mut known = before.remove(&place.path).unwrap_or_default();
            let path = place.path.clone();
            if known.files != place.files {
                known = Known { files: place.files, is_tried: false, ..known };
            } else if !known.is_tried && !place.files.is_empty() {
                ready.push_back(place);
            }
            self.known.insert(path, known);
        }
        // A file that is replaced may be gone for a moment, and its count must outlive that.
        if let Some(gone) = before.remove(&self.path) {
            self.known.insert(self.path.clone(), Known { versions: gone.versions, ..Known::default() });
        }
        if !ready.is_empty() {
            let writers = Writers::now();
            ready.retain(|place| !writers.are_at(place));
        }
        ready
    }

    fn try_to_open(&mut self, place: &Place, arrival: &mut Arrival) {
        // A job remembers every file that it reads, so one that lasted for the whole run would grow with it.
        let job = Job::default();
        let opened = self.open(&place.path, &job);
        if !place.files.iter().all(Stamp::is_current) {
            return;
        }
        let known = self.known.entry(place.path.clone()).or_default();
        known.is_tried = true;
        match opened {
            Ok(Some(mut entry)) => {
                known.versions += 1;
                if known.versions > 1 {
                    entry.name += &format!("-{}", known.versions);
                }
                arrival.entries.push(entry);
                arrival.notes.extend(job.take_notes());
            }
            Ok(None) if place.path == self.path => {
                let error =
                    Error::new("this is not a model").hint("follow a checkpoint, or the folder that they go into");
                arrival.failures.push(error.at(place.path.display()));
            }
            Err(error) if place.path == self.path || self.is_like_a_checkpoint(&place.path) => {
                arrival.failures.push(error);
            }
            Ok(None) | Err(_) => {}
        }
    }

    /// A run's folder holds much else that is no model, so only what is named as a checkpoint is complained of.
    fn is_like_a_checkpoint(&self, path: &Path) -> bool {
        let is_words = path.extension().is_some_and(|end| end == "txt" || end == "pkl");
        let is_side_file = path.file_stem().is_some_and(|stem| {
            let stem = stem.to_string_lossy();
            stem.match_indices('.').any(|(dot, _)| self.known.contains_key(&path.with_file_name(&stem[..dot])))
        });
        path.is_dir() || (formats::is_named_as_model(path) && !is_words && !is_side_file)
    }

    /// The checkpoint at a path, copied so that its file may be written over or deleted.
    fn open(&self, path: &Path, job: &Job) -> Result<Option<Entry>> {
        let origin =
            Origin { spec: ModelSpec::of_path(path.into(), self.member.as_deref()), options: self.options.clone() };
        let Some(mut entry) = open::one_model(origin, job)? else { return Ok(None) };
        entry.model = Arc::new(Arc::unwrap_or_clone(entry.model).detached().at(path.display())?);
        Ok(Some(entry))
    }
}
