//! Counts in a native file: their packed rows, mapped as they lie in memory. A small symmetric table stores half.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::container::{Container, Sections, damaged};
use super::{counts_version_1, words};
use crate::error::Result;
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Kept, Pruning, Vocabulary};

/// The most cells of a table that is stored as a triangle. Mirroring them takes a few hundredths of a second.
const MIRRORED_CELLS: usize = 5_000_000;

/// The `counts.layout` record.
#[derive(Serialize, Deserialize)]
struct Layout {
    cells: u64,
    denominator: f64,
    is_triangle: bool,
}

pub(super) fn add(sections: &mut Sections, counts: &Counts, words: &Arc<Vocabulary>) -> Result<()> {
    let contexts = counts.contexts();
    let same_words = || contexts.len() == words.len() && words.ids().all(|id| words.bytes(id) == contexts.bytes(id));
    if !Arc::ptr_eq(contexts, words) && !same_words() {
        words::add(sections, "contexts", contexts)?;
    }
    sections.record("counts", &!counts.is_pruned())?;
    if let Kept::Pruned(pruning) = counts.kept() {
        sections.record("counts.pruning", &(pruning.least_strength, pruning.least_count))?;
    }

    let triangle = triangle_of(counts);
    let cells = triangle.as_ref().unwrap_or(counts.cells());
    let layout =
        Layout { cells: cells.stored() as u64, denominator: cells.denominator(), is_triangle: triangle.is_some() };
    sections.record("counts.layout", &layout)?;
    let (offsets, bytes) = cells.parts();
    sections.array("counts.offsets", offsets);
    sections.array("counts.cells", bytes);
    sections.array("counts.row_totals", counts.row_totals());
    if !layout.is_triangle {
        sections.array("counts.column_totals", counts.column_totals());
    }
    Ok(())
}

/// The cells up to the diagonal, if the table is small and they say it all.
fn triangle_of(counts: &Counts) -> Option<SparseRows> {
    let cells = counts.cells();
    if cells.stored() > MIRRORED_CELLS || **counts.row_totals() != **counts.column_totals() {
        return None;
    }
    let lower = cells.lower_triangle();
    (lower.mirrored() == *cells).then_some(lower)
}

pub(super) fn read(file: &Container, words: &Arc<Vocabulary>) -> Result<Option<Arc<Counts>>> {
    if !file.has("counts") {
        return Ok(None);
    }
    let contexts = if file.has("contexts") { Arc::new(words::read(file, "contexts")?) } else { words.clone() };
    let counts = if file.has("counts.layout") {
        read_rows(file, contexts)?
    } else {
        counts_version_1::read(file, words.len(), contexts)?
    };
    let counts = counts.filter(|counts| counts.row_totals().len() == words.len());
    Ok(Some(Arc::new(counts.ok_or_else(|| damaged("counts"))?)))
}

/// The table, or `None` if its sections do not agree.
fn read_rows(file: &Container, contexts: Arc<Vocabulary>) -> Result<Option<Counts>> {
    let is_whole: bool = file.record("counts")?;
    let kept = if is_whole {
        Kept::All
    } else {
        let (least_strength, least_count) = file.record("counts.pruning")?;
        Kept::Pruned(Pruning { least_strength, least_count })
    };
    let layout: Layout = file.record("counts.layout")?;
    let offsets = file.array("counts.offsets")?;
    let cells = SparseRows::from_parts(offsets, file.array("counts.cells")?, contexts.len(), layout.cells as usize);
    let Some(cells) = cells.filter(|_| layout.denominator >= 1.0) else { return Ok(None) };
    let cells = cells.over(layout.denominator);
    let row_totals = file.array("counts.row_totals")?;
    Ok(if layout.is_triangle {
        Counts::from_triangle(contexts, cells, row_totals, kept)
    } else {
        Counts::with_marginals(contexts, cells, row_totals, file.array("counts.column_totals")?, kept)
    })
}
