//! Progress, notes and cancellation for work that may take a while, and the files that it reads and writes.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use encoding_rs::Encoding;

use crate::error::{Error, ErrorKind, Result};
use crate::stamp::Stamp;
use crate::text;

/// The least time between two reports. Work that ends sooner reports nothing.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// What a stage of work counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Bytes read or written.
    Bytes,
    /// Anything else, by its plural name: "tokens", "rows".
    Items(&'static str),
}

/// How far a stage of work has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// What is being done: "counting".
    pub stage: String,
    /// Units done so far.
    pub done: u64,
    /// Units in all, if that is known.
    pub total: Option<u64>,
    /// What `done` and `total` count.
    pub unit: Unit,
    /// A figure worth watching, such as "loss 2.31". May be empty.
    pub status: String,
    /// Time since the stage began.
    pub elapsed: Duration,
}

impl Progress {
    /// The share done, from 0 to 1, if the total is known.
    pub fn fraction(&self) -> Option<f64> {
        self.total.filter(|&total| total > 0).map(|total| (self.done as f64 / total as f64).min(1.0))
    }

    /// The rate, the status and the time left, on one line.
    pub fn detail(&self) -> String {
        let seconds = self.elapsed.as_secs_f64().max(1e-3);
        let rate = self.done as f64 / seconds;
        let rate = (self.done > 0).then(|| match self.unit {
            Unit::Bytes => format!("{}/s", text::size(rate as u64)),
            Unit::Items(name) => format!("{} {name}/s", text::compact(rate)),
        });
        let status = (!self.status.is_empty()).then(|| self.status.clone());
        let left = self.fraction().filter(|&share| share > 0.01);
        let left = left.map(|share| format!("{} left", text::duration(seconds * (1.0 - share) / share)));
        [rate, status, left].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

/// A handle on running work, shared by whoever does it and whoever waits for it.
///
/// `Job::default()` reports to nobody.
#[derive(Clone, Default)]
pub struct Job(Arc<Shared>);

type Observer = Box<dyn Fn(Progress) + Send + Sync>;

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    shows_coverage: AtomicBool,
    done: AtomicU64,
    stage: Mutex<Option<Stage>>,
    subject: Mutex<String>,
    notes: Mutex<Vec<String>>,
    files: Mutex<Files>,
    encoding: OnceLock<&'static Encoding>,
    observer: Option<Observer>,
}

#[derive(Default)]
struct Files {
    /// In the order of their reading, with repeats.
    inputs: Vec<Stamp>,
    /// Those that exist and are going to be replaced.
    outputs: Vec<Stamp>,
}

/// The error for a file that would be both read and replaced.
pub fn input_as_output(path: &Path) -> Error {
    Error::new("this file is an input, so it cannot be the output").at(path.display()).hint("choose another name")
}

struct Stage {
    progress: Progress,
    began: Instant,
    reported: Instant,
}

impl Job {
    /// A job that tells `observer` of its progress, at most ten times a second, from any thread.
    pub fn observed(observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared { observer: Some(Box::new(observer)), ..Shared::default() }))
    }

    /// Asks the work to stop at its next check.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// Fails if the work has been asked to stop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::of_kind(ErrorKind::Cancelled, "cancelled")) } else { Ok(()) }
    }

    /// What the stages are about, if that has been [set](Self::set_subject).
    pub fn subject(&self) -> String {
        self.0.subject.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Says which of several things the stages from now on are about, so that their names begin with it.
    pub fn set_subject(&self, subject: String) {
        *self.0.subject.lock().unwrap_or_else(PoisonError::into_inner) = subject;
    }

    /// Begins a stage, counting from zero.
    pub fn begin(&self, stage: impl Into<String>, total: Option<u64>, unit: Unit) {
        let now = Instant::now();
        let subject = self.subject();
        let stage = if subject.is_empty() { stage.into() } else { format!("{subject}: {}", stage.into()) };
        let progress = Progress { stage, done: 0, total, unit, status: String::new(), elapsed: Duration::ZERO };
        let mut current = self.0.stage.lock().unwrap_or_else(PoisonError::into_inner);
        let reported = current.as_ref().map_or(now, |stage| stage.reported);
        *current = Some(Stage { progress, began: now, reported });
        drop(current);
        self.0.done.store(0, Relaxed);
        self.report();
    }

    /// Sets the figure shown beside the rate.
    pub fn set_status(&self, status: String) {
        if let Some(stage) = self.0.stage.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            stage.progress.status = status;
        }
    }

    /// Counts work done, and fails if the job is cancelled. It reads the clock: call it in batches.
    pub fn advance(&self, units: u64) -> Result<()> {
        self.0.done.fetch_add(units, Relaxed);
        self.report();
        self.check()
    }

    /// Leaves a note for the user about the answer: a word taken in another spelling, a limit that applied.
    pub fn note(&self, note: impl Into<String>) {
        let mut notes = self.0.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let note = note.into();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Says that the answer will be shown with how much of each built-in list it covers, so that no note need say so.
    pub fn set_shows_coverage(&self) {
        self.0.shows_coverage.store(true, Relaxed);
    }

    /// Whether that has been [said](Self::set_shows_coverage).
    pub fn shows_coverage(&self) -> bool {
        self.0.shows_coverage.load(Relaxed)
    }

    /// Names the encoding of the lists and benchmarks that this work reads, for those that are not UTF-8.
    pub fn set_encoding(&self, encoding: &'static Encoding) {
        self.0.encoding.get_or_init(|| encoding);
    }

    /// The encoding that was [named](Self::set_encoding).
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.0.encoding.get().copied()
    }

    /// The notes left since the last call. They may quote untrusted text.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.0.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Records that the work reads a file or folder, and fails if that is one of its outputs.
    pub fn reads(&self, path: &Path) -> Result<()> {
        let Some(input) = Stamp::of(path) else { return Ok(()) };
        let mut files = self.0.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(output) = files.outputs.iter().find(|output| output.is_same_file(&input)) {
            return Err(input_as_output(output.path()));
        }
        files.inputs.push(input);
        Ok(())
    }

    /// Records that the work is going to replace a file, and fails if that is one of its inputs.
    pub fn writes(&self, output: Stamp) -> Result<()> {
        let mut files = self.0.files.lock().unwrap_or_else(PoisonError::into_inner);
        if files.inputs.iter().any(|input| input.is_same_file(&output)) {
            return Err(input_as_output(output.path()));
        }
        files.outputs.push(output);
        Ok(())
    }

    /// Whether the work is going to replace a file.
    pub fn replaces(&self, file: &Stamp) -> bool {
        let files = self.0.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.outputs.iter().any(|output| output.is_same_file(file))
    }

    /// How many reads have been recorded, for [`inputs_since`](Self::inputs_since).
    pub fn input_count(&self) -> usize {
        self.0.files.lock().unwrap_or_else(PoisonError::into_inner).inputs.len()
    }

    /// The files and folders that were read after the first `count`, as they were then.
    pub fn inputs_since(&self, count: usize) -> Vec<Stamp> {
        let mut inputs = self.0.files.lock().unwrap_or_else(PoisonError::into_inner).inputs[count..].to_vec();
        inputs.dedup();
        inputs
    }

    fn report(&self) {
        if let Some(observer) = &self.0.observer
            && let Ok(mut stage) = self.0.stage.try_lock()
            && let Some(stage) = stage.as_mut()
            && stage.reported.elapsed() >= REPORT_INTERVAL
        {
            stage.reported = Instant::now();
            let done = self.0.done.load(Relaxed);
            let elapsed = stage.began.elapsed();
            observer(Progress { done, elapsed, ..stage.progress.clone() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_sees_the_cancellation() {
        let job = Job::default();
        assert!(job.advance(1).is_ok());
        job.clone().cancel();
        assert_eq!(job.advance(1).unwrap_err().kind(), &ErrorKind::Cancelled);
    }

    #[test]
    fn detail_gives_rate_status_and_time_left() {
        let progress = Progress {
            stage: "training".into(),
            done: 5_000_000,
            total: Some(20_000_000),
            unit: Unit::Items("words"),
            status: "loss 2.10".into(),
            elapsed: Duration::from_secs(2),
        };
        assert_eq!(progress.detail(), "2.5M words/s · loss 2.10 · 6 s left");
    }
}
