//! The words of a bare matrix, which come from a file of their own.

pub mod file;
pub mod label_lines;
pub mod labels;
pub mod scheme;
mod tiktoken;
mod tokenizer;
