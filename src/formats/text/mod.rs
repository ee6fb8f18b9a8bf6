//! Formats that write their numbers as text.

pub mod blocks;
pub mod counts;
pub mod csv_vectors;
pub mod fields;
pub mod number;
pub mod projector;
mod projector_config;
pub mod prose;
pub mod shape;
pub mod table;
pub mod word2vec_text;
