//! The tokens of one passage.

use std::ops::Range;

use crate::model::Cleanings;

/// A line or sentence as tokens. It can be filled again and again without allocating.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub(super) text: Vec<u8>,
    pub(super) spellings: Vec<u8>,
    pub(super) tokens: Vec<Token>,
    pub(super) links: Vec<Link>,
    /// The steps that changed its tokens.
    pub(super) cleaned: Cleanings,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// Where it stands in the text. The words of a contraction in CoNLL-U, such as *del*, share theirs.
    pub span: Range<usize>,
    /// Where it stands among the spellings.
    pub spelling: Range<usize>,
    /// Whether it goes unless a phrase takes it in.
    pub is_stop_word: bool,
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

    /// Whether two tokens have no text in common. The words of a contraction in CoNLL-U, such as *del*, may have.
    pub fn stand_apart(&self, one: usize, other: usize) -> bool {
        self.span(one.min(other)).end <= self.span(one.max(other)).start
    }

    /// A token as a vocabulary spells it.
    pub fn word(&self, position: usize) -> &[u8] {
        &self.spellings[self.tokens[position].spelling.clone()]
    }

    /// Every token as a vocabulary spells it.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|position| self.word(position))
    }

    /// Whether nothing but spaces or a hyphen stands between a token and the one before it.
    pub(super) fn adjoins_previous(&self, position: usize) -> bool {
        let gap = self.text.get(self.span(position - 1).end..self.span(position).start).unwrap_or_default();
        gap == b"-" || gap.trim_ascii().is_empty() || gap == "\u{a0}".as_bytes()
    }

    pub(super) fn clear(&mut self) {
        self.cleaned = Cleanings::NONE;
        self.text.clear();
        self.spellings.clear();
        self.tokens.clear();
        self.links.clear();
    }
}
