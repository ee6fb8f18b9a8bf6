//! Running a lesson's commands with no screen: to find its mistakes, and for its handout.

use std::path::PathBuf;

use super::exercise::Solution;
use super::{Lesson, LessonCommand, Step};
use crate::analysis::lookup;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::Term;
use crate::query::args::{Fields, check_filter};
use crate::query::export::{ExportArgs, OnScreen};
use crate::query::interpreter::Actions;
use crate::query::line::{Command, LessonArgs, MarkArgs, OpenArgs};
use crate::query::{Context, Effects, Outcome, Query};
use crate::syntax::condition::Condition;
use crate::workspace::{Entry, Workspace};

/// What came of a command.
#[derive(Default)]
pub(super) enum Performed {
    /// It only steers.
    #[default]
    Steered,
    /// It is a query.
    Answered(Outcome),
    /// It does or opens something that is not allowed, or needs a model that such a command would have made.
    Skipped,
}

/// The models of a lesson that is run with no screen.
pub(super) struct Rehearsal<'a> {
    workspace: Workspace,
    /// Every model that has been opened, so that none is read twice.
    opened: Vec<Entry>,
    last: Option<(Query, Outcome)>,
    /// What `where` and `fields` have set.
    condition: Option<Condition>,
    fields: Fields,
    allowed: Effects,
    /// Whether the command being run is within what is allowed.
    is_command_allowed: bool,
    /// What has come of that command.
    performed: Performed,
    /// Whether the current model, and whether all the models, are what they would be had nothing been skipped.
    is_current_known: bool,
    are_all_known: bool,
    has_skipped: bool,
    job: &'a Job,
}

impl<'a> Rehearsal<'a> {
    pub fn new(workspace: Workspace, allowed: Effects, job: &'a Job) -> Self {
        Self {
            opened: workspace.entries().into(),
            workspace,
            last: None,
            condition: None,
            fields: Fields::default(),
            allowed,
            is_command_allowed: true,
            performed: Performed::Steered,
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

    /// The answer to a step's question, if this command is the one that gives it and it has just been performed.
    pub fn solve(
        &self,
        command: &LessonCommand,
        performed: &Performed,
        step: &Step,
        lesson: &Lesson,
    ) -> Result<Option<Solution>> {
        let is_answering = step.answering_command().is_some_and(|answering| answering.number == command.number);
        let (true, Some(exercise), Performed::Answered(outcome)) = (is_answering, &step.exercise, performed) else {
            return Ok(None);
        };
        let solution = exercise.solve(&self.fields.add_to(outcome.answer.report())?);
        solution.map(Some).map_err(|error| error.at_line(&lesson.name, exercise.line))
    }

    /// The models as the commands so far have left them.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The columns that the commands so far have asked for.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    fn run(&mut self, written: &LessonCommand) -> Result<Performed> {
        // A lesson that may write anywhere may also read anywhere.
        let may_read = written.outside.is_empty() || self.allowed.writes;
        self.is_command_allowed = may_read && written.line.command.effects().is_within(self.allowed);
        written.line.clone().run(self)?;
        Ok(std::mem::take(&mut self.performed))
    }

    fn context(&self, force: bool) -> Context {
        let mut cx = Context::new(self.workspace.clone(), self.job.clone());
        cx.force = force;
        cx
    }

    /// Passes over a command that would have opened or made models.
    fn skip_models(&mut self) {
        self.is_current_known = false;
        self.are_all_known = false;
        self.has_skipped = true;
        self.performed = Performed::Skipped;
    }
}

impl Actions for Rehearsal<'_> {
    fn query(&mut self, query: Query, force: bool) -> Result<()> {
        let has_its_models = self.is_current_known && (self.are_all_known || !query.compares_models());
        if !self.is_command_allowed || !has_its_models {
            if query.effects() != Effects::NONE {
                self.skip_models();
            }
            self.performed = Performed::Skipped;
            return Ok(());
        }
        let has_records = self.workspace.current().is_ok_and(|entry| entry.model.words.records().is_some());
        let query = query.narrowed(self.condition.as_ref().filter(|_| has_records))?;
        let outcome = query.run(&self.context(force))?;
        self.opened.extend(outcome.models.iter().cloned());
        self.workspace.adopt(outcome.models.clone(), true);
        self.last = Some((query, outcome.clone()));
        self.performed = Performed::Answered(outcome);
        Ok(())
    }

    fn open(&mut self, open: &OpenArgs) -> Result<()> {
        if !self.is_command_allowed {
            self.skip_models();
            return Ok(());
        }
        let wanted = open.wanted(&[self.workspace.entries(), &self.opened]);
        self.workspace.retain(|_| !open.only);
        for (place, (origin, mut entries)) in wanted.into_iter().enumerate() {
            if entries.is_empty() {
                let opened = self.context(false).run(&origin);
                if opened.is_err() && self.has_skipped {
                    // The file may be one that a skipped command would have written.
                    self.skip_models();
                    return Ok(());
                }
                entries = opened?.models;
                self.opened.extend(entries.iter().cloned());
            }
            self.workspace.adopt(entries, place == 0);
        }
        self.is_current_known = true;
        self.are_all_known |= open.only;
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        if self.are_all_known {
            self.workspace.close(self.workspace.position());
        }
        Ok(())
    }

    fn focus(&mut self, word: Term) -> Result<()> {
        if self.is_current_known {
            let model = &self.workspace.current()?.model;
            if model.subwords.is_none() {
                lookup::need(&model.words, &word, self.job)?;
            }
        }
        Ok(())
    }

    fn mark(&mut self, marks: MarkArgs) -> Result<()> {
        if !self.is_command_allowed {
            self.performed = Performed::Skipped;
        } else if let Some(list) = marks.words {
            list.words(self.job)?;
        } else if let Some(condition) = marks.condition.filter(|_| self.is_current_known) {
            condition.bind(&self.workspace.current()?.model.words)?;
        }
        Ok(())
    }

    fn filter(&mut self, condition: Option<Condition>) -> Result<()> {
        if let Some(condition) = condition.as_ref().filter(|_| self.is_current_known) {
            check_filter(condition, &self.workspace.current()?.model)?;
        }
        self.condition = condition;
        Ok(())
    }

    fn fields(&mut self, columns: Vec<String>) -> Result<()> {
        if self.is_current_known {
            self.fields = Fields::named(&columns, &self.workspace.current()?.model)?;
        }
        Ok(())
    }

    fn export(&mut self, file: PathBuf, title: Option<String>, force: bool) -> Result<()> {
        if !self.is_command_allowed {
            self.performed = Performed::Skipped;
            return Ok(());
        }
        let (query, outcome) = self.last.clone().ok_or_else(|| Error::new("there is no answer to export"))?;
        let cx = self.context(force);
        let (workspace, fields) = (cx.workspace.clone(), self.fields.clone());
        let shown = OnScreen { all_rows: query.for_all_rows(), query, workspace, outcome, fields };
        cx.run(&ExportArgs { shown, plot: None, figure_rows: None, file, title }).map(drop)
    }

    // The rest act on the screen alone. Which words are in sight and which themes exist depend on where the lesson is
    // played, so a failure there is shown at its step, and does not keep the lesson from starting.

    fn select(&mut self, _: &Term, _: u16) -> Result<()> {
        Ok(())
    }

    fn theme(&mut self, _: Option<PathBuf>) -> Result<()> {
        Ok(())
    }

    fn lesson(&mut self, _: LessonArgs) -> Result<()> {
        Ok(())
    }

    fn record(&mut self, _: PathBuf, _: bool) -> Result<()> {
        Ok(())
    }

    fn quit(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Runs every command that only answers, and fails with the line of each that does not work and of each question that
/// has no answer. Commands that write, download, take long or read outside the lesson's folder are passed over, with
/// those that need their models.
///
/// It gives the models that were opened, so that playing the lesson need not read them again.
pub fn rehearse(lesson: &Lesson, workspace: Workspace, job: &Job) -> Result<Vec<Entry>> {
    let mut rehearsal = Rehearsal::new(workspace, Effects::NONE, job);
    let mut mistakes = Vec::new();
    for (step, command) in lesson.steps.iter().flat_map(|step| step.commands.iter().map(move |command| (step, command)))
    {
        let performed = rehearsal.perform(command, lesson);
        if let Err(error) = performed.and_then(|performed| rehearsal.solve(command, &performed, step, lesson)) {
            job.check()?;
            mistakes.push(error);
            if matches!(command.line.command, Command::Open(_)) {
                rehearsal.skip_models();
                rehearsal.performed = Performed::Steered;
            }
        }
    }
    super::all_of(&mistakes).map(|()| rehearsal.opened)
}
