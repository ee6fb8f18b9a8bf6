//! Laying words out in two dimensions.

pub mod axes;
pub mod classes;
pub mod colouring;
pub mod geography;
pub mod layout;
pub mod names;
pub mod regions;
pub mod umap;
pub mod words;
