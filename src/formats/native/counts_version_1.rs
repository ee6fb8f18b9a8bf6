//! The three layouts in which version 1 of the native file stored counts. Each is repacked as it is read.

use std::sync::Arc;

use super::container::Container;
use crate::error::Result;
use crate::math::sparse::{RowPacker, SparseRows};
use crate::math::varint;
use crate::model::{Counts, Kept, Pruning, Vocabulary};

/// All that can be said of a cell that version 1 dropped: its count was under 100.
const PRUNING: Pruning = Pruning { least_strength: f64::INFINITY, least_count: 100.0 };

/// The table, or `None` if its sections do not agree.
pub(super) fn read(file: &Container, height: usize, contexts: Arc<Vocabulary>) -> Result<Option<Counts>> {
    let is_whole: bool = file.record("counts")?;
    let kept = if is_whole { Kept::All } else { Kept::Pruned(PRUNING) };
    let width = contexts.len();
    if file.has("counts.triangle") {
        let bytes = file.bytes("counts.triangle")?;
        let Some((lower, totals)) = take_rows(&mut &bytes[..], height, width) else { return Ok(None) };
        return Ok(Counts::from_triangle(contexts, lower, totals.into(), kept));
    }
    if file.has("counts.packed") {
        let bytes = file.bytes("counts.packed")?;
        let mut rest = &bytes[..];
        let Some((cells, row_totals)) = take_rows(&mut rest, height, width) else { return Ok(None) };
        let column_totals: Option<Vec<f64>> = (0..width).map(|_| Some(varint::take(&mut rest)? as f64)).collect();
        let Some(column_totals) = column_totals else { return Ok(None) };
        return Ok(Counts::with_marginals(contexts, cells, row_totals.into(), column_totals.into(), kept));
    }
    let starts = file.array("counts.starts")?;
    let cells = pack(&starts, &file.array("counts.columns")?, &file.array("counts.values")?, width);
    let Some(cells) = cells else { return Ok(None) };
    let row_totals = file.array("counts.row_totals")?;
    Ok(Counts::with_marginals(contexts, cells, row_totals, file.array("counts.column_totals")?, kept))
}

/// Takes rows of varints off the front of some bytes, and gives their cells and their totals.
fn take_rows(bytes: &mut &[u8], height: usize, width: usize) -> Option<(SparseRows, Vec<f64>)> {
    let mut packer = RowPacker::default();
    let mut totals = Vec::with_capacity(height);
    let mut cells = Vec::new();
    for _ in 0..height {
        totals.push(varint::take(bytes)? as f64);
        let mut next_column = 0u64;
        for _ in 0..varint::take(bytes)? {
            let column = next_column.checked_add(varint::take(bytes)?).filter(|&column| column < width as u64)?;
            cells.push((column as u32, varint::take(bytes)? as f64));
            next_column = column + 1;
        }
        packer.push(cells.drain(..));
    }
    Some((packer.finish(width), totals))
}

/// Packs compressed sparse rows.
fn pack(starts: &[u64], columns: &[u32], values: &[f64], width: usize) -> Option<SparseRows> {
    if !starts.is_sorted() {
        return None;
    }
    let mut packer = RowPacker::default();
    for ends in starts.windows(2) {
        let span = ends[0] as usize..ends[1] as usize;
        let columns = columns.get(span.clone())?;
        if !columns.is_sorted_by(|a, b| a < b) || columns.last().is_some_and(|&last| last as usize >= width) {
            return None;
        }
        packer.push(columns.iter().copied().zip(values.get(span)?.iter().copied()));
    }
    Some(packer.finish(width))
}
