//! A checkpoint's tensors by name, used where they lie if they are in single precision.

use std::path::Path;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::buffer::{Buffer, Bytes};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;

pub(super) struct Weights {
    data: Bytes,
    tensors: Metadata,
    /// What stands before every name, where the encoder was saved under a head for some task.
    prefix: String,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Source::File(path.into()).unpacked(&Job::default())?;
        let (header, tensors) = SafeTensors::read_metadata(&file).map_err(|error| misfit(error.to_string()))?;
        let data = file.slice(8 + header..file.len()).ok_or_else(|| misfit("the file is cut short".into()))?;
        let names = tensors.offset_keys();
        let prefix = names.iter().find_map(|name| name.strip_suffix("embeddings.word_embeddings.weight"));
        Ok(Self { data, prefix: prefix.unwrap_or_default().into(), tensors })
    }

    /// A tensor's numbers, which must make whole rows of `width`: `rows` of them, or else at least one.
    pub fn get(&self, name: &str, rows: Option<usize>, width: usize) -> Result<Buffer<f32>> {
        // The first BERT checkpoints kept TensorFlow's names.
        let old_name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let info = [name, &old_name].iter().find_map(|name| self.tensors.info(&format!("{}{name}", self.prefix)));
        let info = info.ok_or_else(|| misfit(format!("there is no tensor {name}")))?;
        let bytes = self.data.slice(info.data_offsets.0..info.data_offsets.1);
        let values = bytes.and_then(|bytes| match info.dtype {
            Dtype::F32 => Buffer::from_bytes(bytes),
            Dtype::F16 => Some(Buffer::<f16>::from_bytes(bytes)?.to_f32_vec().into()),
            Dtype::BF16 => Some(Buffer::<bf16>::from_bytes(bytes)?.to_f32_vec().into()),
            _ => None,
        });
        let values = values.ok_or_else(|| misfit(format!("the type of {name} is {:?}", info.dtype)))?;
        let fits = info.shape.last() == Some(&width) && rows.is_none_or(|rows| values.len() / width == rows);
        if values.is_empty() || !fits {
            return Err(misfit(format!("the shape of {name} is {:?}", info.shape)));
        }
        Ok(values)
    }
}

pub(super) fn misfit(cause: String) -> Error {
    Error::new(format!("the weights are not those of the network in config.json: {cause}"))
        .hint("use a checkpoint as Python's transformers saves it, not quantised")
}
