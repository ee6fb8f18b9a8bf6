//! Bias directions, the measures of an audit, and debiasing.

pub mod amplification;
pub mod debias;
pub mod direction;
pub mod indirect;
pub mod norm_distance;
pub mod weat;
