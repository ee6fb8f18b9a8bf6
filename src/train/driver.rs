//! What every method that descends a gradient shares: epochs, progress, the loss curve, cancellation and divergence.
//!
//! A run is a sequence of rounds. How the data is cut into rounds, and a round into tasks, depends on the data and the
//! seed alone, and no task sees what another task of its round does. So threads change only how soon a round ends.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::model::{Vectors, Vocabulary};
use crate::text;

/// The most points in a loss curve.
const POINTS: u64 = 100;

/// A method that learns in rounds.
pub(super) trait Trainer: Send {
    /// The size of the run.
    fn schedule(&self) -> Schedule;

    /// The mean loss of a model that knows nothing.
    fn untrained_loss(&self) -> f64;

    /// Learns for one round, on rayon's threads, and advances the job by the units that it has gone over.
    fn learn(&mut self, round: Round, job: &Job) -> Result<Loss>;

    /// The words' vectors as they stand.
    fn vectors(&self) -> Vectors;
}

/// How much a run has to do.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub epochs: usize,
    /// The rounds in an epoch.
    pub rounds: u64,
    /// The most threads that a round can keep busy.
    pub tasks: usize,
    /// The size of an epoch, and what that counts.
    pub units: u64,
    pub unit: &'static str,
    /// The learning rate, which is named if the run diverges.
    pub rate: f64,
}

/// A place in a run.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub epoch: u64,
    /// Which round of its epoch it is.
    pub index: u64,
    /// The share of the whole run that came before it.
    pub progress: f32,
}

/// The losses of some examples.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub sum: f64,
    pub examples: usize,
}

impl Loss {
    pub fn add(&mut self, sum: f64, examples: usize) {
        self.sum += sum;
        self.examples += examples;
    }

    /// The losses of a round's tasks, added in their order.
    pub fn total(losses: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Self::default();
        for loss in losses {
            total.add(loss.sum, loss.examples);
        }
        total
    }
}

/// The mean loss over a stretch of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LossPoint {
    /// How many epochs had passed at its end.
    pub epoch: f64,
    /// The mean loss of a pair.
    pub loss: f64,
}

/// A run as it stands, shown to an observer up to a hundred times.
pub struct TrainingSnapshot<'a> {
    /// How many epochs the run has in all.
    pub epochs: usize,
    /// The length of a vector.
    pub dimensions: usize,
    /// The loss so far.
    pub curve: &'a [LossPoint],
    /// The vocabulary.
    pub words: &'a Arc<Vocabulary>,
    trainer: &'a dyn Trainer,
}

impl TrainingSnapshot<'_> {
    /// A copy of the vectors, which costs a pass over them all.
    pub fn vectors(&self) -> Vectors {
        self.trainer.vectors()
    }
}

/// Whoever watches a run. It is called between rounds, and training waits for it.
pub type Observer<'a> = &'a (dyn Fn(&TrainingSnapshot) + Sync);

/// Who is told of a run.
pub(super) struct Driver<'a> {
    pub words: &'a Arc<Vocabulary>,
    pub dimensions: usize,
    pub job: &'a Job,
    pub observer: Observer<'a>,
}

impl Driver<'_> {
    /// Takes a trainer through all its rounds, and gives the loss curve.
    ///
    /// The threads are a pool of its own, no larger than the caller's, so that queries do not wait behind it.
    pub fn drive(&self, trainer: &mut dyn Trainer) -> Result<Vec<LossPoint>> {
        let threads = rayon::current_num_threads().min(trainer.schedule().tasks);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::new(format!("no threads to train on: {error}")).hint("lower --threads"))?;
        pool.install(|| self.take_rounds(trainer))
    }

    fn take_rounds(&self, trainer: &mut dyn Trainer) -> Result<Vec<LossPoint>> {
        let schedule = trainer.schedule();
        let Schedule { epochs, rounds, .. } = schedule;
        let all_rounds = rounds * epochs as u64;
        self.job.begin("training", Some(schedule.units * epochs as u64), Unit::Items(schedule.unit));
        let mut curve = Vec::new();
        let mut since_last_point = Loss::default();
        for done in 0..all_rounds {
            let round = Round { epoch: done / rounds, index: done % rounds, progress: done as f32 / all_rounds as f32 };
            let loss = trainer.learn(round, self.job)?;
            since_last_point.add(loss.sum, loss.examples);
            let is_due = (done + 1) * POINTS / all_rounds > done * POINTS / all_rounds || !loss.sum.is_finite();
            if !is_due || since_last_point.examples == 0 {
                continue;
            }
            let Loss { sum, examples } = std::mem::take(&mut since_last_point);
            let epoch = (done + 1) as f64 / rounds as f64;
            let loss = sum / examples as f64;
            if !loss.is_finite() || loss > 3.0 * trainer.untrained_loss() + 1.0 {
                return Err(schedule.diverged(epoch));
            }
            curve.push(LossPoint { epoch, loss });
            self.job.set_status(format!("epoch {} of {epochs} · loss {}", epoch.ceil(), text::fixed(loss, 3)));
            let Self { words, dimensions, .. } = *self;
            (self.observer)(&TrainingSnapshot { epochs, dimensions, curve: &curve, words, trainer });
        }
        Ok(curve)
    }
}

impl Schedule {
    pub fn diverged(&self, epoch: f64) -> Error {
        let lower = (self.rate / 5.0).min(0.025);
        Error::new(format!("training diverged in epoch {}: the loss grew in place of falling", epoch.ceil()))
            .hint(format!("the rate of {} is too high for this corpus: try --rate {lower}", self.rate))
    }
}
