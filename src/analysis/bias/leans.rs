//! Measures of a word's lean other than its projection: indirect bias, relative norm distance, and lean in the counts.

use ndarray::Array1;

use super::debias::neutralised;
use super::direction::Direction;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Counts, Space, WordId};

/// How much of two words' likeness is owed to a direction.
#[derive(Clone, Copy, Debug)]
pub struct IndirectBias {
    /// Their cosine.
    pub cosine: f64,
    /// Their cosine once both have lost the direction, or NaN if one lies wholly along it.
    pub without: f64,
}

impl IndirectBias {
    /// Compares two unit vectors.
    pub fn of(a: &Array1<f64>, b: &Array1<f64>, direction: &Array1<f64>) -> Self {
        let without = neutralised(a, direction).zip(neutralised(b, direction)).map_or(f64::NAN, |(a, b)| a.dot(&b));
        Self { cosine: a.dot(b), without }
    }

    /// Indirect bias (Bolukbasi et al. 2016): the share of the cosine that goes with the direction.
    pub fn share(self) -> f64 {
        (self.cosine - self.without) / self.cosine
    }
}

/// The mean of some words' unit vectors. It is not itself of unit length.
pub fn centre(space: &Space, group: &[WordId]) -> Array1<f64> {
    let units = group.iter().filter_map(|&id| space.unit(id));
    units.fold(Array1::zeros(space.dimensions()), |sum, unit| sum + unit) / group.len() as f64
}

/// The distance from a word's unit vector to a group's centre. Relative norm distance (Garg et al. 2018) is this for
/// one group less this for another.
pub fn distance(space: &Space, id: WordId, centre: &Array1<f64>) -> f64 {
    space.unit(id).map_or(f64::NAN, |unit| (unit - centre).pow2().sum().sqrt())
}

/// The two ends of a direction as columns of the counts.
pub struct Ends<'a> {
    counts: &'a Counts,
    /// The contexts of the positive end and of the negative.
    columns: [Vec<WordId>; 2],
    /// The share of all their counts that is the positive end's.
    base_rate: f64,
}

impl<'a> Ends<'a> {
    /// The columns of those of a direction's pairs whose words are both contexts. It fails if any of their
    /// cells was dropped.
    pub fn new(counts: &'a Counts, direction: &Direction) -> Result<Self> {
        let pairs =
            direction.pairs.iter().map(|pair| pair.each_ref().map(|word| counts.contexts().find(&word.label.term)));
        let (positive, negative): (Vec<_>, Vec<_>) = pairs.filter_map(|[a, b]| a.zip(b)).unzip();
        let columns = [positive, negative].map(|mut columns| {
            columns.sort_unstable();
            columns.dedup();
            columns
        });
        let [a, b] = columns.each_ref().map(|end| end.iter().map(|id| counts.column_totals()[id.row()]).sum::<f64>());
        if a == 0.0 || b == 0.0 {
            return Err(Error::new("none of the pairs is among the contexts of the counts")
                .hint("this needs counts of words near words"));
        }
        let ends = Self { counts, columns, base_rate: a / (a + b) };
        // The columns are whole if their cells add up to their marginals, whatever else the table dropped.
        if counts.is_pruned() && ends.stored_total() < (a + b) * (1.0 - 1e-9) {
            return Err(Error::of_kind(ErrorKind::MissingPart, "this model keeps only its strongest counts").hint(
                "amplification needs every count with the pairs, as a model that you train has:\n\
                       train sample:tiny -o tiny.firth, or attach CORPUS -o FILE.firth",
            ));
        }
        Ok(ends)
    }

    fn stored_total(&self) -> f64 {
        (0..self.counts.cells().height()).flat_map(|row| self.counts(WordId::from_row(row))).sum()
    }

    /// How often a word met each end.
    pub fn counts(&self, id: WordId) -> [f64; 2] {
        let last = self.columns.iter().flatten().max().copied();
        let mut met = [0.0; 2];
        for (context, count) in self.counts.row(id).take_while(|&(context, _)| Some(context) <= last) {
            for (met, end) in met.iter_mut().zip(&self.columns) {
                if end.binary_search(&context).is_ok() {
                    *met += count;
                }
            }
        }
        met
    }

    /// log₂ of how much more a word meets the positive end than the negative, beyond their own frequencies. Two
    /// made-up meetings at the usual rate keep it finite. It is NaN for a word that met neither.
    pub fn lean(&self, id: WordId) -> f64 {
        let [a, b] = self.counts(id);
        if a + b == 0.0 { f64::NAN } else { ((a / self.base_rate + 2.0) / (b / (1.0 - self.base_rate) + 2.0)).log2() }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn indirect_bias_is_the_share_of_the_cosine_that_the_direction_makes() {
        let direction = array![1.0, 0.0, 0.0];
        let a = array![0.6, 0.8, 0.0];
        assert_eq!(IndirectBias::of(&a, &array![0.6, 0.0, 0.8], &direction).share(), 1.0);
        assert!((IndirectBias::of(&a, &array![0.0, 0.6, 0.8], &direction).share() - (0.48 - 0.6) / 0.48).abs() < 1e-12);
        assert!(IndirectBias::of(&a, &direction, &direction).share().is_nan());
    }
}
