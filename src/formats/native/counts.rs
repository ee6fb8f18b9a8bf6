//! Counts in a native file: mapped as they lie in memory, or packed if they are few and whole.

use std::sync::Arc;

use rayon::prelude::*;

use super::container::{Container, Sections, damaged};
use super::{packed, words};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Kept, Vocabulary};

/// The most cells that are packed: unpacking them takes a few hundredths of a second.
const PACKED_CELLS: usize = 2_000_000;

/// The cells, the row totals and the column totals.
type Table = (SparseRows, Buffer<f64>, Buffer<f64>);

pub(super) fn add(sections: &mut Sections, counts: &Counts, words: &Arc<Vocabulary>) -> Result<()> {
    let contexts = counts.contexts();
    let same_words = || contexts.len() == words.len() && words.ids().all(|id| words.bytes(id) == contexts.bytes(id));
    if !Arc::ptr_eq(contexts, words) && !same_words() {
        words::add(sections, "contexts", contexts)?;
    }
    sections.record("counts", &(counts.kept() == Kept::All))?;
    let (starts, columns, values) = counts.cells().parts();
    let (row_totals, column_totals) = (counts.row_totals(), counts.column_totals());
    let are_whole = |values: &[f64]| values.iter().all(|value| value.fract() == 0.0 && (0.0..9e15).contains(value));
    if values.len() <= PACKED_CELLS && [values, row_totals, column_totals].into_iter().all(|values| are_whole(values)) {
        let triangle = is_symmetric(counts);
        sections.raw(if triangle { "counts.triangle" } else { "counts.packed" }, pack(counts, triangle));
    } else {
        sections.array("counts.starts", starts);
        sections.array("counts.columns", columns);
        sections.array("counts.values", values);
        sections.array("counts.row_totals", row_totals);
        sections.array("counts.column_totals", column_totals);
    }
    Ok(())
}

pub(super) fn read(file: &Container, words: &Arc<Vocabulary>) -> Result<Option<Arc<Counts>>> {
    if !file.has("counts") {
        return Ok(None);
    }
    let kept = if file.record("counts")? { Kept::All } else { Kept::Some };
    let contexts = if file.has("contexts") { Arc::new(words::read(file, "contexts")?) } else { words.clone() };
    let (height, width) = (words.len(), contexts.len());
    let table = if file.has("counts.triangle") {
        (height == width)
            .then_some(file.bytes("counts.triangle")?)
            .and_then(|bytes| unpack(&bytes, height, width, true))
    } else if file.has("counts.packed") {
        unpack(&file.bytes("counts.packed")?, height, width, false)
    } else {
        let totals = (file.array("counts.row_totals")?, file.array("counts.column_totals")?);
        SparseRows::from_parts(
            file.array("counts.starts")?,
            file.array("counts.columns")?,
            file.array("counts.values")?,
            width,
        )
        .map(|cells| (cells, totals.0, totals.1))
    };
    let table = table.filter(|(cells, ..)| cells.height() == height);
    let counts = table.and_then(|(cells, rows, columns)| Counts::with_marginals(contexts, cells, rows, columns, kept));
    counts.map(|counts| Some(Arc::new(counts))).ok_or_else(|| damaged("counts"))
}

fn is_symmetric(counts: &Counts) -> bool {
    let cells = counts.cells();
    let is_mirrored =
        |row: usize| cells.row(row).all(|(column, count)| cells.get(column as usize, row as u32) == Some(count));
    **counts.row_totals() == **counts.column_totals() && (0..cells.height()).into_par_iter().all(is_mirrored)
}

/// Each row as its total, its number of cells, and each cell's step in columns and its count. Then the column totals,
/// unless only the cells up to the diagonal are wanted.
fn pack(counts: &Counts, triangle: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (row, &total) in counts.row_totals().iter().enumerate() {
        let cells = counts.cells().row(row).take_while(|&(column, _)| !triangle || column as usize <= row);
        packed::put(&mut bytes, total as u64);
        packed::put(&mut bytes, cells.clone().count() as u64);
        let mut next = 0;
        for (column, count) in cells {
            packed::put(&mut bytes, (column - next).into());
            packed::put(&mut bytes, count as u64);
            next = column + 1;
        }
    }
    if !triangle {
        counts.column_totals().iter().for_each(|&total| packed::put(&mut bytes, total as u64));
    }
    bytes
}

fn unpack(packed: &[u8], height: usize, width: usize, triangle: bool) -> Option<Table> {
    // The first pass finds the rows' lengths, and the second fills them. Mirrored cells arrive in order of column.
    let mut starts = vec![0u64; height + 1];
    walk(packed, height, width, triangle, |row, _, _| starts[row + 1] += 1)?;
    (0..height).for_each(|row| starts[row + 1] += starts[row]);
    let stored = starts[height] as usize;
    let (mut columns, mut values, mut next) = (vec![0; stored], vec![0.0; stored], starts.clone());
    let (row_totals, mut rest) = walk(packed, height, width, triangle, |row, column, count| {
        (columns[next[row] as usize], values[next[row] as usize]) = (column as u32, count as f64);
        next[row] += 1;
    })?;
    let column_totals = match triangle {
        true => row_totals.clone(),
        false => (0..width).map(|_| Some(packed::take(&mut rest)? as f64)).collect::<Option<_>>()?,
    };
    let cells = SparseRows::from_parts(starts.into(), columns.into(), values.into(), width)?;
    Some((cells, row_totals.into(), column_totals.into()))
}

/// Visits each `(row, column, count)` of packed rows. Gives the row totals and the bytes that follow.
fn walk(
    mut bytes: &[u8],
    height: usize,
    width: usize,
    triangle: bool,
    mut visit: impl FnMut(usize, usize, u64),
) -> Option<(Vec<f64>, &[u8])> {
    let mut totals = Vec::with_capacity(height);
    for row in 0..height {
        totals.push(packed::take(&mut bytes)? as f64);
        let (mut next, end) = (0usize, if triangle { row + 1 } else { width });
        for _ in 0..packed::take(&mut bytes)? {
            let column = next.checked_add(packed::take(&mut bytes)?.try_into().ok()?).filter(|&column| column < end)?;
            let count = packed::take(&mut bytes)?;
            visit(row, column, count);
            if triangle && column != row {
                visit(column, row, count);
            }
            next = column + 1;
        }
    }
    Some((totals, bytes))
}
