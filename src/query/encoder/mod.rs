//! Commands that run a transformer encoder.

pub mod context;
pub mod embed;
pub mod find;
pub mod senses;
pub mod tokenise;
