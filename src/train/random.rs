//! Chance that is the same in whatever order the work is done.

use fastrand::Rng;

/// What some random numbers are for. Each use has a stream of its own.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    /// The weights before training.
    Start,
    /// The order in which an epoch visits the data.
    Order { epoch: u64 },
    /// What one task draws in one epoch.
    Task { epoch: u64, task: u64 },
}

impl Stream {
    /// Random numbers that depend on the seed and on this stream alone.
    pub fn of(self, seed: u64) -> Rng {
        let keys = match self {
            Self::Start => [0, 0, 0],
            Self::Order { epoch } => [1, epoch, 0],
            Self::Task { epoch, task } => [2, epoch, task],
        };
        let mix = |state: u64| Rng::with_seed(state).u64(..);
        Rng::with_seed(keys.into_iter().fold(mix(seed), |state, key| mix(state ^ key)))
    }
}

/// A random order of `0..length` that takes no memory: steps of a size that has no factor in common with it.
pub(super) struct Shuffle {
    length: u64,
    start: u64,
    step: u64,
}

impl Shuffle {
    pub fn new(length: u64, random: &mut Rng) -> Self {
        fn gcd(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        // Steps near the golden section spread any run of them evenly over the corpus.
        let rough = (length as f64 * (0.6 + 0.036 * random.f64())) as u64;
        let step = (rough..).find(|&step| gcd(step, length) == 1).unwrap_or(1);
        Self { length, start: random.u64(..length), step }
    }

    pub fn get(&self, place: u64) -> u64 {
        ((u128::from(place) * u128::from(self.step) + u128::from(self.start)) % u128::from(self.length)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_visits_everything_once() {
        for length in 1..200 {
            let shuffle = Shuffle::new(length, &mut Rng::with_seed(length));
            let mut visited: Vec<_> = (0..length).map(|place| shuffle.get(place)).collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..length));
        }
    }
}
