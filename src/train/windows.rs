//! Skip-gram, CBOW and fastText: sliding a window over the corpus and learning from each place.
//!
//! A token's vector is copied into a ring when the window reaches it, learns there, and is written back when the window
//! has passed. So the shared matrix is touched twice for each token, however wide the window and however many n-grams
//! make up the vector.

use std::cell::Cell;
use std::ops::Range;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};

use super::driver::{Loss, Piece, Trainer};
use super::network::Network;
use super::predictor::Predictor;
use super::sampling::{self, NegativeSampler};
use super::shared::Row;
use super::{Method, Plan, kernels};
use crate::corpus::{Corpus, Side, Slot};
use crate::error::Result;
use crate::job::Job;
use crate::model::{Design, Sides, Vectors, WordId};

/// How many slots a thread takes at a time. Small pieces in a shuffled order mix the corpus's topics.
pub(super) const PIECE: u64 = 512;
/// How many places ahead rows are fetched into the cache.
const AHEAD: usize = 2;
/// The loss is measured on only the first so many pairs of a piece, since its logarithms cost more than the step.
const MEASURED: usize = 24;

pub(super) struct Windows<'a> {
    corpus: &'a Corpus,
    plan: &'a Plan,
    noise: NegativeSampler,
    /// Each word's chance of being kept.
    keep: Vec<f32>,
    pub network: Network,
}

/// A piece of the corpus after thinning, with enough on either side to fill its windows.
#[derive(Default)]
struct Stretch {
    words: Vec<WordId>,
    /// For each word, the places of its passage.
    passages: Vec<Range<usize>>,
    /// The places that belong to the piece.
    centres: Range<usize>,
    /// The noise words of each centre in turn.
    noise: Vec<WordId>,
}

impl<'a> Windows<'a> {
    pub fn new(corpus: &'a Corpus, plan: &'a Plan, random: &mut Rng) -> Result<Self> {
        let words = corpus.words();
        let frequencies = corpus.frequencies();
        let total = frequencies.iter().sum::<u64>() as f64;
        let keep =
            frequencies.iter().map(|&times| sampling::keep_probability(times as f64 / total, plan.sample) as f32);
        let contexts = words.len() * if corpus.link().design.sides == Sides::Apart { 2 } else { 1 };
        let network = Network::new(words, contexts, plan, random)?;
        Ok(Self { corpus, plan, noise: NegativeSampler::new(frequencies), keep: keep.collect(), network })
    }

    fn design(&self) -> &Design {
        &self.corpus.link().design
    }

    /// As in word2vec, rare and thinned tokens go before windows are drawn, which brings further words into reach.
    fn stretch(&self, piece: &mut Piece) -> Result<Stretch> {
        let margin = 2 * self.design().window as u64;
        let mut slots = Vec::new();
        let mut stretch = Stretch::default();
        let start = piece.units.start.saturating_sub(margin);
        self.corpus.fetch(start..piece.units.end + margin, &mut slots)?;
        for (place, &slot) in (start..).zip(slots.iter().chain([&Slot::END])) {
            if let Some(word) = slot.word().filter(|word| piece.random.f32() < self.keep[word.row()]) {
                stretch.words.push(word);
                stretch.centres.start += usize::from(place < piece.units.start);
                stretch.centres.end += usize::from(place < piece.units.end);
            } else if slot == Slot::END {
                stretch.passages.resize(stretch.words.len(), stretch.passages.len()..stretch.words.len());
            }
        }
        let draws = stretch.centres.len() * self.plan.negative;
        stretch.noise.extend((0..draws).map(|_| self.noise.draw(&mut piece.random)));
        Ok(stretch)
    }

    /// The output row for a word that stands on one side of whatever predicts it.
    #[inline(always)]
    fn output(&self, word: WordId, side: Side) -> usize {
        if self.design().sides == Sides::Apart { 2 * word.row() + side as usize } else { word.row() }
    }

    /// The places before and after a centre that its window holds.
    #[inline(always)]
    fn reach(&self, centre: usize, passage: &Range<usize>, random: &mut Rng) -> [Range<usize>; 2] {
        let width = sampling::draw_width(self.plan.reach, self.design().window, random);
        // With shared negatives the window's words are the targets and the centre is their context, so sides swap.
        let sides = match self.plan.method {
            Method::Sgns | Method::FastText => [Side::Right, Side::Left],
            _ => [Side::Left, Side::Right],
        };
        let [before, after] = sides.map(|side| side.reach(self.design()).min(width));
        [centre.saturating_sub(before).max(passage.start)..centre, centre + 1..passage.end.min(centre + 1 + after)]
    }
}

impl Trainer for Windows<'_> {
    fn units(&self) -> (u64, &'static str) {
        (self.corpus.slots(), "tokens")
    }

    fn untrained_loss(&self) -> f64 {
        match self.plan.method {
            Method::Softmax => (self.network.outputs.len() as f64).ln(),
            _ => (1 + self.plan.negative) as f64 * std::f64::consts::LN_2,
        }
    }

    fn learn(&self, mut piece: Piece, job: &Job) -> Result<Loss> {
        let stretch = self.stretch(&mut piece)?;
        let rate = self.plan.rate as f32 * (1.0 - piece.progress).max(1e-4);
        Ok(Arch::new().dispatch(Slide { trainer: self, stretch: &stretch, rate, random: piece.random, job }))
    }

    fn vectors(&self) -> Vectors {
        self.network.vectors()
    }
}

/// The vectors of the tokens that the window can reach, each beside the value that it entered with.
struct Ring<'a, V> {
    cells: &'a [Cell<V>],
    width: usize,
    mask: usize,
}

impl<'a, V> Ring<'a, V> {
    #[inline(always)]
    fn rows(&self, place: usize) -> (Row<'a, V>, Row<'a, V>) {
        self.cells[2 * (place & self.mask) * self.width..][..2 * self.width].split_at(self.width)
    }
}

/// One pass of the window over a stretch.
struct Slide<'a> {
    trainer: &'a Windows<'a>,
    stretch: &'a Stretch,
    rate: f32,
    random: Rng,
    job: &'a Job,
}

impl<'a> Slide<'a> {
    #[inline(always)]
    fn noise(&self, centre: usize) -> &'a [WordId] {
        let negative = self.trainer.plan.negative;
        &self.stretch.noise[(centre - self.stretch.centres.start) * negative..][..negative]
    }

    #[inline(always)]
    fn gather_parts<V: bytemuck::Pod>(&self, place: usize, rows: &mut Vec<Row<'a, V>>) {
        let network = &self.trainer.network;
        rows.clear();
        for &part in network.parts(&self.stretch.words[place]) {
            rows.push(network.inputs.row(part as usize));
        }
    }

    #[inline(always)]
    fn prefetch(&self, entering: usize, centre: usize) {
        let trainer = self.trainer;
        let stretch = self.stretch;
        for &part in stretch.words.get(entering).map_or(&[][..], |word| trainer.network.parts(word)) {
            trainer.network.inputs.prefetch(part as usize);
        }
        if stretch.centres.contains(&centre) {
            for &word in self.noise(centre).iter().chain([&stretch.words[centre]]) {
                trainer.network.outputs.prefetch(trainer.output(word, Side::Left));
            }
        }
    }
}

impl WithSimd for Slide<'_> {
    type Output = Loss;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Loss {
        let trainer = self.trainer;
        let Stretch { words, passages, centres, .. } = self.stretch;
        let method = trainer.plan.method;
        let window = trainer.design().window;
        let apart = trainer.design().sides == Sides::Apart;
        let width = trainer.network.inputs.width::<S::f32s>();
        let length = (2 * window + 1).min(words.len()).next_power_of_two();
        let cells = kernels::scratch(2 * length * width);
        let ring = Ring { cells: &cells, width, mask: length - 1 };
        let mut predictor = Predictor::new(simd, &trainer.network.outputs);
        let mut parts = Vec::new();
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        let mut loss = Loss::default();

        // At each turn a token enters the ring, the one a window behind it is the centre, and the one behind that leaves.
        for entering in 0..words.len() + 2 * window {
            self.prefetch(entering + AHEAD, (entering + AHEAD).wrapping_sub(window));
            if entering < words.len() {
                let (current, original) = ring.rows(entering);
                self.gather_parts(entering, &mut parts);
                kernels::mean(simd, &parts, original);
                kernels::copy(original, current);
            }
            let centre = entering.wrapping_sub(window);
            if centres.contains(&centre) && !self.job.is_cancelled() {
                let [before, after] = trainer.reach(centre, &passages[centre], &mut self.random);
                if method == Method::Softmax {
                    outputs.clear();
                    outputs.extend(before.map(|place| trainer.output(words[place], Side::Left)));
                    outputs.extend(after.map(|place| trainer.output(words[place], Side::Right)));
                    loss.add(predictor.against_all(ring.rows(centre).0, &outputs, self.rate), outputs.len());
                } else {
                    inputs.clear();
                    for (places, side) in [(before, Side::Right), (after, Side::Left)] {
                        for place in places {
                            inputs.push(ring.rows(place).0);
                        }
                        // Sides that are not kept apart make one step together.
                        if inputs.is_empty() || (side == Side::Right && !apart) {
                            continue;
                        }
                        outputs.clear();
                        outputs.push(trainer.output(words[centre], side));
                        for &noise in self.noise(centre).iter().filter(|&&noise| noise != words[centre]) {
                            outputs.push(trainer.output(noise, side));
                        }
                        predictor.against_noise(method, &inputs, &outputs, self.rate);
                        if loss.examples < MEASURED {
                            loss.add(predictor.contrast.loss(), if method == Method::Cbow { 1 } else { inputs.len() });
                        }
                        inputs.clear();
                    }
                }
            }
            if let Some(leaving) = entering.checked_sub(2 * window) {
                let (current, original) = ring.rows(leaving);
                self.gather_parts(leaving, &mut parts);
                kernels::follow(simd, &parts, original, current);
            }
        }
        loss
    }
}
