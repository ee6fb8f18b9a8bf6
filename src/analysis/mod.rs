//! Questions asked of a model, with typed answers.

pub mod ranking;
