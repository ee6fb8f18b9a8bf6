//! The rows of a weighted table, as vectors with one dimension for each context.

use std::ops::Range;

use ndarray::Array1;
use rayon::prelude::*;

use super::{Interval, Probe, Survey, Weigher, WordId};

/// Weighted count rows, ready to scan: 8 bytes for each cell whose value is not zero.
///
/// A cell that is zero or was not kept adds nothing to a row, even under PMI, where its value is −∞.
pub struct WeightedRows {
    weigher: Weigher,
    /// Which contexts take part, if not all.
    chosen: Option<Vec<bool>>,
    /// Each row at unit length, as `(column, value)`.
    units: Vec<Box<[(u32, f32)]>>,
    norms: Vec<f64>,
    survey: Survey,
}

impl WeightedRows {
    /// Weights every cell, keeping only `columns` if they are given.
    pub fn new(weigher: Weigher, columns: Option<&[WordId]>) -> Self {
        let counts = weigher.counts().clone();
        let chosen = columns.map(|columns| {
            let mut chosen = vec![false; counts.contexts().len()];
            for column in columns.iter() {
                chosen[column.row()] = true;
            }
            chosen
        });
        let empty = Self { weigher, chosen, units: Vec::new(), norms: Vec::new(), survey: Survey::default() };
        let normalise = |row: usize| {
            let cells: Vec<_> = empty.cells(WordId::from_row(row)).filter(|&(_, value)| value != 0.0).collect();
            let norm = cells.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
            let unit: Box<[_]> = cells.iter().map(|&(context, value)| (context.0, (value / norm) as f32)).collect();
            (unit, norm)
        };
        let (units, norms) = (0..counts.cells().height()).into_par_iter().map(normalise).unzip();
        Self { units, norms, ..empty }
    }

    /// The weighting and its table.
    pub fn weigher(&self) -> &Weigher {
        &self.weigher
    }

    /// What has been worked out about all these rows together.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Whether a context is one of the dimensions.
    pub fn uses(&self, context: WordId) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen[context.row()])
    }

    /// A word's stored cells, as `(context, value)`, with 0 in the contexts that take no part.
    pub fn cells(&self, word: WordId) -> impl Iterator<Item = (WordId, f64)> {
        self.weigher.row(word).map(|(context, value)| (context, if self.uses(context) { value } else { 0.0 }))
    }

    /// The length of a word's row.
    pub fn norm(&self, word: WordId) -> f64 {
        self.norms[word.row()]
    }

    /// A word's row, with a place for every context.
    pub(super) fn row(&self, word: WordId) -> Array1<f64> {
        let mut row = Array1::zeros(self.weigher.counts().contexts().len());
        for (context, value) in self.cells(word) {
            row[context.row()] = value;
        }
        row
    }

    /// The cosine of a row that has one with a unit vector.
    pub(super) fn cosine(&self, word: WordId, unit: &Array1<f64>) -> f64 {
        self.cells(word).fold(0.0, |sum, (context, value)| sum + value * unit[context.row()]) / self.norm(word)
    }

    /// Brackets the cosine of each row in a run with the probe.
    pub(super) fn bounds(&self, probe: &Probe, rows: Range<usize>, out: &mut Vec<Interval>) {
        out.extend(rows.map(|row| {
            let cells = self.units[row].iter();
            // The sum is in f64, so only the rounding of each factor and product to f32 counts.
            let cosine: f64 = cells.map(|&(column, unit)| f64::from(unit * probe.single[column as usize])).sum();
            Interval::around(cosine as f32, 4.0 * f32::EPSILON).only_if(self.norms[row].is_normal())
        }));
    }
}
