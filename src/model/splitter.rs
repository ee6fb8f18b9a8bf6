//! The way from a vocabulary of pieces to the tokenizer that cuts text into them.

use super::Label;
use crate::error::Result;

/// A piece of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its row in the checkpoint's table.
    pub id: u32,
    /// Its spellings.
    pub label: Label,
}

/// What cuts text into tokens.
pub trait Splitter: Send + Sync {
    /// The tokens of a text.
    fn split(&self, text: &str) -> Result<Vec<Token>>;

    /// The tokens that are put before every text and after it, such as `[CLS]` and `[SEP]`.
    fn frame(&self) -> Result<[Vec<Token>; 2]>;
}
