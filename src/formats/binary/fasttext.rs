//! fastText's `.bin`: settings, a dictionary, and one matrix with a row for each word and each bucket of n-grams.
//!
//! The buckets stay in the mapped file. A word's vector is the mean of its own row and its n-grams' rows.

use std::sync::Arc;

use bytemuck::Pod;

use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::formats::tensor::matrix::{Element, Matrix};
use crate::formats::vocab::labels::Labels;
use crate::formats::{Format, Loaded, Reading, cut_short, limits, refusal};
use crate::model::{Ngrams, Scheme, Subwords};

pub const MAGIC: &[u8; 4] = b"\xba\x16\x4f\x2f";

/// The longest n-gram that a file may ask for.
const LONGEST_NGRAM: u32 = 64;

const SUPERVISED: u32 = 3;

fn take<T: Pod>(bytes: &mut &[u8]) -> Result<T> {
    bytes.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned).ok_or_else(cut_short)
}

fn damaged() -> Error {
    Error::new("the parts of this fastText model do not agree").hint("download it again, or open its .vec file")
}

pub fn read(reading: &Reading) -> Result<Loaded> {
    let file = reading.source.unpacked(reading.job)?;
    let bytes = &mut file
        .strip_prefix(MAGIC)
        .ok_or_else(|| Error::new("this is not a fastText model").hint("leave out --as to detect the format"))?;
    let version: u32 = take(bytes)?;
    if !matches!(version, 11 | 12) {
        return Err(Error::new(format!("this is version {version} of fastText's format, and firth reads 11 and 12"))
            .hint("open its .vec file"));
    }
    let [dimensions, window, epochs, min_count, negative, _, _, method, buckets, shortest, longest, _]: [u32; 12] =
        take(bytes)?;
    let sample: f64 = take(bytes)?;
    let [entries, words, _]: [u32; 3] = take(bytes)?;
    let [tokens, pruned]: [i64; 2] = take(bytes)?;
    let mut labels = dictionary(bytes, entries, words)?;
    bytes.split_off(..usize::try_from(pruned).unwrap_or(0).saturating_mul(8)).ok_or_else(cut_short)?;
    if take::<u8>(bytes)? != 0 {
        return Err(refusal::quantised_fasttext());
    }
    let shape: [u64; 2] = take(bytes)?;
    // Version 11 stored a length of n-gram for supervised models, which never used it.
    let longest = if version == 11 && method == SUPERVISED { 0 } else { longest };
    if pruned >= 0 || longest > LONGEST_NGRAM || shape != [u64::from(words) + u64::from(buckets), dimensions.into()] {
        return Err(damaged());
    }
    let data = file.slice(file.len() - bytes.len()..file.len()).ok_or_else(cut_short)?;
    let matrix = Matrix::new(&data, Element::F32, shape[0], shape[1])?;
    let ngrams = Ngrams { shortest, longest, buckets };
    let row_size = 4 * matrix.dimensions;
    let table = data.slice(words as usize * row_size..matrix.rows * row_size);
    let subwords = table.and_then(|table| Subwords::new(ngrams, matrix.dimensions, table)).ok_or_else(damaged)?;

    labels.words.truncate(reading.options.wanted());
    let vector = |row: usize, out: &mut [f32]| {
        matrix.read_row(row, out);
        let mut count = 1.0;
        ngrams.each(&labels.words[row], |_, bucket| {
            out.iter_mut().zip(subwords.bucket(bucket)).for_each(|(sum, value)| *sum += value);
            count += 1.0;
        });
        out.iter_mut().for_each(|sum| *sum /= count);
    };
    let rows = Rows::computed(&labels.words, matrix.dimensions, reading.job, vector, |rows| matrix.release(rows))?;
    let Loaded { mut model, notes } = labels.describe(rows.finish(Format::FastText, Vec::new())?);
    model.provenance.method = ["CBOW", "skip-gram", "supervised"]
        .get(method.wrapping_sub(1) as usize)
        .map_or(String::new(), |name| format!("fastText {name}"));
    for (name, value) in [("window", window), ("epochs", epochs), ("min_count", min_count), ("negative", negative)] {
        model.provenance = model.provenance.with(name, value);
    }
    model.provenance = model.provenance.with("sample", sample).with("tokens", tokens);
    model.facts.tokens = u64::try_from(tokens).ok();
    model.facts.min_count = Some(min_count.into());
    model.subwords = (longest > 0 && buckets > 0).then(|| Arc::new(subwords));
    Ok(Loaded { model, notes })
}

/// The words and their counts. A supervised model's class labels follow them, and have no vectors.
fn dictionary(bytes: &mut &[u8], entries: u32, words: u32) -> Result<Labels> {
    let mut all = Vec::new();
    let mut counts = Vec::new();
    for entry in 0..entries {
        let word = memchr::memchr(0, bytes).and_then(|end| bytes.split_off(..end)).ok_or_else(cut_short)?;
        let _end: u8 = take(bytes)?;
        let count: u64 = take(bytes)?;
        let _kind: u8 = take(bytes)?;
        if word.len() > limits::WORD_BYTES {
            return Err(limits::word_too_long());
        }
        if entry < words {
            all.push(word.into());
            counts.push(count);
        }
    }
    if words > entries {
        return Err(damaged());
    }
    Ok(Labels { words: all, frequencies: Some(counts), scheme: Some(Scheme::Plain), notes: Vec::new() })
}
