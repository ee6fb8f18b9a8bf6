//! Commands about co-occurrence counts and the text behind them.

pub mod collocations;
pub mod concordance;
pub mod gap;
pub mod svd;
pub mod table;
