//! Commands that show one small part of how counting or training works.

pub mod glove_weights;
pub mod ngrams;
pub mod noise;
pub mod step;
pub mod window;
