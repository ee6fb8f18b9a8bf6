//! The weights of word2vec and fastText: the rows that make each word's vector, and the rows that it predicts.

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;

use super::Plan;
use super::shared::SharedRows;
use crate::error::Result;
use crate::model::{Model, Ngrams, Subwords, Vectors, Vocabulary, WordId};

pub(super) struct Network {
    /// A row for each word, then one for each bucket of n-grams.
    pub inputs: SharedRows,
    /// A row for each context: a word, or a word on one side.
    pub outputs: SharedRows,
    dimensions: usize,
    ngrams: Option<Ngrams>,
    /// The input rows of every word, end to end, and where each word's start.
    parts: Vec<u32>,
    starts: Vec<usize>,
}

impl Network {
    /// Words start small and random, and all else at zero. So a bucket that no word uses adds nothing to a composed
    /// vector.
    pub fn new(words: &Vocabulary, contexts: usize, plan: &Plan, random: &mut Rng) -> Result<Self> {
        let Plan { dimensions, ngrams, .. } = *plan;
        let rows = words.len() + ngrams.map_or(0, |ngrams| ngrams.buckets as usize);
        let advice =
            if ngrams.is_some() { "lower --buckets, --dim or --max-words" } else { "lower --dim or --max-words" };
        SharedRows::need_room(rows + contexts + words.len() + contexts, dimensions, advice)?;
        let inputs = SharedRows::zeros(rows, dimensions)?;
        let outputs = SharedRows::zeros(contexts, dimensions)?;
        let mut parts = Vec::new();
        let mut starts = vec![0];
        for word in words.ids() {
            inputs.scatter(word.row(), dimensions, 1.0 / dimensions as f32, random);
            parts.push(word.0);
            if let Some(ngrams) = ngrams {
                ngrams.each(words.bytes(word), |_, bucket| parts.push(words.len() as u32 + bucket));
            }
            starts.push(parts.len());
        }
        Ok(Self { inputs, outputs, dimensions, ngrams, parts, starts })
    }

    /// The input rows whose mean is a word's vector.
    #[inline(always)]
    pub fn parts<'a>(&'a self, word: &'a WordId) -> &'a [u32] {
        match self.ngrams {
            Some(_) => &self.parts[self.starts[word.row()]..self.starts[word.row() + 1]],
            None => std::slice::from_ref(&word.0),
        }
    }

    fn words(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn vectors(&self) -> Vectors {
        let mut values = vec![0.0; self.words() * self.dimensions];
        for (word, vector) in (0..).map(WordId).zip(values.chunks_mut(self.dimensions)) {
            let parts = self.parts(&word);
            let share = 1.0 / parts.len() as f32;
            for &part in parts {
                let row: &[Cell<f32>] = self.inputs.row(part as usize);
                vector.iter_mut().zip(row).for_each(|(sum, value)| *sum += share * value.get());
            }
        }
        Vectors::new(values, self.dimensions)
    }

    /// The output rows, if there is one for each word.
    pub fn context_vectors(&self) -> Option<Vectors> {
        (self.outputs.len() == self.words()).then(|| self.outputs.to_vectors(self.dimensions))
    }

    /// The model with these weights as its parts.
    pub fn into_model(self, model: Model) -> Model {
        let words = self.words();
        let vectors = self.vectors();
        let context_vectors = self.context_vectors();
        let subwords = self
            .ngrams
            .and_then(|ngrams| Subwords::new(ngrams, self.dimensions, self.inputs.into_bytes(words, self.dimensions)?));
        Model { context_vectors: context_vectors.map(Arc::new), subwords: subwords.map(Arc::new), ..model }
            .with_vectors(vectors)
    }
}
