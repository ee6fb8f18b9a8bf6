//! The exact best rows of a space under a score made of cosines.
//!
//! A scan brackets every row's score cheaply. Only a row whose bracket could reach the top is computed in f64,
//! so the answer is that of a plain scan, on any processor and any number of threads.

use std::cmp::Ordering;

use ndarray::Array1;
use rayon::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::job::Job;
use crate::model::{Interval, Probe, Space, Subset, WordId};

/// Rows scanned between checks for cancellation; their brackets stay in the cache.
const BLOCK: usize = 2048;

/// What keeps 3CosMul from dividing by zero, as in gensim.
pub const COSMUL_EPSILON: f64 = 1e-6;

/// What nearness is measured by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The cosine, for which only directions count.
    #[default]
    Cosine,
    /// The dot product of the vectors as they are stored, by which recommenders rank.
    Dot,
}

impl Measure {
    /// The name of its column in an answer.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cosine => "cosine",
            Self::Dot => "dot",
        }
    }

    /// The rule that scores rows against a vector of any length, or `None` if it has no direction.
    pub fn rule(self, vector: Array1<f64>) -> Option<ScoringRule> {
        let length = vector.dot(&vector).sqrt();
        let unit = crate::math::unit(vector)?;
        Some(match self {
            Self::Cosine => ScoringRule::Cosine(unit),
            Self::Dot => ScoringRule::Dot { unit, length },
        })
    }
}

/// How a row is scored. Every vector is of unit length.
#[derive(Clone, Debug)]
pub enum ScoringRule {
    /// Its cosine with one vector.
    Cosine(Array1<f64>),
    /// Its dot product with one vector.
    Dot {
        /// The vector's direction.
        unit: Array1<f64>,
        /// Its length.
        length: f64,
    },
    /// 3CosMul (Levy and Goldberg 2014). Each vector has a weight: the product of ((1 + cos) / 2)^|weight| over
    /// the positive ones is divided by that over the negative ones plus ε.
    Product(Vec<(Array1<f64>, f64)>),
}

impl ScoringRule {
    /// A word's score, or NaN if its row has no direction.
    pub fn of(&self, space: &Space, id: WordId) -> f64 {
        match self {
            Self::Cosine(unit) => space.cosine(id, unit),
            Self::Dot { unit, length } if space.has_cosine(id) => space.row(id).dot(unit) * length,
            Self::Dot { .. } => f64::NAN,
            Self::Product(terms) => product(terms.iter().map(|(unit, weight)| (space.cosine(id, unit), *weight))),
        }
    }

    fn probes(&self, space: &Space) -> Vec<Probe> {
        match self {
            Self::Cosine(unit) | Self::Dot { unit, .. } => vec![space.probe(unit)],
            Self::Product(terms) => terms.iter().map(|(unit, _)| space.probe(unit)).collect(),
        }
    }

    /// The least and the most that a row can score, given a bracket on its cosine with each probe.
    #[inline]
    fn bracket(&self, space: &Space, id: WordId, cosines: &[Vec<Interval>], row: usize) -> (f64, f64) {
        let (low, high) = (f64::from(cosines[0][row].low), f64::from(cosines[0][row].high));
        let terms = match self {
            Self::Cosine(_) => return (low, high),
            Self::Dot { length, .. } => {
                // The row's norm is known only to single precision.
                let slack = 4.0 * f64::from(f32::EPSILON);
                let scale = length * space.rough_norm(id);
                return ((low - slack) * scale, (high + slack) * scale);
            }
            Self::Product(terms) => terms,
        };
        let extreme = |sign: f64| {
            product(terms.iter().zip(cosines).map(|((_, weight), cosines)| {
                let cosine = if weight * sign > 0.0 { cosines[row].high } else { cosines[row].low };
                (f64::from(cosine).clamp(-1.0, 1.0), *weight)
            }))
        };
        (extreme(-1.0), extreme(1.0))
    }
}

fn product(cosines_and_weights: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut above = 1.0;
    let mut below = 1.0;
    for (cosine, weight) in cosines_and_weights {
        let shifted = (1.0 + cosine) / 2.0;
        let factor = if weight.abs() == 1.0 { shifted } else { shifted.powf(weight.abs()) };
        *(if weight > 0.0 { &mut above } else { &mut below }) *= factor;
    }
    above / (below + COSMUL_EPSILON)
}

/// A word and its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    /// The word.
    pub id: WordId,
    /// Its score.
    pub score: f64,
}

impl Scored {
    /// The order of a ranking: the highest score first, ties going to the earlier row.
    pub fn order(&self, other: &Self) -> Ordering {
        (other.score + 0.0).total_cmp(&(self.score + 0.0)).then(self.id.cmp(&other.id))
    }
}

/// What to rank.
pub struct RankingRequest<'a> {
    /// How rows are scored.
    pub score: &'a ScoringRule,
    /// How many of the best to find.
    pub k: usize,
    /// Only this many rows from the start are looked at.
    pub rows: usize,
    /// Which of those rows are candidates.
    pub admits: &'a (dyn Fn(WordId) -> bool + Sync),
    /// Words, candidates or not, whose place among the candidates is wanted.
    pub watched: &'a [WordId],
}

impl<'a> RankingRequest<'a> {
    /// A search for the best `k` of all rows.
    pub fn best(score: &'a ScoringRule, k: usize) -> Self {
        Self { score, k, rows: usize::MAX, admits: &|_| true, watched: &[] }
    }

    /// Runs the search. Rows with no direction are left out.
    pub fn run(&self, space: &Space, job: &Job) -> Result<Ranking> {
        self.run_among(None, space, job)
    }

    /// The same, scanning only a subset if there is one. It must have every candidate.
    pub fn run_among(&self, subset: Option<&Subset>, space: &Space, job: &Job) -> Result<Ranking> {
        let rows = match subset {
            Some(subset) => subset.ids().partition_point(|id| id.row() < self.rows),
            None => self.rows.min(space.words().len()),
        };
        let id_at = |place: usize| subset.map_or(WordId::from_row(place), |subset| subset.ids()[place]);
        let probes = self.score.probes(space);
        let exact = |id| Scored { id, score: self.score.of(space, id) };
        let watched: Vec<Scored> = self.watched.iter().copied().map(exact).collect();
        let start = || Shortlist::new(self.k, watched.len());
        let scan_block = |mut list: Shortlist, block: usize| -> Result<Shortlist> {
            job.check()?;
            let block = block * BLOCK..rows.min((block + 1) * BLOCK);
            let mut cosines = vec![Vec::new(); probes.len()];
            for (probe, out) in probes.iter().zip(&mut cosines) {
                match subset {
                    Some(subset) => subset.bounds(probe, block.clone(), out),
                    None => space.bounds(probe, block.clone(), out),
                }
            }
            let lowest_watched = watched.iter().fold(f64::INFINITY, |lowest, word| lowest.min(word.score));
            for (offset, id) in block.map(id_at).enumerate() {
                let (low, high) = self.score.bracket(space, id, &cosines, offset);
                if (high >= list.floor || high >= lowest_watched) && (self.admits)(id) {
                    list.offer(Candidate { id, low, high });
                    for (word, ahead) in watched.iter().zip(&mut list.ahead) {
                        let beats = low > word.score || (high >= word.score && exact(id).order(word).is_lt());
                        *ahead += usize::from(beats);
                    }
                }
            }
            Ok(list)
        };
        let blocks = (0..rows.div_ceil(BLOCK)).into_par_iter();
        let mut list = blocks.try_fold(start, scan_block).try_reduce(start, |a, b| Ok(a.merge(b)))?;
        list.prune();
        let mut best: Vec<Scored> = list.candidates.par_iter().with_min_len(256).map(|row| exact(row.id)).collect();
        best.retain(|word| !word.score.is_nan());
        best.par_sort_unstable_by(Scored::order);
        best.truncate(self.k);
        Ok(Ranking { best, watched: watched.into_iter().zip(list.ahead).collect() })
    }
}

/// The outcome of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// The best candidates, in order.
    pub best: Vec<Scored>,
    /// Each watched word, with the number of candidates that come before it.
    pub watched: Vec<(Scored, usize)>,
}

/// The `k` words nearest to a word, without the word itself. Empty if its row has no direction.
pub fn nearest(space: &Space, id: WordId, k: usize, job: &Job) -> Result<Vec<Scored>> {
    let Some(unit) = space.unit(id) else { return Ok(Vec::new()) };
    let score = ScoringRule::Cosine(unit);
    Ok(RankingRequest { admits: &|other| other != id, ..RankingRequest::best(&score, k) }.run(space, job)?.best)
}

struct Candidate {
    id: WordId,
    low: f64,
    high: f64,
}

/// The rows that could still be among the best `k`.
struct Shortlist {
    k: usize,
    candidates: Vec<Candidate>,
    /// At least `k` rows score this much.
    floor: f64,
    /// The length at which to prune next; doubling it keeps a mass of ties linear.
    prune_at: usize,
    ahead: Vec<usize>,
}

impl Shortlist {
    fn new(k: usize, watched: usize) -> Self {
        let floor = if k == 0 { f64::INFINITY } else { f64::NEG_INFINITY };
        Self { k, candidates: Vec::new(), floor, prune_at: k.saturating_add(64), ahead: vec![0; watched] }
    }

    fn offer(&mut self, candidate: Candidate) {
        if candidate.high >= self.floor {
            self.candidates.push(candidate);
            if self.candidates.len() >= self.prune_at {
                self.prune();
            }
        }
    }

    fn prune(&mut self) {
        if self.k > 0 && self.candidates.len() >= self.k {
            let (_, kth, _) = self.candidates.select_nth_unstable_by(self.k - 1, |a, b| b.low.total_cmp(&a.low));
            self.floor = self.floor.max(kth.low);
            self.candidates.retain(|candidate| candidate.high >= self.floor);
            self.prune_at = 2 * self.candidates.len() + 64;
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.candidates.extend(other.candidates);
        for (ahead, more) in self.ahead.iter_mut().zip(other.ahead) {
            *ahead += more;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Model, Provenance, Vectors, Vocabulary};

    /// Random rows among which some are copies, near-copies, zero or not finite.
    fn awkward_space(random: &mut fastrand::Rng, with_codes: bool) -> Space {
        let rows = random.usize(4..3 * BLOCK);
        let dimensions = random.usize(1..40);
        let mut values: Vec<f32> = (0..rows * dimensions).map(|_| random.f32() - 0.5).collect();
        for row in 3..rows {
            let to = row * dimensions;
            let from = random.usize(..3) * dimensions;
            match random.usize(..40) {
                0 => values.copy_within(from..from + dimensions, to),
                1 => (0..dimensions).for_each(|d| values[to + d] = values[from + d] + 1e-6 * random.f32()),
                2 => values[to..to + dimensions].fill(0.0),
                3 => values[to] = f32::NAN,
                _ => {}
            }
        }
        let words: Vocabulary = (0..rows).map(|row| row.to_string()).collect();
        let vectors = Vectors::new(values, dimensions);
        assert!(!with_codes || vectors.build_codes().is_some());
        let model = Model::new(words, Provenance::default()).with_vectors(vectors);
        Space::of(&Arc::new(model)).unwrap()
    }

    #[test]
    fn a_search_gives_what_sorting_every_row_gives() {
        let mut random = fastrand::Rng::with_seed(7);
        for case in 0..48 {
            let space = awkward_space(&mut random, case % 4 < 2);
            let unit = |row| space.unit(WordId(row)).unwrap();
            let score = match case % 3 {
                0 => ScoringRule::Cosine(unit(0)),
                1 => Measure::Dot.rule(space.row(WordId(0))).unwrap(),
                _ => ScoringRule::Product(vec![(unit(0), 1.0), (unit(1), -1.0), (unit(2), 0.5)]),
            };
            let admits = |id: WordId| id.0 % 5 != 1;
            let scored = |id| Scored { id, score: score.of(&space, id) };
            let mut plain: Vec<_> =
                space.words().ids().filter(|&id| admits(id) && space.has_cosine(id)).map(scored).collect();
            plain.sort_by(Scored::order);

            let k = random.usize(..300);
            let watched = [WordId(1), WordId(2)];
            let search = RankingRequest { admits: &admits, watched: &watched, ..RankingRequest::best(&score, k) };
            let ranking = search.run(&space, &Job::default()).unwrap();
            assert_eq!(ranking.best, plain[..k.min(plain.len())], "case {case}");
            let subset = Subset::new(space.dense().unwrap(), space.words().ids().filter(|&id| admits(id)).collect());
            assert_eq!(search.run_among(subset.as_ref(), &space, &Job::default()).unwrap(), ranking, "case {case}");
            for (word, ahead) in ranking.watched {
                assert_eq!(ahead, plain.partition_point(|other| other.order(&word).is_lt()), "case {case}");
            }
        }
    }
}
