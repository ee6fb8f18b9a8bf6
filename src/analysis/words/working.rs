//! A cosine worked out: the dot product of two rows, and their lengths.

use ndarray::Array1;

/// The most terms of a sum that are kept.
const TERMS: usize = 12;

/// The parts of v·w / (|v| |w|).
#[derive(Clone, Debug, PartialEq)]
pub struct Working {
    /// v·w.
    pub dot_product: Sum,
    /// v·v and w·w, whose roots are the lengths.
    pub squares: [Sum; 2],
}

/// A sum of products.
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    /// The factors of its largest terms, the largest first.
    pub largest: Vec<[f64; 2]>,
    /// How many of its terms are not zero.
    pub terms: usize,
    /// What they add up to.
    pub total: f64,
}

impl Working {
    /// The working for two rows.
    pub fn new(v: &Array1<f64>, w: &Array1<f64>) -> Self {
        Self { dot_product: Sum::of_products(v, w), squares: [Sum::of_products(v, v), Sum::of_products(w, w)] }
    }

    /// |v| and |w|.
    pub fn lengths(&self) -> [f64; 2] {
        self.squares.each_ref().map(|squares| squares.total.sqrt())
    }
}

impl Sum {
    fn of_products(v: &Array1<f64>, w: &Array1<f64>) -> Self {
        let size = |[a, b]: &[f64; 2]| (a * b).abs();
        let mut sum = Self { largest: Vec::new(), terms: 0, total: 0.0 };
        for factors in v.iter().zip(w).map(|(&a, &b)| [a, b]).filter(|factors| size(factors) > 0.0) {
            sum.terms += 1;
            sum.total += factors[0] * factors[1];
            sum.largest.insert(sum.largest.partition_point(|kept| size(kept) >= size(&factors)), factors);
            sum.largest.truncate(TERMS);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_terms_that_are_not_zero_come_largest_first() {
        let working = Working::new(&array![3.0, 0.0, -4.0], &array![1.0, 2.0, 2.0]);
        assert_eq!(working.dot_product, Sum { largest: vec![[-4.0, 2.0], [3.0, 1.0]], terms: 2, total: -5.0 });
        assert_eq!(working.lengths(), [5.0, 3.0]);
    }
}
