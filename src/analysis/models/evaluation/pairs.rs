//! How well similarities follow the ratings of word pairs.

use super::{BenchmarkScore, MISSES, Metric, RatedPair};
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::stats;

/// Scores any measure of similarity, which gives `None` for a pair that it cannot judge.
pub fn score_pairs(
    name: &str,
    pairs: &[RatedPair],
    mut similarity: impl FnMut(&RatedPair) -> Result<Option<f64>>,
    job: &Job,
) -> Result<BenchmarkScore> {
    job.begin(format!("scoring {name}"), Some(pairs.len() as u64), Unit::Items("pairs"));
    let mut answered = Vec::new();
    let mut ratings = Vec::new();
    let mut similarities = Vec::new();
    for pair in pairs {
        if let Some(similarity) = similarity(pair)?.filter(|similarity| similarity.is_finite()) {
            answered.push(pair);
            ratings.push(pair.rating);
            similarities.push(similarity);
        }
        job.advance(1)?;
    }

    let rated = stats::ranks(&ratings);
    let found = stats::ranks(&similarities);
    let gap = |pair: usize| (rated[pair] - found[pair]).abs();
    let mut worst: Vec<usize> = (0..answered.len()).filter(|&pair| gap(pair) > 0.0).collect();
    worst.sort_by(|&a, &b| gap(b).total_cmp(&gap(a)));
    let describe = |&pair: &usize| {
        let [first, second] = &answered[pair].words;
        format!("{first} ~ {second}: rated {}, cosine {:.2}", ratings[pair] as f32, similarities[pair])
    };
    Ok(BenchmarkScore {
        name: name.into(),
        measure: Metric::Spearman,
        value: stats::spearman(&ratings, &similarities),
        pearson: Some(stats::pearson(&ratings, &similarities)),
        rated: ratings.iter().zip(&similarities).map(|(&rating, &similarity)| [rating, similarity]).collect(),
        answered: answered.len(),
        total: pairs.len(),
        misses: worst.iter().take(MISSES).map(describe).collect(),
        sections: Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use crate::analysis::models::evaluation::tests::score;

    const WORDS: [(&str, [f32; 2]); 6] = [
        ("Cat", [1.0, 0.0]),
        ("dog", [1.0, 0.2]),
        ("cow", [1.0, 1.0]),
        ("cat", [-1.0, 0.0]),
        ("void", [0.0, 0.0]),
        ("bus", [0.0, 1.0]),
    ];
    const PAIRS: &str = "cat dog 9\ncat cow 2\ncat bus 5\ncat void 1\ncat yak 1";

    #[test]
    fn the_earliest_variant_is_scored_and_unknown_words_are_counted() {
        let score = score(&WORDS, 6, PAIRS);
        assert_eq!((score.value, score.answered, score.total), (0.5, 3, 5));
        assert_eq!(score.misses[0], "cat ~ cow: rated 2, cosine 0.71");
    }

    #[test]
    fn rows_past_the_limit_are_unknown() {
        assert_eq!(score(&WORDS, 5, PAIRS).answered, 2);
        assert!(score(&WORDS, 1, PAIRS).value.is_nan());
    }
}
