//! The views of the Model pane that describe, score and train a model.

pub mod columns;
pub mod duplicates;
pub mod evaluate;
pub mod info;
pub mod outliers;
pub mod retrieval;
pub mod train;
