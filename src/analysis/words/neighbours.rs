//! The words nearest to a word or an expression, by cosine or by 3CosMul.

use ndarray::Array1;
use rayon::prelude::*;
use regex::Regex;
use serde::Serialize;

use super::search;
use crate::analysis::lookup::{self, Word};
use crate::analysis::ranking::{Measure, RankingRequest, Scored, ScoringRule};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Space, Vocabulary, WordId};
use crate::syntax::condition::Predicate;
use crate::syntax::expression::Expression;

/// Which words may be answers. The default admits all.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// Only these, if given.
    pub only: Option<hashbrown::HashSet<WordId>>,
    /// Never these.
    pub exclude: hashbrown::HashSet<WordId>,
    /// Only words in which this is found.
    pub pattern: Option<Regex>,
    /// Only rows of which this holds.
    pub condition: Option<Predicate>,
    /// Only this many rows from the start.
    pub top: Option<usize>,
}

impl Candidates {
    /// Whether every word may be an answer.
    pub fn admits_all(&self) -> bool {
        let Self { only, exclude, pattern, condition, top } = self;
        only.is_none() && exclude.is_empty() && pattern.is_none() && condition.is_none() && top.is_none()
    }

    /// Every word that may be an answer, in order.
    pub fn rows(&self, words: &Vocabulary) -> Vec<WordId> {
        let ids = (0..words.len()).into_par_iter().with_min_len(4096).map(WordId::from_row);
        ids.filter(|&id| self.admits(words, id)).collect()
    }

    /// Whether a word may be an answer.
    pub fn admits(&self, words: &Vocabulary, id: WordId) -> bool {
        self.top.is_none_or(|top| id.row() < top)
            && self.only.as_ref().is_none_or(|only| only.contains(&id))
            && !self.exclude.contains(&id)
            && self.condition.as_ref().is_none_or(|condition| condition.holds(words, id))
            && self.pattern.as_ref().is_none_or(|pattern| search::is_found_in(pattern, words, id))
    }
}

/// How the words of an expression are combined (Levy and Goldberg 2014).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AnalogyMethod {
    /// 3CosAdd: the cosine with the weighted sum of their unit vectors.
    #[default]
    Add,
    /// 3CosMul: a product of shifted cosines, so that no one word can carry the answer.
    Mul,
}

impl AnalogyMethod {
    /// Its name in the literature.
    pub fn title(self) -> &'static str {
        match self {
            Self::Add => "3CosAdd",
            Self::Mul => "3CosMul",
        }
    }
}

/// An expression looked up in a space, ready to rank words by.
#[derive(Clone)]
pub struct Target {
    /// The space.
    pub space: Space,
    /// The expression's words, each with its weight.
    pub inputs: Vec<(Word, f64)>,
    /// What candidates are scored by.
    pub score: ScoringRule,
}

/// A word, and the rank that it has or would have had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankedWord {
    /// The word and its score.
    pub word: Scored,
    /// Its rank, from 1.
    pub rank: usize,
}

/// The answers to an expression, with what was left out of them.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// The best candidates, in order.
    pub best: Vec<Scored>,
    /// The inputs, best first, at the ranks that they would have had if none were excluded.
    pub excluded: Vec<RankedWord>,
    /// The word that was hoped for, at its rank among the candidates.
    pub expected: Option<RankedWord>,
}

impl Target {
    /// Looks up an expression's words.
    pub fn new(space: &Space, expression: &Expression, method: AnalogyMethod, job: &Job) -> Result<Self> {
        let inputs = lookup::weighted_words(space, expression, job)?;
        let score = match method {
            AnalogyMethod::Add => ScoringRule::Cosine(lookup::direction_of_sum(space, &inputs)?),
            AnalogyMethod::Mul => {
                ScoringRule::Product(inputs.iter().map(|(word, weight)| (word.unit.clone(), *weight)).collect())
            }
        };
        Ok(Self { space: space.clone(), inputs, score })
    }

    /// The same, to rank by the dot product with the weighted sum of the words' rows as they are stored.
    pub fn by_dot_product(space: &Space, expression: &Expression, job: &Job) -> Result<Self> {
        let inputs = lookup::weighted_words(space, expression, job)?;
        let mut sum = Array1::zeros(space.dimensions());
        for (word, weight) in &inputs {
            let composed = || lookup::compose(space, &word.label.term, job);
            let row = word.id.map(|id| space.row(id)).or_else(composed);
            sum.scaled_add(*weight, row.as_ref().unwrap_or(&word.unit));
        }
        let score = Measure::Dot
            .rule(sum)
            .ok_or_else(|| Error::new("the sum is zero, or too large to compute").hint("change a word or a weight"))?;
        Ok(Self { space: space.clone(), inputs, score })
    }

    /// The best `k` candidates other than the inputs.
    pub fn nearest(&self, k: usize, candidates: &Candidates, job: &Job) -> Result<Vec<Scored>> {
        Ok(self.search(k, candidates, &[], job)?.best)
    }

    /// The same, with the places of the inputs and of an expected word.
    pub fn answers(&self, k: usize, candidates: &Candidates, expected: Option<WordId>, job: &Job) -> Result<Answers> {
        let watched: Vec<WordId> = self.input_rows().into_iter().chain(expected).collect();
        let mut ranking = self.search(k, candidates, &watched, job)?;
        let expected =
            expected.and_then(|_| ranking.watched.pop()).map(|(word, ahead)| RankedWord { word, rank: ahead + 1 });
        ranking.watched.sort_by(|a, b| a.0.order(&b.0));
        let placed = |(&(word, ahead), inputs_ahead): (&(Scored, usize), usize)| RankedWord {
            word,
            rank: ahead + inputs_ahead + 1,
        };
        Ok(Answers { best: ranking.best, excluded: ranking.watched.iter().zip(0..).map(placed).collect(), expected })
    }

    /// The inputs' rows, each once.
    fn input_rows(&self) -> Vec<WordId> {
        let mut rows: Vec<WordId> = self.inputs.iter().filter_map(|(word, _)| word.id).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    fn search(
        &self,
        k: usize,
        candidates: &Candidates,
        watched: &[WordId],
        job: &Job,
    ) -> Result<crate::analysis::ranking::Ranking> {
        let inputs = self.input_rows();
        let admits = |id| inputs.binary_search(&id).is_err() && candidates.admits(self.space.words(), id);
        let rows = candidates.top.unwrap_or(usize::MAX);
        let condition = candidates.condition.as_ref();
        let subset = condition.and_then(|only| self.space.subset(only.text(), || only.rows(self.space.words())));
        RankingRequest { score: &self.score, k, rows, admits: &admits, watched }.run_among(
            subset.as_deref(),
            &self.space,
            job,
        )
    }
}
