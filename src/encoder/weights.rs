//! A checkpoint's tensors by name, used where they lie if they are in single precision.

use std::path::Path;

use crate::buffer::Buffer;
use crate::error::{Error, Result};
use crate::formats::tensor::named::Tensors;
use crate::formats::tensor::safetensors;
use crate::input::Source;
use crate::job::Job;

pub(super) struct Weights {
    tensors: Tensors,
    /// What stands before every name, where the encoder was saved under a head for some task.
    prefix: String,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let tensors = safetensors::tensors(&Source::File(path.into()), &Job::default())?;
        let prefix = tensors.names().find_map(|name| name.strip_suffix("embeddings.word_embeddings.weight"));
        Ok(Self { prefix: prefix.unwrap_or_default().into(), tensors })
    }

    /// A tensor's numbers, which must make whole rows of `width`: `rows` of them, or else at least one.
    pub fn get(&self, name: &str, rows: Option<usize>, width: usize) -> Result<Buffer<f32>> {
        // The first BERT checkpoints kept TensorFlow's names.
        let old_name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let tensor = [name, &old_name].iter().find_map(|name| self.tensors.get(&format!("{}{name}", self.prefix)));
        let tensor = tensor.ok_or_else(|| misfit(format!("there is no tensor {name}")))?;
        let values = tensor.floats(&Job::default()).map_err(|error| misfit(error.at(name).headline()))?;
        let has_width = tensor.shape.last() == Some(&(width as u64));
        if values.is_empty() || !has_width || rows.is_some_and(|rows| values.len() / width != rows) {
            return Err(misfit(format!("the shape of {name} is {:?}", tensor.shape)));
        }
        Ok(values)
    }
}

pub(super) fn misfit(cause: String) -> Error {
    Error::new(format!("the weights are not those of the network in config.json: {cause}"))
        .hint("use a checkpoint as Python's transformers saves it, not quantised")
}
