//! The SIMD loops of training: one step down the gradient of each loss.
//!
//! Everything here is inlined into a function that pulp has dispatched, which is what gives it the processor's
//! instructions. A closure or iterator adaptor that was not inlined would lose them, so the loops are plain.

use std::array;
use std::cell::Cell;

use bytemuck::Zeroable;
use pulp::Simd;

use super::shared::{LINE, Row, SharedRows};

/// Rows of one thread's own.
pub(super) fn scratch<V: Zeroable + Copy>(length: usize) -> Vec<Cell<V>> {
    vec![Cell::new(V::zeroed()); length]
}

#[inline(always)]
pub(super) fn copy<V: Copy>(from: Row<V>, to: Row<V>) {
    for (from, to) in from.iter().zip(to) {
        to.set(from.get());
    }
}

/// `to += scale · from`.
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, scale: f32, from: Row<S::f32s>, to: Row<S::f32s>) {
    let scale = simd.splat_f32s(scale);
    for (from, to) in from.iter().zip(to) {
        to.set(simd.mul_add_e_f32s(scale, from.get(), to.get()));
    }
}

/// How many registers of a row are worked on together, so that finding the row costs little for each.
const BLOCK: usize = 4;

/// Sets `to` to the mean of some rows, of which there is at least one.
#[inline(always)]
pub(super) fn mean<S: Simd>(simd: S, rows: &[Row<S::f32s>], to: Row<S::f32s>) {
    let blocks = to.len() / BLOCK;
    for block in 0..blocks {
        mean_of_block::<S, BLOCK>(simd, rows, to, block * BLOCK);
    }
    for at in blocks * BLOCK..to.len() {
        mean_of_block::<S, 1>(simd, rows, to, at);
    }
}

#[inline(always)]
fn mean_of_block<S: Simd, const N: usize>(simd: S, rows: &[Row<S::f32s>], to: Row<S::f32s>, start: usize) {
    let share = simd.splat_f32s(1.0 / rows.len() as f32);
    let mut sums = [simd.splat_f32s(0.0); N];
    for row in rows {
        let row = &row[start..][..N];
        for at in 0..N {
            sums[at] = simd.add_f32s(sums[at], row[at].get());
        }
    }
    for (to, sum) in to[start..][..N].iter().zip(sums) {
        to.set(simd.mul_f32s(sum, share));
    }
}

/// Moves each of some rows as far as their mean has moved, from `before` to `after`, and leaves that step in
/// `after`. As in word2vec and fastText, each takes the whole step, not its share, so the mean keeps pace however
/// many rows make it.
#[inline(always)]
pub(super) fn follow<S: Simd>(simd: S, rows: &[Row<S::f32s>], before: Row<S::f32s>, after: Row<S::f32s>) {
    for (before, after) in before.iter().zip(after) {
        after.set(simd.sub_f32s(after.get(), before.get()));
    }
    for row in rows {
        for (value, step) in row.iter().zip(after) {
            value.set(simd.add_f32s(value.get(), step.get()));
        }
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: Row<S::f32s>, b: Row<S::f32s>) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (a, b) in a.iter().zip(b) {
        sum = simd.mul_add_e_f32s(a.get(), b.get(), sum);
    }
    simd.reduce_sum_f32s(sum)
}

/// eˣ to six digits between about −87 and 87, in operations that the compiler can vectorise.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number, biased as an exponent is, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let x = x.clamp(-87.0, 87.0);
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0));
    (1.0 + rest * (1.0 + rest * (0.5 + rest * series))) * f32::from_bits(rounded.to_bits() << 23)
}

/// σ(x) = 1 / (1 + e⁻ˣ).
#[inline(always)]
pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

/// The most outputs that a step keeps in registers at once.
const GROUP: usize = 6;

/// Negative sampling (Mikolov et al. 2013), whose loss for an input v is −log σ(u·v) − Σ log σ(−uₙ·v).
///
/// All the inputs of a step share its outputs, which makes it three small matrix products (Ji et al. 2016).
#[derive(Default)]
pub(super) struct NegativeSampling {
    /// Output by output, the dot product with each input, as the last step found them.
    dots: Vec<f32>,
    errors: Vec<f32>,
    inputs: usize,
    outputs: usize,
}

impl NegativeSampling {
    /// Draws each input towards the first output, which was observed, and away from the others, which are noise.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, inputs: &[Row<S::f32s>], outputs: &[Row<S::f32s>], rate: f32) {
        self.inputs = inputs.len();
        self.outputs = outputs.len();
        let room = inputs.len() * outputs.len() + LINE;
        if self.dots.len() < room {
            self.dots.resize(room, 0.0);
            self.errors.resize(room, 0.0);
        }
        for (group, outputs) in outputs.chunks(GROUP).enumerate() {
            let first = group * GROUP;
            match outputs.len() {
                1 => self.step_group::<S, 1>(simd, inputs, outputs, first, rate),
                2 => self.step_group::<S, 2>(simd, inputs, outputs, first, rate),
                3 => self.step_group::<S, 3>(simd, inputs, outputs, first, rate),
                4 => self.step_group::<S, 4>(simd, inputs, outputs, first, rate),
                5 => self.step_group::<S, 5>(simd, inputs, outputs, first, rate),
                _ => self.step_group::<S, GROUP>(simd, inputs, outputs, first, rate),
            }
        }
    }

    #[inline(always)]
    fn step_group<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        inputs: &[Row<S::f32s>],
        outputs: &[Row<S::f32s>],
        first: usize,
        rate: f32,
    ) {
        let count = inputs.len();
        let width = outputs[0].len();
        let zero = simd.splat_f32s(0.0);
        let outputs: [_; N] = array::from_fn(|output| &outputs[output][..width]);
        let dots = &mut self.dots[first * count..];
        for (input, row) in inputs.iter().enumerate() {
            let row = &row[..width];
            let mut sums = [zero; N];
            for at in 0..width {
                let value = row[at].get();
                for output in 0..N {
                    sums[output] = simd.mul_add_e_f32s(value, outputs[output][at].get(), sums[output]);
                }
            }
            for output in 0..N {
                dots[output * count + input] = simd.reduce_sum_f32s(sums[output]);
            }
        }

        let observed = if first == 0 { count as u32 } else { 0 };
        let padded = (N * count).next_multiple_of(LINE);
        let lines = self.errors[..padded].as_chunks_mut::<LINE>().0.iter_mut().zip(dots.as_chunks::<LINE>().0);
        for (line, (errors, dots)) in lines.enumerate() {
            let dots = *dots;
            for lane in 0..LINE {
                let label = if ((line * LINE + lane) as u32) < observed { 1.0 } else { 0.0 };
                errors[lane] = rate * (label - sigmoid(dots[lane].clamp(-30.0, 30.0)));
            }
        }

        // With one input, as in CBOW, its errors stay in registers and each output is read once.
        if let [input] = inputs {
            let mut errors = [zero; N];
            for (splat, &error) in errors.iter_mut().zip(&self.errors) {
                *splat = simd.splat_f32s(error);
            }
            for (at, cell) in input[..width].iter().enumerate() {
                let value = cell.get();
                let mut moved = [cell.get(), zero];
                for output in 0..N {
                    let before = outputs[output][at].get();
                    moved[output % 2] = simd.mul_add_e_f32s(errors[output], before, moved[output % 2]);
                    outputs[output][at].set(simd.mul_add_e_f32s(errors[output], value, before));
                }
                cell.set(simd.add_f32s(moved[0], moved[1]));
            }
            return;
        }
        let errors: [_; N] = array::from_fn(|output| &self.errors[output * count..][..count]);
        for at in 0..width {
            let mut before = [zero; N];
            let mut moves = [zero; N];
            for output in 0..N {
                before[output] = outputs[output][at].get();
            }
            for input in 0..count {
                let cell = &inputs[input][at];
                let value = cell.get();
                let mut moved = cell.get();
                for output in 0..N {
                    let error = simd.splat_f32s(errors[output][input]);
                    moves[output] = simd.mul_add_e_f32s(error, value, moves[output]);
                    moved = simd.mul_add_e_f32s(error, before[output], moved);
                }
                cell.set(moved);
            }
            for output in 0..N {
                outputs[output][at].set(simd.add_f32s(outputs[output][at].get(), moves[output]));
            }
        }
    }

    /// The dot products that the last step began with, output by output.
    pub fn dots(&self) -> &[f32] {
        &self.dots[..self.inputs * self.outputs]
    }

    /// The loss that the last step began with, summed over its inputs.
    pub fn loss(&self) -> f64 {
        let softplus = |x: f32| f64::from(x.max(0.0) + (-x.abs()).exp().ln_1p());
        let (observed, noise) = self.dots().split_at(self.inputs);
        observed.iter().map(|&dot| softplus(-dot)).chain(noise.iter().map(|&dot| softplus(dot))).sum()
    }
}

/// The full softmax, whose loss for an input v and an observed word o is −uₒ·v + log Σ exp(u·v).
#[derive(Default)]
pub(super) struct Softmax {
    /// Each word's dot product with the input, as the last step found it.
    pub dots: Vec<f32>,
    /// The probability that each word had.
    pub probabilities: Vec<f32>,
}

impl Softmax {
    /// Draws the input towards the `observed` outputs and away from all the others. Gives the summed loss.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        input: Row<S::f32s>,
        outputs: &SharedRows,
        observed: &[usize],
        rate: f32,
    ) -> f64 {
        self.dots.clear();
        for output in 0..outputs.len() {
            self.dots.push(dot(simd, input, outputs.row(output)));
        }
        let highest = self.dots.iter().copied().fold(f32::MIN, f32::max);
        self.probabilities.resize(outputs.len(), 0.0);
        for (probability, dot) in self.probabilities.iter_mut().zip(&self.dots) {
            // Any smaller, and the steps below would be subnormal numbers, which are slow.
            *probability = exp((dot - highest).max(-40.0));
        }
        let total: f32 = self.probabilities.iter().sum();

        let before = input.to_vec();
        for &output in observed {
            add(simd, rate, outputs.row(output), input);
        }
        for (output, probability) in self.probabilities.iter_mut().enumerate() {
            *probability /= total;
            let error = -rate * observed.len() as f32 * *probability;
            add(simd, error, outputs.row(output), input);
            add(simd, error, &before, outputs.row(output));
        }
        for &output in observed {
            add(simd, rate, &before, outputs.row(output));
        }
        observed.iter().map(|&output| f64::from(highest + total.ln() - self.dots[output])).sum()
    }
}

/// One AdaGrad step on GloVe's ½ · weight · (w·c − target)². Gives that loss.
///
/// The first half of each row is a vector, and the second its sums of squared steps. As in the reference tool, the
/// rate is inside those sums.
#[inline(always)]
pub(super) fn fit<S: Simd>(simd: S, rows: [Row<S::f32s>; 2], target: f32, weight: f32, rate: f32) -> f32 {
    let width = rows[0].len() / 2;
    let [word, context] = [&rows[0][..width], &rows[1][..width]];
    let [word_squares, context_squares] = [&rows[0][width..][..width], &rows[1][width..][..width]];
    let error = dot(simd, word, context) - target;
    let scale = simd.splat_f32s(rate * weight * error);
    for at in 0..width {
        let word_step = simd.mul_f32s(scale, context[at].get());
        let context_step = simd.mul_f32s(scale, word[at].get());
        adagrad(simd, &word[at], &word_squares[at], word_step);
        adagrad(simd, &context[at], &context_squares[at], context_step);
    }
    0.5 * weight * error * error
}

#[inline(always)]
fn adagrad<S: Simd>(simd: S, value: &Cell<S::f32s>, squares: &Cell<S::f32s>, step: S::f32s) {
    value.set(simd.sub_f32s(value.get(), simd.div_f32s(step, simd.sqrt_f32s(squares.get()))));
    squares.set(simd.mul_add_e_f32s(step, step, squares.get()));
}
