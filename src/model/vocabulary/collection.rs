//! A vocabulary whose keys are the ids of a collection's rows: how such rows are named, shown and found.

use std::sync::{Arc, OnceLock};

use super::namesakes::Namesakes;
use super::{Label, Vocabulary, WordId};
use crate::model::{Naming, Record, Records, Term};
use crate::text;

/// What marks a term as an id.
const ID_MARK: char = '#';

/// The most characters of a row's text that a label shows. No screen is so wide.
const SHOWN: usize = 1000;

impl Label {
    /// Whether this is a row of a collection, and not a word.
    pub fn is_row(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.records.naming() != Naming::Words)
    }
}

impl Vocabulary {
    /// This vocabulary, with columns for its rows.
    #[must_use]
    pub fn with_records(self, records: Records) -> Self {
        assert!(records.columns().iter().all(|column| column.len() == self.len()), "one cell for each row");
        Self {
            records: Some(Arc::new(records)),
            namesakes: OnceLock::new(),
            folded: OnceLock::new(),
            keys: OnceLock::new(),
            sketches: OnceLock::new(),
            ..self
        }
    }

    /// The rows' columns, if they have any or are a collection's.
    pub fn records(&self) -> Option<&Arc<Records>> {
        self.records.as_ref()
    }

    /// Whether the rows are a collection's, with ids and labels that may repeat, and not words.
    pub fn is_collection(&self) -> bool {
        self.records.as_ref().is_some_and(|records| records.naming() != Naming::Words)
    }

    /// What to call one of the rows: "word" or "row".
    pub fn noun(&self) -> &'static str {
        if self.is_collection() { "row" } else { "word" }
    }

    /// Every row that a term could mean. Only in a collection can there be several, which share their text.
    pub fn find_all(&self, term: &Term) -> Vec<WordId> {
        match self.find(term) {
            Some(id) => vec![id],
            None if self.is_collection() => {
                let exact: Vec<WordId> = self.rows_called(&term.text).collect();
                let variant = exact.is_empty().then(|| self.find_folded(&term.text)).flatten();
                variant.map_or(exact, |id| self.rows_called(&self.text(id)).collect())
            }
            None => Vec::new(),
        }
    }

    /// The same row in another vocabulary: the one with its id. Rows that are only numbered, and rows against words,
    /// are the same if their texts are.
    pub fn same_row_in(&self, other: &Self, id: WordId) -> Option<WordId> {
        let by_id = other.get(self.bytes(id));
        let by_text = || other.rows_called(&self.text(id)).next();
        if self.is_numbered_text() || other.is_numbered_text() {
            by_id.filter(|&row| other.text(row) == self.text(id)).or_else(by_text)
        } else if self.is_collection() == other.is_collection() {
            by_id
        } else {
            by_id.or_else(by_text)
        }
    }

    fn is_numbered_text(&self) -> bool {
        self.records.as_ref().is_some_and(|records| records.is_numbered() && records.text_column().is_some())
    }

    pub(super) fn record(&self, id: WordId) -> Option<Arc<Record>> {
        let records = self.records.clone()?;
        Some(Arc::new(Record { key: text::from_bytes(self.bytes(id)).into_owned(), row: id, records }))
    }

    /// What to type to get a row. In a collection that is `#ID`, and the row's text is not read.
    pub fn term(&self, id: WordId) -> Term {
        if !self.is_collection() {
            return self.label(id).term;
        }
        Term::bare(format!("{ID_MARK}{}", text::typeable(&text::from_bytes(self.bytes(id)))))
    }

    /// A row is shown as its text on one line, and typed as its id.
    pub(super) fn row_label(&self, id: WordId) -> Label {
        let stored = self.text(id).into_owned();
        Label { shown: text::show(&on_one_line(&stored)), stored, term: self.term(id), record: self.record(id) }
    }

    /// The row of `#ID`; or else the only row with this text; or else, if none has it, the row with this id.
    pub(super) fn find_row(&self, typed: &str) -> Option<WordId> {
        if let Some(id) = self.find_marked(typed) {
            return Some(id);
        }
        let mut called = self.rows_called(typed);
        match called.next() {
            Some(first) => called.next().is_none().then_some(first),
            None => self.find_key(typed),
        }
    }

    /// The row of `#ID`, which needs no index of the texts.
    pub(super) fn find_marked(&self, typed: &str) -> Option<WordId> {
        self.find_key(typed.strip_prefix(ID_MARK)?)
    }

    /// The only row whose text is a variant of this, unless some rows have exactly this.
    pub(super) fn find_row_variant(&self, typed: &str) -> Option<WordId> {
        if self.rows_called(typed).next().is_some() {
            return None;
        }
        self.find_folded(typed).filter(|&id| self.rows_called(&self.text(id)).nth(1).is_none())
    }

    fn find_key(&self, key: &str) -> Option<WordId> {
        self.get(key.as_bytes()).or_else(|| self.get(&text::to_bytes(key)))
    }

    fn rows_called(&self, text: &str) -> impl Iterator<Item = WordId> + use<'_> {
        self.namesakes.get_or_init(|| Namesakes::of(self)).rows(text, self)
    }
}

/// The start of a text, with single spaces between its words.
fn on_one_line(text: &str) -> String {
    let spaced = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut characters = spaced.flat_map(str::chars);
    let mut line: String = characters.by_ref().take(SHOWN).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::records::films;

    #[test]
    fn a_row_is_found_by_its_id_or_by_a_text_that_is_only_its_own() {
        let words = films().words;
        let find = |typed: &str| words.find(&typed.into()).map(WordId::row);
        assert_eq!(["#h96", "h96", "Alien", "alien", "#7"].map(find), [1, 1, 2, 2, 2].map(Some));
        assert_eq!(["Hamlet", "hamlet", "#2", "#Alien"].map(find), [None; 4]);
        assert_eq!(words.find_all(&"hamlet".into()), [0, 1, 3].map(WordId));
    }

    #[test]
    fn a_label_is_the_text_and_is_typed_as_the_id() {
        let words = films().words;
        let label = words.label(WordId(4));
        assert_eq!([label.stored, label.shown, label.term.to_string()], ["=1+1\nto be", "=1+1 to be", "#12"]);
        assert!(words.ids().all(|id| words.find(&Term::from(&*words.label(id).term.to_string())) == Some(id)));
    }
}
