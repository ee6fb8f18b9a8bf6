//! The vector of a word in its passage, at any layer of an encoder.

use std::ops::{Range, RangeInclusive};

use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::loaded::{Encoder, damaged};
use super::piece::Piece;
use crate::analysis::models::evaluation::{BenchmarkScore, RatedPair, WordInText, score_pairs};
use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::model::Label;
use crate::{math, text};

/// A text as the network takes it, with the tokens whose mean is wanted.
#[derive(Clone, Debug)]
pub struct Tokens {
    ids: Vec<u32>,
    wanted: Range<usize>,
}

impl Tokens {
    /// The same text, for the mean of all its tokens.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { wanted: 0..self.ids.len(), ..self }
    }
}

/// A word in a passage, as an encoder reads it.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The passage.
    pub passage: WordInText,
    /// The pieces of the word.
    pub pieces: Vec<Label>,
    /// The token that is read in its place, such as `[UNK]`, if the vocabulary cannot spell the word.
    pub unknown: Option<Label>,
    /// The passage's tokens.
    pub tokens: Tokens,
}

impl Encoder {
    /// Reads a passage for its word, or fails if it is too long.
    pub fn occurrence(&self, passage: WordInText) -> Result<Occurrence> {
        let tokens = self.tokens(&passage)?;
        let word = &tokens.ids[tokens.wanted.clone()];
        let pieces = word.iter().map(|&id| self.tokenizer.label(id)).collect();
        let unknown = self.tokenizer.unknown().filter(|id| word.contains(id)).map(|id| self.tokenizer.label(id));
        Ok(Occurrence { passage, pieces, unknown, tokens })
    }

    /// The same, for its tokens alone.
    pub fn tokens(&self, passage: &WordInText) -> Result<Tokens> {
        let pieces = self.tokenizer.pieces(&passage.text)?;
        let capacity = self.shape.positions - self.frame.size();
        if pieces.len() > capacity {
            let [length, most] = [pieces.len(), capacity].map(text::thousands);
            return Err(Error::new(format!("it is {length} tokens long, and this encoder reads at most {most}"))
                .hint("shorten it to the part around the word"));
        }
        let is_wanted = |piece: &Piece| piece.bytes.start < passage.word.end && passage.word.start < piece.bytes.end;
        let ends = pieces.iter().position(is_wanted).zip(pieces.iter().rposition(is_wanted));
        let (first, last) = ends.ok_or_else(|| Error::new("the word has no letter that the encoder reads"))?;
        let ids: Vec<u32> = pieces.iter().map(|piece| piece.id).collect();
        let opening = self.frame.opening.len();
        Ok(Tokens { ids: self.frame.around(&ids), wanted: opening + first..opening + last + 1 })
    }

    /// For each of some layers, a row for each text: the mean of its wanted tokens, at unit length. The last of the
    /// layers must be one that the encoder has.
    pub fn vectors(&self, texts: &[&Tokens], layers: RangeInclusive<usize>, job: &Job) -> Result<Vec<Array2<f64>>> {
        let ids: Vec<&[u32]> = texts.iter().map(|text| &text.ids[..]).collect();
        let mean = |place: usize, states: ArrayView2<f32>| {
            math::unit(states.slice(s![texts[place].wanted.clone(), ..]).mapv(f64::from).sum_axis(Axis(0)))
        };
        let mut all = vec![Array2::zeros((texts.len(), self.shape.width)); layers.clone().count()];
        for (row, means) in self.run(&ids, layers, job, mean)?.into_iter().enumerate() {
            for (vectors, mean) in all.iter_mut().zip(means) {
                vectors.row_mut(row).assign(&mean.ok_or_else(damaged)?);
            }
        }
        Ok(all)
    }

    /// The same at one layer.
    pub fn vectors_at(&self, texts: &[&Tokens], layer: usize, job: &Job) -> Result<Array2<f64>> {
        Ok(self.vectors(texts, layer..=layer, job)?.swap_remove(0))
    }

    /// Scores pairs by the cosine of their words in their passages. A pair with no passages, or one that is too
    /// long, is skipped.
    pub fn score(&self, name: &str, pairs: &[RatedPair], layer: usize, job: &Job) -> Result<BenchmarkScore> {
        let read = |pair: &RatedPair| {
            let [first, second] = pair.passages.as_ref()?;
            Some([self.tokens(first).ok()?, self.tokens(second).ok()?])
        };
        let read: Vec<Option<[Tokens; 2]>> = pairs.par_iter().map(read).collect();
        let texts: Vec<&Tokens> = read.iter().flatten().flatten().collect();
        job.begin(format!("encoding {name}"), Some(texts.len() as u64), Unit::Items("passages"));
        let vectors = self.vectors_at(&texts, layer, job)?;
        let mut cosines = vectors.axis_chunks_iter(Axis(0), 2).map(|pair| pair.row(0).dot(&pair.row(1)));
        // Only the pairs that could be read have a cosine.
        let mut read = read.iter();
        score_pairs(name, pairs, |_| Ok(read.next().and_then(Option::as_ref).and_then(|_| cosines.next())), job)
    }
}
