//! Formats that hold named tensors or a bare matrix.

pub mod gguf;
pub mod matrix;
pub mod npy;
pub mod safetensors;
pub mod scales;
