//! The Search, Neighbours and Analogy panes.

pub mod analogy;
mod explain;
pub mod find;
pub mod marks;
mod matches;
mod neighbourhood;
pub mod neighbours;
pub mod search;
pub mod similarity;
mod vector;
mod welcome;
mod working;
