//! The Search, Neighbours and Analogy panes.

pub mod analogy;
pub mod neighbours;
pub mod search;
pub mod similarity;
