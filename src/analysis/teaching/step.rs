//! word2vec in slow motion: a short text learnt in two dimensions, one prediction at a time.

use std::sync::Arc;

use super::typed_text;
use crate::corpus::{self, Corpus, Slot};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::{Vectors, Vocabulary, WordId};
use crate::train::{Learner, Settings, SgdStep};

/// One prediction to learn from.
#[derive(Clone, Debug)]
pub struct Example {
    /// The tokens of its sentence.
    pub sentence: Arc<[WordId]>,
    /// The positions in the window, the centre among them.
    pub window: Vec<usize>,
    /// The positions that predict.
    pub inputs: Vec<usize>,
    /// The position that is predicted.
    pub predicted: usize,
}

impl Example {
    /// The words that predict.
    pub fn input_words(&self) -> Vec<WordId> {
        self.inputs.iter().map(|&position| self.sentence[position]).collect()
    }
}

/// Each word's two vectors.
#[derive(Clone)]
pub struct Positions {
    /// As a target.
    pub targets: Vec<[f64; 2]>,
    /// As a context.
    pub contexts: Vec<[f64; 2]>,
}

impl Positions {
    /// The mean of some words' target vectors.
    pub fn mean(&self, words: &[WordId]) -> [f64; 2] {
        [0, 1].map(|axis| words.iter().map(|word| self.targets[word.row()][axis]).sum::<f64>() / words.len() as f64)
    }

    /// The dot product of that mean with a word's context vector.
    pub fn dot(&self, inputs: &[WordId], context: WordId) -> f64 {
        self.mean(inputs).iter().zip(self.contexts[context.row()]).map(|(a, b)| a * b).sum()
    }
}

/// One step, with the vectors on either side of it.
#[derive(Clone)]
pub struct RecordedStep {
    /// The words.
    pub words: Arc<Vocabulary>,
    /// Its number, from 1.
    pub number: usize,
    /// The number of steps in one pass over the text.
    pub per_pass: usize,
    /// What was to be predicted.
    pub example: Example,
    /// How the words scored.
    pub step: SgdStep,
    /// The vectors before the update.
    pub before: Positions,
    /// The vectors after it.
    pub after: Positions,
    /// The mean loss of each whole pass so far.
    pub losses: Vec<f64>,
}

/// Goes over a text again and again, in order, at a constant rate, with no token thinned out.
pub struct Stepper {
    learner: Learner,
    words: Arc<Vocabulary>,
    examples: Vec<Example>,
    losses: Vec<f64>,
}

impl Stepper {
    /// An untrained model of a text. With `from_window` the window predicts its centre, as in CBOW; otherwise the
    /// centre predicts each word of its window in turn.
    pub fn new(text: &str, settings: &Settings, from_window: bool, job: &Job) -> Result<Self> {
        let source = Source::held("the text", typed_text::sentences(text)?.join("\n"));
        let corpus = Corpus::read(&[source], &settings.counting, job)?;
        let mut slots = Vec::new();
        corpus.fetch(0..corpus.slots(), &mut slots)?;
        let mut examples = Vec::new();
        for sentence in slots.split(|&slot| slot == Slot::END) {
            let sentence: Arc<[WordId]> = sentence.iter().filter_map(|slot| slot.word()).collect();
            for centre in 0..sentence.len() {
                let others = corpus::window(&settings.counting.design, centre, sentence.len());
                let others: Vec<_> = others.map(|other| other.position).collect();
                let window = [&others[..], &[centre]].concat();
                let example = |inputs, predicted| Example {
                    sentence: sentence.clone(),
                    window: window.clone(),
                    inputs,
                    predicted,
                };
                if !from_window {
                    examples.extend(others.iter().map(|&other| example(vec![centre], other)));
                } else if !others.is_empty() {
                    examples.push(example(others, centre));
                }
            }
        }
        if examples.is_empty() {
            return Err(Error::new("no word of the text has a context").hint("type a sentence of two words or more"));
        }
        let plan = Settings { dimensions: Some(2), ..settings.clone() }.plan(corpus.words().len(), corpus.tokens());
        let learner = Learner::new(&corpus, plan)?;
        let words = corpus.words().clone();
        Ok(Self { learner, words, examples, losses: Vec::new() })
    }

    /// Takes steps up to and including the one with this number, and at least one.
    pub fn go_to(&mut self, number: usize, job: &Job) -> Result<RecordedStep> {
        while self.losses.len() + 1 < number {
            job.check()?;
            self.step()?;
        }
        let before = self.positions();
        let (example, step) = self.step().map(|(example, step)| (example.clone(), step))?;
        let per_pass = self.examples.len();
        let losses =
            self.losses.chunks_exact(per_pass).map(|pass| pass.iter().sum::<f64>() / per_pass as f64).collect();
        let words = self.words.clone();
        let number = self.losses.len();
        Ok(RecordedStep { words, number, per_pass, example, step, before, after: self.positions(), losses })
    }

    fn step(&mut self) -> Result<(&Example, SgdStep)> {
        let example = &self.examples[self.losses.len() % self.examples.len()];
        let rate = self.learner.rate();
        let step = self.learner.step(&example.input_words(), example.sentence[example.predicted], rate);
        // No sound run comes near this: an untrained model's loss is a few nats.
        let step = step.filter(|step| step.loss < 1e4).ok_or_else(|| {
            Error::new(format!("training diverged at step {}", self.losses.len() + 1)).hint("lower --rate")
        })?;
        self.losses.push(step.loss);
        Ok((example, step))
    }

    fn positions(&self) -> Positions {
        let places =
            |vectors: Vectors| self.words.ids().map(|word| vectors.row_f64(word)).map(|row| [row[0], row[1]]).collect();
        Positions { targets: places(self.learner.target_vectors()), contexts: places(self.learner.context_vectors()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::Method;

    #[test]
    fn a_step_raises_the_observed_pair_and_passes_lower_the_loss() {
        let job = Job::default();
        for (method, from_window) in [(Method::Sgns, false), (Method::Cbow, true), (Method::Softmax, true)] {
            let mut stepper = Stepper::new("a b c. d e f.", &method.into(), from_window, &job).unwrap();
            let RecordedStep { example, step, before, after, per_pass, .. } = stepper.go_to(2, &job).unwrap();
            assert_eq!(per_pass, if from_window { 6 } else { 12 });
            let inputs = example.input_words();
            let observed = example.sentence[example.predicted];
            assert!(step.scores.iter().all(|score| (score.dot - before.dot(&inputs, score.word)).abs() < 1e-6));
            assert!(after.dot(&inputs, observed) > before.dot(&inputs, observed));
            let losses = stepper.go_to(100 * per_pass, &job).unwrap().losses;
            assert!(losses[99] < 0.8 * losses[0], "{losses:?}");
        }
    }
}
