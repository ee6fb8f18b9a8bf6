//! Questions about single words: search, neighbours, analogies and similarity.

pub mod example;
pub mod excerpt;
pub mod neighbours;
pub mod offsets;
pub mod search;
pub mod similarity;
pub mod text_search;
pub mod working;
