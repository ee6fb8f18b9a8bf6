//! Training one step at a time, with the working shown.

use std::sync::Arc;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};

use super::kernels;
use super::network::Network;
use super::predictor::Predictor;
use super::sampling::NegativeSampler;
use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::model::{Sides, Vectors, Vocabulary, WordId};
use crate::train::{Objective, Plan, Word2vecPlan};

/// Skip-gram or CBOW in slow motion. Each step runs the update that [`train`](crate::train::train) runs.
///
/// The same corpus, plan and steps always give the same vectors, so an earlier state is reached by starting again.
pub struct Learner {
    words: Arc<Vocabulary>,
    plan: Word2vecPlan,
    network: Network,
    noise: NegativeSampler,
    random: Rng,
}

/// What one step saw, before it moved anything.
#[derive(Clone, Debug, PartialEq)]
pub struct SgdStep {
    /// The observed word and then each noise word; under the softmax, every word in row order.
    pub scores: Vec<WordScore>,
    /// The loss, in nats.
    pub loss: f64,
}

/// How one word's context vector scored against the input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordScore {
    /// The word.
    pub word: WordId,
    /// Whether it is the word to predict.
    pub observed: bool,
    /// The dot product.
    pub dot: f64,
    /// The sigmoid of that, or its share of the softmax.
    pub probability: f64,
}

impl Learner {
    /// An untrained model of a corpus's words. The plan must be one of word2vec, with no n-grams.
    ///
    /// Both vectors of each word start at random in the unit square or cube, where they can be told apart on a plot.
    pub fn new(corpus: &Corpus, plan: Plan) -> Result<Self> {
        let Plan::Word2vec(plan @ Word2vecPlan { ngrams: None, .. }) = plan else {
            let error = Error::new("this method cannot be followed step by step");
            return Err(error.hint("choose --method sgns, cbow or softmax"));
        };
        let words = corpus.words().clone();
        let mut random = Rng::with_seed(plan.seed);
        let mut network = Network::new(&words, Sides::Both, &plan, &mut random)?;
        for row in 0..words.len() {
            network.inputs.scatter(row, 0.5, &mut random);
            network.outputs.scatter(row, 0.5, &mut random);
        }
        Ok(Self { words, plan, network, noise: NegativeSampler::new(corpus.frequencies()), random })
    }

    /// The plan's learning rate.
    pub fn rate(&self) -> f64 {
        self.plan.rate
    }

    /// Learns to predict a word from the mean of some inputs: a skip-gram's one target, or CBOW's window.
    /// With no inputs there is nothing to learn.
    pub fn step(&mut self, inputs: &[WordId], predicted: WordId, rate: f64) -> Option<SgdStep> {
        let noise = (0..self.plan.objective.negative()).map(|_| self.noise.draw(&mut self.random));
        let outputs: Vec<_> = std::iter::once(predicted).chain(noise.filter(|&noise| noise != predicted)).collect();
        let step = OneStep { learner: self, inputs, outputs: &outputs, rate: rate as f32 };
        (!inputs.is_empty()).then(|| Arch::new().dispatch(step))
    }

    /// Each word's vector as a target.
    pub fn target_vectors(&self) -> Vectors {
        self.network.vectors()
    }

    /// Each word's vector as a context.
    pub fn context_vectors(&self) -> Vectors {
        self.network.outputs.to_vectors()
    }
}

struct OneStep<'a> {
    learner: &'a mut Learner,
    inputs: &'a [WordId],
    outputs: &'a [WordId],
    rate: f32,
}

impl WithSimd for OneStep<'_> {
    type Output = SgdStep;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> SgdStep {
        let Learner { words, plan, network, .. } = self.learner;
        let input_rows = network.inputs.cells::<S::f32s>();
        let output_rows = network.outputs.cells::<S::f32s>();
        let mut predictor = Predictor::new(simd, input_rows.width());
        let inputs: Vec<_> = self.inputs.iter().map(|word| input_rows.row(word.row())).collect();
        let score = |word, dot: f32, probability: f32| WordScore {
            word,
            observed: word == self.outputs[0],
            dot: dot.into(),
            probability: probability.into(),
        };
        if plan.objective == Objective::Softmax {
            let width = input_rows.width();
            let before = kernels::scratch(width);
            let after = kernels::scratch(width);
            kernels::mean(simd, &inputs, &before);
            kernels::mean(simd, &inputs, &after);
            let loss = predictor.softmax.step(simd, &after, &output_rows, &[self.outputs[0].row()], self.rate);
            kernels::add(simd, -1.0, &before, &after);
            kernels::follow(simd, &inputs, &after);
            let found = words.ids().zip(&predictor.softmax.dots).zip(&predictor.softmax.probabilities);
            SgdStep { scores: found.map(|((word, &dot), &share)| score(word, dot, share)).collect(), loss }
        } else {
            let negative = plan.objective.negative();
            let objective = if inputs.len() > 1 { Objective::Cbow { negative } } else { plan.objective };
            let outputs: Vec<_> = self.outputs.iter().map(|word| output_rows.row(word.row())).collect();
            predictor.against_noise(objective, &inputs, &outputs, self.rate);
            let found =
                self.outputs.iter().enumerate().map(|(output, &word)| (word, predictor.sampling.dot(0, output)));
            let scores = found.map(|(word, dot)| score(word, dot, kernels::sigmoid(dot))).collect();
            SgdStep { scores, loss: predictor.sampling.loss() }
        }
    }
}
