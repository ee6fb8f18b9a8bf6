//! Formats that hold named tensors or a bare matrix.
//!
//! Each turns its file into [`named::Tensors`]. From there on, choosing the table and reading its rows is shared.

pub mod array;
pub mod checkpoint;
pub mod element;
pub mod gguf;
pub mod matrix;
pub mod named;
pub mod npy;
mod quantised;
pub mod safetensors;
mod scales;
pub mod table;
pub mod weights;
