//! The one thread driver: epochs, the falling rate, progress, the loss curve, cancellation and divergence.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use fastrand::Rng;

use super::Plan;
use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::model::{Vectors, Vocabulary};
use crate::text;

/// The most points in a loss curve.
const POINTS: u64 = 100;
/// With less work than this for each, threads would fight over the same few rows, and gain nothing.
const LEAST_UNITS_A_THREAD: u64 = 50_000;

/// A method that learns from pieces of its data in any order, on many threads at once.
pub(super) trait Trainer: Sync {
    /// The size of an epoch, and what that counts.
    fn units(&self) -> (u64, &'static str);

    /// The mean loss of a model that knows nothing.
    fn untrained_loss(&self) -> f64;

    /// Learns from one piece.
    fn learn(&self, piece: Piece, job: &Job) -> Result<Loss>;

    /// The words' vectors as they stand.
    fn vectors(&self) -> Vectors;
}

/// A thread's next stretch of work.
pub(super) struct Piece {
    pub units: std::ops::Range<u64>,
    /// The share of the whole run that came before it.
    pub progress: f32,
    pub random: Rng,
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
    /// The numbers that the run uses.
    pub plan: &'a Plan,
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

/// Whoever watches a run. It is called on a training thread, which waits for it.
pub type Observer<'a> = &'a (dyn Fn(&TrainingSnapshot) + Sync);

/// A run, and what its threads share.
pub(super) struct TrainingRun<'a> {
    pub plan: &'a Plan,
    pub words: &'a Arc<Vocabulary>,
    pub job: &'a Job,
    pub observer: Observer<'a>,
}

/// What a run has to tell of itself.
pub(super) struct Finished {
    pub curve: Vec<LossPoint>,
    pub threads: usize,
}

#[derive(Default)]
struct Ledger {
    curve: Vec<LossPoint>,
    pieces: u64,
    /// Since the last point of the curve.
    loss: Loss,
}

impl TrainingRun<'_> {
    /// Trains for the plan's epochs, in pieces of at most `piece` units, taken in a new order in each epoch.
    ///
    /// The threads are its own, as many as rayon has, so that queries on rayon's pool do not wait behind it.
    pub fn drive(&self, trainer: &dyn Trainer, piece: u64) -> Result<Finished> {
        let (units, unit) = trainer.units();
        let epochs = self.plan.epochs as u64;
        let piece = piece.min(units.div_ceil(POINTS)).max(1);
        let pieces = units.div_ceil(piece);
        let threads = rayon::current_num_threads().min((units / LEAST_UNITS_A_THREAD).max(1) as usize);
        self.job.begin("training", Some(units * epochs), Unit::Items(unit));

        let tickets = AtomicU64::new(0);
        let failure = OnceLock::new();
        let ledger = Mutex::new(Ledger::default());
        let work = || -> Result<()> {
            let mut order = (u64::MAX, Shuffle::default());
            loop {
                let ticket = tickets.fetch_add(1, Relaxed);
                if ticket >= pieces * epochs || failure.get().is_some() {
                    return Ok(());
                }
                if order.0 != ticket / pieces {
                    order = (ticket / pieces, Shuffle::new(pieces, &mut self.random(!(ticket / pieces))));
                }
                let start = order.1.get(ticket % pieces) * piece;
                let end = units.min(start + piece);
                let progress = ticket as f32 / (pieces * epochs) as f32;
                let loss =
                    trainer.learn(Piece { units: start..end, progress, random: self.random(ticket) }, self.job)?;
                self.job.advance(end - start)?;
                self.record(trainer, &ledger, loss, pieces)?;
            }
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| work().map_err(|error| failure.set(error)));
            }
        });
        let curve = ledger.into_inner().unwrap_or_else(PoisonError::into_inner).curve;
        match failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(Finished { curve, threads }),
        }
    }

    /// Random numbers that depend on the seed and on `stream` alone.
    pub fn random(&self, stream: u64) -> Rng {
        Rng::with_seed(Rng::with_seed(Rng::with_seed(self.plan.seed).u64(..) ^ stream).u64(..))
    }

    fn record(&self, trainer: &dyn Trainer, ledger: &Mutex<Ledger>, loss: Loss, pieces: u64) -> Result<()> {
        let mut ledger = ledger.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.loss.add(loss.sum, loss.examples);
        ledger.pieces += 1;
        let point = |done: u64| done * POINTS / (pieces * self.plan.epochs as u64);
        let due = point(ledger.pieces) > point(ledger.pieces - 1) || !loss.sum.is_finite();
        if !due || ledger.loss.examples == 0 {
            return Ok(());
        }
        let Loss { sum, examples } = std::mem::take(&mut ledger.loss);
        let epoch = ledger.pieces as f64 / pieces as f64;
        let loss = sum / examples as f64;
        if !loss.is_finite() || loss > 3.0 * trainer.untrained_loss() + 1.0 {
            return Err(self.diverged(epoch));
        }
        ledger.curve.push(LossPoint { epoch, loss });
        let curve = ledger.curve.clone();
        drop(ledger);
        self.job.set_status(format!("epoch {} of {} · loss {}", epoch.ceil(), self.plan.epochs, text::fixed(loss, 3)));
        (self.observer)(&TrainingSnapshot { plan: self.plan, curve: &curve, words: self.words, trainer });
        Ok(())
    }

    pub fn diverged(&self, epoch: f64) -> Error {
        let lower = (self.plan.rate / 5.0).min(0.025);
        Error::new(format!("training diverged in epoch {}: the loss grew in place of falling", epoch.ceil()))
            .hint(format!("the rate of {} is too high for this corpus: try --rate {lower}", self.plan.rate))
    }
}

/// A random order of `0..length` that takes no memory: steps of a size that has no factor in common with it.
#[derive(Default)]
struct Shuffle {
    length: u64,
    start: u64,
    step: u64,
}

impl Shuffle {
    fn new(length: u64, random: &mut Rng) -> Self {
        fn gcd(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        // Steps near the golden section spread any run of them evenly over the corpus.
        let rough = (length as f64 * (0.6 + 0.036 * random.f64())) as u64;
        let step = (rough..).find(|&step| gcd(step, length) == 1).unwrap_or(1);
        Self { length, start: random.u64(..length), step }
    }

    fn get(&self, place: u64) -> u64 {
        ((u128::from(place) * u128::from(self.step) + u128::from(self.start)) % u128::from(self.length)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_visits_everything_once() {
        for length in 1..200 {
            let shuffle = Shuffle::new(length, &mut Rng::with_seed(length));
            let mut visited: Vec<_> = (0..length).map(|place| shuffle.get(place)).collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..length));
        }
    }
}
