//! The token embeddings and the vocabulary in a GGUF file, as llama.cpp writes one. No other tensor is read.

mod header;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::header::{Header, MAGIC};
use super::element::Element;
use super::named::{Tensor, Tensors};
use super::table;
use crate::error::{At, Error, Result};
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
    let name = options.member().unwrap_or(EMBEDDINGS);
    let part_names = part_names(&source.file_name());
    // Only the first part of a split model has the vocabulary.
    let first = match part_names.first().filter(|&first| *first != source.file_name()) {
        Some(first) => source.beside(first).ok_or_else(|| missing_part("vocabulary is", first))?,
        None => source.clone(),
    };
    let bytes = first.unpacked(job)?;
    let mut header = Header::read(&bytes).at(&first)?;
    let mut missing = None;
    for part_name in part_names.iter().skip(1) {
        let Some(part) = source.beside(part_name) else {
            missing = missing.or(Some(part_name));
            continue;
        };
        for (name, tensor) in Header::read(&part.unpacked(job)?).at(&part)?.tensors.iter() {
            header.tensors.add(name.into(), tensor.clone());
        }
    }
    if let Some(missing) = missing.filter(|_| header.tensors.get(name).is_none()) {
        return Err(missing_part(&format!("tensor {name} may be"), missing));
    }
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

/// The names of all the parts of a split model, given one such as `NAME-00002-of-00003.gguf`. Any other has none.
pub fn part_names(name: &str) -> Vec<String> {
    let number = |digits: &str| digits.parse::<u16>().ok().filter(|_| digits.len() == 5);
    let split = || {
        let (rest, count) = name.strip_suffix(".gguf")?.rsplit_once("-of-")?;
        let (stem, own) = rest.rsplit_once('-')?;
        Some((stem, number(own).and(number(count))?))
    };
    let Some((stem, count)) = split() else { return Vec::new() };
    (1..=count).map(|part| format!("{stem}-{part:05}-of-{count:05}.gguf")).collect()
}

/// Whether two files are named as parts of one split model.
pub fn are_parts_of_one(a: &Path, b: &Path) -> bool {
    part_names(&a.to_string_lossy()).iter().any(|part| Path::new(part) == b)
}

/// Whether a file has the tensor `member`, or else the embeddings.
#[cfg(feature = "contextual")]
pub fn has_table(source: &Source, member: Option<&str>, job: &crate::job::Job) -> Result<bool> {
    Ok(Header::read(&source.unpacked(job)?).at(source)?.tensors.get(member.unwrap_or(EMBEDDINGS)).is_some())
}

fn missing_part(what: &str, name: &str) -> Error {
    Error::new(format!("the model is split, and its {what} in {name}, which is missing"))
        .hint("put that part beside it")
}

fn table<'a>(tensors: &'a Tensors, name: &str, was_asked_for: bool) -> Result<&'a Tensor> {
    if let Some(tensor) = tensors.get(name).filter(|tensor| tensor.is_matrix()) {
        return Ok(tensor);
    }
    let names: Vec<String> = tensors.matrix_names().map(String::from).collect();
    if was_asked_for && !names.is_empty() {
        return Err(choice("tensor", names, Some(name)));
    }
    if table::is_adapter(tensors.names()) {
        return Err(table::adapter().hint("open its base model, or a copy with the adapter merged into it"));
    }
    Err(Error::new(format!("there is no tensor {name}"))
        .hint("open a language model, not a projector; name another tensor with --member"))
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
