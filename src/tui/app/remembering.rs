//! Taking up the history when the explorer starts, and leaving it and a snapshot behind when it ends.

use std::path::Path;

use super::App;
use crate::error::{Error, Result};
use crate::formats::Destination;
use crate::job::Job;
use crate::lesson::journal::without_paging;
use crate::model::Term;
use crate::query::{Effects, Query};
use crate::tui::panes::PANES;
use crate::tui::remembered::{Address, History, Kept, OpenModel, Snapshot, Store, absolute};
use crate::workspace::{Entry, Origin};

/// What passes from earlier runs to later ones.
#[derive(Default)]
pub struct Remembered {
    /// Where it is stored, unless nothing is.
    store: Option<Store>,
    /// The history when this run began.
    earlier: History,
    /// The models that this run has opened, the newest last.
    opened: Vec<Address>,
    /// The folder that this run's unsaved models came back from, once they all have.
    pub kept: Option<Kept>,
}

impl Remembered {
    /// Notes that a model has been opened or saved.
    pub fn note(&mut self, entry: &Entry) {
        self.opened.extend(entry.origin.as_ref().filter(|_| !entry.is_sample()).and_then(Address::of));
    }

    /// Takes back the note of a model that is only in the state folder.
    pub fn forget(&mut self, address: &Address) {
        self.opened.retain(|opened| opened != address);
    }

    /// The models of this run and of earlier ones, the newest first.
    pub fn recent_models(&self) -> Vec<Address> {
        let own = History { models: self.opened.clone(), ..History::default() };
        self.earlier.clone().followed_by(own).models.into_iter().rev().collect()
    }
}

impl App {
    /// Takes up the history of earlier runs.
    pub(super) fn recall(&mut self, store: Store) {
        match store.history() {
            Ok(history) => self.remembered.earlier = history,
            Err(error) => self.add_news(vec![format!("The history starts afresh. {}", error.headline())]),
        }
        self.history.clone_from(&self.remembered.earlier.commands);
        if store.newest_kept().is_some() {
            self.add_news(vec!["A run was cut off with unsaved models. firth --resume brings them back.".into()]);
        }
        self.remembered.store = Some(store);
    }

    /// Stores the history, and how the explorer was left. If the user did not choose to leave, unsaved models are
    /// stored too.
    pub fn remember(&mut self, is_cut_off: bool) -> Result<()> {
        let Some(store) = self.remembered.store.take() else { return Ok(()) };
        // What a half-resumed run could leave is less than what is there.
        let left = if self.resuming.is_some() { Ok(()) } else { self.leave_snapshot(&store, is_cut_off) };
        let own = History { commands: self.own_commands(), models: std::mem::take(&mut self.remembered.opened) };
        left.and(store.add_to_history(own))
    }

    /// The commands of this run: the end of the history, from where it stops following the order that it began with.
    fn own_commands(&self) -> Vec<String> {
        let mut earlier = self.remembered.earlier.commands.iter();
        self.history.iter().skip_while(|line| earlier.any(|old| old == *line)).cloned().collect()
    }

    fn leave_snapshot(&mut self, store: &Store, is_cut_off: bool) -> Result<()> {
        let mut snapshot = self.snapshot_without_models(is_cut_off);
        self.stop_lesson();
        let mut entries = self.session.workspace.entries().to_vec();
        entries.retain(|entry| entry.origin.is_some() || entry.needs_saving());
        entries.retain(|entry| !self.following.as_ref().is_some_and(|following| following.has(entry)));

        let address = |entry: &Entry| entry.origin.as_ref().and_then(Address::of);
        let must_keep = is_cut_off && entries.iter().any(|entry| address(entry).is_none());
        let folder = must_keep.then(|| store.start_keeping()).transpose()?;
        let mut failure = None;
        for (place, entry) in entries.iter().enumerate() {
            let own = address(entry);
            let is_kept = own.is_none();
            let kept = folder.as_ref().filter(|_| is_kept).map(|folder| keep(entry, folder, place));
            let kept = kept.and_then(|kept| kept.map_err(|error| failure = Some(error)).ok());
            let series = entry.series.and_then(|_| entries.iter().position(|other| other.series == entry.series));
            match own.or(kept) {
                Some(address) => snapshot.models.push(OpenModel { name: entry.name.clone(), address, is_kept, series }),
                None => snapshot.lost.push(entry.name.clone()),
            }
        }
        match &folder {
            Some(folder) => Store::finish_keeping(folder, &snapshot)?,
            // A file that would not open is no reason to forget the run before.
            None if entries.is_empty() && snapshot.followed.is_none() => {}
            None => store.leave(&snapshot)?,
        }
        match (failure, self.remembered.kept.take()) {
            (Some(error), _) => Err(error),
            (None, Some(earlier)) => earlier.delete(),
            (None, None) => Ok(()),
        }
    }

    fn snapshot_without_models(&self, is_cut_off: bool) -> Snapshot {
        let session = &self.session;
        // Some names that could be files are not, such as those of the built-in benchmarks.
        let from_anywhere = |file: &Path| if file.exists() { absolute(file) } else { file.into() };
        let line = |query: &Query| without_paging(&query.line_naming(&from_anywhere));
        let shown = self.deck.shown().main();
        let view = shown.query().filter(|query| query.effects() == Effects::NONE && shown.error.is_none());
        // With nothing typed, Search is as the explorer starts.
        let view = view.filter(|query| !matches!(query, Query::Search(search) if search.text.is_empty()));
        let running = self.deck.views().filter(|view| is_cut_off && view.main().is_long());
        let unfinished = running.filter_map(|view| view.main().query()).find(|query| query.effects() != Effects::NONE);
        let player = self.player.as_ref();
        // A lesson starts from the model that was current before it.
        let current = player.map_or(&session.workspace, |player| &player.set_aside).current();
        let lesson_name = |name: &str| from_anywhere(name.as_ref()).display().to_string();
        Snapshot {
            lesson: player.map(|player| (lesson_name(&player.lesson.name), player.step + 1)),
            followed: self.following.as_ref().and_then(|following| Address::of(&following.origin)),
            current: current.map(|entry| entry.name.clone()).unwrap_or_default(),
            pane: PANES[self.deck.pane()].title.into(),
            view: view.map(line),
            unfinished: unfinished.map(line),
            trail: session.trail().iter().map(Term::to_string).collect(),
            marks: session.marked.iter().map(Term::to_string).collect(),
            filter: session.filter.condition().map(ToString::to_string),
            fields: session.fields.names().into(),
            ..Snapshot::default()
        }
    }
}

/// Writes a model into a folder. Its name is untrusted, so the file is named after its place.
fn keep(entry: &Entry, folder: &Path, place: usize) -> Result<Address> {
    let file = folder.join(format!("{place}.firth"));
    Destination::new(&file, None, false)?.write(&entry.model, &Job::default())?;
    Address::of(&Origin::from(&*file)).ok_or_else(|| Error::new("it is not a file").at(file.display()))
}
