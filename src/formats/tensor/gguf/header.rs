//! A GGUF file's header: keys with typed values, and then where each tensor lies.
//!
//! <https://github.com/ggml-org/ggml/blob/master/docs/gguf.md>

use crate::error::{Error, Result};
use crate::formats::cut_short;

const STRING: u32 = 8;
const ARRAY: u32 = 9;
const U32: u32 = 4;

/// How deeply arrays may nest.
const MAX_DEPTH: usize = 8;

/// The most tokens, keys or tensors. Real vocabularies have a few hundred thousand.
const MAX_ITEMS: u64 = 1 << 24;

/// What firth needs of a header.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub tokens: Vec<&'a [u8]>,
    /// The name of the tokenizer's family.
    pub tokenizer: &'a [u8],
    pub matrices: Vec<Tensor<'a>>,
    /// Where the tensors' offsets count from.
    pub data: usize,
}

pub(super) struct Tensor<'a> {
    pub name: &'a [u8],
    pub columns: u64,
    pub rows: u64,
    pub encoding: u32,
    pub offset: u64,
}

impl<'a> Header<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let mut rest = Rest(file.strip_prefix(super::MAGIC).ok_or_else(|| damaged("it does not start with GGUF"))?);
        match rest.u32()? {
            2 | 3 => {}
            version => {
                let what =
                    if version.swap_bytes() <= 3 { "big-endian".into() } else { format!("of version {version}") };
                return Err(Error::new(format!("this GGUF file is {what}"))
                    .hint("firth reads little-endian files of versions 2 and 3: convert the model again"));
            }
        }
        let tensors = rest.count()?;
        let keys = rest.count()?;
        let mut header = Self::default();
        let mut alignment = 32;
        for _ in 0..keys {
            match (rest.string()?, rest.u32()?) {
                (b"general.alignment", U32) => alignment = rest.u32()?,
                (b"tokenizer.ggml.model", STRING) => header.tokenizer = rest.string()?,
                (b"tokenizer.ggml.tokens", ARRAY) => {
                    if rest.u32()? != STRING {
                        return Err(damaged("the tokens are not strings"));
                    }
                    header.tokens = (0..rest.count()?).map(|_| rest.string()).collect::<Result<_>>()?;
                }
                (_, kind) => rest.skip(kind, 1, 0)?,
            }
        }
        for _ in 0..tensors {
            let name = rest.string()?;
            let axes = rest.u32()?;
            let shape = rest.take(u64::from(axes) * 8)?;
            let encoding = rest.u32()?;
            let offset = rest.u64()?;
            if let [columns, rows] = *shape.as_chunks().0 {
                let [columns, rows] = [columns, rows].map(u64::from_le_bytes);
                header.matrices.push(Tensor { name, columns, rows, encoding, offset });
            }
        }
        let data = (file.len() - rest.0.len()).checked_next_multiple_of(alignment as usize);
        Ok(Self { data: data.ok_or_else(|| damaged("the alignment is 0"))?, ..header })
    }
}

pub(super) fn damaged(how: &str) -> Error {
    Error::new(format!("the GGUF header is damaged: {how}")).hint("download or convert it again")
}

/// The bytes that are still to be read.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, bytes: u64) -> Result<&'a [u8]> {
        usize::try_from(bytes).ok().and_then(|bytes| self.0.split_off(..bytes)).ok_or_else(cut_short)
    }

    fn u32(&mut self) -> Result<u32> {
        Ok(bytemuck::pod_read_unaligned(self.take(4)?))
    }

    fn u64(&mut self) -> Result<u64> {
        Ok(bytemuck::pod_read_unaligned(self.take(8)?))
    }

    fn count(&mut self) -> Result<u64> {
        Some(self.u64()?).filter(|&count| count <= MAX_ITEMS).ok_or_else(|| damaged("a list is far too long"))
    }

    fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.u64()?;
        self.take(length)
    }

    /// Passes over some values of one type.
    fn skip(&mut self, kind: u32, count: u64, depth: usize) -> Result<()> {
        let size = match kind {
            0 | 1 | 7 => 1,
            2 | 3 => 2,
            4..=6 => 4,
            10..=12 => 8,
            STRING => return (0..count).try_for_each(|_| self.string().map(drop)),
            ARRAY if depth == MAX_DEPTH => return Err(damaged("its arrays nest too deeply")),
            ARRAY => {
                return (0..count).try_for_each(|_| {
                    let kind = self.u32()?;
                    let count = self.u64()?;
                    self.skip(kind, count, depth + 1)
                });
            }
            _ => return Err(damaged("a value is of no known type")),
        };
        self.take(count.saturating_mul(size)).map(drop)
    }
}
