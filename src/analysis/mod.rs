//! Questions asked of a model, with typed answers.

pub mod batch;
pub mod bias;
pub mod built_in_lists;
pub mod comparison;
pub mod evaluation;
pub mod expression;
pub mod list;
mod list_file;
pub mod lookup;
pub mod neighbours;
pub mod offsets;
pub mod ranking;
pub mod search;
pub mod similarity;
pub mod table;
