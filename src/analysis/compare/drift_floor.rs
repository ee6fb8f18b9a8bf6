//! How far a word seems to move when nothing has changed.
//!
//! Rare words move further by chance than frequent ones (Dubossarsky et al. 2017), so words are put in bands of like
//! frequency, and each band has a ceiling: the median of its changes, plus five times the gap from there to their
//! 80th percentile. The changes are those between two halves of one corpus, if that was measured. Otherwise they are
//! those being ranked, on the assumption that most words keep their meaning.

use super::changes::ChangeMethod;
use crate::math::stats::quantile;
use crate::model::Provenance;

/// A change below this is rounding error.
pub const ROUNDING: f64 = 1e-4;
/// With fewer words than this, chance cannot be told from change.
pub const FEWEST_WORDS: usize = 30;
const WORDS_IN_A_BAND: usize = 100;
const MOST_BANDS: usize = 8;
/// Two halves of a corpus put about one word in a thousand above this many gaps.
const GAPS: f64 = 5.0;

/// The most change that chance explains, by frequency.
#[derive(Clone, Debug, PartialEq)]
pub struct DriftFloor {
    /// Each band's lowest frequency and its ceiling, from the rarest. There is at least one.
    bands: Vec<(u64, f64)>,
}

impl DriftFloor {
    /// The noise in some words' `(frequency, change)`, or `None` if they are too few.
    pub fn of(mut words: Vec<(u64, f64)>) -> Option<Self> {
        words.sort_by_key(|&(frequency, _)| frequency);
        let size = words.len().div_ceil((words.len() / WORDS_IN_A_BAND).clamp(1, MOST_BANDS));
        let band = |words: &[(u64, f64)]| {
            let changes: Vec<f64> = words.iter().map(|&(_, change)| change).collect();
            let median = quantile(&changes, 0.5);
            (words[0].0, (median + GAPS * (quantile(&changes, 0.8) - median)).max(ROUNDING))
        };
        (words.len() >= FEWEST_WORDS).then(|| Self { bands: words.chunks(size).map(band).collect() })
    }

    /// The ceiling for a word of this frequency.
    pub fn ceiling(&self, frequency: u64) -> f64 {
        self.bands[self.bands.partition_point(|&(lowest, _)| lowest <= frequency).saturating_sub(1)].1
    }

    /// A provenance with this noise recorded in it, as `frequency:ceiling` for each band.
    pub fn record(&self, method: ChangeMethod, provenance: Provenance) -> Provenance {
        let bands: Vec<_> = self.bands.iter().map(|(lowest, ceiling)| format!("{lowest}:{ceiling:.4}")).collect();
        provenance.with(&setting(method), bands.join(" "))
    }

    /// The noise that [`record`](Self::record) wrote, if it did.
    pub fn recorded(method: ChangeMethod, provenance: &Provenance) -> Option<Self> {
        let band = |text: &str| {
            let (lowest, ceiling) = text.split_once(':')?;
            lowest.parse().ok().zip(ceiling.parse().ok())
        };
        let bands = provenance.setting(&setting(method))?.split(' ').map(band).collect::<Option<_>>()?;
        Some(Self { bands })
    }
}

fn setting(method: ChangeMethod) -> String {
    format!("noise_{}", method.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_words_get_a_higher_ceiling_which_survives_being_recorded() {
        let change = |frequency: u64| (frequency % 100) as f64 / if frequency < 100 { 990.0 } else { 9900.0 };
        let noise = DriftFloor::of((0..200).map(|frequency| (frequency, change(frequency))).collect()).unwrap();
        let provenance = noise.record(ChangeMethod::Procrustes, Provenance::default());
        let noise = DriftFloor::recorded(ChangeMethod::Procrustes, &provenance).unwrap();
        assert_eq!([0, 99, 100, 5000].map(|frequency| noise.ceiling(frequency)), [0.2, 0.2, 0.02, 0.02]);
        assert_eq!(DriftFloor::recorded(ChangeMethod::Neighbours, &provenance), None);
        assert_eq!(DriftFloor::of(vec![(1, 0.5); 3]), None);
    }
}
