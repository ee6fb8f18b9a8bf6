//! Finding a collection's rows by their text, which several may share.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Vocabulary, WordId};

/// The rows of each text, as chains in row order. It costs about 12 bytes a row.
#[derive(Clone)]
pub(super) struct Namesakes {
    hasher: DefaultHashBuilder,
    first: HashTable<WordId>,
    /// The next row with the same text. The last of a chain points at itself.
    next: Vec<WordId>,
}

impl Namesakes {
    pub(super) fn of(words: &Vocabulary) -> Self {
        let hasher = DefaultHashBuilder::default();
        let hash = |&id: &WordId| hasher.hash_one(&*words.text(id));
        let mut first = HashTable::with_capacity(words.len());
        let mut next: Vec<WordId> = words.ids().collect();
        for id in words.ids().rev() {
            match first.entry(hash(&id), |&other| words.text(other) == words.text(id), hash) {
                Entry::Occupied(mut later) => next[id.row()] = std::mem::replace(later.get_mut(), id),
                Entry::Vacant(slot) => drop(slot.insert(id)),
            }
        }
        Self { hasher, first, next }
    }

    /// The rows whose text is exactly this.
    pub(super) fn rows(&self, text: &str, words: &Vocabulary) -> impl Iterator<Item = WordId> + use<'_> {
        let first = self.first.find(self.hasher.hash_one(text), |&id| words.text(id) == text).copied();
        std::iter::successors(first, |id| Some(self.next[id.row()]).filter(|next| next != id))
    }
}
