//! A matrix of numbers as it lies in a file, and joining it to its words.

use std::ops::Range;

use super::element::Element;
use crate::buffer::{Buffer, Bytes};
use crate::error::{Error, Result};
use crate::formats::errors::cut_short;
use crate::formats::limits;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::rows::Rows;
use crate::formats::vocab::labels::Labels;
use crate::job::Job;
use crate::model::{Model, Provenance, Storage, Vectors, Vocabulary, VocabularyBuilder};

/// How far apart a matrix's neighbouring rows and columns lie, counted in numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strides {
    pub row: u64,
    pub column: u64,
}

#[derive(Clone)]
pub struct Matrix {
    /// From its first number to its last.
    bytes: Bytes,
    element: Element,
    pub rows: usize,
    pub dimensions: usize,
    /// The bytes from the start of one row to the start of the next.
    row_bytes: usize,
    /// The numbers from one column to the next.
    column_step: usize,
}

impl Matrix {
    /// A row-major matrix at the start of some bytes, if they hold as much as its shape claims.
    pub fn new(bytes: &Bytes, element: Element, rows: u64, dimensions: u64) -> Result<Self> {
        Self::strided(bytes, element, rows, dimensions, Strides { row: dimensions, column: 1 })
    }

    /// The same with any strides.
    pub fn strided(bytes: &Bytes, element: Element, rows: u64, dimensions: u64, strides: Strides) -> Result<Self> {
        let dimensions = limits::dimensions(dimensions)?;
        let place = || {
            let rows = usize::try_from(rows).ok()?;
            let row_bytes = element.bytes_for(strides.row.try_into().ok()?)?;
            let column_step =
                if dimensions == 1 { 1 } else { usize::try_from(strides.column).ok().filter(|&step| step > 0)? };
            let last_row = element.bytes_for((dimensions - 1).checked_mul(column_step)?.checked_add(1)?)?;
            let size = if rows == 0 { 0 } else { (rows - 1).checked_mul(row_bytes)?.checked_add(last_row)? };
            // Rows that overlap would let a small file claim a huge matrix.
            if element.bytes_for(rows.checked_mul(dimensions)?)? > size {
                return None;
            }
            Some(Self { bytes: bytes.slice(0..size)?, element, rows, dimensions, row_bytes, column_step })
        };
        place().ok_or_else(cut_short)
    }

    pub fn element(&self) -> Element {
        self.element
    }

    pub fn read_row(&self, row: usize, out: &mut [f32]) {
        self.element.convert(&self.bytes[row * self.row_bytes..], self.column_step, out);
    }

    /// Its bytes, if its rows follow one another with nothing between them.
    pub fn contiguous(&self) -> Option<&Bytes> {
        let is_row_major = self.column_step == 1 && self.element.bytes_for(self.dimensions) == Some(self.row_bytes);
        is_row_major.then_some(&self.bytes)
    }

    /// Whether another is stored as the very same bytes.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.column_step == other.column_step && *self.bytes == *other.bytes
    }

    /// Lets the system take back the memory of rows that have been copied.
    pub fn release(&self, rows: Range<usize>) {
        if let Some(bytes) = self.contiguous() {
            bytes.release(rows.start * self.row_bytes..rows.end * self.row_bytes);
        }
    }

    /// A model of the first rows, one for each label. They are used where they lie if that is possible.
    pub fn with_labels(&self, labels: Labels, title: &str, options: &ReadOptions, job: &Job) -> Result<Loaded> {
        let words = &labels.words[..labels.words.len().min(options.wanted())];
        if words.len() > self.rows {
            return Err(Error::new("there are more words than rows"));
        }
        let loaded = if let Some((words, vectors)) = self.in_place(words) {
            let model = Model::new(words, Provenance::read_from(title));
            Loaded { model: model.with_vectors(vectors), notes: Vec::new() }
        } else {
            let read_row = |row, out: &mut [f32]| self.read_row(row, out);
            Rows::computed(words, self.dimensions, job, read_row, |rows| self.release(rows))?
                .finish(title, Vec::new())?
        };
        Ok(labels.describe(loaded))
    }

    /// The first rows, where they lie if that is possible.
    pub fn first_rows(&self, rows: usize) -> Storage {
        self.rows_in_place(rows).unwrap_or_else(|| self.copy_rows(rows).into())
    }

    /// The first rows in single precision, end to end.
    pub fn copy_rows(&self, rows: usize) -> Vec<f32> {
        let mut values = vec![0.0; rows * self.dimensions];
        for (row, out) in values.chunks_mut(self.dimensions).enumerate() {
            self.read_row(row, out);
        }
        values
    }

    /// The first rows without a copy, if they are stored as a model's vectors are.
    fn rows_in_place(&self, rows: usize) -> Option<Storage> {
        let bytes = self.contiguous()?.slice(0..rows * self.row_bytes).filter(|bytes| !bytes.is_empty())?;
        Some(match self.element {
            Element::F32 if bytes.as_ptr().cast::<f32>().is_aligned() => Storage::F32(Buffer::from_bytes(bytes)?),
            Element::F16 => Storage::F16(Buffer::from_bytes(bytes)?),
            _ => return None,
        })
    }

    /// The same with their words, if none of those must be left out.
    fn in_place(&self, words: &[Vec<u8>]) -> Option<(Vocabulary, Vectors)> {
        let storage = self.rows_in_place(words.len())?;
        let index = || {
            let mut builder = VocabularyBuilder::with_capacity(words.len());
            words
                .iter()
                .all(|word| word.len() <= limits::WORD_BYTES && builder.insert(word).1)
                .then(|| builder.finish())
        };
        let (vocabulary, vectors) = rayon::join(index, || Vectors::new(storage, self.dimensions));
        Some((vocabulary?, vectors))
    }
}
