//! Scoring a collection on queries whose relevant rows are known, by the measures of trec_eval.

mod judgements;
mod topics;

pub use self::judgements::Judgements;
pub use self::topics::read_topics;
use crate::analysis::ranking::{RankingRequest, Scored, ScoringRule};
use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, WordId};

/// The measures, in the order of [`QueryResult::scores`].
pub const MEASURES: [&str; 4] = ["ndcg@10", "mrr@10", "recall@10", "recall@100"];

/// How many rows count as the first page.
pub const PAGE: usize = 10;

/// How many rows the deepest measure looks at.
pub const DEPTH: usize = 100;

/// A row that was judged for a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    /// Its id.
    pub key: String,
    /// Its grade. From 1 up it is relevant.
    pub grade: f64,
}

impl Judged {
    /// Whether it ought to be retrieved.
    pub fn is_relevant(&self) -> bool {
        self.grade >= 1.0
    }
}

/// A relevant row that is not on the first page.
#[derive(Clone, Debug)]
pub struct Missed {
    /// Its id and grade.
    pub judged: Judged,
    /// Its row, if the collection has it.
    pub row: Option<WordId>,
    /// Its rank from 1, if that is within [`DEPTH`].
    pub rank: Option<usize>,
}

/// What came of one query.
#[derive(Clone, Debug)]
pub struct QueryResult {
    /// Its score on each of the [`MEASURES`].
    pub scores: [f64; 4],
    /// The first page, each row with its grade if it was judged.
    pub page: Vec<(Scored, Option<f64>)>,
    /// The relevant rows that are not on it, the highest grades first.
    pub missed: Vec<Missed>,
}

impl QueryResult {
    /// Searches a space exactly. A query with no direction, and so no rule, retrieves nothing.
    pub fn of(space: &Space, rule: Option<&ScoringRule>, judged: &[Judged], job: &Job) -> Result<Self> {
        let ranking = rule.map(|rule| RankingRequest::best(rule, DEPTH).run(space, job)).transpose()?;
        let best = ranking.unwrap_or_default().best;
        let row_of = |judged: &Judged| space.words().get(judged.key.as_bytes());
        let grade_of: hashbrown::HashMap<WordId, f64> =
            judged.iter().filter_map(|judged| Some((row_of(judged)?, judged.grade))).collect();
        let grades: Vec<Option<f64>> = best.iter().map(|row| grade_of.get(&row.id).copied()).collect();

        let place = |judged: &Judged| {
            let row = row_of(judged);
            let rank = best.iter().position(|found| Some(found.id) == row).map(|place| place + 1);
            Missed { judged: judged.clone(), row, rank }
        };
        let mut missed: Vec<Missed> = judged.iter().filter(|judged| judged.is_relevant()).map(place).collect();
        missed.retain(|row| row.rank.is_none_or(|rank| rank > PAGE));
        let depth = |row: &Missed| row.rank.unwrap_or(usize::MAX);
        missed.sort_by(|a, b| b.judged.grade.total_cmp(&a.judged.grade).then(depth(a).cmp(&depth(b))));
        Ok(Self { scores: scores(&grades, judged), page: best.into_iter().zip(grades).take(PAGE).collect(), missed })
    }
}

/// The measures of a ranking, given each of its rows' grades. A query with no relevant row scores 0.
fn scores(ranked: &[Option<f64>], judged: &[Judged]) -> [f64; 4] {
    let is_hit = |grade: &Option<f64>| grade.is_some_and(|grade| grade >= 1.0);
    let relevant = judged.iter().filter(|judged| judged.is_relevant()).count();
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let recall = |depth| share(ranked.iter().take(depth).filter(|grade| is_hit(grade)).count() as f64, relevant as f64);
    let mut ideal: Vec<f64> = judged.iter().map(|judged| judged.grade).collect();
    ideal.sort_by(|a, b| b.total_cmp(a));
    let ndcg = share(discounted_gain(ranked.iter().map(|grade| grade.unwrap_or(0.0))), discounted_gain(ideal));
    let reciprocal_rank = ranked.iter().take(PAGE).position(is_hit).map_or(0.0, |place| 1.0 / (place + 1) as f64);
    [ndcg, reciprocal_rank, recall(PAGE), recall(DEPTH)]
}

/// Σ grade / log₂(rank + 1) over the first page (Järvelin and Kekäläinen 2002, with trec_eval's discount).
fn discounted_gain(grades: impl IntoIterator<Item = f64>) -> f64 {
    (1..=PAGE).zip(grades).map(|(rank, grade)| grade.max(0.0) / (rank as f64 + 1.0).log2()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(grades: &[f64]) -> Vec<Judged> {
        grades.iter().map(|&grade| Judged { key: String::new(), grade }).collect()
    }

    #[test]
    fn the_measures_are_those_worked_out_by_hand() {
        let mut ranked = vec![None, Some(-1.0), Some(2.0), Some(0.0)];
        ranked.resize(10, None);
        ranked.push(Some(3.0));
        let ideal = 3.0 + 2.0 / 3f64.log2() + 1.0 / 2.0;
        assert_eq!(
            scores(&ranked, &judged(&[0.0, 1.0, 2.0, 3.0, -1.0])),
            [1.0 / ideal, 1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0]
        );
        assert_eq!(scores(&ranked[..2], &judged(&[-1.0])), [0.0; 4]);
    }
}
