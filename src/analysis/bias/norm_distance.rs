//! Relative norm distance (Garg et al. 2018): how much further words are from one group than from another.

use ndarray::Array1;

use crate::math::stats;
use crate::model::{Space, WordId};

/// How far one word's unit vector is from the centres of two groups.
#[derive(Clone, Copy, Debug)]
pub struct GroupDistances {
    /// The word.
    pub id: WordId,
    /// Its distance from the first group.
    pub a: f64,
    /// Its distance from the second.
    pub b: f64,
}

impl GroupDistances {
    /// Measures each of some words.
    pub fn of(space: &Space, words: &[WordId], a: &[WordId], b: &[WordId]) -> Vec<Self> {
        let a = centre(space, a);
        let b = centre(space, b);
        words.iter().map(|&id| Self { id, a: distance(space, id, &a), b: distance(space, id, &b) }).collect()
    }

    /// Negative if the word is nearer to the first group.
    pub fn difference(&self) -> f64 {
        self.a - self.b
    }
}

/// The mean of the words' differences.
pub fn relative_norm_distance(words: &[GroupDistances]) -> f64 {
    stats::mean(&words.iter().map(GroupDistances::difference).collect::<Vec<_>>())
}

/// The mean of some words' unit vectors. It is not itself of unit length.
fn centre(space: &Space, group: &[WordId]) -> Array1<f64> {
    let units = group.iter().filter_map(|&id| space.unit(id));
    units.fold(Array1::zeros(space.dimensions()), |sum, unit| sum + unit) / group.len() as f64
}

fn distance(space: &Space, id: WordId, centre: &Array1<f64>) -> f64 {
    space.unit(id).map_or(f64::NAN, |unit| (unit - centre).pow2().sum().sqrt())
}
