//! Laying words out in two dimensions.

pub mod axes;
