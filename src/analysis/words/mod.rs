//! Questions about single words: search, neighbours, analogies and similarity.

pub mod neighbours;
pub mod offsets;
pub mod search;
pub mod similarity;
