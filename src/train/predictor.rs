//! One prediction and what is learnt from it, for each of word2vec's three objectives.

use std::cell::Cell;

use pulp::Simd;

use super::Method;
use super::kernels::{self, NegativeSampling, Softmax};
use super::shared::{Row, SharedRows};

/// One thread's means of taking a step. The trainer and the step-by-step [`Learner`](super::Learner) share it.
pub(super) struct Predictor<'a, S: Simd> {
    simd: S,
    outputs: &'a SharedRows,
    chosen: Vec<Row<'a, S::f32s>>,
    /// CBOW's mean, before and after its step.
    means: Vec<Cell<S::f32s>>,
    pub contrast: NegativeSampling,
    pub softmax: Softmax,
}

impl<'a, S: Simd> Predictor<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, outputs: &'a SharedRows) -> Self {
        let means = kernels::scratch(2 * outputs.width::<S::f32s>());
        Self {
            simd,
            outputs,
            chosen: Vec::new(),
            means,
            contrast: NegativeSampling::default(),
            softmax: Softmax::default(),
        }
    }

    /// Learns to tell the first of some outputs from the others: from each input, or for CBOW from their mean.
    #[inline(always)]
    pub fn against_noise(&mut self, method: Method, inputs: &[Row<S::f32s>], outputs: &[usize], rate: f32) {
        self.chosen.clear();
        for &output in outputs {
            self.chosen.push(self.outputs.row(output));
        }
        if method == Method::Cbow {
            let (before, after) = self.means.split_at(self.means.len() / 2);
            kernels::mean(self.simd, inputs, before);
            kernels::copy(before, after);
            self.contrast.step(self.simd, &[after], &self.chosen, rate);
            kernels::follow(self.simd, inputs, before, after);
        } else {
            self.contrast.step(self.simd, inputs, &self.chosen, rate);
        }
    }

    /// Learns to pick the observed outputs out of them all. Gives the summed loss.
    #[inline(always)]
    pub fn against_all(&mut self, input: Row<S::f32s>, observed: &[usize], rate: f32) -> f64 {
        self.softmax.step(self.simd, input, self.outputs, observed, rate)
    }
}
