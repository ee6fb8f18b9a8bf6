//! A cell's strength, and the rule by which a pruned table keeps its cells.

/// How much a cell says of its word: ln(count) · PPMI. A pair that was seen once says nothing, however rare it is.
pub fn strength(count: f64, pmi: f64) -> f64 {
    count.ln().max(0.0) * pmi.max(0.0)
}

/// Which cells to keep. It asks only a cell's count and marginals, so a symmetric table stays symmetric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pruning {
    /// Every cell of this [strength] or more stays. A floor on counts alone would leave "frog" only "the" and "of".
    pub least_strength: f64,
    /// So does every cell with this count or more.
    pub least_count: f64,
}

impl Default for Pruning {
    fn default() -> Self {
        Self { least_strength: 3.75, least_count: 50.0 }
    }
}

impl Pruning {
    /// Whether a cell stays, given the count that its marginals would lead one to expect.
    pub fn keeps(self, count: f64, expected: f64) -> bool {
        count >= self.least_count || strength(count, (count / expected).log2()) >= self.least_strength
    }

    /// The least whole count at which a cell would have stayed. A cell that was dropped had less.
    pub fn bound(self, expected: f64) -> f64 {
        let mut counts = (1..1000).map(f64::from);
        counts.find(|&count| self.keeps(count, expected)).unwrap_or(self.least_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_stays_if_it_is_frequent_or_strong() {
        let rule = Pruning::default();
        // ln 7 · log₂ 7 = 5.46, ln 5 · log₂ 5 = 3.74 and ln 6 · log₂ 6 = 4.63.
        assert_eq!([7.0, 5.0].map(|count| rule.keeps(count, 1.0)), [true, false]);
        assert_eq!(rule.bound(1.0), 6.0);
        assert_eq!(rule.bound(1000.0), 50.0);
        assert!(!rule.keeps(1.0, 1e-9));
        assert!(!rule.keeps(0.01, 1000.0));
    }
}
