//! Skip-gram, CBOW and fastText: sliding a window over the corpus and learning from each place.
//!
//! The corpus is cut into pieces, which each epoch takes in a new order. In a round, each of a fixed number of
//! [`Shard`]s takes a piece, copies the rows that it needs and trains on its copies. Then what they changed is added to
//! the network, in the order of the shards. Nothing is shared while it is written, so there is no lock and no race.

mod kernels;
mod learner;
mod merge;
mod network;
mod ngrams;
mod predictor;
mod sampling;
mod shard;
mod stretch;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use self::learner::{Learner, SgdStep, WordScore};
use self::merge::Merger;
pub(super) use self::network::Network;
pub use self::sampling::{NOISE_POWER, keep_probability, noise_distribution};
use self::shard::Shard;
use self::stretch::Reader;
use super::driver::{Loss, Round, Schedule, Trainer};
use super::random::{Shuffle, Stream};
use super::{Objective, Word2vecPlan};
use crate::corpus::Corpus;
use crate::error::Result;
use crate::job::Job;
use crate::model::Vectors;

/// The most slots in a piece. A longer piece meets its words more often for each time that it copies them.
const PIECE: u64 = 2048;
/// A small corpus is cut into this many pieces, so that a round is still a small part of it.
const FEWEST_PIECES: u64 = 128;
/// The most shards in a round, and so the most threads that can work.
const SHARDS: u64 = 16;
/// A corpus gets one shard for each so many slots. Shards of a smaller one would all move the same few rows.
const SLOTS_A_SHARD: u64 = 2000;

/// How many times over a correction is made if every shard agrees on it. Past 2, a row that each shard had put right
/// would end further out on the other side. At 1, CBOW learns measurably less.
const OVERSHOOT: f32 = 1.5;

/// fastText's words share with their n-grams after so many slots for each word of the vocabulary, since that is what
/// the cost of sharing follows.
const SLOTS_BETWEEN_SHARINGS: u64 = 8;

pub(super) struct Word2vec<'a> {
    plan: &'a Word2vecPlan,
    reader: Reader<'a>,
    /// The slots in the corpus, and in a piece.
    slots: u64,
    piece: u64,
    shards: Vec<Shard>,
    input_merger: Merger,
    output_merger: Merger,
    network: Network,
}

impl<'a> Word2vec<'a> {
    pub fn new(corpus: &'a Corpus, plan: &'a Word2vecPlan, network: Network) -> Result<Self> {
        let slots = corpus.slots();
        let piece = slots.div_ceil(FEWEST_PIECES).clamp(1, PIECE);
        let reader = Reader::new(corpus, plan);
        let shards = (slots / SLOTS_A_SHARD).clamp(1, SHARDS) as usize;
        let shards = Shard::several(shards, &reader, piece as usize, &network)?;
        let input_merger = Merger::new(network.inputs.len(), OVERSHOOT);
        let output_merger = Merger::new(network.outputs.len(), OVERSHOOT);
        Ok(Self { plan, reader, slots, piece, shards, input_merger, output_merger, network })
    }

    pub fn into_network(self) -> Network {
        self.network
    }

    fn pieces(&self) -> u64 {
        self.slots.div_ceil(self.piece)
    }
}

impl Trainer for Word2vec<'_> {
    fn schedule(&self) -> Schedule {
        Schedule {
            epochs: self.plan.epochs,
            rounds: self.pieces().div_ceil(self.shards.len() as u64),
            tasks: self.shards.len(),
            units: self.slots,
            unit: "tokens",
            rate: self.plan.rate,
        }
    }

    fn untrained_loss(&self) -> f64 {
        match self.plan.objective {
            Objective::Softmax => (self.network.outputs.len() as f64).ln(),
            sampled => (1 + sampled.negative()) as f64 * std::f64::consts::LN_2,
        }
    }

    fn learn(&mut self, Round { epoch, index, progress }: Round, job: &Job) -> Result<Loss> {
        let seed = self.plan.seed;
        let rate = self.plan.rate as f32 * (1.0 - progress).max(1e-4);
        let order = Shuffle::new(self.pieces(), &mut Stream::Order { epoch }.of(seed));
        let first = index * self.shards.len() as u64;
        // The last round of an epoch may have too few pieces for every shard.
        let busy = self.shards.len().min((self.pieces() - first) as usize);
        let shards = &mut self.shards[..busy];

        let learn_piece = |(place, shard): (usize, &mut Shard)| {
            let task = first + place as u64;
            let start = order.get(task) * self.piece;
            let end = self.slots.min(start + self.piece);
            let mut random = Stream::Task { epoch, task }.of(seed);
            let loss = shard.learn(&self.reader, start..end, &self.network, rate, &mut random, job)?;
            job.advance(end - start).map(|()| loss)
        };
        let losses: Result<Vec<Loss>> = shards.par_iter_mut().with_max_len(1).enumerate().map(learn_piece).collect();
        let loss = Loss::total(losses?);

        let inputs: Vec<_> = shards.iter().map(|shard| &shard.inputs).collect();
        let outputs: Vec<_> = shards.iter().map(|shard| &shard.outputs).collect();
        rayon::join(
            || self.input_merger.merge(&inputs, &mut self.network.inputs),
            || self.output_merger.merge(&outputs, &mut self.network.outputs),
        );

        let slots_a_round = self.piece * self.shards.len() as u64;
        let interval = (SLOTS_BETWEEN_SHARINGS * self.network.inputs.len() as u64).div_ceil(slots_a_round);
        // They are counted from the end of the epoch, so that a run ends with one.
        if (self.schedule().rounds - 1 - index).is_multiple_of(interval) {
            self.network.share();
        }
        Ok(loss)
    }

    fn vectors(&self) -> Vectors {
        self.network.vectors()
    }
}
