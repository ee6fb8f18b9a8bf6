//! A word's letters in eight bytes, by which a search dismisses most of a vocabulary without reading it.

use crate::text;

/// Which letters a word has, roughly, and how many, with case and a leading space ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sketch {
    /// A bit for each character. Several share a bit, but no two of a to z do.
    letters: u32,
    length: u32,
}

impl Sketch {
    /// The sketch of some text.
    pub fn of(word: &str) -> Self {
        let add = |Self { letters, length }, c: char| Self {
            letters: letters | 1 << (u32::from(c) % 32),
            length: length + 1,
        };
        text::fold(word.strip_prefix(' ').unwrap_or(word)).chars().fold(Self { letters: 0, length: 0 }, add)
    }

    /// The number of characters.
    pub fn length(self) -> usize {
        self.length as usize
    }

    /// Whether this word may hold all of another's letters.
    pub fn may_hold(self, other: Self) -> bool {
        other.letters & !self.letters == 0 && other.length <= self.length
    }

    /// The fewest edits that could turn this word into another. An edit adds at most one bit and removes at most one.
    pub fn fewest_edits(self, other: Self) -> usize {
        let lacking = |a: Self, b: Self| (a.letters & !b.letters).count_ones();
        lacking(self, other).max(lacking(other, self)).max(self.length.abs_diff(other.length)) as usize
    }
}
