//! A figure followed across several spaces, on the words that all of them have, with a bootstrap interval.

use super::NamedSpace;
use crate::analysis::bias::direction::Direction;
use crate::analysis::bias::weat::{self, WeatResult};
use crate::analysis::{ensemble, lookup};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::math::permutation::Sampling;
use crate::math::stats;
use crate::model::{Label, Term, WordId};
use crate::syntax::list::{List, Pair};
use crate::text;

/// How many times the words are drawn again.
pub const RESAMPLES: usize = 2000;
/// The share of the resampled figures that an interval holds.
pub const CONFIDENCE: f64 = 0.95;

/// A bootstrap on fewer words than this is not to be trusted.
const FEW_WORDS: usize = 8;
/// A word that occurs less often than this owes much of its vector to chance.
const FEW_OCCURRENCES: u64 = 50;

/// A figure, and the range in which it would fall with other words of the same kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The percentile bootstrap interval, unless a set has only one word.
    pub interval: Option<ConfidenceInterval>,
}

/// The range that holds the [`CONFIDENCE`] share of some resampled figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConfidenceInterval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// A statistic of some sets of values, each of which is resampled on its own. The draws depend only on the
    /// sizes of the sets, so every space of a series sees the same ones.
    pub fn bootstrap<const N: usize>(
        sets: [&[f64]; N],
        statistic: impl Fn([&[f64]; N]) -> f64,
        job: &Job,
    ) -> Result<Self> {
        let figures = resample(sets, &statistic, RESAMPLES, &mut fastrand::Rng::with_seed(0), job)?;
        Ok(Self::among(statistic(sets), &figures))
    }

    /// This figure with the interval that comes of drawing one of an ensemble's runs as well as the words. Each
    /// run has its own sets of values. With no runs it is unchanged.
    fn over_runs<const N: usize>(
        self,
        runs: &[[Vec<f64>; N]],
        statistic: impl Fn([&[f64]; N]) -> f64,
        job: &Job,
    ) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut figures = Vec::new();
        for sets in runs {
            let sets = sets.each_ref().map(Vec::as_slice);
            let drawn = resample(sets, &statistic, RESAMPLES.div_ceil(runs.len()), &mut random, job)?;
            figures.extend(if drawn.is_empty() { vec![statistic(sets)] } else { drawn });
        }
        figures.retain(|figure| figure.is_finite());
        Ok(if runs.is_empty() { self } else { Self::among(self.value, &figures) })
    }

    /// A figure with the middle part of some others as its interval.
    fn among(value: f64, figures: &[f64]) -> Self {
        let interval = (!figures.is_empty()).then(|| ConfidenceInterval {
            low: stats::quantile(figures, (1.0 - CONFIDENCE) / 2.0),
            high: stats::quantile(figures, (1.0 + CONFIDENCE) / 2.0),
        });
        Self { value, interval }
    }
}

/// A statistic on `draws` resamples of some sets. There are none if a set has only one value.
fn resample<const N: usize>(
    sets: [&[f64]; N],
    statistic: impl Fn([&[f64]; N]) -> f64,
    draws: usize,
    random: &mut fastrand::Rng,
    job: &Job,
) -> Result<Vec<f64>> {
    let mut figures = Vec::new();
    if sets.iter().any(|set| set.len() < 2) {
        return Ok(figures);
    }
    for _ in 0..draws {
        job.check()?;
        let drawn = sets.map(|set| set.iter().map(|_| set[random.usize(..set.len())]).collect::<Vec<_>>());
        let figure = statistic(drawn.each_ref().map(Vec::as_slice));
        if figure.is_finite() {
            figures.push(figure);
        }
    }
    Ok(figures)
}

/// The words of a list that have a direction in every space.
#[derive(Clone, Debug)]
struct Common {
    /// The words, each once.
    pub terms: Vec<Term>,
    /// For each space, the row of each word.
    pub rows: Vec<Vec<WordId>>,
    /// The words that some space lacks.
    pub missing: Vec<Term>,
}

impl Common {
    /// Looks a list up, with a note that names what is left out. `what` is the list's part: "words".
    fn find(members: &[NamedSpace], terms: &[Term], what: &str, job: &Job) -> Result<Self> {
        let mut common = Self { terms: Vec::new(), rows: vec![Vec::new(); members.len()], missing: Vec::new() };
        let mut seen = hashbrown::HashSet::new();
        for term in terms {
            match rows_in_all(members, term) {
                Some(rows) if seen.insert(rows[0]) => {
                    common.terms.push(term.clone());
                    for (all, row) in common.rows.iter_mut().zip(rows) {
                        all.push(row);
                    }
                }
                Some(_) => {}
                None => common.missing.push(term.clone()),
            }
        }
        note_left_out(common.terms.len(), &common.missing, what, job)?;
        Ok(common)
    }
}

fn rows_in_all(members: &[NamedSpace], term: &Term) -> Option<Vec<WordId>> {
    members.iter().map(|NamedSpace { space, .. }| space.words().find(term).filter(|&id| space.has_cosine(id))).collect()
}

fn note_left_out(kept: usize, missing: &[impl ToString], what: &str, job: &Job) -> Result<()> {
    let names = missing.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if kept == 0 {
        let message = format!("none of the {what} is in every model: {}", text::truncate(&names, 60));
        return Err(Error::of_kind(ErrorKind::NotFound, message).hint("give more frequent words, or fewer --models"));
    }
    if !missing.is_empty() {
        job.note(format!(
            "{} of {} {what} left out, as not in every model: {names}",
            missing.len(),
            missing.len() + kept
        ));
    }
    Ok(())
}

/// One word of a trend.
#[derive(Clone, Debug)]
pub struct WordLine {
    /// The word.
    pub label: Label,
    /// Its figure in each space.
    pub figures: Vec<f64>,
}

/// Some words' figures in each space, and the line that sums them up.
#[derive(Clone, Debug)]
pub struct Trend {
    /// The summary figure in each space.
    pub line: Vec<Estimate>,
    /// Each word, with its own figure in each space.
    pub words: Vec<WordLine>,
    /// The words that were left out.
    pub missing: Vec<Term>,
    /// Why the line may be chance, if it may. It is not escaped.
    pub caution: Option<String>,
}

/// Why a line over some lists cannot be believed, if there is a reason.
fn caution(members: &[NamedSpace], lists: &[&Common]) -> Option<String> {
    let kept: usize = lists.iter().map(|list| list.terms.len()).sum();
    let listed = kept + lists.iter().map(|list| list.missing.len()).sum::<usize>();
    let rare_in = |(place, member): (usize, &NamedSpace)| {
        let counts =
            lists.iter().flat_map(|list| &list.rows[place]).filter_map(|&id| member.space.words().frequency(id));
        (counts.filter(|&count| count < FEW_OCCURRENCES).count(), member.name.clone())
    };
    let (rare, thinnest) = members.iter().enumerate().map(rare_in).max()?;
    let fewest = lists.iter().map(|list| list.terms.len()).min()?;
    let reason = if 2 * kept < listed {
        format!("too little text: only {kept} of the {listed} words are in every model")
    } else if 2 * rare > kept {
        format!("too little text: {rare} of the {kept} words occur under {FEW_OCCURRENCES} times in {thinnest}")
    } else if fewest < FEW_WORDS {
        format!("too few words: a list has only {fewest} in every model")
    } else {
        return None;
    };
    Some(format!("{reason}, so this line may be chance"))
}

impl Trend {
    /// A trend from each space's figures for the words of some lists, in the lists' order.
    fn new(line: Vec<Estimate>, lists: &[&Common], figures: &[Vec<f64>]) -> Self {
        let terms = lists.iter().flat_map(|list| &list.terms).enumerate();
        let in_each_space = |word: usize| figures.iter().map(|space| space[word]).collect();
        let words = terms.map(|(word, term)| WordLine { label: term.into(), figures: in_each_space(word) }).collect();
        Self { line, words, missing: lists.iter().flat_map(|list| list.missing.clone()).collect(), caution: None }
    }

    /// The mean projection of some words on a direction, which each space makes from the same pairs.
    /// It also gives the directions.
    pub fn of_bias(
        members: &[NamedSpace],
        pairs: &[Pair],
        words: &[Term],
        job: &Job,
    ) -> Result<(Self, Vec<Direction>)> {
        let is_common = |Pair(a, b): &&Pair| [a, b].iter().all(|term| rows_in_all(members, term).is_some());
        let (pairs, missing): (Vec<Pair>, Vec<Pair>) = pairs.iter().cloned().partition(|pair| is_common(&pair));
        note_left_out(pairs.len(), &missing, "pairs", job)?;
        let words = Common::find(members, words, "words", job)?;
        let mut directions = Vec::new();
        let mut figures = Vec::new();
        let mut line = Vec::new();
        for (NamedSpace { space, name }, rows) in members.iter().zip(&words.rows) {
            let direction = Direction::from_pairs(space, &pairs, job).map_err(|error| error.at(name))?;
            let projections: Vec<f64> = rows.iter().map(|&id| space.cosine(id, &direction.unit)).collect();
            let mean = |[drawn]: [&[f64]; 1]| stats::mean(drawn);
            let runs = ensemble::projections(space, &pairs, rows);
            line.push(Estimate::bootstrap([&projections], mean, job)?.over_runs(&runs, mean, job)?);
            directions.push(direction);
            figures.push(projections);
        }
        Ok((Self { caution: caution(members, &[&words]), ..Self::new(line, &[&words], &figures) }, directions))
    }

    /// The effect size of an association test on X, Y, A and B, with X and Y resampled. It also gives the tests.
    pub fn of_weat(
        members: &[NamedSpace],
        lists: &[List; 4],
        sampling: Sampling,
        job: &Job,
    ) -> Result<(Self, Vec<WeatResult>)> {
        let find =
            |(list, name): (&List, &str)| Common::find(members, &list.words(job)?, &format!("words of {name}"), job);
        let sets: Vec<Common> = lists.iter().zip(weat::SETS).map(find).collect::<Result<_>>()?;
        let mut tests = Vec::new();
        let mut figures = Vec::new();
        let mut line = Vec::new();
        for (place, member) in members.iter().enumerate() {
            let ids = [0, 1, 2, 3].map(|set| &sets[set].rows[place][..]);
            let test = WeatResult::run(&member.space, ids, sampling, job)?;
            // In the order of the lists, so that each space's resamples are of the same words.
            let [x, y] = [0, 1].map(|set| -> Vec<f64> {
                let part = |&id: &WordId| test.parts.iter().find(|part| (part.set, part.id) == (set, id));
                sets[set].rows[place].iter().filter_map(part).map(|part| part.association).collect()
            });
            let effect_size = |drawn: [&[f64]; 2]| weat::effect_size(&drawn.map(Vec::from));
            let runs = ensemble::associations(&member.space, ids, job)?;
            line.push(Estimate::bootstrap([&x, &y], effect_size, job)?.over_runs(&runs, effect_size, job)?);
            figures.push([x, y].concat());
            tests.push(test);
        }
        let missing = sets.iter().flat_map(|set| set.missing.clone()).collect();
        let caution = caution(members, &sets.iter().collect::<Vec<_>>());
        Ok((Self { missing, caution, ..Self::new(line, &[&sets[0], &sets[1]], &figures) }, tests))
    }

    /// The cosine of two words in each space, or NaN in one that lacks either.
    pub fn of_similarity(members: &[NamedSpace], words: [&Term; 2], job: &Job) -> Result<Self> {
        let mut line = Vec::new();
        let mut unknown = None;
        for NamedSpace { name, space } in members {
            let estimate = match words.map(|term| lookup::Word::find(space, term, job)) {
                [Ok(a), Ok(b)] => {
                    Estimate::among(a.unit.dot(&b.unit).clamp(-1.0, 1.0), &ensemble::cosines(space, &a, &b))
                }
                [Err(error), _] | [_, Err(error)] => {
                    job.check()?;
                    job.note(format!("{name}: {}", error.headline()));
                    unknown = Some(error);
                    Estimate { value: f64::NAN, interval: None }
                }
            };
            line.push(estimate);
        }
        match unknown {
            Some(error) if line.iter().all(|point| point.value.is_nan()) => Err(error),
            _ => Ok(Self::new(line, &[], &[])),
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::analysis::compare::tests::member;

    #[test]
    fn the_interval_of_a_mean_is_about_two_standard_errors_each_way() {
        let values: Vec<f64> = (0..200).map(f64::from).collect();
        let estimate = Estimate::bootstrap([&values], |[drawn]| stats::mean(drawn), &Job::default()).unwrap();
        let reach = 1.96 * stats::standard_deviation(&values) / 200f64.sqrt();
        let ConfidenceInterval { low, high } = estimate.interval.unwrap();
        assert!((low - (99.5 - reach)).abs() < 0.1 * reach && (high - (99.5 + reach)).abs() < 0.1 * reach);
        assert_eq!(Estimate::bootstrap([&[1.0]], |[drawn]| drawn[0], &Job::default()).unwrap().interval, None);
    }

    #[test]
    fn bias_is_followed_on_the_words_and_pairs_that_every_space_has() {
        let members = [
            member(
                "then",
                ["she", "he", "nurse", "clerk", "her", "his"].iter().collect(),
                array![[1., 0.], [-1., 0.], [3., 4.], [-1., 0.], [0., 1.], [0., -1.]],
            ),
            member("now", ["he", "she", "nurse"].iter().collect(), array![[0., 1.], [0., -1.], [1., 0.]]),
        ];
        let pairs = [("she", "he"), ("her", "his")].map(|(a, b)| Pair(Term::bare(a), Term::bare(b)));
        let job = Job::default();
        let words = ["nurse", "clerk"].map(Term::bare);
        let (trend, _) = Trend::of_bias(&members, &pairs, &words, &job).unwrap();
        assert!((trend.line[0].value - 0.6).abs() < 1e-9 && trend.line[1].value.abs() < 1e-9);
        assert_eq!(job.take_notes()[1], "1 of 2 words left out, as not in every model: clerk");
        assert!(trend.caution.unwrap().starts_with("too few words: a list has only 1"));
    }
}
