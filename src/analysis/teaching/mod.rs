//! Counting and training on a small scale, with the working shown.

pub mod glove_weights;
pub mod ngrams;
pub mod noise;
pub mod step;
pub mod typed_text;
pub mod window;
