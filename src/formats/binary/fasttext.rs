//! fastText's `.bin`: settings, a dictionary, and one matrix with a row for each word and each bucket of n-grams.
//!
//! The buckets stay in the mapped file. A word's vector is the mean of its own row and its n-grams' rows.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::errors::{cut_short, is_not};
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::vocab::labels::Labels;
use crate::formats::{limits, refusal};
use crate::job::Job;
use crate::model::{Ngrams, Scheme, Subwords};

pub const SPEC: FormatSpec = FormatSpec {
    name: "fasttext",
    title: "fastText",
    extensions: &["bin"],
    sniff: &[Sniff::Signature(|head| head.bytes.starts_with(MAGIC))],
    read: Some(read),
    write: None,
};

const MAGIC: &[u8; 4] = b"\xba\x16\x4f\x2f";

// The values of `Settings::method`.
const CBOW: u32 = 1;
const SKIP_GRAM: u32 = 2;
const SUPERVISED: u32 = 3;

/// The settings of training, as they lie in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    dimensions: u32,
    window: u32,
    epochs: u32,
    min_count: u32,
    negative: u32,
    word_ngrams: u32,
    loss: u32,
    method: u32,
    buckets: u32,
    shortest_ngram: u32,
    longest_ngram: u32,
    update_rate: u32,
    sample: f64,
}

struct Dictionary {
    labels: Labels,
    /// The length of the corpus.
    tokens: i64,
    /// Whether some buckets were dropped, which only quantising does.
    is_pruned: bool,
}

fn damaged() -> Error {
    Error::new("the parts of this fastText model do not agree").hint("download it again, or open its .vec file")
}

fn read(&Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let file = source.unpacked(job)?;
    let mut cursor = Cursor::after(MAGIC, &file).ok_or_else(|| is_not("a fastText model"))?;
    let settings = settings(&mut cursor)?;
    let Dictionary { mut labels, tokens, is_pruned } = dictionary(&mut cursor)?;
    let is_quantised = cursor.value::<u8>()? != 0;
    if is_quantised {
        return Err(refusal::quantised_fasttext());
    }
    let rows: u64 = cursor.value()?;
    let columns: u64 = cursor.value()?;
    let words = labels.words.len();
    let has_its_shape = rows == words as u64 + u64::from(settings.buckets) && columns == u64::from(settings.dimensions);
    if is_pruned || settings.longest_ngram > limits::NGRAM_CHARACTERS || !has_its_shape {
        return Err(damaged());
    }
    let data = file.slice(cursor.position()..file.len()).ok_or_else(cut_short)?;
    let matrix = Matrix::new(&data, Element::F32, rows, columns)?;
    let ngrams =
        Ngrams { shortest: settings.shortest_ngram, longest: settings.longest_ngram, buckets: settings.buckets };
    let row_bytes = size_of::<f32>() * matrix.dimensions;
    let buckets = data.slice(words * row_bytes..matrix.rows * row_bytes);
    let subwords = buckets.and_then(|table| Subwords::new(ngrams, matrix.dimensions, table)).ok_or_else(damaged)?;

    labels.words.truncate(options.wanted());
    let rows = compose(&labels.words, &matrix, &subwords, |word| word != Ngrams::END_OF_LINE, job)?;
    let mut loaded = labels.describe(rows.finish(SPEC.title, Vec::new())?);
    loaded.model.subwords = (ngrams.longest > 0 && ngrams.buckets > 0).then(|| Arc::new(subwords));
    loaded.model.facts.tokens = u64::try_from(tokens).ok();
    loaded.model.facts.min_count = Some(settings.min_count.into());
    loaded.model.provenance.method = match settings.method {
        CBOW => "fastText CBOW".into(),
        SKIP_GRAM => "fastText skip-gram".into(),
        SUPERVISED => "fastText supervised".into(),
        _ => String::new(),
    };
    Ok(loaded
        .with("window", settings.window)
        .with("epochs", settings.epochs)
        .with("min_count", settings.min_count)
        .with("negative", settings.negative)
        .with("sample", settings.sample)
        .with("tokens", tokens))
}

fn settings(cursor: &mut Cursor) -> Result<Settings> {
    let version: u32 = cursor.value()?;
    if !matches!(version, 11 | 12) {
        return Err(Error::new(format!("this is version {version} of fastText's format, and firth reads 11 and 12"))
            .hint("open its .vec file"));
    }
    let mut settings: Settings = cursor.value()?;
    // Version 11 stored a length of n-gram for supervised models, which never used it.
    if version == 11 && settings.method == SUPERVISED {
        settings.longest_ngram = 0;
    }
    Ok(settings)
}

/// The words and their counts. A supervised model's class labels follow them, and have no vectors.
fn dictionary(cursor: &mut Cursor) -> Result<Dictionary> {
    let entries: u32 = cursor.value()?;
    let word_count: u32 = cursor.value()?;
    let _class_count: u32 = cursor.value()?;
    let tokens = cursor.value()?;
    let kept_buckets: i64 = cursor.value()?;
    let mut words = Vec::new();
    let mut counts = Vec::new();
    for entry in 0..entries {
        let word = cursor.until(0)?;
        let count: u64 = cursor.value()?;
        let _kind: u8 = cursor.value()?;
        if word.len() > limits::WORD_BYTES {
            return Err(limits::word_too_long());
        }
        if entry < word_count {
            words.push(word.into());
            counts.push(count);
        }
    }
    if word_count > entries {
        return Err(damaged());
    }
    // Each kept bucket has two 32-bit numbers. A model that was never pruned says -1.
    cursor.bytes(u64::try_from(kept_buckets).unwrap_or(0).saturating_mul(8))?;
    let labels = Labels { words, frequencies: Some(counts), scheme: Some(Scheme::Plain), ..Labels::default() };
    Ok(Dictionary { labels, tokens, is_pruned: kept_buckets >= 0 })
}

/// Each word's vector: the mean of its own row and, if it `has_ngrams`, their rows.
pub fn compose(
    words: &[Vec<u8>],
    matrix: &Matrix,
    subwords: &Subwords,
    has_ngrams: fn(&[u8]) -> bool,
    job: &Job,
) -> Result<Rows> {
    let vector = |row: usize, out: &mut [f32]| {
        matrix.read_row(row, out);
        if !has_ngrams(&words[row]) {
            return;
        }
        let mut count = 1.0;
        subwords.ngrams().each_of_any(&words[row], |_, bucket| {
            for (sum, value) in out.iter_mut().zip(subwords.bucket(bucket)) {
                *sum += value;
            }
            count += 1.0;
        });
        for sum in out {
            *sum /= count;
        }
    };
    Rows::computed(words, matrix.dimensions, job, vector, |rows| matrix.release(rows))
}
