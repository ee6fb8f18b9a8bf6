//! Token ids in, and out the state of each token at each layer. Every architecture stands behind [`Network`].

mod attention;
mod bert;
mod gpt2;
pub mod kernels;
pub mod load;
pub mod packed;
mod table;
mod transformer;
pub mod weights;

use crate::error::Result;
use crate::job::Job;

/// What gives each token of a text a vector.
pub trait Network: Send + Sync {
    fn shape(&self) -> Shape;

    /// Shows `each` the states of all the tokens, row after row, at layer 0 (the embeddings) and so on to `depth`.
    /// The ids, the lengths and the depth must be within its shape.
    fn run(&self, texts: &[&[u32]], depth: usize, job: &Job, each: &mut dyn FnMut(&[f32])) -> Result<()>;
}

/// The sizes of a network.
#[derive(Clone, Copy)]
pub struct Shape {
    /// How many tokens it has vectors for.
    pub tokens: usize,
    /// How many numbers a state has.
    pub width: usize,
    /// How many layers stand above the embeddings.
    pub depth: usize,
    /// The most tokens in a text.
    pub positions: usize,
}
