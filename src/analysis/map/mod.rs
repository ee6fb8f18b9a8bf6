//! Laying words out in two dimensions.

pub mod axes;
pub mod colouring;
pub mod layout;
pub mod umap;
pub mod words;
