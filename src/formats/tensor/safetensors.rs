//! A safetensors file: the length of a JSON header, the header, and the tensors one after another.

use ::safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::checkpoint;
use super::element::Element;
use super::named::{Store, Tensor, Tensors};
use crate::error::{Error, Result};
use crate::formats::errors::cut_short;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::input::{Head, Source};
use crate::job::Job;

/// The file that says which shard of a checkpoint has each tensor.
pub const SHARD_INDEX: &str = "model.safetensors.index.json";

pub const SPEC: FormatSpec = FormatSpec {
    name: "safetensors",
    title: "safetensors",
    extensions: &["safetensors"],
    sniff: &[
        Sniff::InFolder("model.safetensors"),
        Sniff::InFolder(SHARD_INDEX),
        Sniff::InFolder("0_StaticEmbedding/model.safetensors"),
        Sniff::InFolder("0_Transformer/model.safetensors"),
        Sniff::Named(SHARD_INDEX),
        Sniff::Signature(has_signature),
    ],
    read: Some(read),
    write: None,
};

/// Whether a file starts with the length of a header and then that header.
fn has_signature(head: &Head) -> bool {
    matches!(head.bytes[..], [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

fn read(reading: &Reading) -> Result<Loaded> {
    checkpoint::read(reading, SPEC.title, SHARD_INDEX, tensors)
}

/// The tensors of a file.
pub fn tensors(source: &Source, job: &Job) -> Result<Tensors> {
    let file = source.unpacked(job)?;
    let (header_length, header) = SafeTensors::read_metadata(&file).map_err(|error| match error {
        SafeTensorError::MetadataIncompleteBuffer | SafeTensorError::InvalidHeaderLength => cut_short(),
        other => Error::new(format!("the header is damaged: {other}")).hint("download or copy it again"),
    })?;
    let data_start = size_of::<u64>() + header_length;
    let mut tensors = Tensors::default();
    for name in header.offset_keys() {
        let Some(info) = header.info(&name) else { continue };
        let tensor = Tensor {
            shape: info.shape.iter().map(|&length| length as u64).collect(),
            element: element(info.dtype),
            strides: None,
            store: Store::Mapped(file.clone()),
            start: (data_start + info.data_offsets.0) as u64,
        };
        tensors.add(name, tensor);
    }
    // A tied table is stored once, and the metadata leads from its other names to that one.
    for (alias, stored) in header.metadata().iter().flatten() {
        if tensors.get(stored).is_some_and(Tensor::is_matrix) {
            tensors.aliases.insert(alias.clone(), stored.clone());
        }
    }
    Ok(tensors)
}

fn element(dtype: Dtype) -> Result<Element> {
    Ok(match dtype {
        Dtype::F16 => Element::F16,
        Dtype::BF16 => Element::Bf16,
        Dtype::F32 => Element::F32,
        Dtype::F64 => Element::F64,
        Dtype::I8 => Element::I8,
        Dtype::I32 => Element::I32,
        Dtype::I64 => Element::I64,
        other => return Err(checkpoint::unknown_type(&format!("{other:?}"))),
    })
}
