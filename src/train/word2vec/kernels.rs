//! The SIMD loops of word2vec: one step down the gradient of each loss.
//!
//! Everything here is inlined into a function that pulp has dispatched, which is what gives it the processor's
//! instructions. A closure or iterator adaptor that was not inlined would lose them, so the loops are plain.

use std::cell::Cell;

use bytemuck::Zeroable;
use pulp::Simd;

use crate::train::rows::{Registers, Row};

/// Registers of zeros, to work in.
pub(super) fn scratch<V: Zeroable + Copy>(length: usize) -> Vec<Cell<V>> {
    vec![Cell::new(V::zeroed()); length]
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
const BLOCK: usize = 6;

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
        let row = &row[start..start + N];
        for at in 0..N {
            sums[at] = simd.add_f32s(sums[at], row[at].get());
        }
    }
    for (to, sum) in to[start..start + N].iter().zip(sums) {
        to.set(simd.mul_f32s(sum, share));
    }
}

/// Adds the step of a mean to each of its rows. As in word2vec, each takes the whole step, not its share, so the mean
/// keeps pace however many rows make it.
#[inline(always)]
pub(super) fn follow<S: Simd>(simd: S, rows: &[Row<S::f32s>], step: Row<S::f32s>) {
    let blocks = step.len() / BLOCK;
    for block in 0..blocks {
        follow_in_block::<S, BLOCK>(simd, rows, step, block * BLOCK);
    }
    for at in blocks * BLOCK..step.len() {
        follow_in_block::<S, 1>(simd, rows, step, at);
    }
}

#[inline(always)]
fn follow_in_block<S: Simd, const N: usize>(simd: S, rows: &[Row<S::f32s>], step: Row<S::f32s>, start: usize) {
    let mut steps = [simd.splat_f32s(0.0); N];
    for (held, step) in steps.iter_mut().zip(&step[start..start + N]) {
        *held = step.get();
    }
    for row in rows {
        let row = &row[start..start + N];
        for at in 0..N {
            row[at].set(simd.add_f32s(row[at].get(), steps[at]));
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

/// eˣ to six digits between −40 and 40, in operations that the compiler can vectorise.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number, biased as an exponent is, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    // Past these bounds, the steps that follow from it could be subnormal numbers, which are slow.
    let x = x.clamp(-40.0, 40.0);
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

/// A number for each output of a group, padded to fill a register.
type PerOutput = [f32; 8];

/// Negative sampling (Mikolov et al. 2013), whose loss for an input v is −log σ(u·v) − Σ log σ(−uₙ·v).
///
/// All the inputs of a step share its outputs, which makes it three small matrix products (Ji et al. 2016).
#[derive(Default)]
pub(super) struct NegativeSampling {
    /// For each group of outputs and each input, the dot products as the last step found them.
    dots: Vec<PerOutput>,
    /// For each input, how far it is drawn to each output of the group in hand.
    pulls: Vec<PerOutput>,
    inputs: usize,
    outputs: usize,
}

/// What a step does with an input.
#[derive(Clone, Copy)]
pub(super) enum Inputs<'a, V> {
    /// Each of these is moved.
    Each(&'a [Row<'a, V>]),
    /// The one input is a mean. It is left as it is, and its step is added to `step`.
    Mean { mean: Row<'a, V>, step: Row<'a, V> },
}

impl NegativeSampling {
    /// Draws the inputs towards the first output, which was observed, and away from the others, which are noise.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, inputs: Inputs<S::f32s>, outputs: &[Row<S::f32s>], rate: f32) {
        self.inputs = if let Inputs::Each(rows) = inputs { rows.len() } else { 1 };
        self.outputs = outputs.len();
        let room = self.inputs * outputs.len().div_ceil(GROUP);
        if self.dots.len() < room {
            self.dots.resize(room, PerOutput::default());
            self.pulls.resize(room, PerOutput::default());
        }
        for (group, outputs) in outputs.chunks(GROUP).enumerate() {
            let dots = &mut self.dots[group * self.inputs..][..self.inputs];
            let pulls = &mut self.pulls[..self.inputs];
            let step = GroupStep { inputs, outputs, has_observed: group == 0, rate, dots, pulls };
            match outputs.len() {
                1 => step.take::<S, 1>(simd),
                2 => step.take::<S, 2>(simd),
                3 => step.take::<S, 3>(simd),
                4 => step.take::<S, 4>(simd),
                5 => step.take::<S, 5>(simd),
                _ => step.take::<S, GROUP>(simd),
            }
        }
    }

    /// The dot product of an input and an output, as the last step began.
    pub fn dot(&self, input: usize, output: usize) -> f32 {
        self.dots[output / GROUP * self.inputs + input][output % GROUP]
    }

    /// The loss that the last step began with, summed over its inputs.
    pub fn loss(&self) -> f64 {
        let softplus = |x: f32| f64::from(x.max(0.0) + (-x.abs()).exp().ln_1p());
        let of_input = |input| {
            let noise: f64 = (1..self.outputs).map(|output| softplus(self.dot(input, output))).sum();
            softplus(-self.dot(input, 0)) + noise
        };
        (0..self.inputs).map(of_input).sum()
    }
}

/// The part of a step that concerns one group of outputs.
struct GroupStep<'a, V> {
    inputs: Inputs<'a, V>,
    outputs: &'a [Row<'a, V>],
    /// Whether the first of these outputs is the observed one.
    has_observed: bool,
    rate: f32,
    dots: &'a mut [PerOutput],
    pulls: &'a mut [PerOutput],
}

impl<V: Copy> GroupStep<'_, V> {
    /// Takes the step for a group of `N`.
    ///
    /// Each size is a function of its own, which is what `vectorize` makes. Inlined into the loop over the text, the
    /// rows' addresses would not stay in registers.
    #[inline(always)]
    fn take<S: Simd<f32s = V>, const N: usize>(self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || self.take_inline::<S, N>(simd),
        );
    }

    #[inline(always)]
    fn take_inline<S: Simd<f32s = V>, const N: usize>(mut self, simd: S) {
        // Cutting every row to one length lets the compiler drop the checks of bounds in the loops.
        let width = self.outputs[0].len();
        let mut outputs = [self.outputs[0]; N];
        for (cut, output) in outputs.iter_mut().zip(&self.outputs[..N]) {
            *cut = &output[..width];
        }
        match self.inputs {
            Inputs::Each(inputs) => {
                let (pairs, odd) = inputs.as_chunks::<2>();
                for (&pair, dots) in pairs.iter().zip(self.dots.chunks_exact_mut(2)) {
                    dot_products(simd, pair, outputs, width, dots);
                }
                if let [last] = *odd {
                    dot_products(simd, [last], outputs, width, &mut self.dots[inputs.len() - 1..]);
                }
                self.find_pulls();
                move_each(simd, inputs, outputs, width, self.pulls);
            }
            Inputs::Mean { mean, step } => {
                dot_products(simd, [mean], outputs, width, self.dots);
                self.find_pulls();
                move_mean(simd, mean, step, outputs, width, &self.pulls[0]);
            }
        }
    }

    /// Turns the dot products into pulls: the rate times the label less the sigmoid.
    #[inline(always)]
    fn find_pulls(&mut self) {
        let mut labels = PerOutput::default();
        labels[0] = f32::from(self.has_observed);
        for (pulls, dots) in self.pulls.iter_mut().zip(&*self.dots) {
            let dots = *dots;
            for lane in 0..labels.len() {
                pulls[lane] = self.rate * (labels[lane] - sigmoid(dots[lane]));
            }
        }
    }
}

/// The dot product of each of `M` inputs with each of `N` outputs, which are all `width` long.
#[inline(always)]
fn dot_products<S: Simd, const M: usize, const N: usize>(
    simd: S,
    mut inputs: [Row<S::f32s>; M],
    outputs: [Row<S::f32s>; N],
    width: usize,
    dots: &mut [PerOutput],
) {
    for input in &mut inputs {
        *input = &input[..width];
    }
    let mut sums = [[simd.splat_f32s(0.0); N]; M];
    for at in 0..width {
        for output in 0..N {
            let value = outputs[output][at].get();
            for input in 0..M {
                sums[input][output] = simd.mul_add_e_f32s(inputs[input][at].get(), value, sums[input][output]);
            }
        }
    }
    for (dots, sums) in dots[..M].iter_mut().zip(sums) {
        for output in 0..N {
            dots[output] = simd.reduce_sum_f32s(sums[output]);
        }
    }
}

/// Moves the inputs along the outputs and the outputs along the inputs, by their pulls.
#[inline(always)]
fn move_each<S: Simd, const N: usize>(
    simd: S,
    inputs: &[Row<S::f32s>],
    outputs: [Row<S::f32s>; N],
    width: usize,
    pulls: &[PerOutput],
) {
    let zero = simd.splat_f32s(0.0);
    for at in 0..width {
        let mut before = [zero; N];
        let mut moves = [zero; N];
        for output in 0..N {
            before[output] = outputs[output][at].get();
        }
        for (input, pulls) in inputs.iter().zip(pulls) {
            let value = input[at].get();
            let mut moved = value;
            for output in 0..N {
                let pull = simd.splat_f32s(pulls[output]);
                moves[output] = simd.mul_add_e_f32s(pull, value, moves[output]);
                moved = simd.mul_add_e_f32s(pull, before[output], moved);
            }
            input[at].set(moved);
        }
        for output in 0..N {
            outputs[output][at].set(simd.add_f32s(outputs[output][at].get(), moves[output]));
        }
    }
}

/// The same for a mean, whose pulls can stay in registers.
#[inline(always)]
fn move_mean<S: Simd, const N: usize>(
    simd: S,
    mean: Row<S::f32s>,
    step: Row<S::f32s>,
    outputs: [Row<S::f32s>; N],
    width: usize,
    pulls: &PerOutput,
) {
    let mean = &mean[..width];
    let step = &step[..width];
    let mut splats = [simd.splat_f32s(0.0); N];
    for output in 0..N {
        splats[output] = simd.splat_f32s(pulls[output]);
    }
    for at in 0..width {
        let value = mean[at].get();
        let mut moved = step[at].get();
        for output in 0..N {
            let before = outputs[output][at].get();
            moved = simd.mul_add_e_f32s(splats[output], before, moved);
            outputs[output][at].set(simd.mul_add_e_f32s(splats[output], value, before));
        }
        step[at].set(moved);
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
        outputs: &Registers<Cell<S::f32s>>,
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
            *probability = exp(dot - highest);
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
