//! The distribution from which negative sampling draws its noise words (Mikolov et al. 2013).

use hashbrown::HashMap;

use crate::error::Result;
use crate::math::spacing;
use crate::model::{Label, Vocabulary, WordId};
use crate::train::noise_distribution;

/// One word's two chances.
pub struct Chance {
    /// The word.
    pub label: Label,
    /// Its place by frequency, from 1.
    pub rank: usize,
    /// How often it occurs.
    pub count: u64,
    /// Its share of the tokens.
    pub share: f64,
    /// Its chance of being drawn.
    pub noise: f64,
}

/// Every word's share of the text, and of the noise.
pub struct NoiseDistribution<'a> {
    words: &'a Vocabulary,
    counts: &'a [u64],
    shares: Vec<f64>,
    noise: Vec<f64>,
    /// The words that occur, the most frequent first.
    ranked: Vec<WordId>,
}

impl<'a> NoiseDistribution<'a> {
    /// The distribution of the words' frequencies raised to a power.
    pub fn new(words: &'a Vocabulary, power: f64) -> Result<Self> {
        let counts = words.need_frequencies()?;
        let mut ranked: Vec<_> = words.ids().filter(|id| counts[id.row()] > 0).collect();
        ranked.sort_by_key(|id| std::cmp::Reverse(counts[id.row()]));
        Ok(Self {
            words,
            counts,
            shares: noise_distribution(counts, 1.0),
            noise: noise_distribution(counts, power),
            ranked,
        })
    }

    /// Whether a word is in the text at all.
    pub fn occurs(&self, id: WordId) -> bool {
        self.counts[id.row()] > 0
    }

    /// The chances of those of some words that occur.
    pub fn at(&self, ids: &[WordId]) -> Vec<Chance> {
        let places: HashMap<WordId, usize> = self.ranked.iter().copied().zip(0..).collect();
        ids.iter().filter_map(|id| places.get(id)).map(|&place| self.chance(place)).collect()
    }

    /// The chances of at most `count` words, from the most frequent to the rarest.
    pub fn across_ranks(&self, count: usize) -> Vec<Chance> {
        spacing::by_logarithm(self.ranked.len(), count).into_iter().map(|place| self.chance(place)).collect()
    }

    fn chance(&self, place: usize) -> Chance {
        let id = self.ranked[place];
        Chance {
            label: self.words.label(id),
            rank: place + 1,
            count: self.counts[id.row()],
            share: self.shares[id.row()],
            noise: self.noise[id.row()],
        }
    }
}
