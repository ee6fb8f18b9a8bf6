//! The weights of word2vec and fastText: the rows that make each word's vector, and the rows that it predicts.

use std::sync::Arc;

use fastrand::Rng;

use crate::error::Result;
use crate::model::{Model, Ngrams, Sides, Subwords, Vectors, Vocabulary, WordId};
use crate::train::Word2vecPlan;
use crate::train::rows::Rows;

pub(in crate::train) struct Network {
    /// A row for each word, then one for each bucket of n-grams.
    pub(super) inputs: Rows,
    /// A row for each context: a word, or a word on one side.
    pub(super) outputs: Rows,
    ngrams: Option<Ngrams>,
    /// The input rows of every word, end to end, and where each word's start.
    parts: Vec<u32>,
    starts: Vec<usize>,
}

impl Network {
    /// Words start small and random, and all else at zero. So a bucket that no word uses adds nothing to a composed
    /// vector.
    pub fn new(words: &Vocabulary, sides: Sides, plan: &Word2vecPlan, random: &mut Rng) -> Result<Self> {
        let Word2vecPlan { dimensions, ngrams, .. } = *plan;
        let contexts = words.len() * if sides == Sides::Apart { 2 } else { 1 };
        let rows = words.len() + ngrams.map_or(0, |ngrams| ngrams.buckets as usize);
        let advice =
            if ngrams.is_some() { "lower --buckets, --dim or --max-words" } else { "lower --dim or --max-words" };
        Rows::need_room(rows + contexts + words.len() + contexts, dimensions, advice)?;
        let mut inputs = Rows::zeros(rows, dimensions)?;
        let outputs = Rows::zeros(contexts, dimensions)?;
        let mut parts = Vec::new();
        let mut starts = vec![0];
        for word in words.ids() {
            inputs.scatter(word.row(), 1.0 / dimensions as f32, random);
            parts.push(word.0);
            if let Some(ngrams) = ngrams {
                ngrams.each(words.bytes(word), |_, bucket| parts.push(words.len() as u32 + bucket));
            }
            starts.push(parts.len());
        }
        Ok(Self { inputs, outputs, ngrams, parts, starts })
    }

    /// The input rows whose mean is a word's vector. The first is its own.
    #[inline(always)]
    pub(super) fn parts<'a>(&'a self, word: &'a WordId) -> &'a [u32] {
        match self.ngrams {
            Some(_) => &self.parts[self.starts[word.row()]..self.starts[word.row() + 1]],
            None => std::slice::from_ref(&word.0),
        }
    }

    fn words(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many output rows a word has: two if sides are kept apart.
    pub(super) fn contexts_a_word(&self) -> usize {
        self.outputs.len() / self.words()
    }

    pub fn vectors(&self) -> Vectors {
        let dimensions = self.inputs.dimensions();
        let mut values = vec![0.0; self.words() * dimensions];
        for (word, vector) in (0..).map(WordId).zip(values.chunks_mut(dimensions)) {
            let parts = self.parts(&word);
            let share = 1.0 / parts.len() as f32;
            for &part in parts {
                for (sum, value) in vector.iter_mut().zip(self.inputs.row(part as usize)) {
                    *sum += share * value;
                }
            }
        }
        Vectors::new(values, dimensions)
    }

    /// The model with these weights as its parts. It has context vectors if there is one for each word.
    pub fn into_model(self, model: Model) -> Model {
        let words = self.words();
        let dimensions = self.inputs.dimensions();
        let context_vectors = (self.contexts_a_word() == 1).then(|| Arc::new(self.outputs.to_vectors()));
        let vectors = self.vectors();
        let subwords = self.ngrams.and_then(|ngrams| Subwords::new(ngrams, dimensions, self.inputs.into_bytes(words)?));
        Model { context_vectors, subwords: subwords.map(Arc::new), ..model }.with_vectors(vectors)
    }
}
