//! The models that are open, by name, and how a name on the command line becomes one.

mod open;
pub mod samples;
mod series;
mod texts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use open::{hub_name, open};
pub use series::SeriesId;
pub use texts::texts;

use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::model::Model;
use crate::stamp::Stamp;

/// An open model.
#[derive(Clone)]
pub struct Entry {
    /// A short name, unique in its workspace. It may hold untrusted text.
    pub name: String,
    /// The model.
    pub model: Arc<Model>,
    /// What opens it again from a shell, or `None` if it was made in this run and has not been saved.
    pub origin: Option<Origin>,
    /// The series that it was opened or made with, if any.
    pub series: Option<SeriesId>,
    /// The files and folders of its origin, as they were when it was read or saved.
    pub stamps: Arc<[Stamp]>,
    /// Whether a lesson made it, and so can make it again.
    pub is_from_lesson: bool,
}

/// Where an open model is stored.
#[derive(Clone)]
pub struct Origin {
    /// A path, `sample:NAME` or `hf:OWNER/NAME`. The models of a series share one.
    pub spec: PathBuf,
    /// How it was read.
    pub options: ReadOptions,
}

impl Origin {
    /// Whether another names the same rows of the same place, however that is spelt.
    fn is_same_as(&self, other: &Self) -> bool {
        let place = |spec: &PathBuf| spec.canonicalize().unwrap_or_else(|_| spec.clone());
        self.options.member == other.options.member
            && self.options.first == other.options.first
            && place(&self.spec) == place(&other.spec)
    }
}

impl From<&Path> for Origin {
    fn from(path: &Path) -> Self {
        Self { spec: path.into(), options: ReadOptions::default() }
    }
}

impl Entry {
    /// A model that exists only in memory.
    pub fn unsaved(name: impl Into<String>, model: impl Into<Arc<Model>>) -> Self {
        Self {
            name: name.into(),
            model: model.into(),
            origin: None,
            series: None,
            stamps: Arc::default(),
            is_from_lesson: false,
        }
    }

    /// Whether closing it would lose work.
    pub fn needs_saving(&self) -> bool {
        self.origin.is_none() && !self.is_from_lesson
    }

    /// This entry, just saved as some files that `spec` opens.
    #[must_use]
    pub fn saved<'a>(self, spec: &'a Path, files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { origin: Some(spec.into()), stamps: files.into_iter().filter_map(Stamp::of).collect(), ..self }
    }

    /// Whether its origin has changed on disk, so that opening it must read it again. One that is gone has not.
    pub fn is_outdated(&self) -> bool {
        let Some(origin) = &self.origin else { return false };
        let exists = origin.spec.exists() || hub_name(&origin.spec).is_some();
        self.model.check_unchanged().is_err() || (exists && !self.stamps.iter().all(Stamp::is_current))
    }

    /// Whether this is another entry's origin, read again since it changed.
    fn supersedes(&self, old: &Self) -> bool {
        let (Some(new_origin), Some(old_origin)) = (&self.origin, &old.origin) else { return false };
        new_origin.is_same_as(old_origin) && !self.is(old) && old.is_outdated() && !self.is_outdated()
    }

    /// Whether another entry is for the very same model.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
    }
}

/// The open models in order, of which one is current. A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub struct Workspace {
    entries: Vec<Entry>,
    current: usize,
}

impl Workspace {
    /// The open models, in the order in which they were opened.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The current model's place among the entries.
    pub fn position(&self) -> usize {
        self.current
    }

    /// The model that questions about one model go to.
    pub fn current(&self) -> Result<&Entry> {
        self.entries.get(self.current).ok_or_else(|| Error::new("no model is open").hint("open one: open FILE"))
    }

    /// The place of the model with this name or origin.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| {
            entry.name == name || entry.origin.as_ref().is_some_and(|origin| origin.spec == Path::new(name))
        })
    }

    /// Makes the model at this place current, if there is one.
    pub fn switch_to(&mut self, position: usize) {
        if position < self.entries.len() {
            self.current = position;
        }
    }

    /// Adds a model unless it is open, with a number after its name if that is taken. Gives its place.
    pub fn include(&mut self, entry: &Entry) -> usize {
        self.entries.iter().position(|open| open.is(entry)).unwrap_or_else(|| {
            let mut names =
                [entry.name.clone()].into_iter().chain((2..).map(|number| format!("{}-{number}", entry.name)));
            let name = names.find(|name| self.find(name).is_none()).unwrap_or_default();
            self.entries.push(Entry { name, ..entry.clone() });
            self.entries.len() - 1
        })
    }

    /// Includes a model and gives its place. One that is open already learns its origin, which is how saving is
    /// recorded.
    pub fn add(&mut self, entry: Entry) -> usize {
        let position = self.include(&entry);
        if entry.origin.is_some() {
            self.entries[position].origin = entry.origin;
            self.entries[position].stamps = entry.stamps;
        }
        position
    }

    /// Adds models, and with `switch` makes the last of them current. Any that were read from the same files before
    /// those changed are replaced.
    pub fn adopt(&mut self, entries: impl IntoIterator<Item = Entry>, switch: bool) {
        let entries: Vec<Entry> = entries.into_iter().collect();
        for entry in &entries {
            let is_open = self.entries.iter().any(|open| open.is(entry));
            let is_namesake = |old: &&mut Entry| !is_open && old.name == entry.name && entry.supersedes(old);
            if let Some(old) = self.entries.iter_mut().find(is_namesake) {
                *old = entry.clone();
            }
        }
        self.retain(|old| !entries.iter().any(|entry| entry.supersedes(old)));
        let last = entries.into_iter().map(|entry| self.add(entry)).last();
        self.current = last.filter(|_| switch).unwrap_or(self.current);
    }

    /// Closes the models that are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        for position in (0..self.entries.len()).rev() {
            if !keep(&self.entries[position]) {
                self.close(position);
            }
        }
    }

    /// Closes the model at this place.
    pub fn close(&mut self, position: usize) {
        if position < self.entries.len() {
            self.entries.remove(position);
            self.current -= usize::from(self.current > 0 && self.current >= position);
        }
    }

    /// Whether another workspace has the same models, and the same one current, so that answers carry over.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let models =
            |workspace: &Self| workspace.entries.iter().map(|entry| Arc::as_ptr(&entry.model)).collect::<Vec<_>>();
        self.current == other.current && models(self) == models(other)
    }
}

impl FromIterator<Entry> for Workspace {
    /// A workspace whose first model is current.
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut workspace = Self::default();
        workspace.adopt(entries, false);
        workspace
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Provenance, Vocabulary};

    #[test]
    fn names_stay_unique_and_closing_keeps_the_current_model() {
        let entry = |name| Entry::unsaved(name, Model::new(Vocabulary::from_iter(["a"]), Provenance::default()));
        let mut workspace: Workspace = ["m", "m", "n"].map(entry).into_iter().collect();
        assert_eq!(workspace.find("m-2"), Some(1));
        workspace.switch_to(2);
        workspace.close(0);
        assert_eq!(workspace.current().unwrap().name, "n");
    }
}
