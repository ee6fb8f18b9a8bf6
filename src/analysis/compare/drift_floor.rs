//! How far a word seems to move when nothing has changed.
//!
//! Rare words move further by chance than frequent ones (Dubossarsky et al. 2017), so words are put in bands of like
//! frequency, and each band has a ceiling: the median of its changes, plus five times the gap from there to their
//! 80th percentile. The changes are those between two halves of one corpus, if that was measured. Otherwise they are
//! those being ranked, on the assumption that most words keep their meaning.

use super::changes::ChangeMethod;
use crate::math::stats::quantile;
use crate::model::{DriftBand, DriftFloor, Model};

/// A change below this is rounding error.
pub const ROUNDING: f64 = 1e-4;
/// With fewer words than this, chance cannot be told from change.
pub const FEWEST_WORDS: usize = 30;
const WORDS_IN_A_BAND: usize = 100;
const MOST_BANDS: usize = 8;
/// Two halves of a corpus put about one word in a thousand above this many gaps.
const GAPS: f64 = 5.0;

/// The floor under some words' `(frequency, change)`, or `None` if they are too few.
pub fn estimate(mut words: Vec<(u64, f64)>) -> Option<DriftFloor> {
    if words.len() < FEWEST_WORDS {
        return None;
    }
    words.sort_by_key(|&(frequency, _)| frequency);
    let size = words.len().div_ceil((words.len() / WORDS_IN_A_BAND).clamp(1, MOST_BANDS));
    let band = |words: &[(u64, f64)]| {
        let changes: Vec<f64> = words.iter().map(|&(_, change)| change).collect();
        let median = quantile(&changes, 0.5);
        let ceiling = median + GAPS * (quantile(&changes, 0.8) - median);
        DriftBand { lowest: words[0].0, ceiling: ceiling.max(ROUNDING) }
    };
    DriftFloor::new(words.chunks(size).map(band).collect())
}

/// Keeps in a model the floor that was measured on halves of its corpus.
pub(super) fn record(floor: DriftFloor, method: ChangeMethod, model: &mut Model) {
    let place = match method {
        ChangeMethod::Procrustes => &mut model.facts.procrustes_floor,
        ChangeMethod::Neighbours => &mut model.facts.neighbours_floor,
        // Models that were trained apart have no common axes or scale.
        ChangeMethod::Direct | ChangeMethod::Norm => return,
    };
    model.provenance = model.provenance.clone().with(&format!("noise_{}", method.name()), &floor);
    *place = Some(floor);
}

/// The floor that was measured on halves of a model's corpus, if one was.
pub(super) fn recorded(method: ChangeMethod, model: &Model) -> Option<&DriftFloor> {
    match method {
        ChangeMethod::Procrustes => model.facts.procrustes_floor.as_ref(),
        ChangeMethod::Neighbours => model.facts.neighbours_floor.as_ref(),
        ChangeMethod::Direct | ChangeMethod::Norm => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_words_get_a_higher_ceiling() {
        let change = |frequency: u64| (frequency % 100) as f64 / if frequency < 100 { 990.0 } else { 9900.0 };
        let floor = estimate((0..200).map(|frequency| (frequency, change(frequency))).collect()).unwrap();
        for (frequency, ceiling) in [(0, 0.2), (99, 0.2), (100, 0.02), (5000, 0.02)] {
            assert!((floor.ceiling(frequency) - ceiling).abs() < 1e-9);
        }
        assert_eq!(floor.to_string(), "0:0.2000 100:0.0200");
        assert_eq!(estimate(vec![(1, 0.5); 3]), None);
    }
}
