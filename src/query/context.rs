//! What a query runs against.

mod outputs;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Answer, Outcome, Run};
use crate::analysis::ensemble;
use crate::buffer;
use crate::error::Result;
use crate::formats::ReadOptions;
use crate::job::{self, Job};
use crate::model::{Model, Space};
use crate::workspace::{Entry, Workspace};

/// Who is asking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frontend {
    /// The explorer or a lesson, where a new model can stay open without being saved.
    #[default]
    Explorer,
    /// A shell command that named its models.
    Shell,
    /// A shell command that named none, so that the main sample answers.
    ShellOnSample,
}

/// Takes an unfinished answer, and the least time for which it should be on screen.
type Watcher = Box<dyn Fn(Arc<dyn Answer>, Duration) + Send + Sync>;

/// A snapshot of the workspace, with the job and the options of one run of a query.
pub struct Context {
    /// The open models.
    pub workspace: Workspace,
    /// Takes progress and notes, and says when to stop.
    pub job: Job,
    /// Who is asking.
    pub frontend: Frontend,
    /// Whether a file may be replaced.
    pub force: bool,
    /// The title for a figure or a table that is written.
    pub title: Option<String>,
    /// The reading options that were given.
    pub reading: ReadOptions,
    watcher: Option<Watcher>,
    models: Mutex<Vec<Entry>>,
    /// The models that the answer rests on.
    used: Mutex<Vec<Entry>>,
    /// The files and folders that are going to be read.
    named_inputs: Mutex<Vec<PathBuf>>,
}

impl Context {
    /// A context with the explorer's defaults.
    pub fn new(workspace: Workspace, job: Job) -> Self {
        Self {
            workspace,
            job,
            frontend: Frontend::default(),
            force: false,
            title: None,
            reading: ReadOptions::default(),
            watcher: None,
            models: Mutex::default(),
            used: Mutex::default(),
            named_inputs: Mutex::default(),
        }
    }

    /// This context, with someone who wants to see the answer take shape.
    #[must_use]
    pub fn watched_by(self, watcher: impl Fn(Arc<dyn Answer>, Duration) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    /// The model to answer from, with its name. Where the user may not know which that is, a note says so.
    pub fn entry(&self) -> Result<&Entry> {
        let entry = self.workspace.current()?;
        match self.frontend {
            Frontend::ShellOnSample => self.job.note(format!("no model was named, so this is sample:{}", entry.name)),
            Frontend::Shell if self.workspace.entries().len() > 1 => {
                self.job.note(format!("this command takes one model, so this is {} alone", entry.name));
            }
            Frontend::Shell | Frontend::Explorer => {}
        }
        self.use_model(entry)?;
        Ok(entry)
    }

    /// Says that the answer rests on a model. Fails if its file has been written over, or is about to be.
    pub fn use_model(&self, entry: &Entry) -> Result<()> {
        let model = &entry.model;
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        if !used.iter().any(|other| other.is(entry)) {
            used.push(entry.clone());
        }
        drop(used);
        if let Some(file) = entry.stamps.iter().find(|file| self.job.replaces(file)) {
            return Err(job::input_as_output(file.path()));
        }
        self.name_inputs(entry.origin.as_ref().and_then(|origin| origin.spec.path()));
        model.check_unchanged()
    }

    /// Fails if a model that was used has changed on disk, or is damaged in a part of which much has been read.
    pub fn check_models(&self) -> Result<()> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for entry in used {
            entry.model.verify_what_was_read()?;
            entry.check_encoder_unchanged()?;
        }
        Ok(())
    }

    /// In a shell, says if a space's neighbours may be chance. The explorer says so once, when it opens the model.
    pub fn warn_of_chance(&self, space: &Space) {
        if self.frontend != Frontend::Explorer
            && space.dense().is_some()
            && let Some(warning) = ensemble::warning_of_chance(space.model())
        {
            self.job.note(warning);
        }
    }

    /// The model to answer from.
    pub fn model(&self) -> Result<&Arc<Model>> {
        Ok(&self.entry()?.model)
    }

    /// Whether anyone would see a [`partial`](Self::partial) answer.
    pub fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    /// Shows the answer so far: a settling map, a loss curve. Send no more than ten or twenty a second.
    pub fn partial(&self, answer: impl Answer) {
        self.frame(answer, Duration::ZERO);
    }

    /// Shows one frame of an animation, which the watcher keeps on screen for at least `time`.
    pub fn frame(&self, answer: impl Answer, time: Duration) {
        if let Some(watcher) = &self.watcher {
            watcher(Arc::new(answer), time);
        }
    }

    /// Asks for a model to be opened when the query ends well.
    pub fn add_model(&self, entry: Entry) {
        self.models.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    /// Runs a command, gathering its notes and the models that it makes.
    pub fn run(&self, command: &impl Run) -> Result<Outcome> {
        // The explorer has no options of its own for a command, so there it is the one that the model was opened with.
        let origin = self.workspace.current().ok().and_then(|entry| entry.origin.as_ref());
        if let Some(encoding) = self.reading.encoding.or(origin.and_then(|origin| origin.options.encoding)) {
            self.job.set_encoding(encoding);
        }
        let answer = buffer::checked(|| command.run(self), || self.check_models())?.into_shared();
        let models = std::mem::take(&mut *self.models.lock().unwrap_or_else(PoisonError::into_inner));
        // A model that exists only here shares parts with the one that it came from, and must outlive that one's file.
        for entry in models.iter().filter(|entry| entry.origin.is_none() && self.frontend == Frontend::Explorer) {
            if let Err(error) = buffer::detach(&entry.model.backing.files) {
                self.job.note(format!(
                    "save {} before the file that it came from changes: {}",
                    entry.name,
                    error.headline()
                ));
            }
        }
        Ok(Outcome { answer, notes: self.job.take_notes(), models })
    }
}
