//! A GGUF file's header: keys with typed values, and then where each tensor lies.
//!
//! <https://github.com/ggml-org/ggml/blob/master/docs/gguf.md>

use crate::buffer::Bytes;
use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::limits;
use crate::formats::tensor::element::Element;
use crate::formats::tensor::named::{Store, Tensor, Tensors};
use crate::formats::tensor::quantised::Encoding;
use crate::text;

pub const MAGIC: &[u8] = b"GGUF";

// The types of value that firth looks into.
const U32: u32 = 4;
const STRING: u32 = 8;
const ARRAY: u32 = 9;

const DEFAULT_ALIGNMENT: u32 = 32;

/// How deeply arrays may nest.
const MAX_DEPTH: usize = 8;

/// The most tokens or keys. Real vocabularies have a few hundred thousand.
const MAX_ITEMS: u64 = 1 << 24;

/// What firth needs of a header.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub tokens: Vec<&'a [u8]>,
    /// The name of the tokenizer's family.
    pub tokenizer: &'a [u8],
    pub tensors: Tensors,
}

impl<'a> Header<'a> {
    pub fn read(file: &'a Bytes) -> Result<Self> {
        let cursor = &mut Cursor::after(MAGIC, file).ok_or_else(|| damaged("it does not start with GGUF"))?;
        check_version(cursor.value()?)?;
        let tensor_count = count(cursor, limits::TENSORS as u64)?;
        let key_count = count(cursor, MAX_ITEMS)?;
        let mut header = Self::default();
        let mut alignment = DEFAULT_ALIGNMENT;
        for _ in 0..key_count {
            let key = string(cursor)?;
            match (key, cursor.value()?) {
                (b"general.alignment", U32) => alignment = cursor.value()?,
                (b"tokenizer.ggml.model", STRING) => header.tokenizer = string(cursor)?,
                (b"tokenizer.ggml.tokens", ARRAY) => header.tokens = tokens(cursor)?,
                (_, kind) => skip(cursor, kind, 1, 0)?,
            }
        }
        let tensors = (0..tensor_count).map(|_| tensor(cursor, file)).collect::<Result<Vec<_>>>()?;
        let data_start = cursor.position().checked_next_multiple_of(alignment as usize);
        let data_start = data_start.ok_or_else(|| damaged("the alignment is 0"))?;
        for (name, mut tensor) in tensors {
            tensor.start = tensor.start.saturating_add(data_start as u64);
            header.tensors.add(name, tensor);
        }
        Ok(header)
    }
}

fn damaged(how: &str) -> Error {
    Error::new(format!("the GGUF header is damaged: {how}")).hint("download or convert it again")
}

fn check_version(version: u32) -> Result<()> {
    if matches!(version, 2 | 3) {
        return Ok(());
    }
    let what = if version.swap_bytes() <= 3 { "big-endian".into() } else { format!("of version {version}") };
    Err(Error::new(format!("this GGUF file is {what}"))
        .hint("firth reads little-endian files of versions 2 and 3: convert the model again"))
}

/// A tensor's name and description. Its start counts from the end of the header, which is not yet known.
fn tensor(cursor: &mut Cursor, file: &Bytes) -> Result<(String, Tensor)> {
    let name = text::from_bytes(string(cursor)?).into_owned();
    let axes: u32 = cursor.value()?;
    let mut shape = (0..axes).map(|_| cursor.value()).collect::<Result<Vec<u64>>>()?;
    // ggml lists the axes from the innermost.
    shape.reverse();
    let element = Encoding::of(cursor.value()?).and_then(|encoding| {
        let is_whole = shape.last().is_none_or(|columns| columns.is_multiple_of(encoding.values as u64));
        if is_whole { Ok(Element::Blocks(encoding)) } else { Err(damaged("the rows are not whole blocks")) }
    });
    Ok((name, Tensor { shape, element, strides: None, store: Store::Mapped(file.clone()), start: cursor.value()? }))
}

fn count(cursor: &mut Cursor, most: u64) -> Result<u64> {
    let count = cursor.value()?;
    if count > most { Err(damaged("a list is far too long")) } else { Ok(count) }
}

fn string<'a>(cursor: &mut Cursor<'a>) -> Result<&'a [u8]> {
    let length = cursor.value()?;
    cursor.bytes(length)
}

fn tokens<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<&'a [u8]>> {
    if cursor.value::<u32>()? != STRING {
        return Err(damaged("the tokens are not strings"));
    }
    (0..count(cursor, MAX_ITEMS)?).map(|_| string(cursor)).collect()
}

/// Passes over some values of one type, which lie inside `depth` arrays.
fn skip(cursor: &mut Cursor, kind: u32, count: u64, depth: usize) -> Result<()> {
    match kind {
        STRING => {
            for _ in 0..count {
                string(cursor)?;
            }
        }
        ARRAY if depth == MAX_DEPTH => return Err(damaged("its arrays nest too deeply")),
        ARRAY => {
            for _ in 0..count {
                let inner_kind = cursor.value()?;
                let inner_count = cursor.value()?;
                skip(cursor, inner_kind, inner_count, depth + 1)?;
            }
        }
        _ => {
            cursor.bytes(count.saturating_mul(number_size(kind)?))?;
        }
    }
    Ok(())
}

/// The bytes in a value of one of the types of number.
fn number_size(kind: u32) -> Result<u64> {
    match kind {
        0 | 1 | 7 => Ok(1),
        2 | 3 => Ok(2),
        4..=6 => Ok(4),
        10..=12 => Ok(8),
        _ => Err(damaged("a value is of no known type")),
    }
}
