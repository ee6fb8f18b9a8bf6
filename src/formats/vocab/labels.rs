//! The words for a matrix's rows, with what else their file says of them.

use std::sync::Arc;

use hashbrown::HashMap;

use super::scheme::scheme_of;
use crate::error::{Error, Result};
use crate::formats::reading::Loaded;
use crate::formats::text::number::excerpt;
use crate::input::sheet::is_label_name;
use crate::model::{Records, Scheme, Vocabulary};
use crate::text;

/// Strings in a pickle that may be the words of a table.
pub struct WordList {
    pub name: String,
    pub words: Vec<Vec<u8>>,
}

/// A word for each of a matrix's first rows.
#[derive(Default)]
pub struct Labels {
    pub words: Vec<Vec<u8>>,
    pub frequencies: Option<Vec<u64>>,
    /// The spelling convention, if the file declares it.
    pub scheme: Option<Scheme>,
    /// The rows' columns, if the words are ids or stood in a table.
    pub records: Option<Arc<Records>>,
    pub notes: Vec<String>,
}

impl Labels {
    /// A tokenizer's tokens in the order of their ids, for a table of so many rows, of which any others are padding.
    pub fn of_tokens<'a>(tokens: impl Iterator<Item = Option<&'a [u8]>>, rows: usize, scheme: Option<Scheme>) -> Self {
        let tokens: Vec<Option<&[u8]>> = tokens.collect();
        // A tokenizer gives a repeated token the last of its ids.
        let last_ids: HashMap<_, _> = tokens.iter().enumerate().map(|(id, token)| (token, id)).collect();
        // A gap or a repeat gets a name of its own, since dropping its row would shift the ids after it.
        let mut words = Vec::new();
        let mut renamed = Vec::new();
        for (id, token) in tokens.iter().enumerate() {
            let mut word = token.unwrap_or_default().to_vec();
            let is_repeat = token.is_some() && last_ids[&token] != id;
            if is_repeat {
                renamed.push(id);
            }
            if is_repeat || token.is_none() {
                word.extend(format!("<id:{id}>").bytes());
            }
            words.push(word);
        }
        let mut notes = Vec::new();
        if let Some(&id) = renamed.first() {
            let count = text::plural(renamed.len(), "row");
            notes.push(format!("renamed {count} whose token comes again later, such as {}", excerpt(&words[id])));
        }
        if rows > words.len() {
            notes.push(format!("left out {} of padding after the last token", text::plural(rows - words.len(), "row")));
        }
        Self { words, scheme, notes, ..Self::default() }
    }

    /// The one of a pickle's lists that has a word for each row. Of several, one that is named as labels are is taken.
    pub fn among(lists: &[WordList], rows: usize) -> Option<Self> {
        let fitting: Vec<&WordList> = lists.iter().filter(|list| list.words.len() == rows).collect();
        let is_named_so = |list: &WordList| is_label_name(list.name.rsplit('.').next().unwrap_or_default().as_bytes());
        let list = fitting.iter().min_by_key(|list| !is_named_so(list))?;
        let mut labels = Self::from(list.words.clone());
        if fitting.iter().any(|other| other.words != list.words) {
            labels.notes.push(format!("took the words from the list {}", list.name));
        }
        Some(labels)
    }

    /// These labels with their repeats renamed, if they are known to be tokens or their spellings show it.
    pub fn keeping_ids(mut self, are_tokens: bool) -> Self {
        let distinct: Vocabulary = self.words.iter().collect();
        if distinct.len() < self.words.len() && (are_tokens || scheme_of(&distinct).is_tokenizer()) {
            let tokens = Self::of_tokens(self.words.iter().map(|word| Some(&word[..])), self.words.len(), None);
            self.words = tokens.words;
            self.notes.extend(tokens.notes);
        }
        self
    }

    /// These labels, if there is one for each row.
    pub fn exactly(self, rows: usize) -> Result<Self> {
        if self.words.len() == rows {
            return Ok(self);
        }
        let hint = match self.words.iter().filter(|word| word.trim_ascii().is_empty()).count() {
            0 => "it needs one word for each row, in order, with no title; name another file with --vocab".into(),
            blank => format!("an empty line counts as a word, and it has {blank}: remove any that stand for no row"),
        };
        Err(mismatch(self.words.len(), rows).hint(hint))
    }

    /// Adds what the labels know to a model made from them.
    pub fn describe(mut self, Loaded { mut model, notes }: Loaded) -> Loaded {
        let mut words = Arc::unwrap_or_clone(model.words);
        if let Some(counts) = self.frequencies.take_if(|counts| counts.len() == words.len()) {
            words = words.with_frequencies(counts);
        } else if let Some(counts) = self.frequencies {
            let mut frequencies = vec![0; words.len()];
            // Backwards, so that a repeated word gets the count of its first row, which is the one that was kept.
            for (word, count) in self.words.iter().zip(counts).rev() {
                if let Some(id) = words.get(word) {
                    frequencies[id.row()] = count;
                }
            }
            words = words.with_frequencies(frequencies);
        }
        if let Some(records) = self.records {
            let is_whole = words.len() == self.words.len();
            let first: Vec<_> = words.ids().collect();
            words = words.with_records(if is_whole { Arc::unwrap_or_clone(records) } else { records.select(&first) });
        }
        let scheme =
            self.scheme.unwrap_or_else(|| if words.is_collection() { Scheme::Plain } else { scheme_of(&words) });
        model.words = Arc::new(words.with_scheme(scheme));
        self.notes.extend(notes);
        Loaded { model, notes: self.notes }
    }
}

impl From<Vec<Vec<u8>>> for Labels {
    fn from(words: Vec<Vec<u8>>) -> Self {
        Self { words, ..Self::default() }
    }
}

impl From<Vocabulary> for Labels {
    fn from(rows: Vocabulary) -> Self {
        let words = rows.ids().map(|id| rows.bytes(id).into()).collect();
        Self { words, records: rows.records().cloned(), ..Self::default() }
    }
}

/// The error for a file of words that does not fit its matrix.
pub fn mismatch(words: usize, rows: usize) -> Error {
    Error::new(format!("it has {}, but the matrix has {}", text::plural(words, "word"), text::plural(rows, "row")))
}
