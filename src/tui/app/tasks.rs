//! Jobs that belong to no view: opening models, and commands whose whole answer is a line of news.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::copying::Copied;
use super::lists::LookedUp;
use super::marking::Marked;
use super::overlay::{Menu, Overlay, Purpose};
use super::pending::{Author, Pending};
use super::player::{Player, Prepared};
use super::question::Question;
use super::{App, Message, TerminalRequest};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Context, Effects, Outcome};
use crate::report::Value;
use crate::tui::events::{JobEvent, TicketId};
use crate::tui::runner::{Lane, Ticket};
use crate::tui::screen::EmptyState;
use crate::workspace::{Entry, Origin};

/// A model that is to be opened.
struct Opening {
    origin: Origin,
    /// Its entries, if it need not be read again.
    at_hand: Vec<Entry>,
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
    /// Commands to run, each when all before it have ended.
    pub then: VecDeque<Pending>,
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
    pub fn empty_state(&self) -> EmptyState<'_> {
        match (&self.opening, &self.failure) {
            (Some((_, ticket)), _) => EmptyState::Loading(ticket.progress.as_ref()),
            (None, Some(error)) => EmptyState::Failed(error),
            (None, None) => EmptyState::Closed,
        }
    }

    /// Cancels the newest job, and gives whether there was one.
    pub fn cancel(&mut self) -> bool {
        if self.others.pop().is_some() {
            return true;
        }
        self.waiting.clear();
        self.opening.take().is_some()
    }
}

impl App {
    /// Opens models, of which the first becomes current.
    pub(super) fn open_all(&mut self, wanted: Vec<(Origin, Vec<Entry>)>) {
        let opening = |(place, (origin, at_hand))| Opening { origin, at_hand, switch: place == 0 };
        self.tasks.waiting.extend(wanted.into_iter().enumerate().map(opening));
    }

    /// Runs a job whose summary becomes news.
    pub(super) fn start_task(&mut self, force: bool, run: impl FnOnce(&Context) -> Result<Outcome> + Send + 'static) {
        self.tasks.others.push(self.runner.start(Lane::Long, &self.session.workspace, force, run));
    }

    /// Starts opening the next model, or else runs the next command that can be run.
    pub(super) fn advance_tasks(&mut self) {
        while self.tasks.opening.is_none() && !self.overlay.as_ref().is_some_and(Overlay::holds_up_tasks) {
            if let Some(opening) = self.tasks.waiting.pop_front() {
                self.start_opening(opening);
                continue;
            }
            if self.lesson_must_wait() || self.awaits_checkpoint() {
                break;
            }
            let Some(Pending { line, author }) = self.tasks.then.pop_front() else {
                if self.end_of_commands() {
                    continue;
                }
                return;
            };
            if let Some(file) = self.forbidden_file(&author) {
                let mut rest = std::mem::take(&mut self.tasks.then);
                rest.push_front(Pending { line, author });
                self.overlay = Some(Overlay::Question(Question::Read { file, rest }));
                return;
            }
            let outcome = match author {
                Author::User => self.run_line(line),
                Author::Lesson { .. } if line.command.effects().is_within(Effects::LONG) => self.run_lesson_line(line),
                Author::Lesson { .. } => {
                    let rest = std::mem::take(&mut self.tasks.then);
                    self.overlay = Some(Overlay::Question(Question::Allow { line: Box::new(line), rest }));
                    Ok(())
                }
            };
            self.attempt(outcome);
        }
    }

    /// A file that a lesson's command would open outside the lesson's folder, and that the user has not allowed.
    fn forbidden_file(&self, author: &Author) -> Option<PathBuf> {
        let Author::Lesson { outside } = author else { return None };
        let is_allowed = |file: &PathBuf| self.player.as_ref().is_some_and(|player| player.allowed.contains(file));
        outside.iter().find(|file| !is_allowed(file)).cloned()
    }

    fn start_opening(&mut self, opening: Opening) {
        if opening.at_hand.is_empty() {
            let origin = opening.origin.clone();
            let ticket = self.runner.start(Lane::Long, &self.session.workspace, false, move |cx| cx.run(&origin));
            self.tasks.opening = Some((opening, ticket));
        } else {
            self.session.workspace.adopt(opening.at_hand, opening.switch);
        }
    }

    /// Opens a member of an archive before any other model.
    pub(super) fn open_member(&mut self, mut origin: Origin, member: &str) {
        origin.options.member = Some(member.into());
        self.tasks.waiting.push_front(Opening { origin, at_hand: Vec::new(), switch: true });
    }

    pub(super) fn receive_for_task(&mut self, id: TicketId, update: JobEvent) {
        let tasks = &mut self.tasks;
        match update {
            JobEvent::Partial(_) => {}
            JobEvent::Progress(progress) => {
                let mut tickets = tasks.opening.iter_mut().map(|(_, ticket)| ticket).chain(&mut tasks.others);
                if let Some(ticket) = tickets.find(|ticket| ticket.id == id) {
                    ticket.progress = Some(progress.clone());
                }
            }
            JobEvent::Done(outcome) => {
                if let Some((opening, _)) = tasks.opening.take_if(|(_, ticket)| ticket.id == id) {
                    self.opened(opening, outcome);
                } else if tasks.others.extract_if(.., |ticket| ticket.id == id).count() > 0 {
                    let outcome = outcome.map(|outcome| self.finished(id, outcome));
                    self.attempt(outcome);
                }
            }
        }
    }

    fn opened(&mut self, opening: Opening, outcome: Result<Outcome>) {
        self.tasks.failure = outcome.as_ref().err().cloned();
        if self.tasks.failure.as_ref().is_some_and(|error| !matches!(error.kind(), ErrorKind::Choice(_))) {
            self.tasks.then.clear();
        }
        match outcome.as_ref().map_err(Error::kind) {
            Err(ErrorKind::Choice(members))
                if opening.origin.options.member.is_none() && opening.origin.spec.member().is_none() =>
            {
                let items = members.iter().map(|member| (member.clone(), String::new())).collect();
                self.overlay =
                    Some(Overlay::Menu(Menu::new("which of these?", items, Purpose::Member(opening.origin.into()))));
            }
            Err(_) if self.session.model().is_none() && !self.tasks.is_opening() => {}
            _ => {
                let outcome = outcome.map(|Outcome { notes, models, .. }| {
                    self.adopt(models, opening.switch, self.player.as_ref().is_some_and(Player::is_performing));
                    self.add_news(notes);
                });
                self.attempt(outcome);
            }
        }
    }

    fn finished(&mut self, id: TicketId, Outcome { answer, notes, models }: Outcome) {
        if let Some(prepared) = answer.downcast::<Prepared>() {
            return self.play(prepared);
        }
        if let Some(solution) = answer.downcast() {
            return self.take_solution(id, solution);
        }
        if let Some(Marked(marks)) = answer.downcast() {
            self.set_marks(marks.clone());
        } else if let Some(found) = answer.downcast::<LookedUp>() {
            self.deliver_words(id, found);
        } else if let Some(Copied(text)) = answer.downcast() {
            self.terminal_requests.push(TerminalRequest::Copy(text.clone()));
        }
        self.adopt(models, true, self.is_lesson_job(id));
        let report = answer.report();
        let fields = report.summary().iter().filter(|(_, value)| *value != Value::Null);
        let fields: Vec<_> =
            fields.map(|(name, value)| format!("{} {}", name.replace('_', " "), value.shown())).collect();
        let summary = (!fields.is_empty()).then(|| fields.join(" · "));
        self.add_news(summary.into_iter().chain(notes).collect());
    }

    /// Adds to what is being said, unless that is a failure, which matters more.
    pub(super) fn add_news(&mut self, news: Vec<String>) {
        match &mut self.message {
            Some(Message::News(earlier)) => earlier.extend(news),
            None if !news.is_empty() => self.message = Some(Message::News(news)),
            _ => {}
        }
    }
}
