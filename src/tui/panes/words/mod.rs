//! The Search, Neighbours and Analogy panes.

pub mod analogy;
pub mod find;
pub mod marks;
mod matches;
pub mod neighbours;
pub mod search;
pub mod similarity;
mod working;
