//! The leading singular vectors of a large sparse matrix, by subspace iteration (Halko, Martinsson and Tropp 2011).
//!
//! A block of random vectors is multiplied by the matrix and its transpose in turn, and made orthonormal each time,
//! until the singular values settle. Every sum runs in a fixed order, so the number of threads changes no digit.

use ndarray::{Array1, Array2, Axis, s};
use pulp::Arch;
use rayon::prelude::*;

use super::svd::{Svd, leading_sign};
use crate::error::Result;
use crate::job::{Job, Unit};

/// The iteration ends when a round moves no wanted singular value by more than this share.
const TOLERANCE: f64 = 1e-3;
/// It ends after this many rounds in any case. Tables of real text take under ten.
const MOST_ROUNDS: usize = 40;
/// A singular value below this share of the largest is rounding error in single precision.
const NOISE: f64 = 1e-5;
/// Rows in one piece of parallel work.
const CHUNK: usize = 512;

/// X ≈ U · diag(S) · Vᵀ, with signs fixed as in [`Svd`]. X · V = U · diag(S) holds to rounding.
#[derive(Clone, Debug, PartialEq)]
pub struct TruncatedSvd {
    /// The left singular vectors, one a column.
    pub u: Array2<f32>,
    /// The singular values, the largest first.
    pub s: Array1<f64>,
    /// The right singular vectors, one a column.
    pub v: Array2<f32>,
}

impl TruncatedSvd {
    /// The first `rank` components of the matrix with these rows of `(column, value)`, or all if it has fewer.
    ///
    /// It holds 16 bytes for each cell that is not zero, and about 12 × `rank` for each row and column.
    pub fn of<R: IntoIterator<Item = (u32, f64)>>(
        rows: impl IntoIterator<Item = R>,
        width: usize,
        rank: usize,
        job: &Job,
    ) -> Result<Self> {
        let matrix = Cells::from_rows(rows, job)?;
        let transpose = matrix.transpose(width);
        // The spare vectors hasten convergence, and fill the SIMD registers.
        let rank = rank.min(width).min(matrix.height());
        let block = (rank + rank / 2 + 8).next_multiple_of(16);
        let mut random = fastrand::Rng::with_seed(0);
        let start = Array2::from_shape_simple_fn((matrix.height(), block), || random.f32() - 0.5);

        job.begin("finding singular vectors", None, Unit::Items("rows"));
        let mut left = Orthonormal { basis: start, lengths: Array1::zeros(0), rotation: Array2::zeros((0, 0)) };
        let mut round = 0;
        let right = loop {
            let right = Orthonormal::of(&transpose.times(&left.basis, job)?)?.basis;
            let before = left.lengths;
            left = Orthonormal::of(&matrix.times(&right, job)?)?;
            let moves = before.iter().zip(&left.lengths).take(rank).map(|(old, new)| (new - old).abs() / new);
            let moved = moves.fold(0.0, f64::max);
            round += 1;
            if round == MOST_ROUNDS || (round > 1 && moved < TOLERANCE) {
                break right;
            }
            job.set_status(format!("round {}", round + 1));
        };

        let rank = rank.min(left.lengths.len());
        let v = right.dot(&left.rotation.slice(s![.., ..rank]));
        let signs = v.map_axis(Axis(0), |column| leading_sign(column.iter().copied().map(f64::from)) as f32);
        let s = left.lengths.slice(s![..rank]).to_owned();
        Ok(Self { u: &left.basis.slice(s![.., ..rank]) * &signs, s, v: v * &signs })
    }
}

/// The SVD of a tall matrix Y, found from YᵀY: Y = basis · diag(lengths) · rotationᵀ.
struct Orthonormal {
    basis: Array2<f32>,
    lengths: Array1<f64>,
    rotation: Array2<f32>,
}

impl Orthonormal {
    /// Directions that are only rounding error are dropped.
    fn of(tall: &Array2<f32>) -> Result<Self> {
        let mut gram = Array2::zeros((tall.ncols(), tall.ncols()));
        let chunks: Vec<_> = tall.axis_chunks_iter(Axis(0), CHUNK).collect();
        for batch in chunks.chunks(32) {
            let wide = batch.par_iter().map(|chunk| chunk.mapv(f64::from));
            for part in wide.map(|chunk| chunk.t().dot(&chunk)).collect::<Vec<_>>().iter() {
                gram += part;
            }
        }
        let svd = Svd::of(gram.view())?;
        let lengths = svd.s.sqrt();
        let kept = lengths.iter().take_while(|&&length| length > NOISE * lengths[0]).count();
        let lengths = lengths.slice(s![..kept]).to_owned();
        let rotation = svd.u.slice(s![.., ..kept]);
        let scaled = (&rotation / &lengths).mapv(|value| value as f32);
        let mut basis = Array2::zeros((tall.nrows(), kept));
        let pieces: Vec<_> = basis.axis_chunks_iter_mut(Axis(0), CHUNK).zip(chunks).collect();
        pieces.into_par_iter().for_each(|(mut piece, chunk)| piece.assign(&chunk.dot(&scaled)));
        Ok(Self { basis, lengths, rotation: rotation.mapv(|value| value as f32) })
    }
}

/// A sparse matrix in single precision, row by row.
struct Cells {
    starts: Vec<usize>,
    cells: Vec<(u32, f32)>,
}

impl Cells {
    fn from_rows<R: IntoIterator<Item = (u32, f64)>>(rows: impl IntoIterator<Item = R>, job: &Job) -> Result<Self> {
        let mut starts = vec![0];
        let mut cells = Vec::new();
        for row in rows {
            job.check()?;
            let row = row.into_iter().map(|(column, value)| (column, value as f32));
            cells.extend(row.filter(|&(_, value)| value != 0.0));
            starts.push(cells.len());
        }
        Ok(Self { starts, cells })
    }

    fn height(&self) -> usize {
        self.starts.len() - 1
    }

    fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.cells[self.starts[row]..self.starts[row + 1]]
    }

    fn transpose(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 1];
        for &(column, _) in self.cells.iter() {
            starts[column as usize + 1] += 1;
        }
        for column in 0..width {
            starts[column + 1] += starts[column];
        }
        let mut next = starts.clone();
        let mut cells = vec![(0, 0.0); self.cells.len()];
        for row in 0..self.height() {
            for &(column, value) in self.row(row) {
                cells[next[column as usize]] = (row as u32, value);
                next[column as usize] += 1;
            }
        }
        Self { starts, cells }
    }

    /// The product of this matrix and a dense one.
    fn times(&self, dense: &Array2<f32>, job: &Job) -> Result<Array2<f32>> {
        let width = dense.ncols();
        let mut product = Array2::zeros((self.height(), width));
        if let (Some(dense), Some(sums), 1..) = (dense.as_slice(), product.as_slice_mut(), width) {
            // Pieces are small because the first rows of a table of words hold most of its cells.
            sums.par_chunks_mut(64 * width).enumerate().try_for_each(|(piece, sums)| {
                Arch::new().dispatch(
                    #[inline(always)]
                    || {
                        for (row, sum) in (64 * piece..).zip(sums.chunks_exact_mut(width)) {
                            add_rows(self.row(row), dense, sum);
                        }
                    },
                );
                job.advance((sums.len() / width) as u64)
            })?;
        }
        Ok(product)
    }
}

/// Adds to `sum` the rows of `dense` that some cells name, each times its cell's value.
#[inline(always)]
fn add_rows(cells: &[(u32, f32)], dense: &[f32], sum: &mut [f32]) {
    let width = sum.len();
    let row = |column: u32| &dense[column as usize * width..][..width];
    // Four at a time, so that four rows are on their way from memory at once.
    let (fours, rest) = cells.as_chunks::<4>();
    for [a, b, c, d] in fours {
        let rows = (row(a.0), row(b.0), row(c.0), row(d.0));
        for (i, sum) in sum.iter_mut().enumerate() {
            *sum += (a.1 * rows.0[i] + b.1 * rows.1[i]) + (c.1 * rows.2[i] + d.1 * rows.3[i]);
        }
    }
    for &(column, value) in rest {
        for (sum, entry) in sum.iter_mut().zip(row(column)) {
            *sum += value * entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn truncated(matrix: &Array2<f64>, rank: usize) -> TruncatedSvd {
        let rows = matrix.rows().into_iter().map(|row| (0..).zip(row.to_vec()));
        TruncatedSvd::of(rows, matrix.ncols(), rank, &Job::default()).unwrap()
    }

    /// Like a table of words, it is fuller towards its first rows and columns.
    fn table() -> Array2<f64> {
        let mut random = fastrand::Rng::with_seed(3);
        Array2::from_shape_fn((1100, 90), |(row, column)| {
            if random.usize(..row / 40 + column / 4 + 2) == 0 { 5.0 * random.f64() } else { 0.0 }
        })
    }

    #[test]
    fn it_agrees_with_the_dense_decomposition() {
        let table = table();
        let rank = 12;
        let fast = truncated(&table, rank);
        let exact = Svd::of(table.view()).unwrap();
        assert_eq!(fast.s.len(), rank);
        assert!(fast.s.iter().zip(&exact.s).all(|(fast, exact)| (fast / exact - 1.0).abs() < 0.005));
        let u = fast.u.mapv(f64::from);
        let v = fast.v.mapv(f64::from);
        assert!(v.column(0).dot(&exact.vt.row(0)) > 0.9999);
        assert!((u.t().dot(&u) - Array2::<f64>::eye(rank)).iter().all(|error| error.abs() < 1e-4));
        assert!((table.dot(&v) - u * &fast.s).iter().all(|error| error.abs() < 1e-4));
    }

    #[test]
    fn the_number_of_threads_changes_nothing() {
        let on = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| truncated(&table(), 5))
        };
        assert_eq!(on(1), on(3));
    }

    #[test]
    fn a_small_matrix_gives_as_many_components_as_its_rank() {
        let matrix = array![[1.0, -2.0, 3.0], [2.0, -3.0, 5.0], [1.0, 1.0, 0.0]];
        let fast = truncated(&matrix, 100);
        let exact = Svd::of(matrix.view()).unwrap();
        assert!((fast.s - exact.s.slice(s![..2])).iter().all(|error| error.abs() < 1e-5));
        assert_eq!(truncated(&Array2::zeros((4, 3)), 2).u.dim(), (4, 0));
    }
}
