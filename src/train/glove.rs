//! GloVe (Pennington et al. 2014): fitting w·c + b + b′ to the logarithm of each count.

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::driver::{Loss, Piece, Trainer};
use super::shared::{LINE, SharedRows};
use super::{Plan, kernels};
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::memory;
use crate::model::{Counts, Facts, Model, Vectors};

/// How many cells a thread takes at a time.
pub(super) const PIECE: u64 = 8192;
/// How many cells ahead rows are fetched into the cache.
const AHEAD: usize = 4;

/// How much a cell matters: f(X) = min(1, (X / xmax)^0.75).
pub fn glove_weight(count: f64, x_max: f64) -> f64 {
    (count / x_max).powf(0.75).min(1.0)
}

#[derive(Clone, Copy)]
struct Example {
    word: u32,
    context: u32,
    log_count: f32,
    weight: f32,
}

/// A word's row is (w, b, 1) and a context's is (c, 1, b′), so that one dot product takes in both biases. AdaGrad's
/// sums follow in the same row, and the sum for each 1 is infinite, which holds it still.
pub(super) struct Glove<'a> {
    plan: &'a Plan,
    examples: Vec<Example>,
    words: SharedRows,
    contexts: SharedRows,
    /// Whether the contexts are the words themselves, so that each word has two vectors.
    square: bool,
    untrained_loss: f64,
}

impl<'a> Glove<'a> {
    pub fn new(counts: &Counts, square: bool, plan: &'a Plan, random: &mut Rng, job: &Job) -> Result<Self> {
        let cells = counts.cells();
        let dimensions = plan.dimensions;
        let advice = "lower --window or --max-words, or raise --min-count";
        memory::need(cells.stored() * size_of::<Example>(), "shuffling the counts", advice)?;
        job.begin("shuffling the counts", None, Unit::Items("cells"));
        let mut examples = Vec::with_capacity(cells.stored());
        for word in 0..cells.height() {
            let example =
                |(context, count)| Example { word: word as u32, context, log_count: 0.0, weight: count as f32 };
            examples.extend(cells.row(word).map(example));
        }
        examples.par_iter_mut().for_each(|example| {
            let count = example.weight;
            example.log_count = count.ln();
            example.weight = glove_weight(count.into(), plan.x_max) as f32;
        });
        for end in (1..examples.len()).rev() {
            if end % (1 << 20) == 0 {
                job.advance(1 << 20)?;
            }
            examples.swap(end, random.usize(..=end));
        }
        let losses = examples.iter().map(|example| f64::from(0.5 * example.weight * example.log_count.powi(2)));
        let untrained_loss = losses.sum::<f64>() / examples.len() as f64;

        let half = (dimensions + 2).next_multiple_of(LINE);
        SharedRows::need_room(cells.height() + cells.width(), 3 * half, "lower --dim or --max-words")?;
        let mut start = |rows: usize, one: usize| -> Result<SharedRows> {
            let matrix = SharedRows::zeros(rows, 2 * half)?;
            for row in 0..rows {
                matrix.scatter(row, dimensions, 0.5 / dimensions as f32, random);
                let (values, squares) = matrix.row::<f32>(row).split_at(half);
                squares.iter().for_each(|square| square.set(1.0));
                values[one].set(1.0);
                squares[one].set(f32::INFINITY);
            }
            Ok(matrix)
        };
        let words = start(cells.height(), dimensions + 1)?;
        let contexts = start(cells.width(), dimensions)?;
        Ok(Self { plan, examples, words, contexts, square, untrained_loss })
    }

    /// The model with w + c as its vectors, as the reference tool gives them, and c as its context vectors.
    pub fn into_model(self, model: Model) -> Model {
        let context_vectors = self.square.then(|| Arc::new(self.contexts.to_vectors(self.plan.dimensions)));
        let provenance = model.provenance.clone().with("vectors", if self.square { "sum" } else { "target" });
        let facts = Facts { vectors_are_sums: self.square, ..model.facts };
        Model { context_vectors, facts, provenance, ..model }.with_vectors(self.vectors())
    }
}

impl Trainer for Glove<'_> {
    fn units(&self) -> (u64, &'static str) {
        (self.examples.len() as u64, "cells")
    }

    fn untrained_loss(&self) -> f64 {
        self.untrained_loss
    }

    fn learn(&self, piece: Piece, _: &Job) -> Result<Loss> {
        let examples = &self.examples[piece.units.start as usize..piece.units.end as usize];
        Ok(Arch::new().dispatch(Fit { glove: self, examples }))
    }

    fn vectors(&self) -> Vectors {
        let dimensions = self.plan.dimensions;
        let mut values = Vec::with_capacity(self.words.len() * dimensions);
        for row in 0..self.words.len() {
            let word: &[Cell<f32>] = &self.words.row(row)[..dimensions];
            if self.square {
                values.extend(word.iter().zip(self.contexts.row::<f32>(row)).map(|(w, c)| w.get() + c.get()));
            } else {
                values.extend(word.iter().map(Cell::get));
            }
        }
        Vectors::new(values, dimensions)
    }
}

struct Fit<'a> {
    glove: &'a Glove<'a>,
    examples: &'a [Example],
}

impl WithSimd for Fit<'_> {
    type Output = Loss;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Loss {
        let Glove { words, contexts, plan, .. } = self.glove;
        let mut loss = Loss::default();
        for (at, example) in self.examples.iter().enumerate() {
            if let Some(next) = self.examples.get(at + AHEAD) {
                words.prefetch(next.word as usize);
                contexts.prefetch(next.context as usize);
            }
            let rows = [words.row(example.word as usize), contexts.row(example.context as usize)];
            loss.add(kernels::fit(simd, rows, example.log_count, example.weight, plan.rate as f32).into(), 1);
        }
        loss
    }
}
