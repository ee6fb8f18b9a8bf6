//! Questions about the vectors that an encoder gives a word in context.

pub mod senses;
