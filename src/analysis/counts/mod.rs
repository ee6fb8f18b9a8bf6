//! Questions about co-occurrence counts.

pub mod collocations;
pub mod edits;
pub mod gap;
pub mod svd;
pub mod table;
