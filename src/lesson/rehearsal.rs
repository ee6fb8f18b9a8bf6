//! Running a lesson's commands with no screen: to find its mistakes, and for its handout.

use super::{Lesson, LessonCommand};
use crate::analysis::lookup;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::query::export::{ExportArgs, OnScreen};
use crate::query::line::{Command, CommandLine};
use crate::query::{Context, Effects, Outcome, Query};
use crate::workspace::{self, Entry, Workspace};

/// What came of a command.
pub(super) enum Performed {
    /// It only steers.
    Steered,
    /// It is a query.
    Answered(Outcome),
    /// It does or opens something that is not allowed, or needs a model that such a command would have made.
    Skipped,
}

/// The models of a lesson that is run with no screen.
pub(super) struct Stage<'a> {
    workspace: Workspace,
    /// Every model that has been opened, so that none is read twice.
    opened: Vec<Entry>,
    last: Option<(Query, Outcome)>,
    allowed: Effects,
    /// Whether the current model, and whether all the models, are what they would be had nothing been skipped.
    is_current_known: bool,
    are_all_known: bool,
    has_skipped: bool,
    job: &'a Job,
}

impl<'a> Stage<'a> {
    pub fn new(workspace: Workspace, allowed: Effects, job: &'a Job) -> Self {
        Self {
            opened: workspace.entries().into(),
            workspace,
            last: None,
            allowed,
            is_current_known: true,
            are_all_known: true,
            has_skipped: false,
            job,
        }
    }

    pub fn perform(&mut self, command: &LessonCommand, lesson: &Lesson) -> Result<Performed> {
        let performed = self.run(command);
        self.job.take_notes();
        self.job.check()?;
        performed.map_err(|error| error.within(format_args!("{}:{}", lesson.name, command.number)))
    }

    /// The models as the commands so far have left them.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn run(&mut self, written: &LessonCommand) -> Result<Performed> {
        let CommandLine { command, force } = &written.line;
        // Leave to write anywhere is leave to read anywhere.
        let is_allowed =
            command.effects().is_within(self.allowed) && (written.outside.is_empty() || self.allowed.writes);
        match command {
            Command::Open(open) if is_allowed => {
                let wanted = open.wanted(&[self.workspace.entries(), &self.opened]);
                self.workspace.retain(|_| !open.only);
                for (place, (origin, mut entries)) in wanted.into_iter().enumerate() {
                    if entries.is_empty() {
                        entries = match workspace::open(&origin.spec, &origin.options, self.job) {
                            // It may be what a skipped command would have made.
                            Err(_) if self.has_skipped => return Ok(self.skip()),
                            opened => opened?,
                        };
                        self.opened.extend(entries.iter().cloned());
                    }
                    self.workspace.adopt(entries, place == 0);
                }
                self.is_current_known = true;
                self.are_all_known = self.are_all_known || open.only;
            }
            Command::Open(_) => return Ok(self.skip()),
            Command::Query(query)
                if !is_allowed || !self.is_current_known || (query.compares_models() && !self.are_all_known) =>
            {
                return Ok(if query.effects() == Effects::NONE { Performed::Skipped } else { self.skip() });
            }
            Command::Query(query) => {
                let outcome = query.run(&self.context(*force))?;
                self.last = Some(((**query).clone(), outcome.clone()));
                self.opened.extend(outcome.models.iter().cloned());
                self.workspace.adopt(outcome.models.clone(), true);
                return Ok(Performed::Answered(outcome));
            }
            Command::Export { .. } | Command::Mark { .. } if !is_allowed => return Ok(Performed::Skipped),
            Command::Export { file } => {
                let (query, outcome) = self.last.clone().ok_or_else(|| Error::new("there is no answer to export"))?;
                let cx = self.context(*force);
                let shown =
                    OnScreen { all_rows: query.for_all_rows(), query, workspace: cx.workspace.clone(), outcome };
                cx.run(&ExportArgs { shown, plot: None, file: file.clone() })?;
            }
            Command::Close if self.are_all_known => self.workspace.close(self.workspace.position()),
            Command::Focus { word } if self.is_current_known => {
                let model = &self.workspace.current()?.model;
                if model.subwords.is_none() {
                    lookup::need(&model.words, word, self.job)?;
                }
            }
            Command::Mark { words: Some(list) } => drop(list.words(self.job)?),
            _ => {}
        }
        Ok(Performed::Steered)
    }

    fn context(&self, force: bool) -> Context {
        let mut cx = Context::new(self.workspace.clone(), self.job.clone());
        cx.force = force;
        cx
    }

    fn skip(&mut self) -> Performed {
        self.is_current_known = false;
        self.are_all_known = false;
        self.has_skipped = true;
        Performed::Skipped
    }
}

/// Runs every command that only answers, and fails with the line of each that does not work. Commands that write,
/// download, take long or read outside the lesson's folder are passed over, with those that need their models.
///
/// It gives the models that were opened, so that playing the lesson need not read them again.
pub fn rehearse(lesson: &Lesson, workspace: Workspace, job: &Job) -> Result<Vec<Entry>> {
    let mut stage = Stage::new(workspace, Effects::NONE, job);
    let mut mistakes = Vec::new();
    for command in lesson.steps.iter().flat_map(|step| &step.commands) {
        if let Err(error) = stage.perform(command, lesson) {
            job.check()?;
            mistakes.push(error);
            if matches!(command.line.command, Command::Open(_)) {
                stage.skip();
            }
        }
    }
    super::all_of(&mistakes).map(|()| stage.opened)
}
