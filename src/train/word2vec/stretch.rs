//! A piece of the corpus made ready to learn from: thinned, with its noise drawn and its words numbered.

use std::ops::Range;

use fastrand::Rng;
use hashbrown::HashMap;

use super::sampling::{self, NegativeSampler};
use crate::corpus::{Corpus, Slot};
use crate::error::Result;
use crate::model::{Design, WordId};
use crate::train::Word2vecPlan;

/// A piece draws a pool of noise words and goes round it, so that it copies few rows for them. The pool is large
/// enough that each is used no more than this often.
const USES_OF_A_NOISE_WORD: usize = 20;
/// A short piece has a pool of this many, or draws all its noise afresh if it needs fewer.
const LEAST_POOL: usize = 128;

/// A piece of the corpus, with enough on either side to fill its windows.
///
/// Words go by *local* numbers, which are their places in `words`.
#[derive(Default)]
pub(super) struct Stretch {
    /// The distinct words: first those of the text, and then those that are only noise.
    pub words: Vec<WordId>,
    /// How many of them are in the text.
    pub words_in_text: usize,
    /// The tokens that thinning left.
    pub tokens: Vec<u32>,
    /// Where each line or sentence ends among the tokens.
    pub passage_ends: Vec<usize>,
    /// The tokens that belong to the piece itself.
    pub centres: Range<usize>,
    /// The pool of noise words.
    pub noise: Vec<u32>,
    numbers: HashMap<WordId, u32>,
    slots: Vec<Slot>,
    kept: Vec<WordId>,
}

impl Stretch {
    #[inline]
    fn number(&mut self, word: WordId) -> u32 {
        let next = self.words.len() as u32;
        let number = *self.numbers.entry(word).or_insert(next);
        if number == next {
            self.words.push(word);
        }
        number
    }
}

/// Makes stretches of one corpus.
pub(super) struct Reader<'a> {
    corpus: &'a Corpus,
    pub plan: &'a Word2vecPlan,
    noise: NegativeSampler,
    /// Each word's chance of being kept.
    keep: Vec<f32>,
}

impl<'a> Reader<'a> {
    pub fn new(corpus: &'a Corpus, plan: &'a Word2vecPlan) -> Self {
        let frequencies = corpus.frequencies();
        let total = frequencies.iter().sum::<u64>() as f64;
        let keep = |&times: &u64| sampling::keep_probability(times as f64 / total, plan.sample) as f32;
        Self { corpus, plan, noise: NegativeSampler::new(frequencies), keep: frequencies.iter().map(keep).collect() }
    }

    pub fn design(&self) -> &Design {
        &self.corpus.link().design
    }

    /// The slots that are read on either side of a piece. Thinning takes some, so they are more than a window.
    fn margin(&self) -> usize {
        2 * self.design().window
    }

    fn pool(&self, centres: usize) -> usize {
        let draws = centres * self.plan.objective.negative();
        (draws / USES_OF_A_NOISE_WORD).max(LEAST_POOL).min(draws)
    }

    /// The most distinct words in the stretch of a piece of so many slots.
    pub fn most_words(&self, piece: usize) -> usize {
        (piece + 2 * self.margin() + self.pool(piece)).min(self.keep.len())
    }

    /// Fills a stretch with a piece.
    pub fn read(&self, piece: Range<u64>, random: &mut Rng, stretch: &mut Stretch) -> Result<()> {
        self.thin(piece, random, stretch)?;
        stretch.words.clear();
        stretch.numbers.clear();
        stretch.tokens.clear();
        for place in 0..stretch.kept.len() {
            let number = stretch.number(stretch.kept[place]);
            stretch.tokens.push(number);
        }
        stretch.words_in_text = stretch.words.len();
        stretch.noise.clear();
        for _ in 0..self.pool(stretch.centres.len()) {
            let number = stretch.number(self.noise.draw(random));
            stretch.noise.push(number);
        }
        Ok(())
    }

    /// As in word2vec, rare and thinned tokens go before windows are drawn, which brings further words into reach.
    fn thin(&self, piece: Range<u64>, random: &mut Rng, stretch: &mut Stretch) -> Result<()> {
        let Stretch { slots, kept, passage_ends, centres, .. } = stretch;
        let margin = self.margin() as u64;
        let start = piece.start.saturating_sub(margin);
        self.corpus.fetch(start..piece.end + margin, slots)?;
        kept.resize(slots.len(), WordId(0));
        passage_ends.clear();
        *centres = 0..0;
        let mut length = 0;
        for (place, &slot) in (start..).zip(slots.iter()) {
            if let Some(word) = slot.word() {
                // A dropped token is written too, and then written over: a branch on chance could not be predicted.
                kept[length] = word;
                length += usize::from(random.f32() < self.keep[word.row()]);
            } else if slot == Slot::END {
                passage_ends.push(length);
            }
            if place < piece.start {
                centres.start = length;
            }
            if place < piece.end {
                centres.end = length;
            }
        }
        kept.truncate(length);
        passage_ends.push(length);
        Ok(())
    }
}
