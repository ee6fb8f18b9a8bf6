//! Finding the model in a folder: a checkpoint, a pipeline, or a projector's files.

use std::path::{Path, PathBuf};

use super::binary::spacy;
use super::format::has_extension;
use super::registry::SPECS;
use super::spec::Sniff;
use super::tensor::gguf;
use crate::error::{Error, Result};

/// How the names of files of weights end.
const WEIGHTS: [&str; 5] = ["safetensors", "gguf", "pt", "pth", "ckpt"];

/// Whether a file is named as models are.
pub fn is_named_as_model(path: &Path) -> bool {
    has_extension(path, &WEIGHTS) || SPECS.iter().any(|spec| has_extension(path, spec.extensions))
}

/// The file in a folder whose very name says that the folder is one model, if it has one.
pub fn named_entry(folder: &Path) -> Option<PathBuf> {
    SPECS.iter().flat_map(|spec| spec.sniff).find_map(|sniff| match sniff {
        Sniff::InFolder(name) => Some(folder.join(name)).filter(|file| file.is_file()),
        _ => None,
    })
}

/// The file to open for a folder that holds one model, or `None` for any other folder.
pub(super) fn entry(folder: &Path) -> Result<Option<PathBuf>> {
    if let Some(file) = named_entry(folder) {
        return Ok(Some(file));
    }
    let has = |name: &str| folder.join(name).is_file();
    let paths: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    let ending_in =
        |ends: &[&str]| -> Vec<&PathBuf> { paths.iter().filter(|path| has_extension(path, ends)).collect() };
    if let [only] = ending_in(&["safetensors"])[..] {
        return Ok(Some(only.clone()));
    }
    let parts = ending_in(&["gguf"]);
    if let Some(&first) = parts.iter().min()
        && parts.iter().all(|part| gguf::are_parts_of_one(first, part))
    {
        return Ok(Some(first.clone()));
    }
    // pip installs a pipeline in a folder beside its description.
    let mut pipelines = paths.iter().map(|inner| inner.join(spacy::KEYS_IN_PIPELINE));
    if has("meta.json") && has("__init__.py") {
        return Ok(pipelines.find(|keys| keys.is_file()));
    }
    let is_checkpoint = has("config.json") && (has("tokenizer.json") || has("tokenizer_config.json"));
    let has_checkpoints = || paths.iter().any(|inner| inner.join("config.json").is_file());
    if is_checkpoint && ending_in(&WEIGHTS).is_empty() && !has_checkpoints() {
        return Err(Error::new("this checkpoint has no weights that firth reads")
            .hint("it needs model.safetensors or pytorch_model.bin, or the index of their shards"));
    }
    Ok(None)
}
