//! The views of the Tables pane.

pub mod collocations;
pub mod concordance;
pub mod gap;
pub mod svd;
pub mod table;
