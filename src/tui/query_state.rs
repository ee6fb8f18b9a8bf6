//! One query's run: starting it, taking its news, and keeping its answer or its error.

use std::sync::Arc;

use super::events::{JobEvent, TicketId};
use super::runner::{Lane, Runner, Ticket};
use super::view::Shown;
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Answer, Effects, Outcome, Query};
use crate::workspace::{Entry, Workspace};

/// A query and what has come of it. An answer stays while the next is on its way.
#[derive(Default)]
pub struct QueryState {
    asked: Option<(Query, Workspace)>,
    pub ticket: Option<Ticket>,
    pub outcome: Option<Outcome>,
    pub error: Option<Error>,
    /// Whether the outcome is about other models than those of the query that was last started.
    is_of_other_models: bool,
}

impl QueryState {
    /// The state of a query that could not be asked.
    pub fn failed(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    /// The query that was last started.
    pub fn query(&self) -> Option<&Query> {
        self.asked.as_ref().map(|(query, _)| query)
    }

    /// Whether the query that was last started has its answer.
    pub fn is_answered(&self) -> bool {
        self.ticket.is_none() && self.error.is_none() && self.outcome.is_some()
    }

    /// The models as they were when that query was started.
    pub fn workspace(&self) -> Option<&Workspace> {
        self.asked.as_ref().map(|(_, workspace)| workspace)
    }

    /// Whether a job with effects is running here.
    pub fn is_long(&self) -> bool {
        self.ticket.as_ref().is_some_and(|ticket| ticket.lane == Lane::Long)
    }

    pub fn answer<A: Shown + ?Sized>(&self) -> Option<&A> {
        A::from_answer(&*self.outcome.as_ref()?.answer)
    }

    /// The error, or else the answer if there is one yet.
    pub fn result(&self) -> Result<Option<Arc<dyn Answer>>> {
        self.error.clone().map_or_else(|| Ok(self.outcome.as_ref().map(|outcome| outcome.answer.clone())), Err)
    }

    /// The error, unless the query was only cancelled. A cancelled job's partial answer is still worth having.
    pub fn failure(&self) -> Option<&Error> {
        self.error.as_ref().filter(|error| *error.kind() != ErrorKind::Cancelled)
    }

    /// The answer from before a failure, if it is about the same models.
    pub fn stale_answer<A: Shown + ?Sized>(&self) -> Option<&A> {
        self.answer().filter(|_| self.failure().is_some() && !self.is_of_other_models)
    }

    pub fn start(&mut self, query: Query, lane: Lane, force: bool, workspace: &Workspace, runner: &mut Runner) {
        self.is_of_other_models |= self.workspace().is_some_and(|then| !then.is_same_as(workspace));
        self.asked = Some((query.clone(), workspace.clone()));
        self.ticket = Some(runner.start(lane, workspace, force, move |cx| query.run(cx)));
    }

    /// Gives up an answer whose model's file has been written over, since drawing it reads that file.
    pub fn check_model(&mut self) {
        if let Some((query, workspace)) = &self.asked
            && query.effects() == Effects::NONE
            && let Ok(entry) = workspace.current()
            && let Err(error) = entry.model.check_unchanged()
            && self.outcome.take().is_some()
        {
            self.error = Some(error);
        }
    }

    /// Cancels a short run, which then starts afresh when it is next wanted.
    pub fn cancel_unless_long(&mut self) {
        if !self.is_long() && self.ticket.take().is_some() {
            self.asked = None;
        }
    }

    /// Keeps the state up to date with a query that has no effects.
    pub fn want(&mut self, query: Option<Query>, lane: Lane, workspace: &Workspace, runner: &mut Runner) {
        match (query, &self.asked) {
            (None, _) => *self = Self::default(),
            (Some(query), Some((asked, then))) if query == *asked && then.is_same_as(workspace) => {}
            (Some(query), _) => self.start(query, lane, false, workspace, runner),
        }
    }

    /// Takes news of its own run, and gives the models that the run made. Other news is handed back.
    pub fn receive(&mut self, id: TicketId, update: JobEvent) -> Result<Vec<Entry>, JobEvent> {
        let Some(ticket) = self.ticket.as_mut().filter(|ticket| ticket.id == id) else { return Err(update) };
        match update {
            JobEvent::Progress(progress) => ticket.progress = Some(progress),
            JobEvent::Partial(answer) => {
                self.outcome = Some(Outcome { answer, notes: Vec::new(), models: Vec::new() });
                (self.error, self.is_of_other_models) = (None, false);
            }
            JobEvent::Done(Ok(mut outcome)) => {
                let models = std::mem::take(&mut outcome.models);
                self.ticket = None;
                self.outcome = Some(outcome);
                (self.error, self.is_of_other_models) = (None, false);
                return Ok(models);
            }
            JobEvent::Done(Err(error)) => {
                self.ticket = None;
                self.error = Some(error);
            }
        }
        Ok(Vec::new())
    }
}
