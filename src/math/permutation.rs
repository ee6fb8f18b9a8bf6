//! A permutation test of the difference between two groups of values.

use crate::error::Result;
use crate::job::Job;

/// Every way to split the values is tried if there are at most this many.
pub const MAX_EXACT: usize = 200_000;

/// How to draw splits when there are too many to try them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// How many to draw.
    pub samples: usize,
    /// The seed of the draws.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { samples: 100_000, seed: 1 }
    }
}

/// The statistic Σ first group − Σ second group, for the groups as given and for other splits into the same sizes.
#[derive(Clone, Debug)]
pub struct Permutations {
    /// The statistic of the groups as given.
    pub observed: f64,
    /// Its value for every split, or for the sampled ones and the given one, so that a p-value is never 0.
    pub splits: Vec<f64>,
    /// Whether every split was tried.
    pub exact: bool,
}

impl Permutations {
    /// Splits the values of two groups.
    pub fn of(groups: [&[f64]; 2], sampling: Sampling, job: &Job) -> Result<Self> {
        let mut values = groups.concat();
        let sums = groups.map(|group| group.iter().sum::<f64>());
        // Only the smaller group is drawn, since the other is whatever is left.
        let (size, sign) =
            if groups[0].len() <= groups[1].len() { (groups[0].len(), 1.0) } else { (groups[1].len(), -1.0) };
        let statistic = |chosen: f64| sign * (2.0 * chosen - sums[0] - sums[1]);
        let ways = (0..size).try_fold(1, |ways: usize, taken| {
            Some(ways * (values.len() - taken) / (taken + 1)).filter(|&ways| ways <= MAX_EXACT)
        });
        let observed = sums[0] - sums[1];
        let mut splits = Vec::new();
        if ways.is_some() {
            each_sum(&values, size, 0.0, &mut |sum| splits.push(statistic(sum)));
        } else {
            let mut random = fastrand::Rng::with_seed(sampling.seed);
            splits.push(observed);
            for _ in 0..sampling.samples {
                job.check()?;
                for place in 0..size {
                    let drawn = random.u32(place as u32..values.len() as u32);
                    values.swap(place, drawn as usize);
                }
                splits.push(statistic(values[..size].iter().sum()));
            }
        }
        Ok(Self { observed, splits, exact: ways.is_some() })
    }

    /// How many splits reach the observed statistic or go beyond it, upwards for a positive `side` and downwards
    /// for a negative one. One that falls short only by rounding counts.
    pub fn as_extreme(&self, side: f64) -> usize {
        self.splits.iter().filter(|&&split| side.signum() * (split - self.observed) >= -1e-12).count()
    }

    /// The one-sided p-value on that side.
    pub fn p_value(&self, side: f64) -> f64 {
        self.as_extreme(side) as f64 / self.splits.len() as f64
    }
}

/// Gives the sum of each choice of `size` values, added to `sum`.
fn each_sum(values: &[f64], size: usize, sum: f64, take: &mut impl FnMut(f64)) {
    let Some(others) = size.checked_sub(1) else { return take(sum) };
    for first in 0..values.len() - others {
        each_sum(&values[first + 1..], others, sum + values[first], take);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(first: &[f64], second: &[f64]) -> Permutations {
        Permutations::of([first, second], Sampling { samples: 4000, seed: 1 }, &Job::default()).unwrap()
    }

    #[test]
    fn few_splits_are_all_counted_with_their_ties() {
        // Of the ten pairs from 1 to 5, four add up to 7 or more, and eight to 7 or less.
        let pairs = test(&[0.2, 0.5], &[0.1, 0.3, 0.4]);
        assert_eq!((pairs.exact, pairs.p_value(1.0), pairs.p_value(-1.0)), (true, 0.4, 0.8));
        assert_eq!(test(&[0.1, 0.3, 0.4], &[0.2, 0.5]).p_value(1.0), 0.8);
    }

    #[test]
    fn many_splits_are_sampled_fairly() {
        // Both ones fall among the first 20 of 50 with probability (20 × 19) / (50 × 49).
        let sampled = test(&[&[1.0; 2][..], &[0.0; 18]].concat(), &[0.0; 30]);
        assert!(!sampled.exact && (sampled.p_value(1.0) - 380.0 / 2450.0).abs() < 0.02);
        assert_eq!(test(&[1.0; 25], &[0.0; 25]).p_value(1.0), 1.0 / 4001.0);
    }
}
