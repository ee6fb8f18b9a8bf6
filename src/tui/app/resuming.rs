//! `--resume`: opening the models of an earlier run, and then putting back how it was left.

use hashbrown::HashMap;

use super::overlay::{Overlay, Prompt};
use super::{App, Message};
use crate::error::Result;
use crate::model::Term;
use crate::query::Query;
use crate::query::args::Fields;
use crate::query::line::LessonArgs;
use crate::tui::filter::Filter;
use crate::tui::panes::PANES;
use crate::tui::remembered::{Address, OpenModel, Resumed, Snapshot};
use crate::workspace::{Entry, Follower, SeriesId, Workspace};

impl App {
    /// Starts to open an earlier run's models.
    pub(super) fn start_resuming(&mut self, resumed: Resumed) -> Result<()> {
        let mut addresses: Vec<&Address> = resumed.snapshot.models.iter().map(|model| &model.address).collect();
        addresses.dedup();
        let origins = addresses.into_iter().map(|address| Ok((address.origin()?, Vec::new())));
        self.open_all(origins.collect::<Result<_>>()?);
        if let Some(run) = resumed.snapshot.followed.as_ref().map(Address::origin).transpose()? {
            self.follower = Some(Follower::new(&run.spec, &run.options)?);
        }
        self.resuming = Some(resumed);
        Ok(())
    }

    /// Puts back the rest, once the models are open.
    pub(super) fn finish_resuming(&mut self) {
        let is_ready = !self.tasks.is_opening() && !self.awaits_checkpoint();
        let Some(Resumed { snapshot, kept }) = self.resuming.take_if(|_| is_ready) else { return };
        let missing = self.restore_models(&snapshot);
        // A failure would hide the rest of the news.
        let failure = self.message.take_if(|message| matches!(message, Message::Failure(_)));
        let mut news = if let Some(Message::Failure(error)) = failure { vec![error.headline()] } else { Vec::new() };
        if let Some(kept) = kept {
            if missing.iter().any(|model| model.is_kept) {
                news.push(format!("The unsaved models stay in {}.", kept.folder.display()));
            } else {
                self.remembered.kept = Some(kept);
            }
        }
        news.extend(missing.iter().map(|model| format!("{} did not open again.", model.name)));
        news.extend(snapshot.lost.iter().map(|name| format!("{name} was not saved, so it is not open again.")));
        if let Err(error) = self.restore_screen(&snapshot) {
            news.push(format!("The view is not as it was left: {}", error.headline()));
        }
        if let Some(line) = &snapshot.unfinished {
            news.push("This job was cut off. Enter starts it again.".into());
            self.overlay = Some(Overlay::Prompt(Prompt::command(line)));
            self.suggest();
        }
        self.add_news(news);
    }

    /// Gives the open models their old names and series, and the kept ones their need to be saved. Gives the models
    /// that are not among them.
    fn restore_models<'a>(&mut self, snapshot: &'a Snapshot) -> Vec<&'a OpenModel> {
        let mut entries = self.session.workspace.entries().to_vec();
        let addresses: Vec<_> = entries.iter().map(|entry| entry.origin.as_ref().and_then(Address::of)).collect();
        let mut series = HashMap::new();
        let mut missing = Vec::new();
        for model in &snapshot.models {
            let Some(place) = addresses.iter().position(|address| address.as_ref() == Some(&model.address)) else {
                missing.push(model);
                continue;
            };
            let entry: &mut Entry = &mut entries[place];
            // A series that opens as one has its own names.
            if entry.series.is_none() {
                entry.name.clone_from(&model.name);
                entry.series = model.series.map(|first| *series.entry(first).or_insert_with(SeriesId::fresh));
            }
            if model.is_kept {
                entry.origin = None;
                self.remembered.forget(&model.address);
            }
        }
        missing.dedup_by_key(|model| model.address.clone());
        let current = self.session.workspace.position();
        let mut workspace: Workspace = entries.into_iter().collect();
        workspace.switch_to(workspace.find(&snapshot.current).unwrap_or(current));
        self.session.workspace = workspace;
        missing
    }

    fn restore_screen(&mut self, snapshot: &Snapshot) -> Result<()> {
        if let Some((name, step)) = &snapshot.lesson {
            return self.run_lesson_command(LessonArgs { name: Some(name.into()), step: Some(*step), stop: false });
        }
        let term = |word: &String| Term::from(word.as_str());
        snapshot.trail.iter().for_each(|word| self.session.follow(term(word)));
        self.set_marks(snapshot.marks.iter().map(term).collect());
        self.session.filter = Filter::typed(snapshot.filter.as_deref().map(str::parse).transpose()?);
        self.session.fields = Fields::from(snapshot.fields.clone());
        let pane = PANES.iter().position(|pane| pane.title == snapshot.pane);
        if let Some(pane) = pane.filter(|&pane| pane != self.deck.pane()) {
            self.deck.show_pane(pane);
        }
        match snapshot.view.as_deref().map(str::parse::<Query>).transpose()? {
            Some(query) if self.session.model().is_some() => self.deck.show(&query, &mut self.session, false),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;
