//! What word2vec leaves to chance: noise words, which tokens are kept, and how far a window reaches.

use fastrand::Rng;

use crate::model::{Distance, WordId};

/// The power that flattens the noise distribution, so that rare words are drawn more often than they occur.
pub const NOISE_POWER: f64 = 0.75;

/// Each word's chance of being drawn as noise: its frequency to a power, over the sum of them all.
pub fn noise_distribution(frequencies: &[u64], power: f64) -> Vec<f64> {
    let weights = frequencies.iter().map(|&frequency| (frequency as f64).powf(power));
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

/// The chance that a token is kept, for a word with a `share` of the corpus: √(t/f) + t/f, at most 1.
/// A `threshold` t of 0 keeps everything.
pub fn keep_probability(share: f64, threshold: f64) -> f64 {
    if threshold == 0.0 { 1.0 } else { ((threshold / share).sqrt() + threshold / share).min(1.0) }
}

/// Draws the width of a window, such that the chance of reaching a token is the weight that `reach` gives it.
pub(super) fn draw_width(reach: Distance, window: usize, random: &mut Rng) -> usize {
    match reach {
        Distance::Flat => window,
        Distance::Linear => random.usize(1..=window),
        Distance::Harmonic => window.min((1.0 / random.f32()) as usize),
    }
}

/// Draws noise words in constant time, by Walker's alias method.
pub(super) struct NegativeSampler {
    /// For each word: how much of its equal share is its own, out of 2³², and the word that has the rest.
    shares: Vec<(u32, WordId)>,
}

impl NegativeSampler {
    pub fn new(frequencies: &[u64]) -> Self {
        let mut scaled = noise_distribution(frequencies, NOISE_POWER);
        scaled.iter_mut().for_each(|chance| *chance *= frequencies.len() as f64);
        let mut shares: Vec<_> = (0..scaled.len()).map(|row| (u32::MAX, WordId::from_row(row))).collect();
        let (mut small, mut large): (Vec<_>, Vec<_>) = (0..scaled.len()).partition(|&row| scaled[row] < 1.0);
        while let Some((short, donor)) = small.pop().zip(large.pop()) {
            shares[short] = ((scaled[short] * f64::from(u32::MAX)) as u32, WordId::from_row(donor));
            scaled[donor] -= 1.0 - scaled[short];
            if scaled[donor] < 1.0 { small.push(donor) } else { large.push(donor) }
        }
        Self { shares }
    }

    #[inline]
    pub fn draw(&self, random: &mut Rng) -> WordId {
        let bits = random.u64(..);
        let row = (((bits >> 32) * self.shares.len() as u64) >> 32) as usize;
        let (own, other) = self.shares[row];
        std::hint::select_unpredictable(bits as u32 <= own, WordId::from_row(row), other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAWS: usize = 200_000;

    #[test]
    fn noise_follows_frequency_to_the_power() {
        let frequencies = [256, 81, 16, 1];
        assert_eq!(noise_distribution(&frequencies, NOISE_POWER), [0.64, 0.27, 0.08, 0.01]);
        let noise = NegativeSampler::new(&frequencies);
        let mut random = Rng::with_seed(1);
        let mut drawn = [0.0_f64; 4];
        (0..DRAWS).for_each(|_| drawn[noise.draw(&mut random).row()] += 1.0 / DRAWS as f64);
        assert!(drawn.iter().zip([0.64, 0.27, 0.08, 0.01]).all(|(a, b)| (a - b).abs() < 0.004), "{drawn:?}");
    }

    #[test]
    fn only_frequent_words_are_thinned() {
        assert!((keep_probability(0.01, 1e-4) - 0.11).abs() < 1e-12);
        assert_eq!([keep_probability(1e-4, 1e-4), keep_probability(0.5, 0.0)], [1.0, 1.0]);
    }

    #[test]
    fn a_window_reaches_a_token_as_often_as_its_weight_says() {
        let mut random = Rng::with_seed(1);
        for (reach, chance) in [(Distance::Flat, 1.0), (Distance::Linear, 0.6), (Distance::Harmonic, 1.0 / 3.0)] {
            let reached = (0..DRAWS).filter(|_| draw_width(reach, 5, &mut random) >= 3).count();
            assert!((reached as f64 / DRAWS as f64 - chance).abs() < 0.004);
        }
    }
}
