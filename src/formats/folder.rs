//! Finding the model in a folder: a checkpoint, or a projector's files.

use std::path::{Path, PathBuf};

use super::refusal;
use super::text::projector;
use crate::error::Result;

/// The file that says which shard of a checkpoint has each tensor.
pub const SHARD_INDEX: &str = "model.safetensors.index.json";

/// The file to open for a folder that holds one model, or `None` for any other folder.
pub(super) fn entry(folder: &Path) -> Result<Option<PathBuf>> {
    let has = |name: &str| folder.join(name).is_file();
    let known = [
        "model.safetensors",
        SHARD_INDEX,
        "0_StaticEmbedding/model.safetensors",
        projector::CONFIG,
        "tensors.tsv",
        "tensor.tsv",
    ];
    if let Some(name) = known.into_iter().find(|name| has(name)) {
        return Ok(Some(folder.join(name)));
    }
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let tensors: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|end| end == "safetensors")).collect();
    match &tensors[..] {
        [only] => Ok(Some(only.clone())),
        _ if has("key2row") || has("vocab/key2row") => Err(refusal::spacy()),
        [] if has("config.json")
            && (has("tokenizer.json") || has("tokenizer_config.json") || has("pytorch_model.bin")) =>
        {
            Err(refusal::checkpoint_without_safetensors())
        }
        _ => Ok(None),
    }
}
