//! The table of token embeddings in a safetensors checkpoint. No other tensor is read.

use std::collections::BTreeMap;

use ::safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Deserialize;

use super::matrix::{Element, Matrix};
use super::scales::Scales;
use crate::error::{At, Error, Result};
use crate::formats::rows::Rows;
use crate::formats::vocab::labels::{Labels, RowKind};
use crate::formats::{Format, Loaded, ReadOptions, UNTIED_HEAD, archive};
use crate::input::Source;
use crate::job::Job;

/// How the table's name ends, the likeliest first. Shape is no guide, since an output layer has the same.
const NAMES: [&str; 11] = [
    "shared.weight",
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "embed_in.weight",
    "tok_embeddings.weight",
    "token_embeddings.weight",
    "token_embedding.weight",
    "embeddings.weight",
    "embedding.weight",
    "embeddings",
];

/// How the name of a language model's output head ends.
const HEADS: [&str; 5] = [
    "lm_head.weight",
    "embed_out.weight",
    "lm_head.decoder.weight",
    "predictions.decoder.weight",
    "vocab_projector.weight",
];

/// The files that may hold the vocabulary, the best first. A `.model` file is tiktoken's or SentencePiece's.
const VOCABULARIES: [&str; 8] = [
    "tokenizer.json",
    "vocab.txt",
    "vocab.json",
    "qwen.tiktoken",
    "tiktoken.model",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
];

/// A `model.safetensors.index.json`.
#[derive(Deserialize)]
struct Index {
    /// The shard of each tensor.
    weight_map: BTreeMap<String, String>,
}

/// Whether bytes start with the length of a header and then that header.
pub fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

/// The tensor that was asked for, or else the embedding table among some names.
fn choose<'a>(names: &[&'a str], wanted: Option<&str>) -> Result<&'a str> {
    let ending = |end: &str| -> Vec<&'a str> {
        names
            .iter()
            .copied()
            .filter(|name| name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
            .collect()
    };
    let found = match wanted {
        Some(wanted) => names.iter().find(|&&name| name == wanted).map_or_else(|| ending(wanted), |&name| vec![name]),
        None => NAMES.into_iter().map(ending).find(|found| !found.is_empty()).unwrap_or_else(|| names.into()),
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    match found[..] {
        [only] => Ok(only),
        _ if names.is_empty() => {
            Err(Error::new("none of the tensors is a matrix").hint("open the file that has the embeddings"))
        }
        [] => Err(archive::choice("tensor", owned(names), wanted)),
        _ => Err(archive::choice("tensor", owned(&found), None)),
    }
}

/// The name of the shard that holds the embedding table, or the tensor `member`, from a `model.safetensors.index.json`.
pub fn shard_with_embeddings(index: &[u8], member: Option<&str>) -> Result<String> {
    let Index { weight_map } = serde_json::from_slice(index).map_err(crate::formats::bad_json)?;
    let shard = &weight_map[choose(&weight_map.keys().map(String::as_str).collect::<Vec<_>>(), member)?];
    if shard.contains(['/', '\\', ':']) {
        return Err(Error::new(format!("the index names a shard outside its folder: {shard}")));
    }
    Ok(shard.clone())
}

/// Reads the one shard that an index says is needed.
pub fn read_sharded(index: &Source, options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let json = index.unpacked(job)?;
    let name = shard_with_embeddings(&json, options.member()).at(index)?;
    let Index { weight_map } = serde_json::from_slice(&json).map_err(crate::formats::bad_json)?;
    let elsewhere: Vec<&str> =
        weight_map.iter().filter(|(_, shard)| **shard != name).map(|(tensor, _)| tensor.as_str()).collect();
    let missing = || {
        Error::new(format!("the embeddings are in {name}, which is missing"))
            .hint("download that shard; the others are not needed")
    };
    let shard = index.beside(&name).ok_or_else(missing).at(index)?;
    read_shard(&shard, &elsewhere, options, job).at(&shard)
}

pub fn read(source: &Source, options: &ReadOptions, job: &Job) -> Result<Loaded> {
    read_shard(source, &[], options, job)
}

/// Reads one file of a checkpoint, whose other files hold the tensors `elsewhere`.
fn read_shard(source: &Source, elsewhere: &[&str], options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let file = source.unpacked(job)?;
    let (header, tensors) = SafeTensors::read_metadata(&file).map_err(|error| match error {
        SafeTensorError::MetadataIncompleteBuffer | SafeTensorError::InvalidHeaderLength => crate::formats::cut_short(),
        other => Error::new(format!("the header is damaged: {other}")).hint("download or copy it again"),
    })?;
    let bytes_of = |name: &str| {
        let (start, end) = tensors.info(name)?.data_offsets;
        file.slice(8 + header + start..8 + header + end)
    };
    let tensor = |name: &str| -> Result<Option<Matrix>> {
        let Some(info) = tensors.info(name) else { return Ok(None) };
        let bytes = bytes_of(name).ok_or_else(crate::formats::cut_short)?;
        let length = |axis: usize| info.shape.get(axis).map_or(1, |&length| length as u64);
        Matrix::new(&bytes, element(info.dtype)?, length(0), length(1)).map(Some)
    };
    let all = tensors.offset_keys();
    let is_matrix = |name: &&str| tensors.info(name).is_some_and(|info| info.shape.len() == 2);
    // A tied table is stored once, and the metadata leads from its other names to that one.
    let tied: BTreeMap<_, _> =
        tensors.metadata().iter().flatten().filter(|(_, kept)| is_matrix(&kept.as_str())).collect();
    let names: Vec<&str> =
        all.iter().map(String::as_str).filter(is_matrix).chain(tied.keys().map(|name| name.as_str())).collect();
    let chosen = choose(&names, options.member())?.to_owned();
    let name = tied.get(&chosen).copied().unwrap_or(&chosen);
    let matrix = tensor(name)?.ok_or_else(crate::formats::cut_short)?;

    // model2vec may share rows between tokens, and weight them.
    let (mapping, weights) = if name == "embeddings" { (tensor("mapping")?, tensor("weights")?) } else { (None, None) };
    let tokens = mapping.as_ref().unwrap_or(&matrix).rows;
    let labels = Labels::read_for(RowKind::Tokens, &vocabulary(source, options, job)?, tokens, options, job)?;

    let stored: Vec<&str> = all.iter().map(String::as_str).chain(elsewhere.iter().copied()).collect();
    let is_quantised = tensors.info(name).is_some_and(|info| info.dtype == Dtype::I8);
    let scales = if is_quantised { Scales::of(name, &matrix, &stored, tensor)? } else { None };
    let mut loaded = match (scales, mapping, weights) {
        (Some(scales), ..) => scaled(&matrix, &scales, labels, options, job)?,
        (None, None, None) => matrix.with_labels(labels, Format::Safetensors, options, job)?,
        (None, mapping, weights) => mapped(&matrix, mapping.as_ref(), weights.as_ref(), labels, job)?,
    };
    loaded.model.provenance = loaded.model.provenance.with("tensor", name);

    let is_head = |other: &str| other == "output.weight" || HEADS.iter().any(|end| other.ends_with(end));
    let is_untied = |other: &str| other != name && bytes_of(other).as_deref() != bytes_of(name).as_deref();
    if let Some(head) = stored.iter().find(|other| is_head(other) && is_untied(other)) {
        loaded.model.provenance = loaded.model.provenance.with(UNTIED_HEAD, head);
    }
    Ok(loaded)
}

fn vocabulary(source: &Source, options: &ReadOptions, job: &Job) -> Result<Source> {
    Labels::find(source, &VOCABULARIES.map(String::from), options, job)?.ok_or_else(|| {
        Error::new("there is no tokenizer.json, vocab.txt or vocab.json beside it")
            .hint("put one there, or name it with --vocab FILE")
    })
}

fn scaled(matrix: &Matrix, scales: &Scales, mut labels: Labels, options: &ReadOptions, job: &Job) -> Result<Loaded> {
    labels.words.truncate(options.wanted());
    let vector = |token: usize, out: &mut [f32]| {
        matrix.read_row(token, out);
        scales.apply(token, out);
    };
    let rows = Rows::computed(&labels.words, matrix.dimensions, job, vector, |rows| matrix.release(rows))?;
    Ok(labels.describe(rows.finish(Format::Safetensors, Vec::new())?))
}

/// Token `i` is row `mapping[i]` times `weights[i]`.
fn mapped(
    matrix: &Matrix,
    mapping: Option<&Matrix>,
    weights: Option<&Matrix>,
    labels: Labels,
    job: &Job,
) -> Result<Loaded> {
    let item = |list: Option<&Matrix>, token: usize, absent: f32| {
        let mut value = [absent];
        list.inspect(|list| list.read_row(token, &mut value));
        value[0]
    };
    let row_of = |token: usize| item(mapping, token, token as f32) as usize;
    if weights.is_some_and(|weights| weights.rows < labels.words.len())
        || (0..labels.words.len()).any(|token| row_of(token) >= matrix.rows)
    {
        return Err(Error::new("the tensors mapping and weights do not fit the embeddings").hint("download it again"));
    }
    let vector = |token: usize, out: &mut [f32]| {
        matrix.read_row(row_of(token), out);
        let weight = item(weights, token, 1.0);
        out.iter_mut().for_each(|value| *value *= weight);
    };
    let rows = Rows::computed(&labels.words, matrix.dimensions, job, vector, drop)?;
    Ok(labels.describe(rows.finish(Format::Safetensors, Vec::new())?))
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
        other => {
            return Err(Error::new(format!("the tensor's type is {other:?}"))
                .hint("open a copy of the model that is not quantised"));
        }
    })
}
