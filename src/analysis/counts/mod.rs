//! Questions about co-occurrence counts.

pub mod edits;
pub mod gap;
pub mod svd;
pub mod table;
