//! One prediction and what is learnt from it, for each of word2vec's three objectives.

use std::cell::Cell;

use pulp::Simd;

use super::kernels::{self, Inputs, NegativeSampling, Softmax};
use crate::train::Objective;
use crate::train::rows::Row;

/// The means of taking a step. The trainer and the step-by-step [`Learner`](super::Learner) share it.
pub(super) struct Predictor<S: Simd> {
    simd: S,
    /// CBOW's mean, and then its step.
    means: Vec<Cell<S::f32s>>,
    pub sampling: NegativeSampling,
    pub softmax: Softmax,
}

impl<S: Simd> Predictor<S> {
    /// A predictor for rows of `width` registers.
    #[inline(always)]
    pub fn new(simd: S, width: usize) -> Self {
        let means = kernels::scratch(2 * width);
        Self { simd, means, sampling: NegativeSampling::default(), softmax: Softmax::default() }
    }

    /// Learns to tell the first of some outputs from the others: from each input, or for CBOW from their mean.
    #[inline(always)]
    pub fn against_noise(
        &mut self,
        objective: Objective,
        inputs: &[Row<S::f32s>],
        outputs: &[Row<S::f32s>],
        rate: f32,
    ) {
        if let Objective::Cbow { .. } = objective {
            let (mean, step) = self.means.split_at(self.means.len() / 2);
            kernels::mean(self.simd, inputs, mean);
            for register in step {
                register.set(self.simd.splat_f32s(0.0));
            }
            self.sampling.step(self.simd, Inputs::Mean { mean, step }, outputs, rate);
            kernels::follow(self.simd, inputs, step);
        } else {
            self.sampling.step(self.simd, Inputs::Each(inputs), outputs, rate);
        }
    }
}
