//! What users type to name words: expressions, lists and conditions.

pub mod built_in_lists;
pub mod condition;
pub mod expression;
pub mod list;
pub mod list_file;
pub mod matrix;
