//! Directions made from pairs of words, and how far other words lean along them (Bolukbasi et al. 2016).

use ndarray::{Array1, Array2};

use crate::analysis::lookup::{self, Word};
use crate::analysis::ranking::{RankingRequest, Scored, ScoringRule};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::{self, stats, svd};
use crate::model::{Label, Space, Term, WordId};
use crate::syntax::list::{List, Pair};

/// The most pairs that a direction is made from.
pub const MAX_PAIRS: usize = 1000;

/// A direction in a space. Its positive end is that of the pairs' first words.
#[derive(Clone, Debug)]
pub struct Direction {
    /// The direction, at unit length.
    pub unit: Array1<f64>,
    /// The share of the pairs' variance along each principal component. The direction is the first.
    pub variances: Vec<f64>,
    /// The pairs that made it, of which there is at least one.
    pub pairs: Vec<[Word; 2]>,
    /// The pairs that the space lacks.
    pub missing: Vec<Pair>,
}

impl Direction {
    /// The direction of a list's pairs. See [`lookup::fitting`].
    pub fn of_list(space: &Space, list: &List, job: &Job) -> Result<Self> {
        Self::from_pairs(space, &list.pairs(job)?, &lookup::fitting(list, job))
    }

    /// The first principal component of the pairs' unit vectors, each pair centred on its own midpoint.
    pub fn from_pairs(space: &Space, pairs: &[Pair], job: &Job) -> Result<Self> {
        if pairs.is_empty() || pairs.len() > MAX_PAIRS {
            let message = format!("a direction needs from 1 to {MAX_PAIRS} pairs, not {}", pairs.len());
            return Err(Error::new(message).hint("write them as she:he,woman:man"));
        }
        let word = |term: &Term| Word::at(space, lookup::find(space.words(), term, job)?);
        let mut found = Vec::new();
        let mut missing = Vec::new();
        for pair in pairs {
            match word(&pair.0).zip(word(&pair.1)) {
                Some(words) => found.push(<[Word; 2]>::from(words)),
                None => missing.push(pair.clone()),
            }
        }
        if found.is_empty() {
            return Err(lookup::none_found(&missing, "pairs").hint("give a direction of your own: --pairs big:small"));
        }
        lookup::note_missing(&missing, pairs.len(), "pairs", job);

        // A centred pair is ± half its difference, so the differences, not centred again, have the same components.
        let difference = |(pair, at): (usize, usize)| found[pair][0].unit[at] - found[pair][1].unit[at];
        let differences = Array2::from_shape_fn((found.len(), space.dimensions()), difference);
        let (component, variances) = first_component(&differences)?;
        let towards_first_words = if differences.dot(&component).sum() < 0.0 { -component } else { component };
        Ok(Self { unit: towards_first_words, variances, pairs: found, missing })
    }

    /// The share of the pairs' variance that lies along the direction.
    pub fn explained_variance(&self) -> f64 {
        self.variances[0]
    }

    /// The words that name the positive and the negative end: those of the first pair that points its way.
    pub fn poles(&self) -> [&Label; 2] {
        let agrees = |pair: &&[Word; 2]| pair[0].unit.dot(&self.unit) > pair[1].unit.dot(&self.unit);
        self.pairs.iter().find(agrees).unwrap_or(&self.pairs[0]).each_ref().map(|word| &word.label)
    }

    /// Its two ends as they stand on an axis, escaped: "he ← → she".
    pub fn name(&self) -> String {
        let [positive, negative] = self.poles();
        format!("{} ← → {}", negative.shown, positive.shown)
    }

    /// Each word's cosine with the direction, from the positive end to the negative.
    pub fn project(&self, space: &Space, words: &[WordId]) -> Vec<Scored> {
        let mut projections: Vec<_> =
            words.iter().map(|&id| Scored { id, score: space.cosine(id, &self.unit) }).collect();
        projections.sort_by(Scored::order);
        projections
    }

    /// The one of some words that lies furthest along it, at either end. There must be at least one.
    pub fn most_biased(&self, space: &Space, words: &[WordId]) -> WordId {
        let projections = self.project(space, words);
        let mut most = projections[0];
        for word in projections {
            if word.score.abs() > most.score.abs() {
                most = word;
            }
        }
        most.id
    }

    /// The `k` admitted words at each end of the whole vocabulary, in the order of [`project`](Self::project).
    pub fn extremes(
        &self,
        space: &Space,
        k: usize,
        admits: &(dyn Fn(WordId) -> bool + Sync),
        job: &Job,
    ) -> Result<Vec<Scored>> {
        let mut ids = Vec::new();
        for end in [self.unit.clone(), -&self.unit] {
            let best =
                RankingRequest { admits, ..RankingRequest::best(&ScoringRule::Cosine(end), k) }.run(space, job)?.best;
            ids.extend(best.iter().map(|word| word.id));
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(self.project(space, &ids))
    }
}

/// The first right singular vector of some rows, and each singular value's share of their squared length.
fn first_component(rows: &Array2<f64>) -> Result<(Array1<f64>, Vec<f64>)> {
    // The SVD is of the rows' dot products, a small matrix, since count rows have tens of thousands of columns.
    let parts = svd::Svd::of(rows.dot(&rows.t()).view())?;
    let component = math::unit(rows.t().dot(&parts.u.column(0))).ok_or_else(|| {
        Error::new("the two words of each pair have the same vector").hint("choose words that differ")
    })?;
    Ok((component, (&parts.s / parts.s.sum()).to_vec()))
}

/// A word's projection on the direction that one pair would make alone, or NaN if its two words have one vector.
pub fn along_pair(space: &Space, word: WordId, [first, second]: &[Word; 2]) -> f64 {
    math::unit(&first.unit - &second.unit).map_or(f64::NAN, |unit| space.cosine(word, &unit))
}

/// Direct bias: the mean size of some words' projections.
pub fn direct_bias(projections: impl IntoIterator<Item = f64>) -> f64 {
    stats::mean(&projections.into_iter().map(f64::abs).collect::<Vec<_>>())
}

/// Some words projected on two directions at once.
pub struct TwoDirections {
    /// Each word's projection on the first.
    pub xs: Vec<f64>,
    /// The same on the second.
    pub ys: Vec<f64>,
    /// Pearson's correlation of the two.
    pub correlation: f64,
    /// The cosine of the directions themselves.
    pub cosine: f64,
}

impl TwoDirections {
    /// Projects the words, in the order given.
    pub fn of(space: &Space, words: &[WordId], x: &Direction, y: &Direction) -> Self {
        let xs: Vec<_> = words.iter().map(|&id| space.cosine(id, &x.unit)).collect();
        let ys: Vec<_> = words.iter().map(|&id| space.cosine(id, &y.unit)).collect();
        Self { correlation: stats::pearson(&xs, &ys), cosine: x.unit.dot(&y.unit), xs, ys }
    }
}
