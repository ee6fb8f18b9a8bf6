//! Explore embedding spaces: read, count and train word vectors, and ask them questions.

pub mod analysis;
pub mod buffer;
pub mod cli;
pub mod contextual;
pub mod corpus;
pub mod error;
pub mod formats;
pub mod input;
pub mod job;
pub mod lesson;
pub mod math;
pub mod model;
pub mod plot;
pub mod query;
pub mod report;
pub mod text;
pub mod train;
pub mod tui;
pub mod workspace;

pub use error::{Error, Result};
