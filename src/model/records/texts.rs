//! A text for each row, end to end in one arena.

use crate::buffer::Buffer;

/// Texts that may repeat. The arrays may come straight from a file, so a damaged one gives empty texts.
#[derive(Clone)]
pub struct Texts {
    arena: Buffer<u8>,
    ends: Buffer<u64>,
}

impl Texts {
    /// Texts from the arrays that [`parts`](Self::parts) gives, or `None` if their sizes do not agree.
    pub fn from_parts(arena: Buffer<u8>, ends: Buffer<u64>) -> Option<Self> {
        let last = ends.len().checked_sub(1).map_or(0, |last| ends.part(last..last + 1)[0]);
        (last == arena.len() as u64).then_some(Self { arena, ends })
    }

    /// The bytes end to end, and where each text ends.
    pub fn parts(&self) -> (&Buffer<u8>, &Buffer<u64>) {
        (&self.arena, &self.ends)
    }

    /// The number of texts.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// A row's text, as stored.
    pub fn bytes(&self, row: usize) -> &[u8] {
        let ends = self.ends.part(row.saturating_sub(1)..row + 1);
        let start = if row == 0 { 0 } else { ends[0] as usize };
        let end = ends[ends.len() - 1] as usize;
        if start <= end && end <= self.arena.len() { self.arena.part(start..end) } else { &[] }
    }
}

/// Texts that are still being added to.
#[derive(Clone, Default)]
pub struct TextsBuilder {
    arena: Vec<u8>,
    ends: Vec<u64>,
}

impl TextsBuilder {
    /// Adds a text.
    pub fn push(&mut self, text: &[u8]) {
        self.arena.extend_from_slice(text);
        self.ends.push(self.arena.len() as u64);
    }

    /// The finished texts.
    pub fn finish(self) -> Texts {
        Texts { arena: self.arena.into(), ends: self.ends.into() }
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut builder = TextsBuilder::default();
        texts.into_iter().for_each(|text| builder.push(text.as_ref()));
        builder.finish()
    }
}
