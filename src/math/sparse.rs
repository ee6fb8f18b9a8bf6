//! A sparse matrix, packed row by row into two or three bytes a cell and read where it lies.
//!
//! A row is its number of cells and then the cells, in ascending columns. A cell starts with twice the number of
//! columns skipped since the last, plus one unless its numerator is 1. Any other numerator follows: a whole one as
//! it is, and the rest as a 0 and the eight bytes of an f64. A value is its numerator over the matrix's denominator.

use super::varint;
use crate::buffer::Buffer;

/// Every whole number below this is exact in an f64.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A matrix of packed rows.
#[derive(Clone)]
pub struct SparseRows {
    /// Where each row starts among the bytes, and where the last ends.
    offsets: Buffer<u64>,
    bytes: Buffer<u8>,
    width: usize,
    stored: usize,
    denominator: f64,
}

impl SparseRows {
    /// A matrix from the arrays that [`parts`](Self::parts) gives, or `None` if they do not agree.
    ///
    /// The cells are not read. A row whose bytes make no sense ends there, and never gives a column past `width`.
    pub fn from_parts(offsets: Buffer<u64>, bytes: Buffer<u8>, width: usize, stored: usize) -> Option<Self> {
        let is_sound = offsets.first() == Some(&0)
            && offsets.last() == Some(&(bytes.len() as u64))
            && offsets.is_sorted()
            && stored <= bytes.len();
        is_sound.then_some(Self { offsets, bytes, width, stored, denominator: 1.0 })
    }

    /// A matrix from each row's `(column, value)` cells, in ascending columns below `width`. Zeros are dropped.
    pub fn from_rows<R: IntoIterator<Item = (u32, f64)>>(rows: impl IntoIterator<Item = R>, width: usize) -> Self {
        let mut packer = RowPacker::default();
        for row in rows {
            packer.push(row.into_iter().filter(|&(_, value)| value != 0.0));
        }
        packer.finish(width)
    }

    /// This matrix with its values taken as numerators over `denominator`, so that fractions pack as whole numbers.
    #[must_use]
    pub fn over(self, denominator: f64) -> Self {
        Self { denominator, ..self }
    }

    /// What each stored number is divided by.
    pub fn denominator(&self) -> f64 {
        self.denominator
    }

    /// The rows' offsets and their bytes.
    pub fn parts(&self) -> (&Buffer<u64>, &Buffer<u8>) {
        (&self.offsets, &self.bytes)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of stored cells.
    pub fn stored(&self) -> usize {
        self.stored
    }

    /// The number of cells in a row, found without reading them.
    pub fn stored_in(&self, row: usize) -> usize {
        self.numerators(row).left
    }

    /// A row's stored cells, as `(column, value)`.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (u32, f64)> + Clone {
        self.numerators(row).map(|(column, numerator)| (column, numerator / self.denominator))
    }

    /// A cell's value, if it is stored. It reads the row as far as that column.
    pub fn get(&self, row: usize, column: u32) -> Option<f64> {
        let (found, numerator) = self.numerators(row).find(|&(other, _)| other >= column)?;
        (found == column).then(|| numerator / self.denominator)
    }

    /// The matrix with only the cells for which `keep(row, column, value)` holds.
    pub fn filtered(&self, keep: impl Fn(usize, u32, f64) -> bool) -> Self {
        let mut packer = RowPacker::default();
        for row in 0..self.height() {
            packer.push(self.numerators(row).filter(|cell| keep(row, cell.0, cell.1 / self.denominator)));
        }
        packer.finish(self.width).over(self.denominator)
    }

    /// A matrix of some of these rows, in a new order. `None` gives an empty row.
    pub fn select(&self, rows: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut packer = RowPacker::default();
        for row in rows {
            packer.push(row.into_iter().flat_map(|row| self.numerators(row)));
        }
        packer.finish(self.width).over(self.denominator)
    }

    /// The sum of two matrices of one shape and denominator, of which each row has cells in at most one.
    pub fn interleaved(&self, other: &Self) -> Self {
        let mut packer = RowPacker::with_capacity(self.bytes.len() + other.bytes.len());
        for row in 0..self.height() {
            packer.push(self.numerators(row).chain(other.numerators(row)));
        }
        packer.finish(self.width).over(self.denominator)
    }

    /// The cells up to the diagonal.
    pub fn lower_triangle(&self) -> Self {
        self.filtered(|row, column, _| column as usize <= row)
    }

    /// The symmetric matrix that has the cells of this square one up to the diagonal.
    pub fn mirrored(&self) -> Self {
        let lower = |row: usize| self.numerators(row).take_while(move |&(column, _)| column as usize <= row);
        let mut rows = vec![PackedRow::default(); self.height()];
        // A row gets its own cells first, and then a mirror image from each later row, so its columns ascend.
        for row in 0..self.height() {
            for (column, numerator) in lower(row) {
                rows[row].push(column, numerator);
                if column as usize != row {
                    rows[column as usize].push(row as u32, numerator);
                }
            }
        }
        let mut packer = RowPacker::default();
        for row in &rows {
            packer.push_packed(row);
        }
        packer.finish(self.width).over(self.denominator)
    }

    fn numerators(&self, row: usize) -> Numerators<'_> {
        let range = self.offsets[row] as usize..self.offsets[row + 1] as usize;
        Numerators::new(self.bytes.get(range).unwrap_or_default(), self.width)
    }
}

impl PartialEq for SparseRows {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width
            && self.height() == other.height()
            && (0..self.height()).all(|row| self.row(row).eq(other.row(row)))
    }
}

/// The cells of one packed row, as `(column, numerator)`.
#[derive(Clone)]
struct Numerators<'a> {
    bytes: &'a [u8],
    left: usize,
    next_column: u64,
    width: u64,
}

impl<'a> Numerators<'a> {
    fn new(mut bytes: &'a [u8], width: usize) -> Self {
        let claimed = varint::take(&mut bytes).unwrap_or(0);
        let left = claimed.min(bytes.len() as u64) as usize;
        Self { bytes, left, next_column: 0, width: width as u64 }
    }
}

impl Iterator for Numerators<'_> {
    type Item = (u32, f64);

    #[inline]
    fn next(&mut self) -> Option<(u32, f64)> {
        self.left = self.left.checked_sub(1)?;
        let head = varint::take(&mut self.bytes)?;
        let column = self.next_column + head / 2;
        if column >= self.width {
            self.left = 0;
            return None;
        }
        self.next_column = column + 1;
        if head % 2 == 0 {
            return Some((column as u32, 1.0));
        }
        let numerator = match varint::take(&mut self.bytes)? {
            0 => f64::from_le_bytes(self.bytes.split_off(..size_of::<f64>())?.try_into().ok()?),
            whole => whole as f64,
        };
        Some((column as u32, numerator))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.left))
    }
}

/// One row's cells while they are being packed.
#[derive(Clone, Default)]
struct PackedRow {
    bytes: Vec<u8>,
    cells: usize,
    next_column: u32,
}

impl PackedRow {
    #[inline]
    fn push(&mut self, column: u32, numerator: f64) {
        let skipped = u64::from(column - self.next_column);
        let whole = numerator as u64;
        if numerator == 1.0 {
            varint::put(&mut self.bytes, 2 * skipped);
        } else if whole as f64 == numerator && (1.0..EXACT).contains(&numerator) {
            varint::put(&mut self.bytes, 2 * skipped + 1);
            varint::put(&mut self.bytes, whole);
        } else {
            varint::put(&mut self.bytes, 2 * skipped + 1);
            self.bytes.push(0);
            self.bytes.extend(numerator.to_le_bytes());
        }
        self.cells += 1;
        self.next_column = column + 1;
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.cells = 0;
        self.next_column = 0;
    }
}

/// A matrix that is being packed, a row at a time.
#[derive(Default)]
pub struct RowPacker {
    ends: Vec<u64>,
    bytes: Vec<u8>,
    stored: usize,
    scratch: PackedRow,
}

impl RowPacker {
    /// An empty matrix with room for this many bytes.
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Adds a row of `(column, value)` cells in ascending columns. A zero is stored like any other value.
    pub fn push(&mut self, cells: impl IntoIterator<Item = (u32, f64)>) {
        let mut row = std::mem::take(&mut self.scratch);
        for (column, value) in cells {
            row.push(column, value);
        }
        self.push_packed(&row);
        row.clear();
        self.scratch = row;
    }

    fn push_packed(&mut self, row: &PackedRow) {
        varint::put(&mut self.bytes, row.cells as u64);
        self.bytes.extend_from_slice(&row.bytes);
        self.ends.push(self.bytes.len() as u64);
        self.stored += row.cells;
    }

    /// Adds all the rows of a matrix whose denominator is 1.
    pub fn append(&mut self, rows: &SparseRows) {
        let start = self.bytes.len() as u64;
        self.ends.extend(rows.offsets[1..].iter().map(|end| start + end));
        self.bytes.extend_from_slice(&rows.bytes);
        self.stored += rows.stored;
    }

    /// The matrix, whose columns are all below `width`.
    pub fn finish(mut self, width: usize) -> SparseRows {
        self.ends.insert(0, 0);
        self.bytes.shrink_to_fit();
        SparseRows { offsets: self.ends.into(), bytes: self.bytes.into(), width, stored: self.stored, denominator: 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells_of(matrix: &SparseRows) -> Vec<Vec<(u32, f64)>> {
        (0..matrix.height()).map(|row| matrix.row(row).collect()).collect()
    }

    #[test]
    fn cells_are_found_by_row_and_column() {
        let matrix = SparseRows::from_rows([vec![(0, 1.0), (1, 0.0), (2, 3.0)], vec![]], 3);
        assert_eq!((matrix.height(), matrix.stored()), (2, 2));
        assert_eq!([matrix.get(0, 2), matrix.get(0, 1), matrix.get(1, 0)], [Some(3.0), None, None]);
    }

    #[test]
    fn every_kind_of_value_comes_back_exactly() {
        let row = vec![(0, 1.0), (1, 0.0), (70, 300.0), (71, 0.1), (9000, -2.0), (9001, 1e300), (u32::MAX - 1, 9e15)];
        let mut packer = RowPacker::default();
        packer.push(row.clone());
        assert_eq!(cells_of(&packer.finish(u32::MAX as usize)), [row]);
    }

    #[test]
    fn a_count_of_one_in_a_near_column_takes_one_byte() {
        let matrix = SparseRows::from_rows([(0..100).map(|cell| (60 * cell, 1.0))], 6000);
        assert_eq!(matrix.parts().1.len(), 1 + 100);
    }

    #[test]
    fn a_symmetric_matrix_is_the_mirror_of_its_triangle() {
        let rows = [[2.0, 0.0, 5.0], [0.0, 0.0, 1.0], [5.0, 1.0, 0.5]];
        let matrix = SparseRows::from_rows(rows.map(|row| (0..).zip(row)), 3).over(4.0);
        assert_eq!(matrix.lower_triangle().stored(), 4);
        assert_eq!(cells_of(&matrix.lower_triangle().mirrored()), cells_of(&matrix));
        assert_eq!(matrix.get(0, 2), Some(1.25));
    }

    #[test]
    fn bytes_that_make_no_sense_give_no_column_outside_the_matrix() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..12).map(|_| [random.u8(..8), random.u8(..), 0xff][random.usize(..3)]).collect();
            let matrix = SparseRows::from_parts(vec![0, 5, 12].into(), bytes.into(), 2, 3).unwrap();
            let whole = cells_of(&matrix).concat().into_iter().chain(cells_of(&matrix.mirrored()).concat());
            assert!(whole.into_iter().all(|(column, _)| column < 2));
        }
        assert!(SparseRows::from_parts(vec![0, 9, 2].into(), vec![0, 0].into(), 3, 0).is_none());
    }
}
