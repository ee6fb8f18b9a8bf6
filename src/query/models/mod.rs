//! Commands that describe, score, make and save whole models.

pub mod attach;
pub mod centre;
pub mod columns;
pub mod count;
pub mod duplicates;
pub mod evaluate;
pub mod info;
pub mod outliers;
pub mod retrieval;
pub mod save;
pub mod train;
