//! Every gradient against finite differences.

use fastrand::Rng;
use pulp::{Arch, Scalar, Simd, WithSimd};

use super::kernels;
use super::predictor::Predictor;
use crate::train::Objective;
use crate::train::rows::Rows;

/// Two registers wide at most, with padding.
const DIMENSIONS: usize = 19;
const INPUTS: usize = 3;
const OUTPUTS: usize = 9;
const RATE: f32 = 1e-3;

/// A loss, with the outputs that one step on it is given.
#[derive(Clone, Copy, Debug)]
struct Case {
    objective: Objective,
    chosen: &'static [usize],
}

impl Case {
    /// The loss as the papers write it, of the input rows followed by the output rows.
    fn loss(self, weights: &[f64]) -> f64 {
        let rows: Vec<_> = weights.chunks(DIMENSIONS).collect();
        let (inputs, outputs) = rows.split_at(INPUTS);
        let dot = |v: &[f64], output: usize| v.iter().zip(outputs[output]).map(|(a, b)| a * b).sum::<f64>();
        let log_sigmoid = |x: f64| -(1.0 + (-x).exp()).ln();
        let sampled = |v: &[f64]| {
            let noise: f64 = self.chosen[1..].iter().map(|&noise| log_sigmoid(-dot(v, noise))).sum();
            -log_sigmoid(dot(v, self.chosen[0])) - noise
        };
        match self.objective {
            Objective::SkipGram { .. } => inputs.iter().map(|input| sampled(input)).sum(),
            Objective::Cbow { .. } => {
                let mean = |at: usize| inputs.iter().map(|row| row[at]).sum::<f64>() / INPUTS as f64;
                sampled(&(0..DIMENSIONS).map(mean).collect::<Vec<_>>())
            }
            Objective::Softmax => {
                let total: f64 = (0..OUTPUTS).map(|output| dot(inputs[0], output).exp()).sum();
                self.chosen.iter().map(|&observed| total.ln() - dot(inputs[0], observed)).sum()
            }
        }
    }
}

struct OneStep<'a> {
    case: Case,
    inputs: &'a mut Rows,
    outputs: &'a mut Rows,
}

impl WithSimd for OneStep<'_> {
    type Output = f64;

    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let Case { objective, chosen } = self.case;
        let inputs = self.inputs.cells::<S::f32s>();
        let outputs = self.outputs.cells::<S::f32s>();
        let mut predictor = Predictor::new(simd, inputs.width());
        if objective == Objective::Softmax {
            return predictor.softmax.step(simd, inputs.row(0), &outputs, chosen, RATE);
        }
        let input_rows: Vec<_> = (0..INPUTS).map(|row| inputs.row(row)).collect();
        let output_rows: Vec<_> = chosen.iter().map(|&row| outputs.row(row)).collect();
        predictor.against_noise(objective, &input_rows, &output_rows, RATE);
        predictor.sampling.loss()
    }
}

fn check_gradient(case: Case, take_step: impl Fn(OneStep) -> f64) {
    let mut random = Rng::with_seed(7);
    let [mut inputs, mut outputs] = [INPUTS, OUTPUTS].map(|rows| {
        let mut matrix = Rows::zeros(rows, DIMENSIONS).unwrap();
        for row in 0..rows {
            matrix.scatter(row, 0.6, &mut random);
        }
        matrix
    });
    let weights = |matrices: [&Rows; 2]| -> Vec<f64> {
        let rows = matrices.into_iter().flat_map(|matrix| (0..matrix.len()).map(|row| matrix.row(row)));
        rows.flatten().map(|&value| value.into()).collect()
    };
    let before = weights([&inputs, &outputs]);
    let reported = take_step(OneStep { case, inputs: &mut inputs, outputs: &mut outputs });
    assert!((reported - case.loss(&before)).abs() < 2e-3, "{case:?}: loss {reported}");
    for (at, after) in weights([&inputs, &outputs]).into_iter().enumerate() {
        let nudged = |by: f64| case.loss(&[&before[..at], &[before[at] + by], &before[at + 1..]].concat());
        let slope = (nudged(1e-6) - nudged(-1e-6)) / 2e-6;
        // The rows of a mean each take the whole of its step.
        let in_a_mean = at < INPUTS * DIMENSIONS && matches!(case.objective, Objective::Cbow { .. });
        let taken = (before[at] - after) / f64::from(RATE) / if in_a_mean { INPUTS as f64 } else { 1.0 };
        assert!((taken - slope).abs() < 1e-3, "{case:?}, weight {at}: took {taken}, slope {slope}");
    }
}

#[test]
fn every_step_follows_the_gradient_that_finite_differences_give() {
    let cases = [
        Case { objective: Objective::SkipGram { negative: 5 }, chosen: &[4, 1, 2, 2, 8, 0] },
        Case { objective: Objective::SkipGram { negative: 0 }, chosen: &[4] },
        Case { objective: Objective::Cbow { negative: 7 }, chosen: &[4, 1, 2, 3, 8, 0, 5, 6] },
        Case { objective: Objective::Cbow { negative: 2 }, chosen: &[0, 1, 1] },
        Case { objective: Objective::Softmax, chosen: &[3, 5, 5] },
    ];
    for case in cases {
        check_gradient(case, |step| Arch::new().dispatch(step));
        check_gradient(case, |step| step.with_simd(Scalar));
    }
}

#[test]
fn the_sigmoid_is_right_to_five_places_everywhere() {
    for x in (-2000..2000).map(|step| step as f32 / 16.0) {
        assert!((f64::from(kernels::sigmoid(x)) - 1.0 / (1.0 + f64::from(-x).exp())).abs() < 1e-5);
    }
}
