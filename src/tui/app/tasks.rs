//! Jobs that belong to no view: opening models, and commands whose whole answer is a line of news.

use std::collections::VecDeque;

use super::overlay::{Menu, Overlay, Purpose};
use super::{App, Message};
use crate::error::{Error, ErrorKind, Result};
use crate::query::command::Line;
use crate::query::{Context, Outcome};
use crate::report::Value;
use crate::tui::runner::{Lane, Ticket, TicketId, Update};
use crate::tui::screen::Vacancy;
use crate::workspace::Origin;

/// A model that is to be opened.
struct Opening {
    origin: Origin,
    /// Whether it becomes current: the first of those named together does.
    switch: bool,
}

/// The jobs, and what waits for them.
#[derive(Default)]
pub struct Tasks {
    /// Models open one at a time, in order.
    waiting: VecDeque<Opening>,
    opening: Option<(Opening, Ticket)>,
    others: Vec<Ticket>,
    /// Why the last model could not be opened.
    failure: Option<Error>,
    /// Commands to run when the models are open.
    pub then: VecDeque<Line>,
}

impl Tasks {
    /// The jobs that are running.
    pub fn tickets(&self) -> impl Iterator<Item = &Ticket> {
        self.opening.iter().map(|(_, ticket)| ticket).chain(&self.others)
    }

    /// Whether a job is running that would be lost by leaving.
    pub fn has_work(&self) -> bool {
        !self.others.is_empty()
    }

    /// Whether models are still to be opened.
    pub fn is_opening(&self) -> bool {
        self.opening.is_some() || !self.waiting.is_empty()
    }

    /// Why there is no model, should there be none.
    pub fn vacancy(&self) -> Vacancy<'_> {
        match (&self.opening, &self.failure) {
            (Some((_, ticket)), _) => Vacancy::Loading(ticket.progress.as_ref()),
            (None, Some(error)) => Vacancy::Failed(error),
            (None, None) => Vacancy::Closed,
        }
    }

    /// Cancels the newest job, and gives whether there was one.
    pub fn cancel(&mut self) -> bool {
        if self.others.pop().is_some() {
            return true;
        }
        self.waiting.clear();
        self.then.clear();
        self.opening.take().is_some()
    }
}

impl App {
    /// Opens models, of which the first becomes current.
    pub(super) fn open(&mut self, origins: Vec<Origin>) {
        self.tasks
            .waiting
            .extend(origins.into_iter().enumerate().map(|(place, origin)| Opening { origin, switch: place == 0 }));
    }

    /// Runs a job whose summary becomes news.
    pub(super) fn start_task(&mut self, force: bool, run: impl FnOnce(&Context) -> Result<Outcome> + Send + 'static) {
        self.tasks.others.push(self.runner.start(Lane::Long, &self.session.workspace, force, run));
    }

    /// Starts opening the next model, or else runs the commands that waited for the models.
    pub(super) fn advance_tasks(&mut self) {
        while self.tasks.opening.is_none() && !self.is_choosing_member() {
            if let Some(opening) = self.tasks.waiting.pop_front() {
                let origin = opening.origin.clone();
                let ticket = self.runner.start(Lane::Long, &self.session.workspace, false, move |cx| cx.run(&origin));
                self.tasks.opening = Some((opening, ticket));
            } else if let Some(line) = self.tasks.then.pop_front() {
                let outcome = self.run_line(line);
                self.attempt(outcome);
            } else {
                break;
            }
        }
    }

    fn is_choosing_member(&self) -> bool {
        matches!(&self.overlay, Some(Overlay::Menu(Menu { purpose: Purpose::Member(_), .. })))
    }

    /// Opens a member of an archive before any other model.
    pub(super) fn open_member(&mut self, mut origin: Origin, member: &str) {
        origin.options.member = Some(member.into());
        self.tasks.waiting.push_front(Opening { origin, switch: true });
    }

    pub(super) fn receive_for_task(&mut self, id: TicketId, update: Update) {
        let tasks = &mut self.tasks;
        match update {
            Update::Partial(_) => {}
            Update::Progress(progress) => {
                let mut tickets = tasks.opening.iter_mut().map(|(_, ticket)| ticket).chain(&mut tasks.others);
                tickets
                    .find(|ticket| ticket.id == id)
                    .into_iter()
                    .for_each(|ticket| ticket.progress = Some(progress.clone()));
            }
            Update::Done(outcome) => {
                if let Some((opening, _)) = tasks.opening.take_if(|(_, ticket)| ticket.id == id) {
                    self.opened(opening, outcome);
                } else if tasks.others.extract_if(.., |ticket| ticket.id == id).count() > 0 {
                    let outcome = outcome.map(|outcome| self.finished(outcome));
                    self.attempt(outcome);
                }
            }
        }
    }

    fn opened(&mut self, opening: Opening, outcome: Result<Outcome>) {
        self.tasks.failure = outcome.as_ref().err().cloned();
        match outcome.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Choice(members)) if opening.origin.options.member.is_none() => {
                let items = members.iter().map(|member| (member.clone(), String::new())).collect();
                self.overlay =
                    Some(Overlay::Menu(Menu::new("which of these?", items, Purpose::Member(opening.origin))));
            }
            Err(_) if self.session.model().is_none() && !self.tasks.is_opening() => self.tasks.then.clear(),
            _ => {
                let outcome = outcome.map(|Outcome { notes, models, .. }| {
                    self.adopt(models, opening.switch);
                    self.add_news(notes);
                });
                self.attempt(outcome);
            }
        }
    }

    fn finished(&mut self, Outcome { answer, notes, models }: Outcome) {
        self.adopt(models, true);
        let report = answer.report();
        let fields = report.summary().iter().filter(|(_, value)| *value != Value::Null);
        let fields: Vec<_> =
            fields.map(|(name, value)| format!("{} {}", name.replace('_', " "), value.shown())).collect();
        self.add_news([fields.join(" · ")].into_iter().chain(notes).collect());
    }

    /// Adds to what is being said, unless that is a failure, which matters more.
    fn add_news(&mut self, news: Vec<String>) {
        match &mut self.message {
            Some(Message::News(earlier)) => earlier.extend(news),
            None if !news.is_empty() => self.message = Some(Message::News(news)),
            _ => {}
        }
    }
}
