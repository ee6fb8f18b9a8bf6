//! The token embeddings and the vocabulary in a GGUF file, as llama.cpp writes one. No other tensor is read.

mod blocks;
mod header;
#[cfg(test)]
mod tests;

use self::blocks::Encoding;
use self::header::{Header, damaged};
use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::formats::vocab::labels::{Labels, mismatch};
use crate::formats::{Format, Loaded, Reading, archive, limits};
use crate::model::Scheme;
use crate::text;

pub const MAGIC: &[u8] = b"GGUF";

const EMBEDDINGS: &str = "token_embd.weight";
const OUTPUT_HEAD: &str = "output.weight";

pub fn read(Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let file = source.unpacked(job)?;
    let header = Header::read(&file)?;
    let name = options.member().unwrap_or(EMBEDDINGS);
    let tensor = header.matrices.iter().find(|tensor| tensor.name == name.as_bytes()).ok_or_else(|| {
        let names: Vec<_> = header.matrices.iter().map(|tensor| text::from_bytes(tensor.name).into_owned()).collect();
        match options.member.is_some() && !names.is_empty() {
            true => archive::choice("tensor", names, Some(name)),
            false => Error::new(format!("there is no tensor {name}"))
                .hint("open a language model, not an adapter or a projector; name another tensor with --member"),
        }
    })?;
    let encoding = Encoding::of(tensor.encoding)?;
    let dimensions = limits::dimensions(tensor.columns)?;
    if !dimensions.is_multiple_of(encoding.values) {
        return Err(damaged("the rows are not whole blocks"));
    }
    let stride = dimensions / encoding.values * encoding.bytes;
    let extent = || {
        let start = header.data.checked_add(tensor.offset.try_into().ok()?)?;
        file.slice(start..start.checked_add(usize::try_from(tensor.rows).ok()?.checked_mul(stride)?)?)
    };
    let data = extent().ok_or_else(crate::formats::cut_short)?;

    let rows = data.len() / stride;
    let mut labels = match options.vocab() {
        Some(path) => Labels::read(&crate::input::Source::named(path, job)?, rows, options, job)?,
        None => labels(&header, rows)?,
    };
    labels.words.truncate(options.wanted());
    let row = |row: usize, out: &mut [f32]| encoding.decode(&data[row * stride..][..stride], out);
    let release = |rows: std::ops::Range<usize>| data.release(rows.start * stride..rows.end * stride);
    let rows = Rows::computed(&labels.words, dimensions, job, row, release)?;
    let mut loaded = labels.describe(rows.finish(Format::Gguf, Vec::new())?);
    loaded.model.provenance = loaded.model.provenance.with("tensor", name).with("type", encoding.name);
    if name != OUTPUT_HEAD && header.matrices.iter().any(|tensor| tensor.name == OUTPUT_HEAD.as_bytes()) {
        loaded.model.provenance = loaded.model.provenance.with(crate::formats::UNTIED_HEAD, OUTPUT_HEAD);
    }
    Ok(loaded)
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
