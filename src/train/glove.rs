//! GloVe (Pennington et al. 2014): fitting w·c + b + b′ to the logarithm of each count.
//!
//! Words and contexts are each dealt into groups, which cuts the table into blocks. A round takes blocks that share no
//! word and no context (Gemulla et al. 2011), so they are fitted at once just as they would be in turn.

use std::sync::Arc;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::GlovePlan;
use super::driver::{Loss, Round, Schedule, Trainer};
use super::random::{Shuffle, Stream};
use super::rows::{Row, Rows};
use super::start::Start;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::sparse::SparseRows;
use crate::memory;
use crate::model::{Facts, Model, Vectors, Vocabulary};

/// The most groups, and so the most threads that can work. With many, a block's rows stay in the cache.
const GROUPS: usize = 64;
/// A small table gets fewer groups, so that a block has at least about this many cells.
const CELLS_A_BLOCK: usize = 256;
/// The passes that fit the biases alone, when going on from a trained model.
const BIAS_EPOCHS: usize = 2;
/// The power in [`glove_weight`].
const WEIGHT_POWER: f64 = 0.75;

/// How much a cell matters: f(X) = min(1, (X / xmax)^0.75).
pub fn glove_weight(count: f64, x_max: f64) -> f64 {
    (count / x_max).powf(WEIGHT_POWER).min(1.0)
}

/// A cell. Its word and context are rows of their groups.
#[derive(Clone, Copy)]
struct Example {
    word: u32,
    context: u32,
    log_count: f32,
    weight: f32,
}

/// What a word or context has besides its vector.
#[derive(Clone, Copy)]
struct Scalars {
    bias: f32,
    /// AdaGrad's sums of squared steps. As in the reference tool, they start at 1 and have the rate inside them. Unlike
    /// there, a vector has one sum, the mean of those of its numbers, which spares a root and a division for each.
    bias_squares: f32,
    vector_squares: f32,
}

/// Some words or some contexts. Of n groups, row r of the table is row r / n of group r mod n.
struct Group {
    vectors: Rows,
    scalars: Vec<Scalars>,
}

impl Group {
    /// Groups for so many rows, with small random vectors.
    fn deal(rows: usize, groups: usize, dimensions: usize, random: &mut Rng) -> Result<Vec<Self>> {
        let length = rows.div_ceil(groups);
        let group = |_| {
            let mut vectors = Rows::zeros(length, dimensions)?;
            for row in 0..length {
                vectors.scatter(row, 0.5 / dimensions as f32, random);
            }
            Ok(Self { vectors, scalars: vec![Scalars { bias: 0.0, bias_squares: 1.0, vector_squares: 1.0 }; length] })
        };
        (0..groups).map(group).collect()
    }
}

fn vector(groups: &[Group], row: usize) -> &[f32] {
    groups[row % groups.len()].vectors.row(row / groups.len())
}

fn vector_mut(groups: &mut [Group], row: usize) -> &mut [f32] {
    let count = groups.len();
    groups[row % count].vectors.row_mut(row / count)
}

pub(super) struct Glove<'a> {
    plan: &'a GlovePlan,
    /// The shuffled cells, by the group of their word and then of their context.
    blocks: Vec<Vec<Vec<Example>>>,
    words: Vec<Group>,
    contexts: Vec<Group>,
    height: usize,
    cells: usize,
    /// Whether the contexts are the words themselves, so that each word has two vectors.
    square: bool,
    untrained_loss: f64,
}

impl<'a> Glove<'a> {
    pub fn new(table: &SparseRows, square: bool, plan: &'a GlovePlan, job: &Job) -> Result<Self> {
        let cells = table.stored();
        let height = table.height();
        let advice = "lower --window or --max-words, or raise --min-count";
        memory::need(cells * size_of::<Example>(), "shuffling the counts", advice)?;
        job.begin("shuffling the counts", Some(cells as u64), Unit::Items("cells"));
        let groups = (cells / CELLS_A_BLOCK).isqrt().clamp(1, GROUPS);
        let blocks = (0..groups).into_par_iter().map(|group| blocks_of(table, group, groups, plan, job));
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        let untrained = |example: &Example| f64::from(0.5 * example.weight * example.log_count.powi(2));
        let untrained_loss = blocks.iter().flatten().flatten().map(untrained).sum::<f64>() / cells as f64;

        Rows::need_room(2 * (height + table.width()), plan.dimensions, "lower --dim or --max-words")?;
        let mut random = Stream::Start.of(plan.seed);
        let words = Group::deal(height, groups, plan.dimensions, &mut random)?;
        let contexts = Group::deal(table.width(), groups, plan.dimensions, &mut random)?;
        Ok(Self { plan, blocks, words, contexts, height, cells, square, untrained_loss })
    }

    /// Gives the words that a trained model knows their vectors from it.
    ///
    /// Biases follow the size of the corpus, and a model does not keep them. They are fitted first with the vectors held
    /// still, or the vectors would be bent to make up for them.
    pub fn resume(&mut self, words: &Vocabulary, start: &Start, job: &Job) -> Result<()> {
        for (word, old) in start.known(words) {
            let target = vector_mut(&mut self.words, word.row());
            target.copy_from_slice(&start.vector(old));
            if self.square {
                let context = start.context(old, true);
                for (sum, part) in target.iter_mut().zip(&*context) {
                    *sum -= part;
                }
                vector_mut(&mut self.contexts, word.row()).copy_from_slice(&context);
            }
        }
        job.begin("fitting the biases", Some((BIAS_EPOCHS * self.cells) as u64), Unit::Items("cells"));
        let groups = self.words.len();
        for round in 0..BIAS_EPOCHS * groups {
            self.fit_blocks(round % groups, false, job)?;
        }
        Ok(())
    }

    /// Fits each group of words with the group of contexts that is `offset` further on.
    fn fit_blocks(&mut self, offset: usize, moves_vectors: bool, job: &Job) -> Result<Loss> {
        let groups = self.words.len();
        let mut partners: Vec<&mut Group> = self.contexts.iter_mut().collect();
        partners.rotate_left(offset);
        let rate = self.plan.rate as f32;
        let fit = |(group, (words, contexts)): (usize, (&mut Group, &mut Group))| {
            let examples = &self.blocks[group][(group + offset) % groups];
            let loss = Arch::new().dispatch(Fit { words, contexts, examples, rate, moves_vectors });
            job.advance(examples.len() as u64).map(|()| loss)
        };
        let losses: Result<Vec<Loss>> = self.words.par_iter_mut().zip(partners).enumerate().map(fit).collect();
        Ok(Loss::total(losses?))
    }

    /// The model with w + c as its vectors, as the reference tool gives them, and c as its context vectors.
    pub fn into_model(mut self, mut model: Model) -> Model {
        self.blocks = Vec::new();
        if self.square {
            let values: Vec<f32> = (0..self.height).flat_map(|row| vector(&self.contexts, row)).copied().collect();
            model.context_vectors = Some(Arc::new(Vectors::new(values, self.plan.dimensions)));
        }
        model.facts = Facts { vectors_are_sums: self.square, ..model.facts };
        model.provenance = model.provenance.with("vectors", if self.square { "sum" } else { "target" });
        model.with_vectors(self.vectors())
    }
}

/// The blocks of one group of words.
fn blocks_of(
    table: &SparseRows,
    group: usize,
    groups: usize,
    plan: &GlovePlan,
    job: &Job,
) -> Result<Vec<Vec<Example>>> {
    let rows = (group..table.height()).step_by(groups);
    let place = |column: u32| (column as usize % groups, column / groups as u32);
    let mut sizes = vec![0; groups];
    for (column, _) in rows.clone().flat_map(|row| table.row(row)) {
        sizes[place(column).0] += 1;
    }
    let mut blocks: Vec<Vec<Example>> = sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
    let log_x_max = plan.x_max.ln() as f32;
    for (word, row) in (0..).zip(rows) {
        for (column, count) in table.row(row) {
            let (block, context) = place(column);
            let log_count = (count as f32).ln();
            // This is `glove_weight`, from the logarithm that is at hand.
            let weight = (WEIGHT_POWER as f32 * (log_count - log_x_max)).exp().min(1.0);
            blocks[block].push(Example { word, context, log_count, weight });
        }
    }
    let mut random = Stream::Task { epoch: 0, task: group as u64 }.of(plan.seed);
    for block in &mut blocks {
        random.shuffle(block);
    }
    job.advance(sizes.iter().sum::<usize>() as u64)?;
    Ok(blocks)
}

impl Trainer for Glove<'_> {
    fn schedule(&self) -> Schedule {
        Schedule {
            epochs: self.plan.epochs,
            rounds: self.words.len() as u64,
            tasks: self.words.len(),
            units: self.cells as u64,
            unit: "cells",
            rate: self.plan.rate,
        }
    }

    fn untrained_loss(&self) -> f64 {
        self.untrained_loss
    }

    fn learn(&mut self, round: Round, job: &Job) -> Result<Loss> {
        let order = Shuffle::new(self.words.len() as u64, &mut Stream::Order { epoch: round.epoch }.of(self.plan.seed));
        self.fit_blocks(order.get(round.index) as usize, true, job)
    }

    fn vectors(&self) -> Vectors {
        let mut values = Vec::with_capacity(self.height * self.plan.dimensions);
        for row in 0..self.height {
            let word = vector(&self.words, row);
            if self.square {
                values.extend(word.iter().zip(vector(&self.contexts, row)).map(|(w, c)| w + c));
            } else {
                values.extend_from_slice(word);
            }
        }
        Vectors::new(values, self.plan.dimensions)
    }
}

/// One pass over a block: a step of AdaGrad on ½ · weight · (w·c + b + b′ − ln X)² for each cell.
struct Fit<'a> {
    words: &'a mut Group,
    contexts: &'a mut Group,
    examples: &'a [Example],
    rate: f32,
    moves_vectors: bool,
}

impl WithSimd for Fit<'_> {
    type Output = Loss;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Loss {
        let share = 1.0 / self.words.vectors.dimensions() as f32;
        let words = self.words.vectors.cells::<S::f32s>();
        let contexts = self.contexts.vectors.cells::<S::f32s>();
        let mut loss = Loss::default();
        for example in self.examples {
            let w = words.row(example.word as usize);
            let c = contexts.row(example.context as usize);
            let word = &mut self.words.scalars[example.word as usize];
            let context = &mut self.contexts.scalars[example.context as usize];
            let products = Products::of(simd, w, c);
            let error = products.wc + word.bias + context.bias - example.log_count;
            let step = self.rate * example.weight * error;
            let word_step = simd.splat_f32s(word.learn(step, share * products.cc));
            let context_step = simd.splat_f32s(context.learn(step, share * products.ww));
            if self.moves_vectors {
                for (w, c) in w.iter().zip(c) {
                    let before = w.get();
                    let other = c.get();
                    w.set(simd.mul_add_e_f32s(word_step, other, before));
                    c.set(simd.mul_add_e_f32s(context_step, before, other));
                }
            }
            loss.add(f64::from(0.5 * example.weight * error * error), 1);
        }
        loss
    }
}

impl Scalars {
    /// Steps the bias, and gives the multiple of the other vector that is to be added to this one. `mean_square` is
    /// that of the other vector's numbers.
    #[inline(always)]
    fn learn(&mut self, step: f32, mean_square: f32) -> f32 {
        let multiple = -step / self.vector_squares.sqrt();
        self.bias -= step / self.bias_squares.sqrt();
        self.vector_squares += step * step * mean_square;
        self.bias_squares += step * step;
        multiple
    }
}

/// The dot products of a word's vector w and a context's c.
struct Products {
    wc: f32,
    ww: f32,
    cc: f32,
}

impl Products {
    #[inline(always)]
    fn of<S: Simd>(simd: S, w: Row<S::f32s>, c: Row<S::f32s>) -> Self {
        let mut wc = simd.splat_f32s(0.0);
        let mut ww = wc;
        let mut cc = wc;
        for (w, c) in w.iter().zip(c) {
            wc = simd.mul_add_e_f32s(w.get(), c.get(), wc);
            ww = simd.mul_add_e_f32s(w.get(), w.get(), ww);
            cc = simd.mul_add_e_f32s(c.get(), c.get(), cc);
        }
        Self { wc: simd.reduce_sum_f32s(wc), ww: simd.reduce_sum_f32s(ww), cc: simd.reduce_sum_f32s(cc) }
    }
}

#[cfg(test)]
mod tests {
    use pulp::Scalar;

    use super::*;

    const DIMENSIONS: usize = 19;

    #[test]
    fn the_weight_rises_to_one() {
        assert_eq!([1.0, 16.0, 99.0].map(|count| glove_weight(count, 16.0)), [0.125, 1.0, 1.0]);
    }

    /// The loss as the paper writes it, of w, b, c and b′ end to end, for a count of 7.
    fn loss(weights: &[f64]) -> f64 {
        let (word, context) = weights.split_at(DIMENSIONS + 1);
        let dot: f64 = word.iter().zip(context).take(DIMENSIONS).map(|(w, c)| w * c).sum();
        0.5 * glove_weight(7.0, 10.0) * (dot + word[DIMENSIONS] + context[DIMENSIONS] - 7f64.ln()).powi(2)
    }

    fn check_gradient(take_step: impl Fn(Fit) -> Loss) {
        let plan = GlovePlan { dimensions: DIMENSIONS, epochs: 1, rate: 1e-3, x_max: 10.0, seed: 1 };
        let mut glove = Glove::new(&SparseRows::from_rows([[(0, 7.0)]], 1), true, &plan, &Job::default()).unwrap();
        let mut random = Rng::with_seed(7);
        for group in [&mut glove.words[0], &mut glove.contexts[0]] {
            group.vectors.scatter(0, 0.6, &mut random);
            group.scalars[0].bias = random.f32();
        }
        let weights = |glove: &Glove| -> Vec<f64> {
            let of = |group: &Group| [group.vectors.row(0), &[group.scalars[0].bias]].concat();
            [of(&glove.words[0]), of(&glove.contexts[0])].concat().into_iter().map(f64::from).collect()
        };
        let before = weights(&glove);
        let Glove { words, contexts, blocks, .. } = &mut glove;
        let fit = Fit {
            words: &mut words[0],
            contexts: &mut contexts[0],
            examples: &blocks[0][0],
            rate: 1e-3,
            moves_vectors: true,
        };
        assert!((take_step(fit).sum - loss(&before)).abs() < 1e-5);
        for (at, after) in weights(&glove).into_iter().enumerate() {
            let nudged = |by: f64| loss(&[&before[..at], &[before[at] + by], &before[at + 1..]].concat());
            let slope = (nudged(1e-6) - nudged(-1e-6)) / 2e-6;
            assert!(((before[at] - after) / plan.rate - slope).abs() < 1e-3, "weight {at}");
        }
    }

    #[test]
    fn a_first_step_follows_the_gradient_that_finite_differences_give() {
        check_gradient(|fit| Arch::new().dispatch(fit));
        check_gradient(|fit| fit.with_simd(Scalar));
    }

    #[test]
    fn every_cell_is_in_the_block_of_its_word_and_its_context() {
        let count = |row: usize, column: usize| (1 + 100 * row + column) as f64;
        let rows = (0..70).map(|row| (0..50).map(move |column| (column as u32, count(row, column))));
        let plan = GlovePlan { dimensions: 2, epochs: 1, rate: 0.1, x_max: 10.0, seed: 1 };
        let glove = Glove::new(&SparseRows::from_rows(rows, 50), false, &plan, &Job::default()).unwrap();
        assert_eq!((glove.blocks.len(), glove.blocks.iter().flatten().flatten().count()), (3, 3500));
        for (words, blocks) in glove.blocks.iter().enumerate() {
            for (contexts, block) in blocks.iter().enumerate() {
                for example in block {
                    let expected = count(3 * example.word as usize + words, 3 * example.context as usize + contexts);
                    assert_eq!(f64::from(example.log_count).exp().round(), expected);
                }
            }
        }
    }
}
