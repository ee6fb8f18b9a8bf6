//! Tables in JSON: an object on each line, or one document that holds them all.

pub mod document;
pub mod lines;
mod objects;
mod value;
