//! The types of number that a tensor may hold.

use half::{bf16, f16};

use super::quantised::Encoding;

/// A type of number. All are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F16,
    Bf16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    /// One of ggml's types, which store a row as whole blocks of values.
    Blocks(&'static Encoding),
}

impl Element {
    /// The bytes that a run of so many numbers takes.
    pub fn bytes_for(self, count: usize) -> Option<usize> {
        let size = match self {
            Self::I8 | Self::U8 => 1,
            Self::F16 | Self::Bf16 | Self::I16 | Self::U16 => 2,
            Self::F32 | Self::I32 | Self::U32 => 4,
            Self::F64 | Self::I64 | Self::U64 => 8,
            Self::Blocks(encoding) => return (count / encoding.values).checked_mul(encoding.bytes),
        };
        count.checked_mul(size)
    }

    /// Fills `out` with every `step`th number of some bytes, which need not be aligned.
    pub fn convert(self, bytes: &[u8], step: usize, out: &mut [f32]) {
        match self {
            Self::F16 => fill(bytes, step, out, |bytes| f16::from_le_bytes(bytes).into()),
            Self::Bf16 => fill(bytes, step, out, |bytes| bf16::from_le_bytes(bytes).into()),
            Self::F32 => fill(bytes, step, out, f32::from_le_bytes),
            Self::F64 => fill(bytes, step, out, |bytes| f64::from_le_bytes(bytes) as f32),
            Self::I8 => fill(bytes, step, out, |bytes| i8::from_le_bytes(bytes).into()),
            Self::I16 => fill(bytes, step, out, |bytes| i16::from_le_bytes(bytes).into()),
            Self::I32 => fill(bytes, step, out, |bytes| i32::from_le_bytes(bytes) as f32),
            Self::I64 => fill(bytes, step, out, |bytes| i64::from_le_bytes(bytes) as f32),
            Self::U8 => fill(bytes, step, out, |[byte]| byte.into()),
            Self::U16 => fill(bytes, step, out, |bytes| u16::from_le_bytes(bytes).into()),
            Self::U32 => fill(bytes, step, out, |bytes| u32::from_le_bytes(bytes) as f32),
            Self::U64 => fill(bytes, step, out, |bytes| u64::from_le_bytes(bytes) as f32),
            Self::Blocks(encoding) => encoding.decode(bytes, out),
        }
    }
}

fn fill<const SIZE: usize>(bytes: &[u8], step: usize, out: &mut [f32], value: impl Fn([u8; SIZE]) -> f32) {
    let (numbers, _) = bytes.as_chunks();
    for (out, &number) in out.iter_mut().zip(numbers.iter().step_by(step)) {
        *out = value(number);
    }
}
