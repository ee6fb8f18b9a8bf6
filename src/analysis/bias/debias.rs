//! Hard debiasing (Bolukbasi et al. 2016), and the test of what it leaves behind (Gonen and Goldberg 2019).

use hashbrown::{HashMap, HashSet};
use ndarray::Array1;
use rayon::prelude::*;

use super::direction::{Direction, direct_bias};
use crate::analysis::ranking::Scored;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::two_means::two_means;
use crate::math::{self, kernels, stats};
use crate::model::{Model, Space, Term, Vectors, WordId};
use crate::syntax::list::Pair;

/// The test of what is left looks at this many words from the start, since rare words' leans are mostly noise.
const POOL: usize = 50_000;
/// How many of the most biased words of each side it clusters.
const EXTREMES: usize = 500;
/// How many neighbours of a word it counts.
const NEIGHBOURS: usize = 100;
/// The most words whose neighbours it counts.
const PROBES: usize = 1000;

/// A figure on either side of debiasing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeforeAfter {
    /// In the original vectors.
    pub before: f64,
    /// In the debiased ones.
    pub after: f64,
}

/// Gives a word's unit vector.
type Rows<'a> = &'a (dyn Fn(WordId) -> Vec<f32> + Sync);

/// The rule that gives each word its debiased vector.
pub struct Debiaser {
    space: Space,
    direction: Array1<f64>,
    kept: HashSet<WordId>,
    equalised: HashMap<WordId, Array1<f64>>,
    /// The pairs that are equalised.
    pub pairs: Vec<[WordId; 2]>,
}

impl Debiaser {
    /// Takes the lists exactly as they are spelt: folding case would keep "pa" for the sake of "PA".
    pub fn new(space: &Space, direction: &Direction, keep: &[Term], equalise: &[Pair], job: &Job) -> Self {
        let find = |term: &Term| space.words().find_exact(term).and_then(|id| Some((id, space.unit(id)?)));
        let along = &direction.unit;
        let mut equalised = HashMap::new();
        let mut pairs = Vec::new();
        for pair in equalise {
            let Some((a, first)) = find(&pair.0) else { continue };
            let Some((b, second)) = find(&pair.1) else { continue };
            if a == b || equalised.contains_key(&a) || equalised.contains_key(&b) {
                job.note(format!("{pair} is not equalised: a word can have only one partner"));
                continue;
            }
            let shared = without(&((&first + &second) / 2.0), along);
            let apart = along * (1.0 - shared.dot(&shared)).max(0.0).sqrt().copysign((&first - &second).dot(along));
            equalised.extend([(a, &shared + &apart), (b, shared - apart)]);
            pairs.push([a, b]);
        }
        let kept = keep.iter().filter_map(|term| space.words().find_exact(term)).collect();
        Self { space: space.clone(), direction: along.clone(), kept, equalised, pairs }
    }

    /// How many of the words to keep the space has.
    pub fn kept(&self) -> usize {
        self.kept.len()
    }

    /// Whether a word loses its part along the direction.
    pub fn is_neutral(&self, id: WordId) -> bool {
        !self.kept.contains(&id) && !self.equalised.contains_key(&id)
    }

    /// A word's new vector as it is stored: at unit length, or zero if it has no direction left.
    pub fn row(&self, id: WordId) -> Vec<f32> {
        let unit = match self.equalised.get(&id) {
            Some(unit) => Some(unit.clone()),
            None if self.kept.contains(&id) => self.space.unit(id),
            None => self.space.unit(id).and_then(|unit| neutralised(&unit, &self.direction)),
        };
        unit.map_or_else(|| vec![0.0; self.space.dimensions()], |unit| unit.iter().map(|&value| value as f32).collect())
    }

    /// A word's projection on the original direction, before and after.
    pub fn projections(&self, id: WordId) -> BeforeAfter {
        BeforeAfter { before: self.space.cosine(id, &self.direction), after: dot(&self.row(id), &self.direction) }
    }

    /// The direct bias of some words, along the original direction.
    pub fn direct_bias(&self, words: &[WordId]) -> BeforeAfter {
        let projections: Vec<_> = words.iter().map(|&id| self.projections(id)).collect();
        BeforeAfter {
            before: direct_bias(projections.iter().map(|word| word.before)),
            after: direct_bias(projections.iter().map(|word| word.after)),
        }
    }

    /// The most by which any of some words is nearer to one word of an equalised pair than to the other, by cosine.
    pub fn pair_gaps(&self, words: &[WordId]) -> BeforeAfter {
        let widest_gap = |row: Rows| {
            let words: Vec<_> = words.iter().take(PROBES).map(|&id| row(id)).collect();
            let gaps = self.pairs.iter().flat_map(|&[a, b]| {
                let offset = row(a).iter().zip(row(b)).map(|(&a, b)| f64::from(a) - f64::from(b)).collect();
                words.iter().map(move |word| dot(word, &offset).abs())
            });
            gaps.fold(f64::NAN, f64::max)
        };
        BeforeAfter { before: widest_gap(&|id| self.original_row(id)), after: widest_gap(&|id| self.row(id)) }
    }

    /// The new model. It keeps the counts and the corpus, but not the context vectors or subwords, which are biased still.
    pub fn model(&self, job: &Job) -> Result<Model> {
        let old = self.space.model();
        let width = self.space.dimensions();
        job.begin("debiasing", Some(old.words.len() as u64), Unit::Items("words"));
        let mut values = vec![0.0; old.words.len() * width];
        values.par_chunks_mut(width).enumerate().try_for_each(|(row, values)| {
            values.copy_from_slice(&self.row(WordId::from_row(row)));
            job.advance(1)
        })?;
        Ok(Model { context_vectors: None, subwords: None, ..Model::clone(old) }
            .with_vectors(Vectors::new(values, width)))
    }

    /// How much of the original bias can be found again, before and after. `probes` are the neutral words whose
    /// neighbours are counted.
    pub fn residue(&self, probes: &[WordId], seed: u64, job: &Job) -> Result<Residue> {
        let space = &self.space;
        let project = |id| Scored { id, score: space.cosine(id, &self.direction) };
        let neutral = space.words().ids().take(POOL).filter(|&id| self.is_neutral(id) && space.has_cosine(id));
        let mut pool: Vec<_> = neutral.map(project).collect();
        pool.sort_by(|a, b| a.score.total_cmp(&b.score));
        let test = ResidueTest {
            each_side: EXTREMES.min(pool.len() / 10),
            neighbours: NEIGHBOURS.min(pool.len() / 10),
            probes: probes.iter().take(PROBES).map(|&id| project(id)).collect(),
            width: space.dimensions(),
            pool,
            seed,
        };
        job.begin("testing what is left", Some(2 * test.probes.len() as u64), Unit::Items("words"));
        let (accuracy_before, correlation_before) = test.run(&|id| self.original_row(id), job)?;
        let (accuracy_after, correlation_after) = test.run(&|id| self.row(id), job)?;
        Ok(Residue {
            each_side: test.each_side,
            neighbours: test.neighbours,
            accuracy: BeforeAfter { before: accuracy_before, after: accuracy_after },
            correlation: BeforeAfter { before: correlation_before, after: correlation_after },
        })
    }

    fn original_row(&self, id: WordId) -> Vec<f32> {
        self.space.unit(id).iter().flatten().map(|&value| value as f32).collect()
    }
}

/// Gonen and Goldberg's two tests, on words with their original projections.
struct ResidueTest {
    /// The neutral words, from the negative end to the positive.
    pool: Vec<Scored>,
    probes: Vec<Scored>,
    each_side: usize,
    neighbours: usize,
    width: usize,
    seed: u64,
}

impl ResidueTest {
    /// The accuracy of the clustering, and the correlation with the neighbours.
    fn run(&self, row: Rows, job: &Job) -> Result<(f64, f64)> {
        if self.each_side <= 1 {
            return Ok((f64::NAN, f64::NAN));
        }
        job.check()?;
        let matrix: Vec<f32> = self.pool.par_iter().flat_map_iter(|word| row(word.id)).collect();
        let correlation = self.neighbour_correlation(&matrix, row, job)?;
        Ok((self.clustering_accuracy(&matrix), correlation))
    }

    fn clustering_accuracy(&self, matrix: &[f32]) -> f64 {
        let one_end = self.each_side * self.width;
        let ends = [&matrix[..one_end], &matrix[matrix.len() - one_end..]].concat();
        let sides = two_means(&ends, self.width, 10, self.seed);
        let agreeing = sides.into_iter().enumerate().filter(|&(at, side)| side == (at < self.each_side));
        let share = agreeing.count() as f64 / (2 * self.each_side) as f64;
        share.max(1.0 - share)
    }

    fn neighbour_correlation(&self, matrix: &[f32], row: Rows, job: &Job) -> Result<f64> {
        let positive_neighbours = |probe: &Scored| {
            job.advance(1)?;
            let mut cosines = vec![0.0; self.pool.len()];
            kernels::dot_rows(matrix, &row(probe.id), &mut cosines);
            let mut others: Vec<_> =
                cosines.into_iter().zip(&self.pool).filter(|(_, word)| word.id != probe.id).collect();
            others.select_nth_unstable_by(self.neighbours, |(a, _), (b, _)| b.total_cmp(a));
            Ok(others[..self.neighbours].iter().filter(|(_, word)| word.score > 0.0).count() as f64)
        };
        let counts = self.probes.par_iter().map(positive_neighbours).collect::<Result<Vec<_>>>()?;
        let projections: Vec<f64> = self.probes.iter().map(|probe| probe.score).collect();
        Ok(stats::pearson(&projections, &counts))
    }
}

/// What debiasing leaves, each figure before and after. They are NaN in a vocabulary too small for the test.
#[derive(Clone, Copy, Debug)]
pub struct Residue {
    /// How many of the most biased words of each side were clustered.
    pub each_side: usize,
    /// How many neighbours of each word were counted.
    pub neighbours: usize,
    /// The share of those words that 2-means puts with their own side. Chance is 0.5.
    pub accuracy: BeforeAfter,
    /// Pearson's correlation of a word's original lean with how many of its neighbours leant to the positive end.
    pub correlation: BeforeAfter,
}

fn dot(row: &[f32], vector: &Array1<f64>) -> f64 {
    row.iter().zip(vector).map(|(&a, b)| f64::from(a) * b).sum()
}

fn without(vector: &Array1<f64>, direction: &Array1<f64>) -> Array1<f64> {
    vector - direction * vector.dot(direction)
}

/// A unit vector without its part along a direction, at unit length again, unless it lay wholly along it.
pub fn neutralised(unit: &Array1<f64>, direction: &Array1<f64>) -> Option<Array1<f64>> {
    Some(without(unit, direction)).filter(|rest| rest.dot(rest) > 1e-20).and_then(math::unit)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Provenance, Vocabulary};

    #[test]
    fn the_direction_goes_and_what_went_with_it_can_still_be_found() {
        // The first dimension is the direction, and the second goes with it.
        let job = Job::default();
        let mut random = fastrand::Rng::with_seed(7);
        let others = (4..100).flat_map(|_| {
            let lean = random.f32() - 0.5;
            [lean, lean, 1.0, random.f32() / 9.0]
        });
        let given = [1.0, 0.0, 1.0, 0.0, -1.0, 0.0, 1.0, 0.0, -0.2, 0.3, 1.0, 1.0, 0.9, 0.0, 0.5, 1.0];
        let words: Vocabulary = (0..100).map(|row| row.to_string()).collect();
        let vectors = Vectors::new(given.into_iter().chain(others).collect::<Vec<_>>(), 4);
        let space = Space::of(&Arc::new(Model::new(words, Provenance::default()).with_vectors(vectors))).unwrap();
        let pair = |a: &str, b: &str| Pair(a.into(), b.into());
        let direction = Direction::from_pairs(&space, &[pair("0", "1")], &job).unwrap();
        let debiaser = Debiaser::new(&space, &direction, &["0".into()], &[pair("2", "3"), pair("3", "4")], &job);
        assert_eq!(job.take_notes(), ["3:4 is not equalised: a word can have only one partner"]);

        let after = Space::of(&Arc::new(debiaser.model(&job).unwrap())).unwrap();
        let ids = space.words().ids().collect::<Vec<_>>();
        let lean = |row: usize| after.cosine(ids[row], &direction.unit);
        assert!((lean(0) - 0.5f64.sqrt()).abs() < 1e-6 && lean(3) > 0.0 && (lean(2) + lean(3)).abs() < 1e-6);
        assert!((4..100).all(|row| lean(row).abs() < 1e-6));
        let gaps = debiaser.pair_gaps(&ids[4..]);
        let residue = debiaser.residue(&ids[4..], 1, &job).unwrap();
        assert!(gaps.before > 0.1 && gaps.after < 1e-6);
        assert!(
            residue.accuracy == BeforeAfter { before: 1.0, after: 1.0 } && residue.correlation.after > 0.8,
            "{residue:?}"
        );
    }
}
