//! What every pane shares: the open models, the word in focus with its trail, the marks and the filter.

use std::sync::Arc;

use ratatui::layout::Size;

use super::filter::Filter;
use super::marks::Marks;
use crate::model::{Model, Records, Term, WordId};
use crate::query::args::{AuditArgs, Fields};
use crate::syntax::condition::Condition;
use crate::workspace::Workspace;

/// Words to show before the user has chosen one, in order of preference.
const EXAMPLES: [&str; 6] = ["frog", "cat", "cherry", "river", "peace", "water"];

/// The state that panes share.
#[derive(Default)]
pub struct Session {
    /// The open models.
    pub workspace: Workspace,
    /// The marked words, in the order of their marking.
    pub marked: Marks,
    /// The rows that every pane keeps to.
    pub filter: Filter,
    /// The columns that lists show.
    pub fields: Fields,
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

    /// The current model's columns, if it has any or is a collection.
    pub fn records(&self) -> Option<&Arc<Records>> {
        self.model()?.words.records()
    }

    /// Whether the current model is a collection.
    pub fn is_collection(&self) -> bool {
        self.model().is_some_and(|model| model.words.is_collection())
    }

    /// The filter's condition. It waits, out of force, while the current model is one of plain words.
    pub fn condition(&self) -> Option<&Condition> {
        self.records().and(self.filter.condition())
    }

    /// A word's row in the current model. It never waits: a huge model's variant spellings count once they are indexed.
    pub fn find(&self, term: &Term) -> Option<WordId> {
        self.model()?.words.find_at_once(term)
    }

    /// What the lists call a word: in a collection its `#ID`, however it was found.
    pub fn usual_name(&self, term: &Term) -> Term {
        let row = self.model().zip(self.find(term)).filter(|_| self.is_collection());
        row.map_or_else(|| term.clone(), |(model, id)| model.words.term(id))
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
        if words.is_collection() {
            return words.ids().next().map(|id| words.label(id).term);
        }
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
}
