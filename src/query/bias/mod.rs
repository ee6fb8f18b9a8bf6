//! The commands of a bias audit.

pub mod amplification;
pub mod debias;
pub mod directions;
pub mod indirect;
pub mod norm_distance;
pub mod project;
pub mod sides;
pub mod survey;
pub mod weat;
