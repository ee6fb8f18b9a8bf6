//! Questions asked of a model, with typed answers.

pub mod batch;
pub mod evaluation;
pub mod ranking;
