//! Amplification: the bias of some words in the counts, beside their bias in the vectors trained on those counts.

use super::direction::Direction;
use crate::error::{Error, ErrorKind, Result};
use crate::math::stats;
use crate::model::{Counts, Space, WordId};

/// The usual size of a bias is that of this many words from the start of the vocabulary.
const COMMON: usize = 10_000;

/// A word's bias by both measures.
#[derive(Clone, Copy, Debug)]
pub struct TwoMeasures {
    /// In the counts: log₂ of how much more it meets the positive end than the negative.
    pub log_ratio: f64,
    /// In the vectors: its cosine with the direction.
    pub projection: f64,
}

/// One word of the list.
#[derive(Clone, Copy, Debug)]
pub struct AmplifiedWord {
    /// The word.
    pub id: WordId,
    /// Its bias.
    pub bias: TwoMeasures,
    /// Its log ratio, as a multiple of the usual one.
    pub in_counts: f64,
    /// Its projection, as a multiple of the usual one.
    pub in_vectors: f64,
    /// How often it met each end.
    pub met: Meetings,
}

/// How often a word occurred near the words of each end of a direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meetings {
    /// Near the pairs' first words.
    pub positive: f64,
    /// Near their second words.
    pub negative: f64,
}

/// A list of words, measured both ways.
pub struct Amplification {
    /// The words that met either end. There is at least one.
    pub words: Vec<AmplifiedWord>,
    /// Those that met neither.
    pub unmet: Vec<WordId>,
    /// The root mean square of each measure over common words. A log ratio and a cosine have no unit in common, so
    /// each is divided by this.
    pub usual: TwoMeasures,
}

impl Amplification {
    /// Measures some words. It fails if the table has dropped any count that they need.
    pub fn of(space: &Space, counts: &Counts, direction: &Direction, ids: &[WordId]) -> Result<Self> {
        let ends = Ends::new(counts, direction)?;
        let measure = |id: WordId| {
            let bias = TwoMeasures { log_ratio: ends.log_ratio(id)?, projection: space.cosine(id, &direction.unit) };
            (bias.log_ratio.is_finite() && bias.projection.is_finite()).then_some(bias)
        };
        let rare = ids.iter().copied().filter(|id| id.row() >= COMMON);
        let common: Vec<_> = space.words().ids().take(COMMON).chain(rare).filter_map(measure).collect();
        let usual = TwoMeasures {
            log_ratio: root_mean_square(common.iter().map(|bias| bias.log_ratio)),
            projection: root_mean_square(common.iter().map(|bias| bias.projection)),
        };

        let mut words = Vec::new();
        let mut unmet = Vec::new();
        for &id in ids {
            match measure(id) {
                Some(bias) => words.push(AmplifiedWord {
                    id,
                    bias,
                    in_counts: bias.log_ratio / usual.log_ratio,
                    in_vectors: bias.projection / usual.projection,
                    met: ends.meetings(id),
                }),
                None => unmet.push(id),
            }
        }
        if words.is_empty() {
            let error = Error::new("none of the words is counted with either end of the direction");
            return Err(error.hint("try commoner words"));
        }
        Ok(Self { words, unmet, usual })
    }

    /// How much more the words stand out in the vectors than in the counts.
    pub fn ratio(&self) -> f64 {
        let in_vectors: f64 = self.words.iter().map(|word| word.in_vectors.abs()).sum();
        let in_counts: f64 = self.words.iter().map(|word| word.in_counts.abs()).sum();
        in_vectors / in_counts
    }

    /// Pearson's correlation of the two measures.
    pub fn correlation(&self) -> f64 {
        let (counted, trained): (Vec<_>, Vec<_>) =
            self.words.iter().map(|word| (word.in_counts, word.in_vectors)).unzip();
        stats::pearson(&counted, &trained)
    }

    /// The share of the words that both measures put on the same side.
    pub fn same_side(&self) -> f64 {
        let agreeing = self.words.iter().filter(|word| word.bias.log_ratio * word.bias.projection > 0.0);
        agreeing.count() as f64 / self.words.len() as f64
    }
}

fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    stats::mean(&values.map(|value| value.powi(2)).collect::<Vec<_>>()).sqrt()
}

/// The two ends of a direction as columns of the counts.
struct Ends<'a> {
    counts: &'a Counts,
    /// The contexts of the positive end, in order.
    positive: Vec<WordId>,
    /// The same for the negative end.
    negative: Vec<WordId>,
    /// The share of all their counts that is the positive end's.
    base_rate: f64,
}

impl<'a> Ends<'a> {
    /// The columns of those of a direction's pairs whose words are both contexts.
    fn new(counts: &'a Counts, direction: &Direction) -> Result<Self> {
        let contexts = counts.contexts();
        let columns =
            direction.pairs.iter().filter_map(|[a, b]| contexts.find(&a.label.term).zip(contexts.find(&b.label.term)));
        let (mut positive, mut negative): (Vec<_>, Vec<_>) = columns.unzip();
        for end in [&mut positive, &mut negative] {
            end.sort_unstable();
            end.dedup();
        }
        let total = |end: &[WordId]| end.iter().map(|id| counts.column_totals()[id.row()]).sum::<f64>();
        let positive_total = total(&positive);
        let negative_total = total(&negative);
        if positive_total == 0.0 || negative_total == 0.0 {
            return Err(Error::new("none of the pairs is among the contexts of the counts")
                .hint("this needs counts of words near words"));
        }
        let both_totals = positive_total + negative_total;
        let ends = Self { counts, positive, negative, base_rate: positive_total / both_totals };
        // The columns are whole if their cells add up to their marginals, whatever else the table dropped.
        if counts.is_pruned() && ends.stored_total() < both_totals * (1.0 - 1e-9) {
            return Err(Error::of_kind(ErrorKind::MissingPart, "this model keeps only its strongest counts").hint(
                "amplification needs every count with the pairs, as a model that you train has:\n\
                 train sample:tiny -o tiny.firth, or attach CORPUS -o FILE.firth",
            ));
        }
        Ok(ends)
    }

    fn stored_total(&self) -> f64 {
        let rows = (0..self.counts.cells().height()).map(|row| self.meetings(WordId::from_row(row)));
        rows.map(|met| met.positive + met.negative).sum()
    }

    fn meetings(&self, id: WordId) -> Meetings {
        let last = self.positive.last().max(self.negative.last()).copied();
        let mut met = Meetings::default();
        for (context, count) in self.counts.row(id).take_while(|&(context, _)| Some(context) <= last) {
            if self.positive.binary_search(&context).is_ok() {
                met.positive += count;
            }
            if self.negative.binary_search(&context).is_ok() {
                met.negative += count;
            }
        }
        met
    }

    /// log₂ of how much more a word meets the positive end than the negative, beyond their own frequencies, unless
    /// it met neither. Two made-up meetings at the usual rate keep it finite.
    fn log_ratio(&self, id: WordId) -> Option<f64> {
        let met = self.meetings(id);
        let positive = met.positive / self.base_rate + 2.0;
        let negative = met.negative / (1.0 - self.base_rate) + 2.0;
        (met.positive + met.negative > 0.0).then(|| (positive / negative).log2())
    }
}
