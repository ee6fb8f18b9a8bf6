//! Bias directions, the measures of an audit, and debiasing.

pub mod debias;
pub mod direction;
pub mod leans;
pub mod weat;
