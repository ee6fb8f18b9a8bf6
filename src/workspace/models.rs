//! The open models together.

use std::path::Path;
use std::sync::Arc;

use super::entry::Entry;
use crate::error::{Error, Result};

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
            entry.name == name || entry.origin.as_ref().is_some_and(|origin| origin.spec.to_word() == Path::new(name))
        })
    }

    /// The models to compare with the current one, which is among them: the first of these groups that has two or
    /// more. Its series; the user's own single models; all single models; every model.
    pub fn companions(&self) -> Vec<&Entry> {
        let Ok(current) = self.current() else { return Vec::new() };
        let alike: Vec<&Entry> = self.entries.iter().filter(|entry| entry.series == current.series).collect();
        let own: Vec<&Entry> = alike.iter().copied().filter(|entry| !entry.is_sample()).collect();
        if own.len() > 1 && !current.is_sample() {
            own
        } else if alike.len() > 1 {
            alike
        } else {
            self.entries.iter().collect()
        }
    }

    /// Makes the model at this place current, if there is one.
    pub fn switch_to(&mut self, position: usize) {
        if position < self.entries.len() {
            self.current = position;
        }
    }

    /// Adds a model unless it is open, with a number after its name if that is taken. Gives its place.
    pub fn include(&mut self, entry: &Entry) -> usize {
        if let Some(position) = self.entries.iter().position(|open| open.is(entry)) {
            return position;
        }
        let mut name = entry.name.clone();
        let mut number = 1;
        while self.find(&name).is_some() {
            number += 1;
            name = format!("{}-{number}", entry.name);
        }
        self.entries.push(Entry { name, ..entry.clone() });
        self.entries.len() - 1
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
        // A model that was read again takes the place of its namesake, so that the order stays.
        for entry in &entries {
            let is_open = self.entries.iter().any(|open| open.is(entry));
            let is_namesake = |old: &&mut Entry| !is_open && old.name == entry.name && entry.supersedes(old);
            if let Some(old) = self.entries.iter_mut().find(is_namesake) {
                *old = entry.clone();
            }
        }
        self.retain(|old| !entries.iter().any(|entry| entry.supersedes(old)));
        for entry in entries {
            let position = self.add(entry);
            if switch {
                self.current = position;
            }
        }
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
            if self.current > 0 && self.current >= position {
                self.current -= 1;
            }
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
    use crate::model::{Model, Provenance, Vocabulary};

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
