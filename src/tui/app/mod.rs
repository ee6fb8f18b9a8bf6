//! The explorer's state, and what each event does to it. It knows nothing of the terminal, so tests can drive it.

mod chrome;
#[cfg(test)]
mod collection_tests;
mod commands;
mod copying;
mod deck;
mod filtering;
mod following;
mod fuzzy;
mod help;
mod input;
mod lists;
mod marking;
mod menu;
mod offers;
mod overlay;
mod palette;
mod pending;
mod player;
mod question;
#[cfg(test)]
mod random_tests;
mod record;
mod remembering;
mod resuming;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::time::Instant;

use deck::Deck;
use following::Following;
#[cfg(test)]
pub use input::EVERYWHERE;
use overlay::Overlay;
use pending::{Author, Pending};
use player::Player;
pub use player::check_lesson;
use ratatui::layout::Rect;
use remembering::Remembered;
use tasks::Tasks;

use super::Launch;
use super::events::{Event, JobEvent, TicketId};
use super::look::Look;
use super::remembered::Resumed;
use super::runner::Runner;
use super::screen::ClickTarget;
use super::session::Session;
use crate::analysis::ensemble;
use crate::error::Error;
use crate::lesson::journal::Journal;
use crate::query::Effects;
use crate::workspace::{Entry, Follower, Origin, samples};

/// Something that only the event loop can do.
#[derive(Debug, PartialEq, Eq)]
pub enum TerminalRequest {
    Exit(u8),
    Suspend,
    Repaint,
    Copy(String),
}

/// What the last key or job has to say. It goes at the next key.
enum Message {
    /// Lines of news, not yet escaped.
    News(Vec<String>),
    Failure(Error),
}

/// The explorer.
pub struct App {
    session: Session,
    look: Look,
    runner: Runner,
    deck: Deck,
    tasks: Tasks,
    player: Option<Player>,
    /// A run to be followed, until that begins.
    follower: Option<Follower>,
    following: Option<Following>,
    journal: Journal,
    overlay: Option<Overlay>,
    message: Option<Message>,
    /// Whether the user has been told that one run's neighbours may be chance.
    has_warned_of_chance: bool,
    /// Whether the figure under the cursor is explained beneath the pane.
    is_explaining: bool,
    /// The lines that have been entered after `:`.
    history: Vec<String>,
    remembered: Remembered,
    /// An earlier run, until its models are open again.
    resuming: Option<Resumed>,
    /// Input that waits for an answer on its way, and until when.
    backlog: Option<(VecDeque<crossterm::event::Event>, Instant)>,
    /// What could be clicked in the last frame.
    targets: Vec<(Rect, ClickTarget)>,
    terminal_requests: Vec<TerminalRequest>,
}

impl App {
    /// An explorer that has begun to open its models. News of its jobs goes to `events`.
    pub fn new(launch: Launch, look: Look, events: Sender<Event>) -> Self {
        let mut app = Self {
            session: Session::default(),
            look,
            runner: Runner::new(events),
            deck: Deck::default(),
            tasks: Tasks::default(),
            player: None,
            follower: launch.follower,
            following: None,
            journal: Journal::default(),

            overlay: None,
            message: None,
            has_warned_of_chance: false,
            is_explaining: false,
            history: Vec::new(),
            remembered: Remembered::default(),
            resuming: None,
            backlog: None,
            targets: Vec::new(),
            terminal_requests: Vec::new(),
        };
        let is_on_samples = launch.models.is_empty() && app.follower.is_none() && launch.resumed.is_none();
        let models = if is_on_samples { samples::at_start().collect() } else { launch.models };
        app.open_all(
            models.into_iter().map(|spec| (Origin { spec, options: launch.reading.clone() }, Vec::new())).collect(),
        );
        if let Some(store) = launch.store {
            app.recall(store);
        }
        if let Some(resumed) = launch.resumed {
            let started = app.start_resuming(resumed);
            app.attempt(started);
        }
        if !launch.fields.is_empty() {
            app.set_fields_once_open(launch.fields);
        }
        app.tasks.then.extend(launch.line.map(|line| Pending { line, author: Author::User }));
        app.sync();
        app
    }

    /// Takes one event.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Terminal(input) => self.take_input(input),
            Event::Job(id, update) => self.receive(id, update),
            Event::Followed(arrival) => self.take_arrival(arrival),
            Event::Terminate(status) => self.terminal_requests.insert(0, TerminalRequest::Exit(status)),
            Event::Suspend => self.terminal_requests.push(TerminalRequest::Suspend),
            Event::Continued => self.terminal_requests.push(TerminalRequest::Repaint),
            Event::Indexed | Event::Timeout => {}
        }
        self.sync();
        self.work_off_backlog();
    }

    /// What the event loop is to do before the next frame.
    pub fn take_terminal_requests(&mut self) -> Vec<TerminalRequest> {
        std::mem::take(&mut self.terminal_requests)
    }

    /// When it wants [`Event::Timeout`], if it does.
    pub fn deadline(&self) -> Option<Instant> {
        self.backlog.as_ref().map(|(_, deadline)| *deadline)
    }

    /// Whether the view in sight expects an answer at any moment.
    pub fn awaits_answer(&self) -> bool {
        self.deck.shown().is_busy() && !self.deck.shown().main().is_long()
    }

    /// Whether anything is still running.
    pub fn is_busy(&self) -> bool {
        self.deck.views().any(|view| view.is_busy()) || self.tasks.tickets().next().is_some()
    }

    /// The error that is on screen, if one is.
    pub fn failure(&self) -> Option<&Error> {
        match &self.message {
            Some(Message::Failure(error)) => Some(error),
            _ => self.deck.shown().main().error.as_ref(),
        }
    }

    /// The state that panes share.
    #[cfg(test)]
    pub fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Cancels every job, and lets them tidy up.
    pub fn shut_down(self) {
        drop((self.deck, self.tasks));
        self.runner.wind_down();
    }

    /// Starts whatever should now be running.
    fn sync(&mut self) {
        self.advance_tasks();
        self.start_following();
        self.finish_resuming();
        self.keep_up_with_run();
        self.deck.close_outdated(&self.session);
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        let is_typing = self.typing_field().is_some();
        let state = self.deck.shown().main();
        if let Some(query) =
            state.query().filter(|query| !is_typing && state.is_answered() && query.effects() == Effects::NONE)
        {
            self.journal.note(query, &self.session.workspace);
        }
    }

    fn receive(&mut self, id: TicketId, update: JobEvent) {
        match self.deck.receive(id, update) {
            Ok(models) => self.adopt(models, true, self.is_lesson_job(id)),
            Err(update) => self.receive_for_task(id, update),
        }
    }

    /// Opens the models that a job has made, and perhaps makes the last of them current.
    fn adopt(&mut self, mut models: Vec<Entry>, switch: bool, is_for_lesson: bool) {
        for entry in &mut models {
            entry.is_from_lesson = is_for_lesson;
            self.runner.index(entry.model.words.clone());
            self.remembered.note(entry);
        }
        if let Some(player) = self.player.as_mut().filter(|_| is_for_lesson) {
            player.lesson_models.extend(models.iter().cloned());
        }
        let warning = models.last().and_then(|entry| ensemble::warning_of_chance(&entry.model));
        if let Some(warning) = warning.filter(|_| !is_for_lesson && !self.has_warned_of_chance) {
            self.has_warned_of_chance = true;
            self.add_news(vec![warning]);
        }
        self.session.workspace.adopt(models, switch);
    }

    /// Whether a job is running that would be lost by leaving.
    fn has_work(&self) -> bool {
        self.tasks.has_work() || self.deck.views().any(|view| view.main().is_long())
    }

    fn say(&mut self, news: impl Into<String>) {
        self.message = Some(Message::News(vec![news.into()]));
    }

    /// Shows the error, if there is one. In the explorer no error ends the run.
    fn attempt(&mut self, outcome: crate::Result<()>) {
        if let Err(error) = outcome {
            self.message = Some(Message::Failure(error));
        }
    }
}
