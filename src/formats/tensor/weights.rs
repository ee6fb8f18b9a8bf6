//! The weights in a folder that transformers saved, as safetensors or in PyTorch's own format.

use std::path::{Path, PathBuf};

use super::named::Tensors;
use super::safetensors;
use crate::error::Result;
use crate::formats::pickle::torch;
use crate::input::{Head, Source};
use crate::job::Job;

/// What the one file of weights may be called, the better first.
pub const FILES: [&str; 2] = ["model.safetensors", torch::WEIGHTS];

/// What the index of the shards may be called, in the same order.
#[cfg(feature = "contextual")]
pub const SHARD_INDEXES: [&str; 2] = [safetensors::SHARD_INDEX, torch::SHARD_INDEX];

/// The file that has all the weights of the checkpoint in a folder, if one has.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// The tensors of a file in either format.
pub fn tensors(source: &Source, job: &Job) -> Result<Tensors> {
    if torch::has_signature(&Head::of(source, None)?.bytes) {
        torch::tensors(source, job)
    } else {
        safetensors::tensors(source, job)
    }
}
