//! What analysis needs to know of a model's making.

use super::{DriftFloor, Method};

/// Facts that answers depend on. [`Provenance`](super::Provenance) may tell of them too, but only for people to read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// How firth trained the vectors, if it did.
    pub method: Option<Method>,
    /// Whether each vector is the sum of the word's target and context vectors, as GloVe's are.
    pub vectors_are_sums: bool,
    /// How many tokens the corpus had, rare ones included.
    pub tokens: Option<u64>,
    /// How often a word had to occur to get a row.
    pub min_count: Option<u64>,
    /// Whether its text is that of one of some groups, such as parties or authors, which have no order in time.
    pub is_group: bool,
    /// How far words moved between two halves of the corpus, as 1 − cosine after alignment.
    pub procrustes_floor: Option<DriftFloor>,
    /// The same, as the share of their neighbours that changed.
    pub neighbours_floor: Option<DriftFloor>,
}
