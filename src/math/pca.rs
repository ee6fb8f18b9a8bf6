//! The first two principal components of some points, from their rows or from their dot products alone.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use super::svd::{Svd, leading_sign};
use crate::error::Result;

/// The most directions among which the components are sought. With no more points than this, that is all of them.
const BASIS: usize = 100;

/// Points on the plane that keeps most of their variance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pca {
    /// Each point's place. Their mean is the origin.
    pub places: Vec<[f64; 2]>,
    /// The share of the variance along x and along y. It is 0 where the points do not vary.
    pub explained: [f64; 2],
}

impl Pca {
    /// From a row for each point. The components have scikit-learn's signs.
    pub fn of_rows(rows: ArrayView2<f64>) -> Result<Self> {
        let Some(mean) = rows.mean_axis(Axis(0)) else { return Ok(Self::default()) };
        let centred = &rows - &mean;
        let loadings = |weights: ArrayView1<f64>| combine(centred.view(), weights);
        let spread = Spread { total: centred.pow2().sum(), noise: 1e-20 * rows.pow2().sum() };
        let sign = |scores: ArrayView1<f64>| leading_sign(loadings(scores).into_iter());
        Self::leading(rows.nrows(), spread, |vector| centred.dot(&loadings(vector)), sign)
    }

    /// From the dot product of every two points, such as a matrix of cosines. The places are those of
    /// [`of_rows`](Self::of_rows), up to the sign of each axis.
    pub fn of_products(products: ArrayView2<f64>) -> Result<Self> {
        let points = products.nrows();
        let trace = products.diag().sum();
        let centre = |vector: ArrayView1<f64>| &vector - vector.sum() / points as f64;
        let spread = Spread { total: trace - products.sum() / points as f64, noise: 1e-12 * trace };
        let sign = |scores: ArrayView1<f64>| leading_sign(scores.iter().copied());
        Self::leading(points, spread, |vector| centre(products.dot(&centre(vector)).view()), sign)
    }

    /// From the two leading eigenvectors of the centred points' dot products, by which `times` multiplies a vector.
    /// This is Lanczos's method with a block of two, which unlike a full decomposition is quick on thousands.
    fn leading(
        points: usize,
        spread: Spread,
        times: impl Fn(ArrayView1<f64>) -> Array1<f64>,
        sign: impl Fn(ArrayView1<f64>) -> f64,
    ) -> Result<Self> {
        let size = points.min(BASIS);
        let mut random = fastrand::Rng::with_seed(1);
        let mut basis = Array2::zeros((size, points));
        let mut images = Array2::zeros((size, points));
        for next in 0..size {
            let so_far = basis.slice(s![..next, ..]);
            let grown = next.checked_sub(2).and_then(|earlier| new_direction(images.row(earlier).to_owned(), so_far));
            let mut any = || new_direction(Array1::from_shape_fn(points, |_| random.f64() - 0.5), so_far);
            let Some(direction) = grown.or_else(&mut any).or_else(any) else { break };
            images.row_mut(next).assign(&times(direction.view()));
            basis.row_mut(next).assign(&direction);
        }
        let small = Svd::of(basis.dot(&images.t()).view())?;
        let mut pca = Self { places: vec![[0.0; 2]; points], explained: [0.0; 2] };
        let noise = spread.noise.max(1e-12 * spread.total);
        for (axis, &variance) in small.s.iter().enumerate().take(2).filter(|(_, variance)| **variance > noise) {
            let scores = combine(basis.view(), small.u.column(axis));
            let scale = sign(scores.view()) * variance.sqrt();
            for (place, score) in pca.places.iter_mut().zip(scores) {
                place[axis] = scale * score;
            }
            pca.explained[axis] = (variance / spread.total).min(1.0);
        }
        Ok(pca)
    }
}

/// The sum of the squared distances from the mean, and how much of one could be rounding error.
#[derive(Clone, Copy)]
struct Spread {
    total: f64,
    noise: f64,
}

/// A weighted sum of rows, read in the order in which they are stored.
fn combine(rows: ArrayView2<f64>, weights: ArrayView1<f64>) -> Array1<f64> {
    let mut sum = Array1::zeros(rows.ncols());
    for (row, &weight) in rows.outer_iter().zip(weights) {
        sum.scaled_add(weight, &row);
    }
    sum
}

/// The part of a vector that is at right angles to some unit rows, at unit length, if there is one.
fn new_direction(vector: Array1<f64>, basis: ArrayView2<f64>) -> Option<Array1<f64>> {
    let reject = |unit: Array1<f64>| {
        let rest = &unit - combine(basis, basis.dot(&unit).view());
        super::unit(Some(rest).filter(|rest| rest.dot(rest) > 1e-20)?)
    };
    // One pass of orthogonalisation leaves too much rounding error.
    super::unit(vector).and_then(reject).and_then(reject)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn rows_and_products_give_what_a_full_decomposition_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for shape in [(3, 7), (12, 2), (130, 110)] {
            let rows = Array2::from_shape_fn(shape, |_| random.f64());
            let full = Svd::of((&rows - &rows.mean_axis(Axis(0)).unwrap()).view()).unwrap();
            let pca = Pca::of_rows(rows.view()).unwrap();
            let twin = Pca::of_products(rows.dot(&rows.t()).view()).unwrap();
            for (point, axis) in (0..shape.0).flat_map(|point| [(point, 0), (point, 1)]) {
                let score = full.u[[point, axis]] * full.s[axis];
                assert!((pca.places[point][axis] - score).abs() < 1e-8, "{shape:?}");
                assert!((twin.places[point][axis].abs() - score.abs()).abs() < 1e-8, "{shape:?}");
                assert!([&pca, &twin].iter().all(|pca| (pca.explained[axis] - full.explained()[axis]).abs() < 1e-10));
            }
        }
    }

    #[test]
    fn points_that_do_not_vary_stay_at_the_origin() {
        for rows in [Array2::zeros((0, 2)), array![[0.6, 0.8]], array![[0.1, 0.7], [0.1, 0.7], [0.1, 0.7]]] {
            let still = Pca { places: vec![[0.0; 2]; rows.nrows()], explained: [0.0; 2] };
            assert_eq!(Pca::of_rows(rows.view()).unwrap(), still);
            assert_eq!(Pca::of_products(rows.dot(&rows.t()).view()).unwrap(), still);
        }
    }
}
