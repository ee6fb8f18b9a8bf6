//! Following a run: its checkpoints join the open models as they come, and the view in sight is brought up to date.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;

use super::{App, Message};
use crate::job::Job;
use crate::query::Effects;
use crate::tui::events::Event;
use crate::tui::screen::EmptyState;
use crate::workspace::{Arrival, Checkpoints, Entry, Follower, Origin, Said, Workspace};

/// A run that is being watched, on a thread of its own. Dropping this ends that.
pub struct Following {
    /// The file or folder, to show.
    place: String,
    /// The same, to follow again.
    pub origin: Origin,
    checkpoints: Checkpoints,
    said: Said,
    job: Job,
}

impl Following {
    pub fn start(mut follower: Follower, events: Sender<Event>) -> Self {
        let place = follower.path().display().to_string();
        let origin = follower.origin();
        let job = Job::default();
        let watching = job.clone();
        thread::spawn(move || {
            while follower.wait(&watching).is_ok_and(|arrival| events.send(Event::Followed(arrival)).is_ok()) {}
        });
        Self { place, origin, checkpoints: Checkpoints::default(), said: Said::default(), job }
    }

    /// Whether a model is one of the run's checkpoints.
    pub fn has(&self, entry: &Entry) -> bool {
        self.checkpoints.has(entry)
    }

    /// Whether no checkpoint has come yet.
    fn is_waiting(&self) -> bool {
        self.checkpoints.newest().is_none()
    }

    /// What to show until one has.
    pub fn empty_state(&self) -> Option<EmptyState<'_>> {
        self.is_waiting().then_some(EmptyState::Following(&self.place))
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.job.cancel();
    }
}

impl App {
    /// Starts to follow once the models that were named before the run are open, so that they stay before it.
    pub(super) fn start_following(&mut self) {
        if let Some(follower) = self.follower.take_if(|_| !self.tasks.is_opening()) {
            self.following = Some(Following::start(follower, self.runner.events()));
        }
    }

    /// Whether there is no model only because the run has not yet written one.
    pub(super) fn awaits_checkpoint(&self) -> bool {
        self.follower.is_some() || self.following.as_ref().is_some_and(Following::is_waiting)
    }

    pub(super) fn take_arrival(&mut self, Arrival { entries, mut failures, notes }: Arrival) {
        let Some(following) = &mut self.following else { return };
        for entry in &entries {
            self.runner.index(entry.model.words.clone());
            following.checkpoints.add(entry, &mut self.session.workspace);
        }
        if let Some(newest) = entries.last() {
            let mut news = vec![format!("new checkpoint: {}", newest.name)];
            news.extend(following.said.news(&notes, ""));
            self.message = Some(Message::News(news));
        }
        if let Some(error) = failures.pop() {
            self.message = Some(Message::Failure(error));
        }
    }

    /// Runs a long comparison again if it has ended and a checkpoint has come since it began. Other views keep up
    /// with the models by themselves.
    pub(super) fn keep_up_with_run(&mut self) {
        let Some(newest) = self.following.as_ref().and_then(|following| following.checkpoints.newest()) else { return };
        let has_newest = |models: &Workspace| models.entries().iter().any(|entry| Arc::ptr_eq(&entry.model, newest));
        let state = self.deck.shown().main();
        let is_long = state.query().is_some_and(|query| query.compares_models() && query.effects() == Effects::LONG);
        let is_behind = has_newest(&self.session.workspace) && !state.workspace().is_some_and(has_newest);
        if is_long && is_behind && state.ticket.is_none() {
            self.deck.shown_mut().go(false);
        }
    }
}
