//! Commands that compare several models, or make a series to compare.

pub mod align;
pub mod changes;
pub mod frequency;
pub mod keyness;
pub mod neighbourhoods;
pub mod path;
pub mod periods;
pub mod trend;
