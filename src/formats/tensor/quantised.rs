//! ggml's types of tensor. A quantised one packs a block of values as small whole numbers with shared scales.

use half::{bf16, f16};

use crate::error::{Error, Result};

/// How a block of values is stored.
#[derive(Debug)]
pub struct Encoding {
    /// Its number in a file.
    id: u32,
    pub name: &'static str,
    /// The values in a block.
    pub values: usize,
    /// The bytes of a block.
    pub bytes: usize,
    /// Fills a row from its blocks.
    decode: fn(&Self, &[u8], &mut [f32]),
}

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Encoding {}

/// A row of the table: the type's number, name and sizes, and value `i` of the block `b`.
macro_rules! encoding {
    ($id:literal, $name:literal, $values:literal in $bytes:literal, |$b:ident, $i:pat_param| $value:expr) => {
        Encoding {
            id: $id,
            name: $name,
            values: $values,
            bytes: $bytes,
            decode: |this, row, out| this.each(row, out, |$b, $i| $value),
        }
    };
}

#[rustfmt::skip]
static ALL: [Encoding; 15] = [
    encoding!(0, "F32", 1 in 4, |b, _| bytemuck::pod_read_unaligned(b)),
    encoding!(1, "F16", 1 in 2, |b, _| half(b)),
    encoding!(30, "BF16", 1 in 2, |b, _| bf16::from_le_bytes([b[0], b[1]]).to_f32_const()),
    encoding!(2, "Q4_0", 32 in 18, |b, i| half(b) * (field(&b[2..], 4, 16, i) - 8.0)),
    encoding!(3, "Q4_1", 32 in 20, |b, i| half(b) * field(&b[4..], 4, 16, i) + half(&b[2..])),
    encoding!(6, "Q5_0", 32 in 22, |b, i| half(b) * (five_bits(&b[2..], i) - 16.0)),
    encoding!(7, "Q5_1", 32 in 24, |b, i| half(b) * five_bits(&b[4..], i) + half(&b[2..])),
    encoding!(8, "Q8_0", 32 in 34, |b, i| half(b) * signed(b[2 + i])),
    encoding!(10, "Q2_K", 256 in 84, |b, i| q2_k(b, i)),
    encoding!(11, "Q3_K", 256 in 110, |b, i| q3_k(b, i)),
    encoding!(12, "Q4_K", 256 in 144, |b, i| scaled_in_eighths(b, i, field(&b[16..], 4, 32, i))),
    encoding!(13, "Q5_K", 256 in 176, |b, i| q5_k(b, i)),
    encoding!(14, "Q6_K", 256 in 210, |b, i| q6_k(b, i)),
    encoding!(20, "IQ4_NL", 32 in 18, |b, i| half(b) * level(&b[2..], i)),
    encoding!(23, "IQ4_XS", 256 in 136, |b, i| iq4_xs(b, i)),
];

impl Encoding {
    pub fn of(id: u32) -> Result<&'static Self> {
        ALL.iter().find(|encoding| encoding.id == id).ok_or_else(|| {
            let names: Vec<_> = ALL.iter().map(|encoding| encoding.name).collect();
            Error::new(format!("the embeddings are of ggml's type {id}, which firth does not read"))
                .hint(format!("open another quantisation of the model; firth reads {}", names.join(", ")))
        })
    }

    /// Fills a row from its blocks.
    pub fn decode(&self, row: &[u8], out: &mut [f32]) {
        (self.decode)(self, row, out);
    }

    fn each(&self, row: &[u8], out: &mut [f32], value: impl Fn(&[u8], usize) -> f32) {
        for (block, out) in row.chunks_exact(self.bytes).zip(out.chunks_exact_mut(self.values)) {
            for (i, out) in out.iter_mut().enumerate() {
                *out = value(block, i);
            }
        }
    }
}

fn half(bytes: &[u8]) -> f32 {
    f16::from_le_bytes([bytes[0], bytes[1]]).to_f32_const()
}

fn signed(byte: u8) -> f32 {
    byte.cast_signed().into()
}

/// The `i`th number of so many bits. Each `run` of bytes holds a run of numbers in its lowest bits, the next run in
/// the bits above those, and so on until the bytes are full.
#[inline(always)]
fn field(bytes: &[u8], bits: usize, run: usize, i: usize) -> f32 {
    let planes = 8 / bits;
    let plane = i / run;
    ((bytes[plane / planes * run + i % run] >> (plane % planes * bits)) & ((1 << bits) - 1)).into()
}

/// From 32 top bits and then 32 nibbles.
fn five_bits(bytes: &[u8], i: usize) -> f32 {
    16.0 * field(bytes, 1, 1, i) + field(&bytes[4..], 4, 16, i)
}

/// 16 bytes of a scale and a minimum each, 64 of values, and the block's scales for the scales and the minima.
fn q2_k(block: &[u8], i: usize) -> f32 {
    let scale = f32::from(block[i / 16] & 15);
    let minimum = f32::from(block[i / 16] >> 4);
    half(&block[80..]) * scale * field(&block[16..], 2, 32, i) - half(&block[82..]) * minimum
}

/// 32 bytes of top bits, 64 of low bits, 16 scales of six bits in 8 and 4 bytes, and the block's scale.
fn q3_k(block: &[u8], i: usize) -> f32 {
    let scale = field(&block[96..], 4, 8, i / 16) + 16.0 * field(&block[104..], 2, 4, i / 16) - 32.0;
    half(&block[108..]) * scale * (field(&block[32..], 2, 32, i) + 4.0 * field(block, 1, 32, i) - 4.0)
}

/// Q4_K and Q5_K start with the block's two scales, and then a six-bit scale and minimum for each eighth of it.
fn scaled_in_eighths(block: &[u8], i: usize, value: f32) -> f32 {
    let packed = &block[4..16];
    let (scale, minimum) = match i / 32 {
        part @ 0..4 => (packed[part] & 63, packed[part + 4] & 63),
        part => {
            (packed[part + 4] & 15 | (packed[part - 4] >> 6) << 4, packed[part + 4] >> 4 | (packed[part] >> 6) << 4)
        }
    };
    half(block) * f32::from(scale) * value - half(&block[2..]) * f32::from(minimum)
}

/// After the scales, 32 bytes of top bits and 128 of nibbles.
fn q5_k(block: &[u8], i: usize) -> f32 {
    scaled_in_eighths(block, i, 16.0 * field(&block[16..], 1, 32, i) + field(&block[48..], 4, 32, i))
}

/// 128 bytes of nibbles, 64 of top bits, 16 scales, and the block's scale.
fn q6_k(block: &[u8], i: usize) -> f32 {
    let value = field(block, 4, 64, i) + 16.0 * field(&block[128..], 2, 32, i) - 32.0;
    half(&block[208..]) * signed(block[192 + i / 16]) * value
}

/// The value that the `i`th nibble stands for, on a scale that is finer near zero.
fn level(nibbles: &[u8], i: usize) -> f32 {
    const LEVELS: [i8; 16] = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];
    LEVELS[field(nibbles, 4, 16, i) as usize].into()
}

/// The block's scale, 8 scales of six bits in 2 and 4 bytes, and 128 bytes of nibbles.
fn iq4_xs(block: &[u8], i: usize) -> f32 {
    let scale = 16.0 * field(&block[2..], 2, 1, i / 32) + field(&block[4..], 4, 1, i / 32) - 32.0;
    half(block) * scale * level(&block[8..], i)
}
