//! A vocabulary's arena and hash index, and building them a word at a time.

use super::{Vocabulary, WordId};

/// An empty slot of the index.
const EMPTY: u32 = u32::MAX;

/// A vocabulary that is still growing.
#[derive(Clone)]
pub struct VocabularyBuilder {
    arena: Vec<u8>,
    ends: Vec<u64>,
    index: Vec<u32>,
}

impl Default for VocabularyBuilder {
    fn default() -> Self {
        Self { arena: Vec::new(), ends: Vec::new(), index: vec![EMPTY; 8] }
    }
}

impl VocabularyBuilder {
    /// One whose index is from the start as large as so many words would make it.
    pub fn with_capacity(words: usize) -> Self {
        Self { index: vec![EMPTY; (2 * words).next_power_of_two().max(8)], ..Self::default() }
    }

    /// Adds a word unless it is there already. Gives its id, and whether it is new.
    pub fn insert(&mut self, word: &[u8]) -> (WordId, bool) {
        if 2 * self.ends.len() >= self.index.len() {
            self.index = vec![EMPTY; 2 * self.index.len()];
            for id in 0..self.ends.len() as u32 {
                let slot = slots(self.bytes(WordId(id)), self.index.len()).find(|&slot| self.index[slot] == EMPTY);
                self.index[slot.unwrap_or_default()] = id;
            }
        }
        // The index is never more than half full, so there is always a slot.
        let slot = slot_of(word, &self.index, |id| self.bytes(id)).unwrap_or_default();
        let new = self.index[slot] == EMPTY;
        if new {
            self.index[slot] = self.ends.len() as u32;
            self.arena.extend_from_slice(word);
            self.ends.push(self.arena.len() as u64);
        }
        (WordId(self.index[slot]), new)
    }

    /// A word added earlier.
    pub fn bytes(&self, id: WordId) -> &[u8] {
        word_in(&self.arena, &self.ends, id)
    }

    /// The number of words so far.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no words yet.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The finished vocabulary.
    pub fn finish(self) -> Vocabulary {
        Vocabulary::assemble(self.arena.into(), self.ends.into(), self.index.into())
    }
}

pub(super) fn word_in<'a>(arena: &'a [u8], ends: &[u64], id: WordId) -> &'a [u8] {
    let start = id.row().checked_sub(1).map_or(Some(&0), |before| ends.get(before));
    start.zip(ends.get(id.row())).and_then(|(&start, &end)| arena.get(start as usize..end as usize)).unwrap_or(&[])
}

/// The slots to try for a word, in order. The hash is part of the file format.
fn slots(word: &[u8], count: usize) -> impl Iterator<Item = usize> + use<> {
    let hash = word
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3));
    let first = (hash ^ (hash >> 32)) as usize;
    (0..count).map(move |step| first.wrapping_add(step) & (count - 1))
}

/// The slot that holds a word, or the empty one where it belongs.
pub(super) fn slot_of<'a>(word: &[u8], index: &[u32], bytes: impl Fn(WordId) -> &'a [u8]) -> Option<usize> {
    slots(word, index.len()).find(|&slot| index[slot] == EMPTY || bytes(WordId(index[slot])) == word)
}
