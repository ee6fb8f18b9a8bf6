//! The text behind a model's counts, and how it was read.

use super::Design;
use crate::input::Source;

/// The corpus that was counted, with what is needed to find the same tokens in it again.
#[derive(Clone)]
pub struct CorpusLink {
    /// The files, in the order in which they were read.
    pub sources: Vec<Source>,
    /// How tokens and contexts were chosen.
    pub design: Design,
}
