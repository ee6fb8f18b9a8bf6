//! Finding the model in a folder: a checkpoint, or a projector's files.

use std::path::{Path, PathBuf};

use super::refusal;
use super::registry::SPECS;
use super::spec::Sniff;
use crate::error::Result;
use crate::input::{Head, Source};

/// The file to open for a folder that holds one model, or `None` for any other folder.
pub(super) fn entry(folder: &Path) -> Result<Option<PathBuf>> {
    let has = |name: &str| folder.join(name).is_file();
    for sniff in SPECS.iter().flat_map(|spec| spec.sniff) {
        if let Sniff::InFolder(name) = sniff
            && has(name)
        {
            return Ok(Some(folder.join(name)));
        }
    }
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let mut tensors: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "safetensors")).collect();
    if tensors.len() == 1 {
        return Ok(tensors.pop());
    }
    if has("key2row") || has("vocab/key2row") {
        return Err(refusal::spacy());
    }
    let is_checkpoint =
        has("config.json") && ["tokenizer.json", "tokenizer_config.json", "pytorch_model.bin"].into_iter().any(has);
    if is_checkpoint && tensors.is_empty() {
        // transformers cannot load the old layout either, so the advice must be that for the file itself.
        let weights = folder.join("pytorch_model.bin");
        if weights.is_file() && refusal::is_legacy_torch(&Head::of(&Source::File(weights.clone()), None)?) {
            return Ok(Some(weights));
        }
        return Err(refusal::checkpoint_without_safetensors());
    }
    Ok(None)
}
