//! Questions asked of a model, with typed answers.

pub mod batch;
pub mod bias;
pub mod compare;
pub mod counts;
pub mod encoder;
pub mod ensemble;
pub mod graph;
pub mod lookup;
pub mod map;
pub mod models;
pub mod ranking;
pub mod teaching;
pub mod words;
