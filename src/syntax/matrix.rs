//! A small matrix as it is typed: `1,2,3/4,5,6`.

use ndarray::Array2;

use crate::error::{Error, Result};
use crate::text;

/// The largest size of a typed number, so that sums of squares stay finite.
const LARGEST: f64 = 1e15;

/// Reads rows of numbers between slashes or semicolons.
pub fn rows(typed: &str) -> Result<Array2<f64>> {
    let mut rows = typed.split(['/', ';']).map(numbers).collect::<Result<Vec<_>>>()?;
    rows.retain(|row| !row.is_empty());
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != width) {
        return Err(Error::new("the rows of the matrix differ in length").hint("write it as 1,2,3/4,5,6"));
    }
    Ok(Array2::from_shape_fn((rows.len(), width), |(row, column)| rows[row][column]))
}

/// Reads numbers between commas or spaces.
pub fn numbers(typed: &str) -> Result<Vec<f64>> {
    let read = |piece: &str| {
        piece.replace('−', "-").parse().ok().filter(|number: &f64| number.abs() <= LARGEST).ok_or_else(|| {
            Error::new(format!("`{}` is not a number of a usable size", text::truncate(piece, 20)))
                .hint("write numbers between commas: 1,0,2.5")
        })
    };
    typed.split([',', ' ', '"']).filter(|piece| !piece.is_empty()).map(read).collect()
}
