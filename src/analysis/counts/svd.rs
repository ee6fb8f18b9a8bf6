//! A small table as U S Vᵀ, and what its first components keep of it.

use ndarray::{Array1, Array2, ArrayView1, s};

use crate::error::{Error, Result};
use crate::math::svd::Svd;

/// A table and its factors.
pub struct Factorisation {
    /// The table, which is not all zero.
    pub table: Array2<f64>,
    /// Its decomposition.
    pub svd: Svd,
    /// How many components are kept: from 1 to the table's rank.
    pub kept: usize,
    /// The table as those components give it.
    pub rebuilt: Array2<f64>,
}

/// A row that took no part in a factorisation, on its kept components.
pub struct ProjectedRow {
    /// The row times V.
    pub coordinates: Array1<f64>,
    /// That times Vᵀ: the row as the components give it back.
    pub rebuilt: Array1<f64>,
}

impl Factorisation {
    /// Factorises a table, and keeps `rank` of its components, or all that it has.
    pub fn of(table: Array2<f64>, rank: Option<usize>) -> Result<Self> {
        let svd = Svd::of(table.view())?;
        if svd.rank() == 0 {
            return Err(Error::new("this table is all zero, so it has no components").hint("choose other cells"));
        }
        let kept = rank.unwrap_or(usize::MAX).min(svd.rank());
        Ok(Self { table, rebuilt: svd.reconstruct(kept), svd, kept })
    }

    /// The singular values, with those that are only rounding error as 0.
    pub fn singular_values(&self) -> impl Iterator<Item = f64> {
        let rank = self.svd.rank();
        self.svd.s.iter().enumerate().map(move |(at, &value)| if at < rank { value } else { 0.0 })
    }

    /// The sum of the squared differences between the table and its reconstruction.
    pub fn squared_error(&self) -> f64 {
        if self.kept == self.svd.rank() { 0.0 } else { (&self.table - &self.rebuilt).pow2().sum() }
    }

    /// The share of the table's sum of squares that the kept components hold.
    pub fn share_kept(&self) -> f64 {
        self.svd.explained().iter().take(self.kept).sum()
    }

    /// Projects a new row, which has a number for each column.
    pub fn project(&self, row: ArrayView1<f64>) -> ProjectedRow {
        let coordinates = self.svd.project(row).slice_move(s![..self.kept]);
        let rebuilt = coordinates.dot(&self.svd.vt.slice(s![..self.kept, ..]));
        ProjectedRow { coordinates, rebuilt }
    }
}
