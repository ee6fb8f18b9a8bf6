//! A sparse matrix, stored row by row.

use std::ops::Range;

use rayon::prelude::*;

use crate::buffer::Buffer;

/// A matrix in compressed sparse row form: 12 bytes a cell. Each row's columns ascend.
#[derive(Clone)]
pub struct SparseRows {
    starts: Buffer<u64>,
    columns: Buffer<u32>,
    values: Buffer<f64>,
    width: usize,
}

impl SparseRows {
    /// A matrix whose row `r` is the cells `starts[r]..starts[r + 1]`, or `None` if the parts do not agree.
    pub fn from_parts(starts: Buffer<u64>, columns: Buffer<u32>, values: Buffer<f64>, width: usize) -> Option<Self> {
        let (all_starts, all_columns) = (&*starts, &*columns);
        let row_is_sound = |ends: &[u64]| {
            all_columns.get(ends[0] as usize..ends[1] as usize).is_some_and(|row| {
                row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&last| (last as usize) < width)
            })
        };
        let sound = starts.first() == Some(&0)
            && starts.last() == Some(&(values.len() as u64))
            && columns.len() == values.len()
            && all_starts.par_windows(2).all(row_is_sound);
        sound.then_some(Self { starts, columns, values, width })
    }

    /// A matrix from each row's `(column, value)` cells, in ascending columns below `width`. Zeros are dropped.
    pub fn from_rows<R: IntoIterator<Item = (u32, f64)>>(rows: impl IntoIterator<Item = R>, width: usize) -> Self {
        let (mut starts, mut cells) = (vec![0], (Vec::new(), Vec::new()));
        for row in rows {
            cells.extend(row.into_iter().filter(|&(_, value)| value != 0.0));
            starts.push(cells.0.len() as u64);
        }
        Self { starts: starts.into(), columns: cells.0.into(), values: cells.1.into(), width }
    }

    /// The row starts, columns and values, as [`from_parts`](Self::from_parts) takes them.
    pub fn parts(&self) -> (&Buffer<u64>, &Buffer<u32>, &Buffer<f64>) {
        (&self.starts, &self.columns, &self.values)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of stored cells.
    pub fn stored(&self) -> usize {
        self.values.len()
    }

    /// Where a row's cells lie among all the stored cells.
    pub fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// A row's stored cells, as `(column, value)`.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f64)> + Clone {
        let span = self.span(row);
        self.columns[span.clone()].iter().copied().zip(self.values[span].iter().copied())
    }

    /// A cell's value, if it is stored.
    pub fn get(&self, row: usize, column: u32) -> Option<f64> {
        let span = self.span(row);
        let position = self.columns[span.clone()].binary_search(&column).ok()?;
        Some(self.values[span.start + position])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_found_by_row_and_column() {
        let matrix = SparseRows::from_rows([vec![(0, 1.0), (1, 0.0), (2, 3.0)], vec![]], 3);
        assert_eq!((matrix.height(), matrix.stored()), (2, 2));
        assert_eq!([matrix.get(0, 2), matrix.get(0, 1), matrix.get(1, 0)], [Some(3.0), None, None]);
    }

    #[test]
    fn parts_that_disagree_are_refused() {
        let build = |starts: Vec<u64>, columns: Vec<u32>| {
            SparseRows::from_parts(starts.into(), columns.into(), vec![1.0, 1.0].into(), 3).is_some()
        };
        assert!(build(vec![0, 2], vec![0, 2]));
        assert!(!build(vec![0, 2], vec![0, 3]));
        assert!(!build(vec![0, 2], vec![1, 1]));
        assert!(!build(vec![0, 9, 2], vec![0, 1]));
    }
}
