//! Indirect bias (Bolukbasi et al. 2016): how much of the cosine of two words is owed to a direction.

use ndarray::Array1;

use super::debias::neutralised;
use super::direction::Direction;
use crate::analysis::lookup::Word;
use crate::math::stats;
use crate::model::{Space, WordId};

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

    /// How far the cosine falls without the direction.
    pub fn owed(self) -> f64 {
        self.cosine - self.without
    }

    /// Indirect bias: the share of the cosine that goes with the direction.
    pub fn share(self) -> f64 {
        self.owed() / self.cosine
    }
}

/// One word's indirect bias with each of some others.
pub struct IndirectBiases {
    /// The other words, in the order given.
    pub others: Vec<(WordId, IndirectBias)>,
    /// The word's own projection on the direction.
    pub own_projection: f64,
}

impl IndirectBiases {
    /// Compares a word with each of `others` but itself.
    pub fn of(space: &Space, word: &Word, others: &[WordId], direction: &Direction) -> Self {
        let compare = |&id| Some((id, IndirectBias::of(&word.unit, &space.unit(id)?, &direction.unit)));
        let others = others.iter().filter(|&&id| Some(id) != word.id).filter_map(compare).collect();
        Self { others, own_projection: word.unit.dot(&direction.unit) }
    }

    /// The mean size of what the cosines owe to the direction.
    pub fn mean_size_owed(&self) -> f64 {
        let sizes = self.others.iter().map(|(_, bias)| bias.owed().abs());
        stats::mean(&sizes.filter(|size| size.is_finite()).collect::<Vec<_>>())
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
