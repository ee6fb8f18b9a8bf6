//! Measures of association in a two-by-two table.

/// One cell of a table with its marginals, from which the other three cells of a two-by-two table follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contingency {
    /// The cell.
    pub count: f64,
    /// The sum of its row.
    pub row_total: f64,
    /// The sum of its column.
    pub column_total: f64,
    /// The sum of the table.
    pub total: f64,
}

impl Contingency {
    /// The count that the cell would have if rows and columns were independent.
    pub fn expected(self) -> f64 {
        self.row_total * self.column_total / self.total
    }

    /// Pointwise mutual information, in bits.
    pub fn pmi(self) -> f64 {
        (self.count / self.expected()).log2()
    }

    /// logDice (Rychlý 2008), which is at most 14 and does not depend on the size of the table.
    pub fn log_dice(self) -> f64 {
        14.0 + (2.0 * self.count / (self.row_total + self.column_total)).log2()
    }

    /// G² = 2 Σ observed · ln(observed / expected) over all four cells (Dunning 1993). It has no sign.
    pub fn log_likelihood(self) -> f64 {
        let Self { count, row_total, column_total, total } = self;
        let other_rows = total - row_total;
        let other_columns = total - column_total;
        let term = |observed: f64, row_total: f64, column_total: f64| {
            let expected = row_total * column_total / total;
            if observed > 0.0 && expected > 0.0 { observed * (observed / expected).ln() } else { 0.0 }
        };
        let sum = term(count, row_total, column_total)
            + term(row_total - count, row_total, other_columns)
            + term(column_total - count, other_rows, column_total)
            + term(other_rows - (column_total - count), other_rows, other_columns);
        // Rounding can take an independent table just below zero.
        (2.0 * sum).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measures_are_those_of_nltk() {
        // BigramAssocMeasures, given (110, (2552, 221), 31777).
        let cell = Contingency { count: 110.0, row_total: 2552.0, column_total: 221.0, total: 31777.0 };
        assert!((cell.log_likelihood() - 270.72).abs() < 0.005);
        assert!((cell.pmi() - 2.6317).abs() < 0.00005);
        assert!((cell.log_dice() - (14.0 + 0.079_336_46_f64.log2())).abs() < 1e-6);
    }

    #[test]
    fn empty_cells_add_nothing() {
        let always_together = Contingency { count: 5.0, row_total: 5.0, column_total: 5.0, total: 10.0 };
        assert!((always_together.log_likelihood() - 20.0 * 2f64.ln()).abs() < 1e-12);
        assert_eq!(always_together.log_dice(), 14.0);
        let one_row = Contingency { count: 3.0, row_total: 10.0, column_total: 3.0, total: 10.0 };
        assert_eq!(one_row.log_likelihood(), 0.0);
    }
}
