//! One NumPy array: a header that is a Python dictionary, and then the items.
//!
//! <https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html>

use std::io::Read;

use regex::bytes::Regex;

use super::element::Element;
use super::matrix::{Matrix, Strides};
use super::named::{Store, Tensor};
use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::errors::{cut_short, is_not};
use crate::input::Source;
use crate::job::Job;

pub const MAGIC: &[u8; 6] = b"\x93NUMPY";

/// The most bytes in a header. NumPy itself reads at most 10,000.
const HEADER_BYTES: u64 = 1 << 16;

/// An array whose items have not been looked at.
pub struct Array {
    /// NumPy's name for the type, such as `<f4`.
    descr: String,
    pub tensor: Tensor,
}

impl Array {
    /// Reads the header of an `.npy` file.
    pub fn open(source: &Source) -> Result<Self> {
        let mut start = Vec::new();
        source.open(&Job::default())?.take(HEADER_BYTES).read_to_end(&mut start)?;
        let mut cursor = Cursor::after(MAGIC, &start).ok_or_else(|| is_not("a NumPy array"))?;
        let length = match cursor.value::<[u8; 2]>()? {
            [1, _] => cursor.value::<u16>()?.into(),
            [2 | 3, _] => cursor.value::<u32>()?.into(),
            _ => return Err(is_not("a NumPy array")),
        };
        let header = cursor.bytes(length)?;
        Self::parse(header, source, cursor.position() as u64).ok_or_else(|| {
            Error::new("the array is of records, or its header is damaged").hint("save a plain array of numbers")
        })
    }

    fn parse(header: &[u8], source: &Source, start: u64) -> Option<Self> {
        let field = |name: &str, value: &str| {
            let found = Regex::new(&format!(r#"(?-u)['"]{name}['"]\s*:\s*{value}"#)).ok()?.captures(header)?;
            str::from_utf8(found.get(1)?.as_bytes()).ok()
        };
        let descr = field("descr", r#"['"]([^'"]*)"#)?;
        let is_column_major = field("fortran_order", "(True|False)")? == "True";
        // Python 2 wrote an L after each length.
        let lengths = field("shape", r"\(([^)]*)\)")?.split(',').map(|length| length.trim().trim_end_matches('L'));
        let lengths = lengths.filter(|length| !length.is_empty());
        let shape: Vec<u64> = lengths.map(|length| length.parse().ok()).collect::<Option<_>>()?;
        Some(Self::new(descr, shape, is_column_major, Store::Unread(source.clone()), start))
    }

    pub fn new(descr: &str, shape: Vec<u64>, is_column_major: bool, store: Store, start: u64) -> Self {
        let strides = match shape[..] {
            [rows, _] if is_column_major => Some(Strides { row: 1, column: rows }),
            _ => None,
        };
        Self { descr: descr.into(), tensor: Tensor { shape, element: element(descr), strides, store, start } }
    }

    /// Whether its items are Python objects, which may be anything.
    pub fn holds_objects(&self) -> bool {
        self.descr == "|O"
    }

    /// Whether it is a list that may be of words.
    pub fn holds_strings(&self) -> bool {
        let is_text = self.descr.starts_with("<U") || self.descr.starts_with("|S");
        self.tensor.shape.len() == 1 && (is_text || self.holds_objects())
    }

    /// The array, if it is a matrix of numbers.
    pub fn matrix(&self, job: &Job) -> Result<Matrix> {
        if !self.tensor.is_matrix() && !self.holds_objects() {
            let error = Error::new(format!("the array's shape is {:?}", self.tensor.shape));
            return Err(error.hint("save a matrix with one row for each word"));
        }
        self.tensor.matrix(job)
    }

    /// The items of a list of strings: UTF-32 for `<U` and bytes for `|S`, all padded with zeros to one length.
    pub fn strings(&self, job: &Job) -> Result<Vec<Vec<u8>>> {
        let length = self.descr.get(2..).and_then(|length| length.parse::<u32>().ok());
        let Some(length @ 1..) = length.filter(|_| self.holds_strings()) else {
            return Err(Error::new("the array is not a list of strings"));
        };
        let is_unicode = self.descr.starts_with("<U");
        let size = u64::from(length) * if is_unicode { 4 } else { 1 };
        let bytes = self.tensor.bytes(job)?;
        let items = Cursor::new(&bytes).bytes(self.tensor.shape[0].checked_mul(size).ok_or_else(cut_short)?)?;
        let word = |item: &[u8]| {
            let mut word = if is_unicode { from_utf32(item) } else { item.into() };
            while word.pop_if(|byte| *byte == 0).is_some() {}
            word
        };
        Ok(items.chunks_exact(size as usize).map(word).collect())
    }

    /// The first items of a list of whole numbers, exactly, if it has so many.
    pub fn counts(&self, count: usize, job: &Job) -> Option<Vec<u64>> {
        let bytes = self.tensor.bytes(job).ok()?;
        let counts: Vec<u64> = match self.tensor.element.as_ref().ok()? {
            Element::I64 | Element::U64 => bytes.as_chunks().0.iter().map(|&item| u64::from_le_bytes(item)).collect(),
            Element::I32 | Element::U32 => {
                bytes.as_chunks().0.iter().map(|&item| u32::from_le_bytes(item).into()).collect()
            }
            _ => return None,
        };
        counts.get(..count).map(Vec::from)
    }
}

pub fn from_utf32(bytes: &[u8]) -> Vec<u8> {
    let (codes, _) = bytes.as_chunks();
    let letter = |&code| char::from_u32(u32::from_le_bytes(code)).unwrap_or(char::REPLACEMENT_CHARACTER);
    codes.iter().map(letter).collect::<String>().into_bytes()
}

fn element(descr: &str) -> Result<Element> {
    Ok(match descr {
        "<f2" => Element::F16,
        "<f4" => Element::F32,
        "<f8" => Element::F64,
        "|i1" => Element::I8,
        "<i2" => Element::I16,
        "<i4" => Element::I32,
        "<i8" => Element::I64,
        "|u1" => Element::U8,
        "<u2" => Element::U16,
        "<u4" => Element::U32,
        "<u8" => Element::U64,
        "|O" => {
            let error = Error::new("the array holds Python objects, not numbers");
            return Err(error.hint("save the vectors with np.stack(...).astype('float32')"));
        }
        other => return Err(Error::new(format!("the array's type is {other}")).hint("save it with .astype('float32')")),
    })
}
