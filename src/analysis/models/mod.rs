//! Questions about a whole model: its health and its scores.

pub mod columns;
pub mod evaluation;
pub mod health;
pub mod retrieval;
