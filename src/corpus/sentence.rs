//! The tokens of one passage.

use std::ops::Range;

/// A line or sentence as tokens. It can be filled again and again without allocating.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub(super) text: Vec<u8>,
    pub(super) spellings: Vec<u8>,
    pub(super) tokens: Vec<Token>,
    pub(super) links: Vec<Link>,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// Where it stands in the text.
    pub span: Range<usize>,
    /// Where it stands among the spellings.
    pub spelling: Range<usize>,
}

/// A dependency between two tokens.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub head: usize,
    pub dependent: usize,
    /// Where the relation's name stands among the spellings.
    pub relation: Range<usize>,
}

impl Sentence {
    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Whether there are no tokens.
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The text, with its punctuation and capitals.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Where a token stands in the text.
    pub fn span(&self, position: usize) -> Range<usize> {
        self.tokens[position].span.clone()
    }

    /// A token as a vocabulary spells it.
    pub fn word(&self, position: usize) -> &[u8] {
        &self.spellings[self.tokens[position].spelling.clone()]
    }

    /// Every token as a vocabulary spells it.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|position| self.word(position))
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.spellings.clear();
        self.tokens.clear();
        self.links.clear();
    }
}
