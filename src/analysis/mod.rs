//! Questions asked of a model, with typed answers.

pub mod axes;
pub mod batch;
pub mod bias;
pub mod built_in_lists;
pub mod comparison;
pub mod debias;
pub mod edits;
pub mod evaluation;
pub mod expression;
pub mod gap;
pub mod health;
pub mod leans;
pub mod list;
mod list_file;
pub mod lookup;
pub mod neighbours;
pub mod offsets;
pub mod ranking;
pub mod search;
pub mod similarity;
pub mod sliding;
pub mod stepping;
pub mod table;
mod typed_text;
pub mod weat;
