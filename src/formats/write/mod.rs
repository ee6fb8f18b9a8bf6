//! Choosing where a model goes, and writing it whole or not at all.

pub mod atomic;
pub mod destination;
mod words;
