//! A bare matrix of numbers, as NumPy, safetensors and the projector store one, and joining it to its words.

use half::{bf16, f16};

use crate::buffer::{Buffer, Bytes};
use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::formats::vocab::labels::Labels;
use crate::formats::{Format, Loaded, ReadOptions, limits};
use crate::job::Job;
use crate::model::{Model, Provenance, Storage, Vectors, Vocabulary};

/// The types of number, all little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F16,
    Bf16,
    F32,
    F64,
    I8,
    I32,
    I64,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 | Self::I64 => 8,
        }
    }

    /// Fills `out` with every `stride`th number of some bytes, which need not be aligned.
    fn convert(self, bytes: &[u8], stride: usize, out: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], stride: usize, out: &mut [f32], value: impl Fn([u8; N]) -> f32) {
            out.iter_mut()
                .zip(bytes.as_chunks().0.iter().step_by(stride))
                .for_each(|(out, &bytes)| *out = value(bytes));
        }
        match self {
            Self::F16 => each(bytes, stride, out, |bytes| f16::from_le_bytes(bytes).into()),
            Self::Bf16 => each(bytes, stride, out, |bytes| bf16::from_le_bytes(bytes).into()),
            Self::F32 => each(bytes, stride, out, f32::from_le_bytes),
            Self::F64 => each(bytes, stride, out, |bytes| f64::from_le_bytes(bytes) as f32),
            Self::I8 => each(bytes, stride, out, |bytes| i8::from_le_bytes(bytes).into()),
            Self::I32 => each(bytes, stride, out, |bytes| i32::from_le_bytes(bytes) as f32),
            Self::I64 => each(bytes, stride, out, |bytes| i64::from_le_bytes(bytes) as f32),
        }
    }
}

pub struct Matrix {
    bytes: Bytes,
    element: Element,
    pub rows: usize,
    pub dimensions: usize,
    pub column_major: bool,
}

impl Matrix {
    /// A row-major matrix at the start of some bytes, if they hold as much as its shape claims.
    pub fn new(bytes: &Bytes, element: Element, rows: u64, dimensions: u64) -> Result<Self> {
        let dimensions = limits::dimensions(dimensions)?;
        let size = usize::try_from(rows).ok().and_then(|rows| rows.checked_mul(dimensions * element.size()));
        let bytes = size.and_then(|size| bytes.slice(0..size)).ok_or_else(crate::formats::cut_short)?;
        Ok(Self { bytes, element, rows: rows as usize, dimensions, column_major: false })
    }

    pub fn read_row(&self, row: usize, out: &mut [f32]) {
        let (start, stride) = if self.column_major { (row, self.rows) } else { (row * self.dimensions, 1) };
        self.element.convert(&self.bytes[start * self.element.size()..], stride, out);
    }

    /// Lets the system take back the memory of rows that have been copied.
    pub fn release(&self, rows: std::ops::Range<usize>) {
        let size = self.dimensions * self.element.size();
        if !self.column_major {
            self.bytes.release(rows.start * size..rows.end * size);
        }
    }

    /// A model of the first rows, one for each label. They are used where they lie if that is possible.
    pub fn with_labels(self, labels: Labels, format: Format, options: &ReadOptions, job: &Job) -> Result<Loaded> {
        let wanted = labels.words.len().min(options.wanted());
        let words = &labels.words[..wanted];
        if wanted > self.rows {
            return Err(Error::new("there are more words than rows"));
        }
        let loaded = match self.in_place(words) {
            Some((words, storage)) => {
                let model = Model::new(words, Provenance::read_from(format.title()));
                Loaded { model: model.with_vectors(Vectors::new(storage, self.dimensions)), notes: Vec::new() }
            }
            None => {
                let rows = Rows::computed(
                    words,
                    self.dimensions,
                    job,
                    |row, out| self.read_row(row, out),
                    |rows| self.release(rows),
                )?;
                rows.finish(format, Vec::new())?
            }
        };
        Ok(labels.describe(loaded))
    }

    fn in_place(&self, words: &[Vec<u8>]) -> Option<(Vocabulary, Storage)> {
        let bytes = self.bytes.slice(0..words.len() * self.dimensions * self.element.size())?;
        let storage = match self.element {
            _ if self.column_major || words.is_empty() => return None,
            Element::F32 if bytes.as_ptr().cast::<f32>().is_aligned() => Storage::F32(Buffer::from_bytes(bytes)?),
            Element::F16 => Storage::F16(Buffer::from_bytes(bytes)?),
            _ => return None,
        };
        let vocabulary: Vocabulary = words.iter().filter(|word| word.len() <= limits::WORD_BYTES).collect();
        (vocabulary.len() == words.len()).then_some((vocabulary, storage))
    }
}
