//! Counting and training on a small scale, with the working shown.

pub mod step;
pub mod typed_text;
pub mod window;
