//! Commands about single words: finding them, their neighbours, analogies and similarity.

pub mod analogy;
pub mod lists;
pub mod neighbours;
pub mod odd;
pub mod search;
pub mod similarity;
pub mod vector;
