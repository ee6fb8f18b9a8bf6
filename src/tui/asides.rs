//! The queries that a view has answered in the background, beside its own.

use std::sync::Arc;

use super::events::{JobEvent, TicketId};
use super::query_state::QueryState;
use super::runner::{Lane, Runner};
use crate::error::Result;
use crate::query::{Answer, Query};
use crate::workspace::{Entry, Workspace};

/// A view's [asides](super::view::View::asides), each in its place.
#[derive(Default)]
pub struct Asides(Vec<QueryState>);

impl Asides {
    /// Starts those that have changed, and cancels those that are no longer wanted.
    pub fn want(&mut self, queries: Vec<Option<Query>>, workspace: &Workspace, runner: &mut Runner) {
        self.0.resize_with(queries.len(), QueryState::default);
        for (state, query) in self.0.iter_mut().zip(queries) {
            // The next answer may be long in coming, and one about another model would mislead until then.
            if state.workspace().is_some_and(|then| !then.is_same_as(workspace)) {
                *state = QueryState::default();
            }
            state.want(query, Lane::Long, workspace, runner);
        }
    }

    /// Cancels those that are running.
    pub fn cancel(&mut self) {
        for state in self.0.iter_mut().filter(|state| state.ticket.is_some()) {
            *state = QueryState::default();
        }
    }

    /// Whether any is running.
    pub fn is_busy(&self) -> bool {
        self.0.iter().any(|state| state.ticket.is_some())
    }

    /// Takes news of one of them. Other news is handed back.
    pub fn receive(&mut self, id: TicketId, update: JobEvent) -> Result<Vec<Entry>, JobEvent> {
        match self.0.iter_mut().find(|state| state.ticket.as_ref().is_some_and(|ticket| ticket.id == id)) {
            Some(state) => state.receive(id, update),
            None => Err(update),
        }
    }

    /// What has come of each so far.
    pub fn results(&self) -> Vec<Result<Option<Arc<dyn Answer>>>> {
        self.0.iter().map(QueryState::result).collect()
    }
}
