//! What every pane shares: the open models, the word in focus with its trail, and the marked words.

use std::sync::Arc;

use ratatui::layout::Size;

use crate::model::{Model, Term, WordId};
use crate::query::args::AuditArgs;
use crate::workspace::Workspace;

/// Words to show before the user has chosen one, in order of preference.
const EXAMPLES: [&str; 6] = ["frog", "cat", "cherry", "river", "peace", "water"];

/// The state that panes share.
#[derive(Default)]
pub struct Session {
    /// The open models.
    pub workspace: Workspace,
    /// The marked words, in the order of their marking.
    pub marked: Vec<Term>,
    /// The pairs and words that pass from one view of the Bias pane to the next.
    pub audited: AuditArgs,
    /// The terminal's size, for panes that ask for more when there is room.
    pub size: Size,
    /// The words that have been in focus, up to the present one.
    trail: Vec<Term>,
    /// The words that were gone back from, the nearest last.
    ahead: Vec<Term>,
}

impl Session {
    /// The current model, once there is one.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.workspace.current().ok().map(|entry| &entry.model)
    }

    /// A word's row in the current model. It never waits: a huge model's variant spellings count once they are indexed.
    pub fn find(&self, term: &Term) -> Option<WordId> {
        self.model()?.words.find_at_once(term)
    }

    /// Whether the current model has a row for a word, or can compose one.
    pub fn knows(&self, term: &Term) -> bool {
        self.find(term).is_some() || self.model().is_some_and(|model| model.subwords.is_some())
    }

    /// The word in focus, if the user has chosen one.
    pub fn focus(&self) -> Option<&Term> {
        self.trail.last()
    }

    /// The words that led to the focus, ending with it.
    pub fn trail(&self) -> &[Term] {
        &self.trail
    }

    /// The word that panes show: the focus, or an example if there is none that the model knows.
    pub fn subject(&self) -> Option<Term> {
        self.focus().filter(|focus| self.knows(focus)).cloned().or_else(|| self.example())
    }

    fn example(&self) -> Option<Term> {
        let words = &self.model()?.words;
        // If the model has none of the examples, a word is taken from beyond the function words that head the
        // vocabulary.
        let frequent = || words.everyday().next().map(|id| words.label(id).term);
        EXAMPLES.into_iter().map(Term::bare).find(|term| words.find_exact(term).is_some()).or_else(frequent)
    }

    /// Puts a word in focus.
    pub fn follow(&mut self, term: Term) {
        if self.focus() != Some(&term) {
            self.trail.push(term);
            self.ahead.clear();
        }
    }

    /// Goes back along the trail, if there is a word behind.
    pub fn back(&mut self) {
        if self.trail.len() > 1 {
            self.ahead.extend(self.trail.pop());
        }
    }

    /// Undoes [`back`](Self::back).
    pub fn forward(&mut self) {
        self.trail.extend(self.ahead.pop());
    }

    /// Marks a word, or takes its mark away.
    pub fn toggle_mark(&mut self, term: Term) {
        match self.marked.iter().position(|marked| *marked == term) {
            Some(place) => drop(self.marked.remove(place)),
            None => self.marked.push(term),
        }
    }
}
