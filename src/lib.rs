//! Explore embedding spaces: read, count and train word vectors, and ask them questions.

pub mod analysis;
pub mod buffer;
pub mod corpus;
pub mod error;
pub mod formats;
pub mod input;
pub mod job;
pub mod math;
pub mod model;
pub mod text;
pub mod train;

pub use error::{Error, Result};
