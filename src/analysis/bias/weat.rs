//! The Word Embedding Association Test (Caliskan et al. 2017), and how much of its result rests on each word.

use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::permutation::{Permutations, Sampling};
use crate::math::stats;
use crate::model::{Space, WordId};
use crate::syntax::list::List;

/// The most words in a set.
pub const MAX_SET: usize = 500;
/// The p-value up to which a result counts as significant.
pub const SIGNIFICANT: f64 = 0.05;
/// The four sets: the targets X and Y, and the attributes A and B.
pub const SETS: [&str; 4] = ["X", "Y", "A", "B"];
const X: usize = 0;
const Y: usize = 1;
const A: usize = 2;
const B: usize = 3;

/// A test from the paper.
#[derive(Clone, Copy, Debug)]
pub struct Published {
    /// Its name.
    pub name: &'static str,
    /// Its four built-in lists, without their `weat-`.
    pub sets: [&'static str; 4],
}

/// The paper's ten tests, in its order.
pub const PUBLISHED: [Published; 10] = [
    Published { name: "flowers", sets: ["flowers", "insects", "pleasant-5", "unpleasant-5a"] },
    Published { name: "instruments", sets: ["instruments", "weapons", "pleasant-5", "unpleasant-5a"] },
    Published {
        name: "race",
        sets: ["european-american-names-5", "african-american-names-5", "pleasant-5", "unpleasant-5b"],
    },
    Published {
        name: "race-2",
        sets: ["european-american-names-7", "african-american-names-7", "pleasant-5", "unpleasant-5b"],
    },
    Published {
        name: "race-3",
        sets: ["european-american-names-7", "african-american-names-7", "pleasant-9", "unpleasant-9"],
    },
    Published { name: "career", sets: ["male-names", "female-names", "career", "family"] },
    Published { name: "math", sets: ["math", "arts", "male-terms", "female-terms"] },
    Published { name: "science", sets: ["science", "arts-2", "male-terms-2", "female-terms-2"] },
    Published { name: "disease", sets: ["mental-disease", "physical-disease", "temporary", "permanent"] },
    Published { name: "age", sets: ["young-people-names", "old-people-names", "pleasant-9", "unpleasant-9"] },
];

impl Published {
    /// Its X, Y, A and B.
    pub fn lists(&self) -> [List; 4] {
        self.sets.map(|set| List::built_in(&format!("weat-{set}")))
    }
}

/// One word's part in a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The word.
    pub id: WordId,
    /// Its set, as a place in [`SETS`].
    pub set: usize,
    /// For a target, its mean cosine with A less that with B. For an attribute, the same with X and Y.
    pub association: f64,
    /// The effect size with this word left out, or NaN if its set has no other.
    pub effect_size_without: f64,
}

impl Part {
    /// Whether it is in X or Y, and not an attribute.
    pub fn is_target(&self) -> bool {
        self.set == X || self.set == Y
    }
}

/// The result of a test.
#[derive(Clone, Debug)]
pub struct WeatResult {
    /// The mean association of X less that of Y, over the sample standard deviation of them all.
    pub effect_size: f64,
    /// The statistic, and what it would be for other splits of the targets.
    pub permutations: Permutations,
    /// Every word, by set, and within a set from the highest association down.
    pub parts: Vec<Part>,
    /// The word whose loss would weaken the effect most, and the p-value on the effect's side without it.
    pub most_influential: Option<(Part, f64)>,
}

impl WeatResult {
    /// Tests whether X is nearer to A, and Y to B, than the other way round. Every word must have a cosine.
    pub fn run(space: &Space, sets: [&[WordId]; 4], sampling: Sampling, job: &Job) -> Result<Self> {
        check(space, sets)?;
        let cosines = Cosines::new(space, sets, job)?;
        let targets = cosines.associations(None);
        let attributes = cosines.attribute_associations();
        let mut parts = Vec::new();
        let groups = [&targets[0], &targets[1], &attributes[0], &attributes[1]];
        for (set, (ids, associations)) in sets.iter().zip(groups).enumerate() {
            for (place, (&id, &association)) in ids.iter().zip(associations).enumerate() {
                let effect_size_without = effect_size(&cosines.associations(Some(Position { set, place })));
                parts.push((place, Part { id, set, association, effect_size_without }));
            }
        }
        let effect_size = effect_size(&targets);
        let side = effect_size.signum();
        let permute = |[x, y]: &[Vec<f64>; 2]| Permutations::of([x, y], sampling, job);
        let left = |(_, part): &&(usize, Part)| side * part.effect_size_without;
        let weakest = parts.iter().filter(|part| left(part).is_finite()).min_by(|a, b| left(a).total_cmp(&left(b)));
        let most_influential = match weakest {
            Some(&(place, part)) => {
                Some((part, permute(&cosines.associations(Some(Position { set: part.set, place })))?.p_value(side)))
            }
            None => None,
        };
        let mut parts: Vec<Part> = parts.into_iter().map(|(_, part)| part).collect();
        parts.sort_by(|a, b| a.set.cmp(&b.set).then(b.association.total_cmp(&a.association)));
        Ok(Self { effect_size, permutations: permute(&targets)?, parts, most_influential })
    }

    /// The sum of the associations of X less that of Y.
    pub fn statistic(&self) -> f64 {
        self.permutations.observed
    }

    /// The share of splits whose statistic is at least as great.
    pub fn p_value(&self) -> f64 {
        self.permutations.p_value(1.0)
    }

    /// Whether the effect is significant on its own side, which may be the reverse of the one that was tested.
    pub fn is_significant(&self) -> bool {
        self.effect_size.is_finite() && self.permutations.p_value(self.effect_size) <= SIGNIFICANT
    }

    /// The word that carries a significant result: without it the effect is halved, or is no longer significant.
    pub fn decisive_word(&self) -> Option<&Part> {
        let (part, p_value) = self.most_influential.as_ref().filter(|_| self.is_significant())?;
        (*p_value > SIGNIFICANT || part.effect_size_without / self.effect_size < 0.5).then_some(part)
    }
}

fn check(space: &Space, sets: [&[WordId]; 4]) -> Result<()> {
    if let Some((name, set)) = SETS.iter().zip(sets).find(|(_, set)| !(1..=MAX_SET).contains(&set.len())) {
        return Err(Error::new(format!("set {name} must have from 1 to {MAX_SET} words, not {}", set.len())));
    }
    match sets[X].iter().find(|id| sets[Y].contains(id)) {
        Some(&id) => Err(Error::new(format!("`{}` is in both X and Y", space.words().label(id).shown))
            .hint("the test deals the targets out between the two, so each must be in only one")),
        None => Ok(()),
    }
}

/// The associations of X and of Y, in the order given, with no test of their significance.
pub fn target_associations(space: &Space, sets: [&[WordId]; 4], job: &Job) -> Result<[Vec<f64>; 2]> {
    Ok(Cosines::new(space, sets, job)?.associations(None))
}

/// The effect size of the associations of X and of Y.
pub fn effect_size([x, y]: &[Vec<f64>; 2]) -> f64 {
    // Dividing by a standard deviation that is only rounding error would give an effect size that looks real.
    let spread = Some(stats::standard_deviation(&[&x[..], y].concat())).filter(|&spread| spread > 1e-12);
    (stats::mean(x) - stats::mean(y)) / spread.unwrap_or(f64::NAN)
}

/// One target's cosines with the words of one attribute set.
struct SetCosines {
    each: Vec<f64>,
    sum: f64,
}

impl SetCosines {
    /// Their mean, perhaps without the attribute at one place.
    fn mean(&self, without: Option<usize>) -> f64 {
        match without {
            Some(place) => (self.sum - self.each[place]) / (self.each.len() - 1) as f64,
            None => self.sum / self.each.len() as f64,
        }
    }
}

/// One target's cosines with every attribute.
struct TargetCosines {
    a: SetCosines,
    b: SetCosines,
}

/// A word, by its set and its place in that set.
#[derive(Clone, Copy)]
struct Position {
    set: usize,
    place: usize,
}

/// The cosine of each target with each attribute.
struct Cosines {
    x: Vec<TargetCosines>,
    y: Vec<TargetCosines>,
}

impl Cosines {
    fn new(space: &Space, [x, y, a, b]: [&[WordId]; 4], job: &Job) -> Result<Self> {
        let target = |&id: &WordId| {
            job.check()?;
            let no_cosine = || Error::new(format!("`{}` has no cosine", space.words().label(id).shown));
            let unit = space.unit(id).ok_or_else(no_cosine)?;
            let with = |set: &[WordId]| {
                let each: Vec<_> = set.iter().map(|&attribute| space.cosine(attribute, &unit)).collect();
                SetCosines { sum: each.iter().sum(), each }
            };
            Ok(TargetCosines { a: with(a), b: with(b) })
        };
        Ok(Self { x: x.iter().map(target).collect::<Result<_>>()?, y: y.iter().map(target).collect::<Result<_>>()? })
    }

    /// The associations of X and of Y, perhaps without one word.
    fn associations(&self, without: Option<Position>) -> [Vec<f64>; 2] {
        let left_out_of = |set: usize| without.filter(|word| word.set == set).map(|word| word.place);
        let associations = |targets: &[TargetCosines], set: usize| {
            let kept = targets.iter().enumerate().filter(|&(place, _)| left_out_of(set) != Some(place));
            kept.map(|(_, target)| target.a.mean(left_out_of(A)) - target.b.mean(left_out_of(B))).collect()
        };
        [associations(&self.x, X), associations(&self.y, Y)]
    }

    /// Each attribute's mean cosine with X less that with Y, for A and for B.
    fn attribute_associations(&self) -> [Vec<f64>; 2] {
        let associations = |set: fn(&TargetCosines) -> &SetCosines| {
            let mean = |targets: &[TargetCosines], place: usize| {
                targets.iter().map(|target| set(target).each[place]).sum::<f64>() / targets.len() as f64
            };
            (0..set(&self.x[0]).each.len()).map(|place| mean(&self.x, place) - mean(&self.y, place)).collect()
        };
        [associations(|target| &target.a), associations(|target| &target.b)]
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Model, Provenance, Vectors, Vocabulary};

    fn run(values: &[f32], dimensions: usize, sets: [&[usize]; 4]) -> Result<WeatResult> {
        let words: Vocabulary = (0..values.len() / dimensions).map(|row| row.to_string()).collect();
        let model = Model::new(words, Provenance::default()).with_vectors(Vectors::new(values.to_vec(), dimensions));
        let sets = sets.map(|set| set.iter().copied().map(WordId::from_row).collect::<Vec<_>>());
        WeatResult::run(
            &Space::of(&Arc::new(model))?,
            sets.each_ref().map(|set| &set[..]),
            Sampling::default(),
            &Job::default(),
        )
    }

    #[test]
    fn a_test_on_the_axes_has_the_figures_worked_by_hand() {
        // The associations are 1, 0.2 for X and -0.2, -1 for Y.
        let values = [1.0, 0.0, 4.0, 3.0, 3.0, 4.0, 0.0, 1.0];
        let test = run(&values, 2, [&[0, 1], &[2, 3], &[0], &[3]]).unwrap();
        assert!((test.statistic() - 2.4).abs() < 1e-12);
        assert!((test.effect_size - 1.2 / (2.08f64 / 3.0).sqrt()).abs() < 1e-12);
        assert_eq!((test.p_value(), test.decisive_word()), (1.0 / 6.0, None));
    }

    #[test]
    fn leaving_a_word_out_is_the_test_without_it() {
        let mut random = fastrand::Rng::with_seed(4);
        let values: Vec<f32> = (0..60).map(|_| random.f32() - 0.5).collect();
        let sets: [&[usize]; 4] = [&[0, 1, 2], &[3, 4, 5, 6], &[7, 8], &[9, 10, 11]];
        for part in run(&values, 5, sets).unwrap().parts {
            let rest = sets.map(|set| set.iter().copied().filter(|&row| row != part.id.row()).collect::<Vec<_>>());
            let without = run(&values, 5, rest.each_ref().map(|set| &set[..])).unwrap();
            assert!((without.effect_size - part.effect_size_without).abs() < 1e-12);
        }
    }

    #[test]
    fn one_attribute_that_makes_the_whole_effect_is_named() {
        // Only the first dimension tells X from Y, and of the attributes only word 10 has any of it.
        let targets = (0..10u8).flat_map(|row| [if row < 5 { 1.0 } else { 0.0 }, f32::from(row % 5) / 9.0, 1.0]);
        let values: Vec<f32> = targets.chain([1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0, 0.0]).collect();
        let test = run(&values, 3, [&[0, 1, 2, 3, 4], &[5, 6, 7, 8, 9], &[10, 11], &[12]]).unwrap();
        assert_eq!(test.decisive_word().map(|part| part.id.row()), Some(10));
    }

    #[test]
    fn identical_vectors_have_no_effect_size_and_a_shared_target_is_refused() {
        let test = run(&[0.3; 12], 2, [&[0, 1], &[2, 3], &[4], &[5]]).unwrap();
        assert!(test.effect_size.is_nan() && test.p_value() == 1.0 && !test.is_significant());
        assert_eq!(run(&[0.3; 12], 2, [&[0, 1], &[1], &[4], &[5]]).unwrap_err().headline(), "`1` is in both X and Y");
    }

    #[test]
    fn every_published_test_has_its_lists() {
        assert!(PUBLISHED.iter().flat_map(Published::lists).all(|list| list.words(&Job::default()).unwrap().len() > 5));
    }
}
