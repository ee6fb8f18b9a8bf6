//! The SIMD loops of a scan, chosen for the processor at run time.

use pulp::{Arch, Simd, WithSimd};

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
    let ((a, a_tail), (b, b_tail)) = (S::as_simd_f32s(a), S::as_simd_f32s(b));
    let mut sum = simd.mul_f32s(simd.partial_load_f32s(a_tail), simd.partial_load_f32s(b_tail));
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

#[cfg(test)]
mod tests {
    use super::*;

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
