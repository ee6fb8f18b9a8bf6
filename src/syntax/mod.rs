//! What users type to name words: expressions and lists.

pub mod built_in_lists;
pub mod expression;
pub mod list;
pub mod list_file;
pub mod matrix;
