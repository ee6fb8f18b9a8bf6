//! What a query runs against.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Answer, Outcome, Run};
use crate::error::Result;
use crate::formats::ReadOptions;
use crate::job::Job;
use crate::model::Model;
use crate::workspace::{Entry, Workspace};

/// Who is asking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Setting {
    /// The explorer or a lesson, where a new model can stay open without being saved.
    #[default]
    Explorer,
    /// A shell command that named its models.
    Shell,
    /// A shell command that named none, so that the main sample answers.
    ShellOnSample,
}

type Watcher = Box<dyn Fn(Arc<dyn Answer>) + Send + Sync>;

/// A snapshot of the workspace, with the job and the options of one run of a query.
pub struct Context {
    /// The open models.
    pub workspace: Workspace,
    /// Takes progress and notes, and says when to stop.
    pub job: Job,
    /// Who is asking.
    pub setting: Setting,
    /// Whether a file may be replaced.
    pub force: bool,
    /// The reading options that were given.
    pub reading: ReadOptions,
    watcher: Option<Watcher>,
    models: Mutex<Vec<Entry>>,
}

impl Context {
    /// A context with the explorer's defaults.
    pub fn new(workspace: Workspace, job: Job) -> Self {
        let (setting, reading) = Default::default();
        Self { workspace, job, setting, force: false, reading, watcher: None, models: Mutex::default() }
    }

    /// This context, with someone who wants to see the answer take shape.
    #[must_use]
    pub fn watched_by(self, watcher: impl Fn(Arc<dyn Answer>) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    /// The model to answer from, with its name. Where the user may not know which that is, a note says so.
    pub fn entry(&self) -> Result<&Entry> {
        let entry = self.workspace.current()?;
        match self.setting {
            Setting::ShellOnSample => self.job.note(format!("no model was named, so this is sample:{}", entry.name)),
            Setting::Shell if self.workspace.entries().len() > 1 => {
                self.job.note(format!("this command takes one model, so this is {} alone", entry.name));
            }
            Setting::Shell | Setting::Explorer => {}
        }
        Ok(entry)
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
        if let Some(watcher) = &self.watcher {
            watcher(Arc::new(answer));
        }
    }

    /// Asks for a model to be opened when the query ends well.
    pub fn add_model(&self, entry: Entry) {
        self.models.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    /// Runs a command, gathering its notes and the models that it makes.
    pub fn run(&self, command: &impl Run) -> Result<Outcome> {
        let answer = Arc::new(command.run(self)?);
        let models = std::mem::take(&mut *self.models.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(Outcome { answer, notes: self.job.take_notes(), models })
    }
}
