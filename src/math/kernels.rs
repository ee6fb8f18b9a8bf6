//! The SIMD loops of a scan, chosen for the processor at run time.

use pulp::{Arch, Simd, WithSimd};

/// Runs a closure that is marked `#[inline(always)]`, compiled for the widest registers that the processor has.
///
/// The bound makes it `FnOnce`. Any other is called through a shim, into which a long one is compiled without them.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// Sets `out[i]` to the dot product of `query` with row `i` of a row-major matrix.
pub fn dot_rows(matrix: &[f32], query: &[f32], out: &mut [f32]) {
    Arch::new().dispatch(DotRows { matrix, query, out });
}

struct DotRows<'a> {
    matrix: &'a [f32],
    query: &'a [f32],
    out: &'a mut [f32],
}

impl WithSimd for DotRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (row, out) in self.matrix.chunks_exact(self.query.len()).zip(self.out) {
            *out = dot(simd, row, self.query);
        }
    }
}

/// The dot product of two slices of one length, for use inside a dispatched function.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let (a, a_tail) = S::as_simd_f32s(a);
    let (b, b_tail) = S::as_simd_f32s(b);
    let mut sum = simd.mul_f32s(simd.partial_load_f32s(a_tail), simd.partial_load_f32s(b_tail));
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

/// The rows in a tile of codes.
pub const TILE: usize = 16;

/// Sets `out[t][r]` to the dot product of `query` with row `r` of tile `t`, wrapping on overflow.
///
/// A tile holds the first two numbers of each of its rows, then their next two, and so on. Each row's sum then stays
/// in one lane from start to end, and the scan runs at the speed of memory however short the rows are.
pub fn dot_tiles(tiles: &[i8], query: &[[i16; 2]], out: &mut [[i32; TILE]]) {
    let tiles = tiles.as_chunks::<{ 2 * TILE }>().0.chunks_exact(query.len()).zip(out);
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        return simd.vectorize(
            #[inline(always)]
            || {
                for (tile, out) in tiles {
                    *out = dot_tile_avx2(simd, tile, query);
                }
            },
        );
    }
    tiles.for_each(|(tile, out)| *out = dot_tile(tile, query));
}

fn dot_tile(tile: &[[i8; 2 * TILE]], query: &[[i16; 2]]) -> [i32; TILE] {
    let mut sums = [0i32; TILE];
    for (column, &[x, y]) in tile.iter().zip(query) {
        for (sum, &[a, b]) in sums.iter_mut().zip(column.as_chunks().0) {
            *sum = sum.wrapping_add(i32::from(a) * i32::from(x) + i32::from(b) * i32::from(y));
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn dot_tile_avx2(simd: pulp::x86::V3, tile: &[[i8; 2 * TILE]], query: &[[i16; 2]]) -> [i32; TILE] {
    let avx = simd.avx;
    let avx2 = simd.avx2;
    let mut sums = [avx._mm256_setzero_si256(); 2];
    for (column, &pair) in tile.iter().zip(query) {
        let pair = avx._mm256_set1_epi32(bytemuck::cast(pair));
        for (sum, &half) in sums.iter_mut().zip(column.as_chunks::<TILE>().0) {
            let products = avx2._mm256_madd_epi16(avx2._mm256_cvtepi8_epi16(pulp::cast(half)), pair);
            *sum = avx2._mm256_add_epi32(*sum, products);
        }
    }
    pulp::cast(sums)
}

/// Rounds `row` times `scale` to whole steps, the largest number to 127. Gives the step and the squared error.
pub fn round_to_bytes(row: &[f32], scale: f32, code: &mut [i8]) -> (f32, f32) {
    // Adding this leaves the nearest whole number in an f32's lowest bits, with no conversion to slow the loop.
    const SHIFT: f32 = 12_582_912.0;
    Arch::new().dispatch(
        #[inline(always)]
        || {
            let largest = f32::from_bits(row.iter().fold(0, |largest, value| value.abs().to_bits().max(largest)));
            let to_steps = 127.0 / largest;
            for (code, value) in code.iter_mut().zip(row) {
                *code = (value * to_steps + SHIFT).to_bits() as i8;
            }
            let step = largest * scale / 127.0;
            (
                step,
                sum_in_lanes::<_, 16>(row, |value| (value * to_steps - (value * to_steps + SHIFT - SHIFT)).powi(2))
                    * step
                    * step,
            )
        },
    )
}

/// The squared norm of a row, summed in double precision.
pub fn squared_norm(row: &[f32]) -> f64 {
    Arch::new().dispatch(
        #[inline(always)]
        || sum_in_lanes::<_, 16>(row, |value| f64::from(value).powi(2)),
    )
}

/// A sum in a fixed order that vectorises, and so is the same on every processor.
#[inline(always)]
fn sum_in_lanes<T, const LANES: usize>(row: &[f32], term: impl Fn(f32) -> T) -> T
where
    T: Copy + Default + std::ops::Add<Output = T>,
{
    let (chunks, tail) = row.as_chunks::<LANES>();
    let mut sums = [T::default(); LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            sums[lane] = sums[lane] + term(chunk[lane]);
        }
    }
    let tail = tail.iter().fold(T::default(), |sum, &value| sum + term(value));
    sums.into_iter().fold(tail, |total, sum| total + sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_tiles_agrees_with_its_plain_twin() {
        let mut random = fastrand::Rng::with_seed(2);
        let query: Vec<[i16; 2]> = (0..9).map(|_| [random.i16(..), random.i16(..)]).collect();
        let tile: Vec<[i8; 2 * TILE]> = query.iter().map(|_| std::array::from_fn(|_| random.i8(..))).collect();
        let mut out = [[0; TILE]];
        dot_tiles(tile.as_flattened(), &query, &mut out);
        assert_eq!(out[0], dot_tile(&tile, &query));
    }

    #[test]
    fn dot_rows_agrees_with_a_plain_loop_at_every_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 1..70 {
            let matrix: Vec<f32> = (0..3 * length).map(|_| random.f32() - 0.5).collect();
            let mut out = [0.0; 3];
            dot_rows(&matrix, &matrix[..length], &mut out);
            for (row, fast) in matrix.chunks(length).zip(out) {
                let plain: f32 = row.iter().zip(&matrix).map(|(a, b)| a * b).sum();
                assert!((plain - fast).abs() < 1e-5, "length {length}");
            }
        }
    }
}
