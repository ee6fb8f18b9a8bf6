//! The most change that chance explains, by a word's frequency.

use std::fmt;

/// A ceiling on chance change for each band of frequencies.
#[derive(Clone, Debug, PartialEq)]
pub struct DriftFloor {
    bands: Vec<DriftBand>,
}

/// Words of like frequency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DriftBand {
    /// The lowest frequency among them.
    pub lowest: u64,
    /// The most change that chance explains in them.
    pub ceiling: f64,
}

impl DriftFloor {
    /// The floor with these bands, from the rarest, or `None` if there are none or they are out of order.
    pub fn new(bands: Vec<DriftBand>) -> Option<Self> {
        let is_sound = !bands.is_empty() && bands.is_sorted_by_key(|band| band.lowest);
        is_sound.then_some(Self { bands })
    }

    /// The bands, from the rarest.
    pub fn bands(&self) -> &[DriftBand] {
        &self.bands
    }

    /// The ceiling for a word of this frequency.
    pub fn ceiling(&self, frequency: u64) -> f64 {
        let reached = self.bands.partition_point(|band| band.lowest <= frequency);
        self.bands[reached.saturating_sub(1)].ceiling
    }
}

/// `frequency:ceiling` for each band.
impl fmt::Display for DriftFloor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bands: Vec<_> = self.bands.iter().map(|band| format!("{}:{:.4}", band.lowest, band.ceiling)).collect();
        f.write_str(&bands.join(" "))
    }
}
