//! The token embeddings and the vocabulary in a GGUF file, as llama.cpp writes one. No other tensor is read.

mod header;
#[cfg(test)]
mod tests;

use self::header::{Header, MAGIC};
use super::element::Element;
use super::named::{Tensor, Tensors};
use crate::error::{Error, Result};
use crate::formats::errors::choice;
use crate::formats::reading::{Loaded, Reading, UNTIED_HEAD};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::vocab::file::{self, RowKind};
use crate::formats::vocab::labels::{Labels, mismatch};
use crate::input::{Head, Source};
use crate::model::Scheme;

pub const SPEC: FormatSpec = FormatSpec {
    name: "gguf",
    title: "GGUF",
    extensions: &["gguf"],
    sniff: &[Sniff::Signature(has_signature)],
    read: Some(read),
    write: None,
};

const EMBEDDINGS: &str = "token_embd.weight";
const OUTPUT_HEAD: &str = "output.weight";

/// A text may begin with the same four letters, but not with the small version number that follows them.
fn has_signature(head: &Head) -> bool {
    head.bytes.strip_prefix(MAGIC).is_some_and(|rest| rest.iter().take(4).any(|&byte| byte < 8))
}

fn read(&Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let bytes = source.unpacked(job)?;
    let header = Header::read(&bytes)?;
    let name = options.member().unwrap_or(EMBEDDINGS);
    let matrix = table(&header.tensors, name, options.member.is_some())?.matrix(job)?;
    let labels = match options.vocab() {
        Some(path) => file::read(&Source::named(path, job)?, RowKind::Words, matrix.rows, options, job)?,
        None => labels(&header, matrix.rows)?,
    };
    let mut loaded = matrix.with_labels(labels, SPEC.title, options, job)?.with("tensor", name);
    if let Element::Blocks(encoding) = matrix.element() {
        loaded = loaded.with("type", encoding.name);
    }
    if name != OUTPUT_HEAD && header.tensors.get(OUTPUT_HEAD).is_some_and(Tensor::is_matrix) {
        loaded = loaded.with(UNTIED_HEAD, OUTPUT_HEAD);
    }
    Ok(loaded)
}

fn table<'a>(tensors: &'a Tensors, name: &str, was_asked_for: bool) -> Result<&'a Tensor> {
    if let Some(tensor) = tensors.get(name).filter(|tensor| tensor.is_matrix()) {
        return Ok(tensor);
    }
    let names: Vec<String> = tensors.matrix_names().map(String::from).collect();
    if was_asked_for && !names.is_empty() {
        return Err(choice("tensor", names, Some(name)));
    }
    Err(Error::new(format!("there is no tensor {name}"))
        .hint("open a language model, not an adapter or a projector; name another tensor with --member"))
}

fn labels(header: &Header, rows: usize) -> Result<Labels> {
    if header.tokens.is_empty() || header.tokens.len() > rows {
        return Err(mismatch(header.tokens.len(), rows).hint("name the vocabulary with --vocab FILE"));
    }
    let scheme = match header.tokenizer {
        b"gpt2" => Some(Scheme::ByteLevel),
        // Converters respell a BERT vocabulary in this style too.
        b"llama" | b"t5" | b"bert" if header.tokens.iter().any(|token| token.starts_with("▁".as_bytes())) => {
            Some(Scheme::Metaspace)
        }
        _ => None,
    };
    // Converters fill the vocabulary out to the table's height, with tokens named after their rows.
    let is_real = |(row, token): (usize, &&[u8])| **token != *format!("[PAD{row}]").as_bytes();
    let used = header.tokens.iter().enumerate().rposition(is_real).map_or(0, |last| last + 1);
    Ok(Labels::of_tokens(header.tokens[..used].iter().copied().map(Some), rows, scheme))
}
