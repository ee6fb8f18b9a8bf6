//! Formats that write their numbers as text.

pub mod blocks;
pub mod counts;
pub mod csv_vectors;
pub mod json_lines;
pub mod number;
pub mod projector;
pub mod table;
pub mod word2vec_text;
