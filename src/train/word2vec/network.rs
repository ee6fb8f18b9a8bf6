//! The weights of word2vec and fastText: each word's vector, and the rows that it predicts.

use std::sync::Arc;

use fastrand::Rng;

use super::ngrams::NgramRows;
use crate::error::Result;
use crate::model::{Model, Sides, Vectors, Vocabulary};
use crate::train::Word2vecPlan;
use crate::train::rows::Rows;
use crate::train::start::Start;

pub(in crate::train) struct Network {
    /// A row for each word.
    pub(super) inputs: Rows,
    /// A row for each context: a word, or a word on one side.
    pub(super) outputs: Rows,
    /// In fastText, the parts that the inputs are made of.
    ngrams: Option<NgramRows>,
}

impl Network {
    /// Words start small and random, and all else at zero.
    pub fn new(words: &Vocabulary, sides: Sides, plan: &Word2vecPlan, random: &mut Rng) -> Result<Self> {
        let dimensions = plan.dimensions;
        let contexts = words.len() * if sides == Sides::Apart { 2 } else { 1 };
        // The model's vectors are copied out at the end, which doubles them.
        let rows = 2 * (words.len() + contexts);
        match plan.ngrams {
            Some(ngrams) => {
                let rows = rows + 2 * words.len() + ngrams.buckets as usize;
                Rows::need_room(rows, dimensions, "lower --buckets, --dim or --max-words")?;
            }
            None => Rows::need_room(rows, dimensions, "lower --dim or --max-words")?,
        }
        let mut inputs = Rows::zeros(words.len(), dimensions)?;
        for word in 0..words.len() {
            inputs.scatter(word, 1.0 / dimensions as f32, random);
        }
        let mut ngrams = plan.ngrams.map(|ngrams| NgramRows::new(words, ngrams, dimensions)).transpose()?;
        if let Some(ngrams) = &mut ngrams {
            for word in words.ids() {
                ngrams.own_row(word).copy_from_slice(inputs.row(word.row()));
            }
            ngrams.compose(&mut inputs);
        }
        Ok(Self { inputs, outputs: Rows::zeros(contexts, dimensions)?, ngrams })
    }

    /// Gives the words that a trained model knows their vectors from it. In fastText, a new word starts from its n-grams.
    pub fn resume(&mut self, words: &Vocabulary, start: &Start) {
        if let Some((ngrams, subwords)) = self.ngrams.as_mut().zip(start.model().subwords.as_ref()) {
            ngrams.set_buckets(subwords);
        }
        for (word, old) in start.known(words) {
            let vector = start.vector(old);
            match &mut self.ngrams {
                Some(ngrams) => ngrams.set_word(word, &vector),
                None => self.inputs.row_mut(word.row()).copy_from_slice(&vector),
            }
            if self.contexts_a_word() == 1 {
                self.outputs.row_mut(word.row()).copy_from_slice(&start.context(old, false));
            }
        }
        if let Some(ngrams) = &mut self.ngrams {
            ngrams.compose(&mut self.inputs);
        }
    }

    /// How many output rows a word has: two if sides are kept apart.
    pub(super) fn contexts_a_word(&self) -> usize {
        self.outputs.len() / self.inputs.len()
    }

    /// Lets the words' n-grams, if they have any, catch up with them.
    pub(super) fn share(&mut self) {
        if let Some(ngrams) = &mut self.ngrams {
            ngrams.share(&mut self.inputs);
        }
    }

    pub fn vectors(&self) -> Vectors {
        self.inputs.to_vectors()
    }

    /// The model with these weights as its parts. It has context vectors if there is one for each word.
    pub fn into_model(self, mut model: Model) -> Model {
        let has_context_vectors = self.contexts_a_word() == 1;
        let Self { inputs, outputs, ngrams } = self;
        model.subwords = ngrams.and_then(NgramRows::into_subwords).map(Arc::new);
        model.context_vectors = has_context_vectors.then(|| Arc::new(outputs.to_vectors()));
        drop(outputs);
        model.with_vectors(inputs.to_vectors())
    }
}
