//! The SIMD loops between a network's matrix products: activations, softmax and layer normalisation.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LOG2_E};

use pulp::{Arch, Simd, WithSimd};

use crate::math::kernels::dot;

/// What is applied to each number between two linear layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// x Φ(x) (Hendrycks and Gimpel 2016).
    Gelu,
    /// Their approximation of it by tanh, with which GPT-2 was trained.
    TanhGelu,
    Relu,
}

impl Activation {
    pub fn apply(self, values: &mut [f32]) {
        Arch::new().dispatch(Activate(self, values));
    }
}

struct Activate<'a>(Activation, &'a mut [f32]);

impl WithSimd for Activate<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(activation, values) = self;
        let (vectors, tail) = S::as_mut_simd_f32s(values);
        for vector in vectors {
            *vector = activate(simd, activation, *vector);
        }
        simd.partial_store_f32s(tail, activate(simd, activation, simd.partial_load_f32s(tail)));
    }
}

#[inline(always)]
fn activate<S: Simd>(simd: S, activation: Activation, x: S::f32s) -> S::f32s {
    match activation {
        Activation::Gelu => gelu(simd, x),
        Activation::TanhGelu => tanh_gelu(simd, x),
        Activation::Relu => simd.max_f32s(simd.splat_f32s(0.0), x),
    }
}

/// max(x, 0) − |x| Φ(−|x|), with erfc by Abramowitz and Stegun's 7.1.28, which is within 3e-7.
#[inline(always)]
fn gelu<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    // pulp's own `abs` makes a call that is not inlined.
    let size = simd.max_f32s(x, simd.sub_f32s(simd.splat_f32s(0.0), x));
    // Beyond this the tail is nothing, and the powers below would overflow.
    let z = simd.min_f32s(simd.mul_f32s(size, simd.splat_f32s(FRAC_1_SQRT_2)), simd.splat_f32s(6.0));
    let mut power = polynomial(simd, TERMS, z);
    for _ in 0..4 {
        power = simd.mul_f32s(power, power);
    }
    simd.mul_add_e_f32s(simd.div_f32s(size, power), simd.splat_f32s(-0.5), simd.max_f32s(simd.splat_f32s(0.0), x))
}

/// x (1 + tanh u) / 2, which is x / (1 + exp(−2u)), for u = √(2/π) (x + 0.044715 x³).
#[inline(always)]
fn tanh_gelu<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const SCALE: f32 = -2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
    let exponent = simd.mul_f32s(x, polynomial(simd, [SCALE * 0.044_715, SCALE], simd.mul_f32s(x, x)));
    let power = exp(simd, simd.min_f32s(simd.splat_f32s(EXP_LIMIT), exponent));
    simd.div_f32s(x, simd.add_f32s(simd.splat_f32s(1.0), power))
}

/// An exponent is kept within ± this, where the result is as good as 0 or ∞ but never subnormal, which is slow.
const EXP_LIMIT: f32 = 60.0;

/// eˣ as 2ⁿ eʳ, with |r| ≤ ln 2 / 2 and eʳ by its series, to within 3e-7 of itself. x must not be above the limit.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding this rounds a number, and leaves in its lowest bits the exponent field of 2 to that power.
    const SHIFT: f32 = 12_582_912.0 + 127.0;
    // ln 2 in two parts, of which the first multiplies exactly.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    const SERIES: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let mut rest = simd.max_f32s(simd.splat_f32s(-EXP_LIMIT), x);
    let shifted = simd.mul_add_e_f32s(rest, simd.splat_f32s(LOG2_E), simd.splat_f32s(SHIFT));
    let whole = simd.sub_f32s(shifted, simd.splat_f32s(SHIFT));
    for part in LN_2 {
        rest = simd.mul_add_e_f32s(whole, simd.splat_f32s(-part), rest);
    }
    let power = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(shifted), simd.splat_u32s(23));
    simd.mul_f32s(polynomial(simd, SERIES, rest), simd.transmute_f32s_u32s(power))
}

/// Horner's rule, from the highest power's coefficient.
#[inline(always)]
fn polynomial<S: Simd, const TERMS: usize>(simd: S, coefficients: [f32; TERMS], x: S::f32s) -> S::f32s {
    let mut sum = simd.splat_f32s(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = simd.mul_add_e_f32s(sum, x, simd.splat_f32s(coefficient));
    }
    sum
}

/// The rows of [`softmax`] are padded with −∞ to a multiple of this, which is whole vectors on every processor.
pub const SOFTMAX_STEP: usize = 16;

/// Turns each row of `width` scores into shares that add up to 1.
pub fn softmax(scores: &mut [f32], width: usize) {
    Arch::new().dispatch(Softmax(scores, width));
}

struct Softmax<'a>(&'a mut [f32], usize);

impl WithSimd for Softmax<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(scores, width) = self;
        for row in S::as_mut_simd_f32s(scores).0.chunks_mut(width / S::F32_LANES) {
            let mut largest = row[0];
            for &scores in &*row {
                largest = simd.max_f32s(largest, scores);
            }
            let largest = simd.splat_f32s(simd.reduce_max_f32s(largest));
            let mut total = simd.splat_f32s(0.0);
            for scores in &mut *row {
                *scores = exp(simd, simd.sub_f32s(*scores, largest));
                total = simd.add_f32s(total, *scores);
            }
            let scale = simd.splat_f32s(simd.reduce_sum_f32s(total).recip());
            for scores in row {
                *scores = simd.mul_f32s(*scores, scale);
            }
        }
    }
}

/// Layer normalisation (Ba et al. 2016).
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    /// What keeps it from dividing by zero.
    pub epsilon: f32,
}

impl Norm {
    /// Normalises each row of `states`.
    pub fn apply(&self, states: &mut [f32]) {
        Arch::new().dispatch(Normalise(self, states));
    }
}

struct Normalise<'a>(&'a Norm, &'a mut [f32]);

impl WithSimd for Normalise<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(Norm { gain, bias, epsilon }, states) = self;
        let width = gain.len();
        let ones = vec![1.0; width];
        for state in states.chunks_mut(width) {
            let mean = dot(simd, state, &ones) / width as f32;
            for value in &mut *state {
                *value -= mean;
            }
            let scale = (dot(simd, state, state) / width as f32 + epsilon).sqrt().recip();
            for ((value, gain), bias) in state.iter_mut().zip(gain).zip(bias) {
                *value = *value * scale * gain + bias;
            }
        }
    }
}

/// Adds `other` to `sum`, as far as both reach.
pub fn add(sum: &mut [f32], other: &[f32]) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_follows_the_table_of_the_normal_distribution() {
        let table = [(-3.0, 0.001_349_9), (-1.0, 0.158_655_3), (0.5, 0.691_462_5), (2.0, 0.977_249_9), (1e9, 1.0)];
        let mut values = table.map(|(x, _)| x);
        Activation::Gelu.apply(&mut values);
        for ((x, share), found) in table.into_iter().zip(values) {
            assert!((found / x - share).abs() < 2e-6, "at {x}");
        }
    }

    #[test]
    fn its_approximation_follows_the_formula() {
        let all: Vec<f32> = (-300..=300).map(|step| step as f32 / 10.0).chain([1e9, -1e9]).collect();
        let mut values = all.clone();
        Activation::TanhGelu.apply(&mut values);
        for (x, found) in all.into_iter().map(f64::from).zip(values) {
            let plain = x / 2.0 * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044_715 * x.powi(3))).tanh());
            assert!((f64::from(found) - plain).abs() < 1e-6 * plain.abs().max(1.0), "at {x}");
        }
    }

    #[test]
    fn softmax_takes_large_scores_and_gives_padding_nothing() {
        let mut scores = [f32::NEG_INFINITY; SOFTMAX_STEP];
        scores[..3].copy_from_slice(&[1001.0, 1002.0, 1003.0]);
        softmax(&mut scores, SOFTMAX_STEP);
        for (found, share) in scores.into_iter().zip([0.090_030_57, 0.244_728_47, 0.665_240_96, 0.0]) {
            assert!((found - share).abs() < 2e-7, "{scores:?}");
        }
    }
}
