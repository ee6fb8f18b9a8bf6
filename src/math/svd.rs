//! The singular value decomposition of a dense matrix, with signs fixed so that runs agree.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::{self, ComputeSvdVectors::Thin};
use faer::{Mat, Par};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use crate::error::{Error, Result};

/// X = U · diag(S) · Vᵀ, with as many components as the shorter side of X.
///
/// A component is only defined up to its sign. Here the entry of greatest size in each row of Vᵀ is positive, as in
/// scikit-learn's PCA.
#[derive(Clone, Debug, PartialEq)]
pub struct Svd {
    /// The left singular vectors, one a column.
    pub u: Array2<f64>,
    /// The singular values, the largest first.
    pub s: Array1<f64>,
    /// The right singular vectors, one a row. If the rows of X are centred, these are its principal components.
    pub vt: Array2<f64>,
}

impl Svd {
    /// Decomposes a matrix of finite numbers. It runs on one thread, so that the last digit never varies.
    pub fn of(matrix: ArrayView2<f64>) -> Result<Self> {
        if !matrix.iter().all(|value| value.is_finite()) {
            return Err(Error::new("a matrix that holds NaN or an infinity has no singular values"));
        }
        let (height, width) = matrix.dim();
        let size = height.min(width);
        let input = Mat::from_fn(height, width, |row, column| matrix[[row, column]]);
        let mut u = Mat::zeros(height, size);
        let mut s = Diag::zeros(size);
        let mut v = Mat::zeros(width, size);
        if size > 0 {
            let scratch = svd::svd_scratch::<f64>(height, width, Thin, Thin, Par::Seq, Default::default());
            let mut scratch = MemBuffer::new(scratch);
            let u = Some(u.as_mut());
            let v = Some(v.as_mut());
            let stack = MemStack::new(&mut scratch);
            svd::svd(input.as_ref(), s.as_mut(), u, v, Par::Seq, stack, Default::default())
                .map_err(|_| Error::new("the singular value decomposition did not converge"))?;
        }
        let signs: Vec<f64> = v.col_iter().map(|column| leading_sign(column.iter().copied())).collect();
        Ok(Self {
            u: Array2::from_shape_fn((height, size), |(row, component)| signs[component] * u[(row, component)]),
            s: Array1::from_shape_fn(size, |component| s[component]),
            vt: Array2::from_shape_fn((size, width), |(component, column)| signs[component] * v[(column, component)]),
        })
    }

    /// The rank of X: the number of singular values that stand above rounding error, by NumPy's rule.
    pub fn rank(&self) -> usize {
        let longer_side = self.u.nrows().max(self.vt.ncols()) as f64;
        let noise = self.s.first().map_or(0.0, |largest| largest * longer_side * f64::EPSILON);
        self.s.iter().filter(|&&value| value > noise).count()
    }

    /// Each component's share of the sum of the squares of X: its explained variance, if the rows are centred.
    pub fn explained(&self) -> Array1<f64> {
        let total = self.s.dot(&self.s);
        self.s.mapv(|value| if total > 0.0 { value * value / total } else { 0.0 })
    }

    /// The best approximation to X that has at most this rank (Eckart and Young 1936).
    pub fn reconstruct(&self, rank: usize) -> Array2<f64> {
        let rank = rank.min(self.s.len());
        (&self.u.slice(s![.., ..rank]) * &self.s.slice(s![..rank])).dot(&self.vt.slice(s![..rank, ..]))
    }

    /// A row's coordinates on the components: row · V.
    pub fn project(&self, row: ArrayView1<f64>) -> Array1<f64> {
        self.vt.dot(&row)
    }
}

/// The sign of the entry of greatest size. Of entries that differ only by rounding, the first decides.
pub(super) fn leading_sign(entries: impl Iterator<Item = f64>) -> f64 {
    entries
        .fold(0.0, |leader: f64, entry| if entry.abs() > leader.abs() * (1.0 + 1e-6) { entry } else { leader })
        .signum()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn ratings() -> Array2<f64> {
        let rows = array![
            [1, 1, 1, 0, 0],
            [3, 3, 3, 0, 0],
            [4, 4, 4, 0, 0],
            [5, 5, 5, 0, 0],
            [0, 2, 0, 4, 4],
            [0, 0, 0, 5, 5],
            [0, 1, 0, 2, 2]
        ];
        rows.mapv(f64::from)
    }

    #[test]
    fn singular_values_and_ranks_are_the_published_ones() {
        let svd = Svd::of(ratings().view()).unwrap();
        assert!(svd.s.iter().zip([12.481, 9.509, 1.346, 0.0, 0.0]).all(|(found, known)| (found - known).abs() < 5e-4));
        assert_eq!(svd.rank(), 3);
        assert_eq!(Svd::of(array![[1.0, -2.0, 3.0], [2.0, -3.0, 5.0], [1.0, 1.0, 0.0]].view()).unwrap().rank(), 2);
    }

    #[test]
    fn the_error_at_a_rank_is_what_was_left_out() {
        for matrix in [ratings(), ratings().reversed_axes()] {
            let svd = Svd::of(matrix.view()).unwrap();
            for rank in 0..=5 {
                let error = (&matrix - &svd.reconstruct(rank)).pow2().sum();
                let left_out = svd.explained().slice(s![rank..]).sum() * matrix.pow2().sum();
                assert!((error - left_out).abs() < 1e-9, "rank {rank}");
            }
            assert!((svd.project(matrix.row(1)) - &svd.u.row(1) * &svd.s).abs().sum() < 1e-12);
        }
    }

    #[test]
    fn components_keep_their_signs_when_the_matrix_is_negated() {
        let plain = Svd::of(ratings().view()).unwrap();
        let negated = Svd::of((-ratings()).view()).unwrap();
        assert!((&plain.vt - &negated.vt).slice(s![..3, ..]).abs().sum() < 1e-12);
        assert!(plain.vt.row(0).iter().all(|&entry| entry > 0.0));
    }

    #[test]
    fn empty_and_zero_matrices_have_rank_zero_and_nan_is_refused() {
        assert_eq!(Svd::of(Array2::zeros((0, 3)).view()).unwrap().rank(), 0);
        assert_eq!(Svd::of(Array2::zeros((2, 3)).view()).unwrap().rank(), 0);
        assert!(Svd::of(array![[f64::NAN]].view()).is_err());
    }
}
