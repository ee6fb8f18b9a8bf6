//! What a tokenizer makes of a text.

use std::ops::Range;

/// A token of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its row in the checkpoint's table.
    pub id: u32,
    /// The part of the text that it stands for.
    pub bytes: Range<usize>,
}

/// The tokens that open and close every text, such as `[CLS]` and `[SEP]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub opening: Vec<u32>,
    pub closing: Vec<u32>,
}

impl Frame {
    /// How many tokens it adds.
    pub fn size(&self) -> usize {
        self.opening.len() + self.closing.len()
    }

    /// A text's ids as the network takes them.
    pub fn around(&self, ids: &[u32]) -> Vec<u32> {
        [&self.opening, ids, &self.closing].concat()
    }
}
