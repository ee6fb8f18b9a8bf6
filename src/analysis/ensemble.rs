//! How far the runs of an ensemble agree (Antoniak and Mimno 2018).
//!
//! A space that is no ensemble has no runs, and so gives nothing here. A run that lacks a word, as one on a resampled
//! corpus may, counts against a ranking and is left out of a standard deviation.

use hashbrown::HashMap;
use ndarray::Array1;

use super::bias::direction::Direction;
use super::bias::weat;
use super::lookup::{self, Word};
use super::ranking::Scored;
use super::words::neighbours::{AnalogyMethod, Candidates, Target};
use crate::error::Result;
use crate::job::Job;
use crate::math::stats;
use crate::model::{Model, Space, WordId};
use crate::syntax::expression::Expression;
use crate::syntax::list::Pair;
use crate::text;

/// With fewer tokens than this, one run's lists of neighbours change much from seed to seed.
const LITTLE_TEXT: u64 = 5_000_000;

/// How many runs agree with each word of a ranking.
#[derive(Clone, Debug, PartialEq)]
pub struct Agreement {
    /// For each word, the runs that rank it as high.
    pub agreeing: Vec<usize>,
    /// How many runs there are.
    pub runs: usize,
}

/// A question whose answer is a ranking, to be put to each run.
pub struct Question<'a> {
    /// The words and their weights.
    pub expression: &'a Expression,
    /// How they are combined.
    pub method: AnalogyMethod,
    /// Which words may be answers.
    pub candidates: &'a Candidates,
}

impl Agreement {
    /// How many of the runs agree on the word at a place: `7/10`.
    pub fn share(&self, place: usize) -> String {
        format!("{}/{}", self.agreeing[place], self.runs)
    }

    /// For each of a space's `best`, how many runs rank it as high, with ranks rounded up to a multiple of `step`.
    /// With a step of 10, a word among the first ten needs to be in a run's own first ten.
    pub fn of(space: &Space, question: &Question, best: &[Scored], step: usize, job: &Job) -> Result<Option<Self>> {
        let runs = space.runs();
        if runs.is_empty() {
            return Ok(None);
        }
        let mut agreeing = vec![0; best.len()];
        for run in &runs {
            let Ok(target) = Target::new(run, question.expression, question.method, &Job::default()) else { continue };
            let own = target.nearest(best.len().next_multiple_of(step), question.candidates, job)?;
            let places: HashMap<WordId, usize> = own.iter().map(|word| word.id).zip(0..).collect();
            for (place, word) in best.iter().enumerate() {
                if places.get(&word.id).is_some_and(|own_place| own_place / step <= place / step) {
                    agreeing[place] += 1;
                }
            }
        }
        Ok(Some(Self { agreeing, runs: runs.len() }))
    }
}

/// The sample standard deviation of a figure over the runs that have it.
fn standard_deviation(figures: impl IntoIterator<Item = f64>) -> f64 {
    stats::standard_deviation(&figures.into_iter().filter(|figure| figure.is_finite()).collect::<Vec<_>>())
}

/// The cosine of two words in each run that has both.
pub fn cosines(space: &Space, a: &Word, b: &Word) -> Vec<f64> {
    let cosine = |run: &Space| Some(run.cosine(b.id?, &run.unit(a.id?)?));
    space.runs().iter().filter_map(cosine).filter(|cosine| cosine.is_finite()).collect()
}

/// The standard deviation of the cosine of two words.
pub fn cosine_sd(space: &Space, a: &Word, b: &Word) -> Option<f64> {
    (!space.runs().is_empty()).then(|| standard_deviation(cosines(space, a, b)))
}

/// The standard deviation of each word's cosine with an expression.
pub fn cosine_sds(space: &Space, expression: &Expression, words: &[Scored]) -> Option<Vec<f64>> {
    let quiet = Job::default();
    let direction = |run: &Space| {
        let inputs = lookup::weighted_words(run, expression, &quiet)?;
        lookup::direction_of_sum(run, &inputs)
    };
    sds_along(space, words, |run| direction(run).ok())
}

/// The standard deviation of each word's projection, on the direction that each run makes from the same pairs.
pub fn projection_sds(space: &Space, pairs: &[Pair], words: &[Scored]) -> Option<Vec<f64>> {
    sds_along(space, words, |run| Some(Direction::from_pairs(run, pairs, &Job::default()).ok()?.unit))
}

fn sds_along(space: &Space, words: &[Scored], direction: impl Fn(&Space) -> Option<Array1<f64>>) -> Option<Vec<f64>> {
    let runs = space.runs();
    let directions: Vec<_> = runs.iter().filter_map(|run| Some((run, direction(run)?))).collect();
    let sd = |word: &Scored| standard_deviation(directions.iter().map(|(run, unit)| run.cosine(word.id, unit)));
    (!runs.is_empty()).then(|| words.iter().map(sd).collect())
}

/// Each run's projections of the words that it has, on the direction that it makes from some pairs.
pub fn projections(space: &Space, pairs: &[Pair], words: &[WordId]) -> Vec<[Vec<f64>; 1]> {
    let project = |run: &Space| {
        let direction = Direction::from_pairs(run, pairs, &Job::default()).ok()?;
        let present = words.iter().filter(|&&id| run.has_cosine(id));
        Some([present.map(|&id| run.cosine(id, &direction.unit)).collect()])
    };
    space.runs().iter().filter_map(project).collect()
}

/// Each run's associations of X and of Y, in a test on those words of X, Y, A and B that it has.
pub fn associations(space: &Space, sets: [&[WordId]; 4], job: &Job) -> Result<Vec<[Vec<f64>; 2]>> {
    let of_run = |run: &Space| {
        let present = sets.map(|set| set.iter().copied().filter(|&id| run.has_cosine(id)).collect::<Vec<_>>());
        weat::target_associations(run, present.each_ref().map(Vec::as_slice), job)
    };
    space.runs().iter().map(of_run).collect()
}

/// The standard deviation of that test's effect size.
pub fn effect_size_sd(space: &Space, sets: [&[WordId]; 4], job: &Job) -> Result<Option<f64>> {
    let runs = associations(space, sets, job)?;
    Ok((!runs.is_empty()).then(|| standard_deviation(runs.iter().map(weat::effect_size))))
}

/// A warning for a model that is one run of training on little text, if that text is there to train on again.
pub fn warning_of_chance(model: &Model) -> Option<String> {
    let is_one_run = model.vectors.as_ref()?.run_count() == 1;
    let tokens = model.facts.tokens.filter(|&tokens| is_one_run && model.corpus.is_some() && tokens < LITTLE_TEXT)?;
    Some(format!(
        "on only {} tokens, neighbours may be chance: train with --runs 10 --resample to see which hold",
        text::thousands(tokens as usize)
    ))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Provenance, Vectors, Vocabulary};

    /// Four words in three runs of two dimensions, given by their angles. A NaN is a word that the run lacks.
    fn ensemble(degrees: [[f32; 3]; 4]) -> Space {
        let unit =
            |angle: f32| if angle.is_nan() { [0.0; 2] } else { [angle.to_radians().cos(), angle.to_radians().sin()] };
        let values: Vec<f32> = degrees.into_iter().flatten().flat_map(unit).collect();
        let words: Vocabulary = ["a", "b", "c", "d"].into_iter().collect();
        let vectors = Vectors::new(values, 6).as_ensemble(3).unwrap();
        Space::of(&Arc::new(Model::new(words, Provenance::default()).with_vectors(vectors))).unwrap()
    }

    #[test]
    fn a_cosine_is_the_mean_of_the_runs_and_has_their_standard_deviation() {
        let space = ensemble([[0., 10., 20.], [0., 70., 110.], [f32::NAN, 70., 110.], [5., 5., 5.]]);
        let [a, b, c] = [0, 1, 2].map(|row| Word::at(&space, WordId::from_row(row)).unwrap());
        // The cosines of a and b are 1, 0.5 and 0. The first run lacks c.
        assert!((a.unit.dot(&b.unit) - 0.5).abs() < 1e-6);
        assert!((cosine_sd(&space, &a, &b).unwrap() - 0.5).abs() < 1e-6);
        assert!((cosine_sd(&space, &a, &c).unwrap() - 0.125f64.sqrt()).abs() < 1e-6);
        assert_eq!(cosine_sd(&space.runs()[0], &a, &b), None);
    }

    #[test]
    fn a_run_agrees_if_it_ranks_the_word_as_high() {
        let space = ensemble([[0., 0., 0.], [10., 10., 40.], [30., 30., 20.], [90., 90., 5.]]);
        let job = Job::default();
        let expression = Expression::read("a", space.words()).unwrap();
        let question =
            Question { expression: &expression, method: AnalogyMethod::Add, candidates: &Candidates::default() };
        let target = Target::new(&space, &expression, question.method, &job).unwrap();
        let best = target.nearest(3, question.candidates, &job).unwrap();
        let agreeing = |step| Agreement::of(&space, &question, &best, step, &job).unwrap().unwrap().agreeing;
        // The ensemble and two runs rank b, c, d. The third ranks d, c, b.
        assert_eq!(agreeing(1), [2, 3, 3]);
        assert_eq!(agreeing(10), [3, 3, 3]);
    }
}
