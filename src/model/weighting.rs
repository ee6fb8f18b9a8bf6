//! Turning counts into probabilities, PMI, PPMI and TF-IDF.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::Serialize;

use super::{Counts, WordId};

/// What a cell's count is turned into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    /// The count itself.
    Count,
    /// P(w,c): the count over the table's total.
    Probability,
    /// log₂( P(w,c) / (P(w) · Pα(c)) ) − log₂ k, after Church and Hanks (1990) and Levy et al. (2015).
    Pmi,
    /// PMI, or 0 where that is negative.
    #[default]
    Ppmi,
    /// (1 + log₁₀ count) · log₁₀(columns / columns that hold the word), each column being a document.
    Tfidf,
}

impl Weight {
    /// Every weight, from the rawest.
    pub const ALL: [Self; 5] = [Self::Count, Self::Probability, Self::Pmi, Self::Ppmi, Self::Tfidf];

    /// The name that commands use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Probability => "probability",
            Self::Pmi => "pmi",
            Self::Ppmi => "ppmi",
            Self::Tfidf => "tfidf",
        }
    }

    /// Whether alpha and the shift play a part.
    pub fn is_pmi(self) -> bool {
        matches!(self, Self::Pmi | Self::Ppmi)
    }
}

impl Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pmi => "PMI",
            Self::Ppmi => "PPMI",
            Self::Tfidf => "TF-IDF",
            plain => plain.name(),
        })
    }
}

/// A weight with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighting {
    /// The formula.
    pub weight: Weight,
    /// The power that smooths context counts: Pα(c) = count(c)^α / Σ count(c′)^α. 1 is plain PMI.
    pub alpha: f64,
    /// The k whose logarithm is taken from PMI. 1 is plain PMI.
    pub shift: f64,
}

impl From<Weight> for Weighting {
    fn from(weight: Weight) -> Self {
        Self { weight, alpha: 1.0, shift: 1.0 }
    }
}

impl Default for Weighting {
    fn default() -> Self {
        Weight::default().into()
    }
}

/// A weighting made ready for one table.
#[derive(Clone)]
pub struct Weigher {
    counts: Arc<Counts>,
    weighting: Weighting,
    context_probabilities: Vec<f64>,
}

impl Weigher {
    /// Prepares a weighting, in time that follows the number of columns.
    pub fn new(counts: Arc<Counts>, weighting: Weighting) -> Self {
        let smoothed =
            counts.column_totals().iter().map(|&total| if total > 0.0 { total.powf(weighting.alpha) } else { 0.0 });
        let mut context_probabilities: Vec<f64> = smoothed.collect();
        let sum: f64 = context_probabilities.iter().sum();
        for share in context_probabilities.iter_mut() {
            *share /= sum;
        }
        Self { counts, weighting, context_probabilities }
    }

    /// The table.
    pub fn counts(&self) -> &Arc<Counts> {
        &self.counts
    }

    /// The weighting.
    pub fn weighting(&self) -> Weighting {
        self.weighting
    }

    /// P(w).
    pub fn word_probability(&self, word: WordId) -> f64 {
        self.counts.row_totals()[word.row()] / self.counts.total()
    }

    /// Pα(c).
    pub fn context_probability(&self, context: WordId) -> f64 {
        self.context_probabilities[context.row()]
    }

    /// The number of columns that hold a word.
    pub fn document_frequency(&self, word: WordId) -> usize {
        self.counts.cells().stored_in(word.row())
    }

    /// The value of a cell that holds `count`. The PMI of a zero count is −∞; its other values are 0.
    pub fn value(&self, word: WordId, context: WordId, count: f64) -> f64 {
        let joint = count / self.counts.total();
        let pmi = || {
            (joint / (self.word_probability(word) * self.context_probability(context) * self.weighting.shift)).log2()
        };
        match self.weighting.weight {
            Weight::Pmi if count == 0.0 => f64::NEG_INFINITY,
            _ if count == 0.0 => 0.0,
            Weight::Count => count,
            Weight::Probability => joint,
            Weight::Pmi => pmi(),
            Weight::Ppmi => pmi().max(0.0),
            Weight::Tfidf => {
                let documents = self.counts.contexts().len() as f64;
                (1.0 + count.log10()) * (documents / self.document_frequency(word) as f64).log10()
            }
        }
    }

    /// A word's stored cells, as `(context, value)`.
    pub fn row(&self, word: WordId) -> impl Iterator<Item = (WordId, f64)> + Clone {
        self.counts.row(word).map(move |(context, count)| (context, self.value(word, context, count)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::sparse::SparseRows;

    /// Jurafsky and Martin, *Speech and Language Processing*, figure 6.10.
    fn textbook(weighting: Weighting) -> impl Fn(u32, u32) -> f64 {
        let rows = [[2, 8, 9, 442, 25], [0, 0, 1, 60, 19], [1670, 1683, 85, 5, 4], [3325, 3982, 378, 5, 13]];
        let cells = SparseRows::from_rows(rows.map(|row| (0..).zip(row.map(f64::from))), 5);
        let contexts = ["computer", "data", "result", "pie", "sugar"].into_iter().collect();
        let weigher = Weigher::new(Arc::new(Counts::new(Arc::new(contexts), cells)), weighting);
        move |word, context| {
            let word = WordId(word);
            let context = WordId(context);
            weigher.value(word, context, weigher.counts().count(word, context).unwrap())
        }
    }

    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 5e-5, "{found} is not {expected}");
    }

    #[test]
    fn ppmi_is_the_textbooks() {
        let expected = [
            [0.0, 0.0, 0.0, 4.3793, 3.3045],
            [0.0, 0.0, 0.0, 4.1012, 5.5115],
            [0.1839, 0.0120, 0.0, 0.0, 0.0],
            [0.0173, 0.0944, 0.2815, 0.0, 0.0],
        ];
        let ppmi = textbook(Weight::Ppmi.into());
        for (word, row) in (0..).zip(expected) {
            for (context, value) in (0..).zip(row) {
                assert_near(ppmi(word, context), value);
            }
        }
    }

    #[test]
    fn pmi_goes_below_zero_and_follows_alpha_and_shift() {
        let pmi = textbook(Weight::Pmi.into());
        assert_near(pmi(0, 0), -6.6955);
        assert_eq!(pmi(1, 0), f64::NEG_INFINITY);
        let smoothed = textbook(Weighting { alpha: 0.75, ..Weighting::default() });
        assert_near(smoothed(0, 3), 3.6434);
        assert_near(smoothed(3, 1), 0.2260);
        assert_near(textbook(Weighting { shift: 4.0, ..Weighting::default() })(0, 3), 4.3793 - 2.0);
    }

    #[test]
    fn tfidf_discounts_a_word_that_is_everywhere() {
        let tfidf = textbook(Weight::Tfidf.into());
        assert_near(tfidf(1, 3), (1.0 + 60f64.log10()) * (5f64 / 3.0).log10());
        assert_eq!([tfidf(0, 3), tfidf(1, 0)], [0.0, 0.0]);
    }
}
