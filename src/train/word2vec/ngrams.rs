//! fastText's n-grams: the rows whose mean is a word's vector.
//!
//! A word has some twenty of them, so reading and writing them for every token would cost far more than learning from
//! it. Words are trained whole instead, as in word2vec, and from time to time they share: each hands how far it has
//! moved to all its parts, and becomes their mean again.

use pulp::Arch;
use rayon::prelude::*;

use super::merge::{Changes, Merger, Move};
use crate::error::Result;
use crate::model::{Ngrams, Subwords, Vocabulary, WordId};
use crate::train::rows::{Rows, prefetch};

/// How much of a correction an n-gram takes if all its words agree on it. It is less than the shards' because a word
/// gets the correction again through each n-gram that it shares. At 1.5, scores on analogies fall by a fourteenth.
const OVERSHOOT: f32 = 0.8;

pub(super) struct NgramRows {
    ngrams: Ngrams,
    /// A row for each word, then one for each bucket of n-grams. A bucket that no word uses stays at zero, and so adds
    /// nothing to a composed vector.
    rows: Rows,
    /// The parts of every word, end to end, and where each word's start. Its own row is its first.
    parts: Vec<u32>,
    starts: Vec<usize>,
    /// The words' vectors as the last sharing left them. During a sharing, how far they have moved since.
    shared: Changes,
    merger: Merger,
}

impl NgramRows {
    /// Parts that are all zero.
    pub fn new(words: &Vocabulary, ngrams: Ngrams, dimensions: usize) -> Result<Self> {
        let rows = Rows::zeros(words.len() + ngrams.buckets as usize, dimensions)?;
        let mut parts = Vec::new();
        let mut starts = vec![0];
        for word in words.ids() {
            parts.push(word.0);
            ngrams.each(words.bytes(word), |_, bucket| parts.push(words.len() as u32 + bucket));
            starts.push(parts.len());
        }
        let shared = Changes { rows: Rows::zeros(words.len(), dimensions)?, are_differences: true, moves: Vec::new() };
        Ok(Self { ngrams, merger: Merger::new(rows.len(), OVERSHOOT), rows, parts, starts, shared })
    }

    fn words(&self) -> usize {
        self.starts.len() - 1
    }

    /// Takes the buckets of a trained model, which has the same n-grams.
    pub fn set_buckets(&mut self, subwords: &Subwords) {
        let words = self.words();
        for bucket in 0..self.ngrams.buckets {
            for (value, old) in self.rows.row_mut(words + bucket as usize).iter_mut().zip(subwords.bucket(bucket)) {
                *value = old;
            }
        }
    }

    /// Sets a word's own row so that the mean of its parts is `vector`.
    pub fn set_word(&mut self, word: WordId, vector: &[f32]) {
        let parts = &self.parts[self.starts[word.row()]..self.starts[word.row() + 1]];
        let mut own: Vec<f32> = vector.iter().map(|value| value * parts.len() as f32).collect();
        for &part in &parts[1..] {
            for (own, value) in own.iter_mut().zip(self.rows.row(part as usize)) {
                *own -= value;
            }
        }
        self.own_row(word).copy_from_slice(&own);
    }

    pub fn own_row(&mut self, word: WordId) -> &mut [f32] {
        self.rows.row_mut(word.row())
    }

    /// Hands what the words have learnt to their parts. As in fastText, a part takes the whole of its word's step,
    /// though where several words move one n-gram their sum is damped.
    pub fn share(&mut self, vectors: &mut Rows) {
        self.shared.moves.clear();
        for word in 0..self.words() {
            let difference = self.shared.rows.row_mut(word);
            if difference == vectors.row(word) {
                continue;
            }
            for (before, now) in difference.iter_mut().zip(vectors.row(word)) {
                *before = now - *before;
            }
            let parts = &self.parts[self.starts[word]..self.starts[word + 1]];
            self.shared.moves.extend(parts.iter().map(|&row| Move { own: word as u32, row }));
        }
        self.merger.merge(&[&self.shared], &mut self.rows);
        self.compose(vectors);
    }

    /// Sets each word's vector to the mean of its parts.
    pub fn compose(&mut self, vectors: &mut Rows) {
        let stride = vectors.stride();
        let Self { rows, parts, starts, shared, .. } = self;
        let row = |part: u32| &rows.values()[part as usize * stride..][..stride];
        let both = vectors.values_mut().par_chunks_mut(stride).zip(shared.rows.values_mut().par_chunks_mut(stride));
        both.enumerate().for_each(|(word, (vector, copy))| {
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    let parts = &parts[starts[word]..starts[word + 1]];
                    for &part in parts {
                        prefetch(row(part));
                    }
                    let share = 1.0 / parts.len() as f32;
                    vector.fill(0.0);
                    for &part in parts {
                        for (sum, value) in vector.iter_mut().zip(row(part)) {
                            *sum += share * value;
                        }
                    }
                    copy.copy_from_slice(vector);
                },
            )
        });
    }

    pub fn into_subwords(self) -> Option<Subwords> {
        let words = self.words();
        Subwords::new(self.ngrams, self.rows.dimensions(), self.rows.into_bytes(words)?)
    }
}
