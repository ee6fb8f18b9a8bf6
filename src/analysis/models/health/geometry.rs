//! The shape of a space: its norms, how far its rows lean one way, and how few directions hold its variance.

use faer::{Mat, Side};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::buffer::Pages;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::spacing;
use crate::math::{kernels, stats};
use crate::model::{Storage, Vectors, WordId};

/// Rows that a thread takes at a time. Their sums are added in order, so no result depends on the threads.
const RUN: usize = 4096;

const BINS: usize = 24;

const COMPONENTS: usize = 5;

/// The most rows from which components are found.
const MOST_ROWS: usize = 20_000;
/// The longest side of the matrix that is decomposed.
const LONGEST_SIDE: usize = 1024;

pub(super) fn norm(vectors: &Vectors, id: WordId) -> f64 {
    f64::from(vectors.inverse_norms()[id.row()]).recip()
}

/// What two passes over the rows that have a direction find.
pub(super) struct RowStatistics {
    pub sound: Vec<WordId>,
    /// Each sound row's distance from their mean.
    pub distances: Vec<f64>,
    pub median_norm: f64,
    mean: Vec<f32>,
    /// The squared norm of the sum of the unit rows.
    resultant: f64,
}

impl RowStatistics {
    pub fn of(vectors: &Vectors, job: &Job) -> Result<Self> {
        let sound: Vec<WordId> =
            (0..vectors.len()).map(WordId::from_row).filter(|&id| vectors.has_cosine(id)).collect();
        let sum_run = |run: &[WordId]| {
            let mut plain = vec![0.0; vectors.dimensions()];
            let mut unit = vec![0.0; vectors.dimensions()];
            for &id in run {
                let scale = f64::from(vectors.inverse_norms()[id.row()]);
                for ((plain, unit), &value) in plain.iter_mut().zip(&mut unit).zip(&*vectors.row(id)) {
                    *plain += f64::from(value);
                    *unit += f64::from(value) * scale;
                }
            }
            job.check().map(|()| [plain, unit])
        };
        let sums: Vec<[Vec<f64>; 2]> = sound.par_chunks(RUN).map(sum_run).collect::<Result<_>>()?;
        let total = |part: usize, column: usize| sums.iter().map(|sum| sum[part][column]).sum::<f64>();
        let mean: Vec<f32> =
            (0..vectors.dimensions()).map(|column| (total(0, column) / sound.len() as f64) as f32).collect();
        let resultant = (0..vectors.dimensions()).map(|column| total(1, column).powi(2)).sum();

        let distance = |offset: &mut Vec<f32>, &id: &WordId| {
            offset.clear();
            offset.extend(vectors.row(id).iter().zip(&mean).map(|(value, mean)| value - mean));
            kernels::squared_norm(offset).sqrt()
        };
        let distances = sound.par_iter().map_init(Vec::new, distance).collect();
        let median_norm = stats::quantile(&sound.iter().map(|&id| norm(vectors, id)).collect::<Vec<_>>(), 0.5);
        Ok(Self { sound, distances, median_norm, mean, resultant })
    }
}

/// How many values fall in each of some equal ranges.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    /// The least value, where the first range starts.
    pub least: f64,
    /// The median value.
    pub median: f64,
    /// The greatest value, where the last range ends.
    pub greatest: f64,
    /// The number of values in each range. There is one range if they are all as good as equal.
    pub counts: Vec<usize>,
}

impl Histogram {
    fn of(values: impl Iterator<Item = f64> + Clone, median: f64) -> Self {
        let least = values.clone().fold(median, f64::min);
        let greatest = values.clone().fold(median, f64::max);
        let bins = if greatest - least > 1e-3 * greatest { BINS } else { 1 };
        let mut counts = vec![0; bins];
        for value in values {
            counts[(((value - least) / (greatest - least) * bins as f64) as usize).min(bins - 1)] += 1
        }
        Self { least, median, greatest, counts }
    }
}

/// The shape of the rows that have a direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    /// Their norms.
    pub norms: Histogram,
    /// The mean cosine over all pairs: near 0 if they point every way, near 1 in a narrow cone (Ethayarajh 2019).
    pub mean_cosine: f64,
    /// The share of the variance that each of the first principal components holds.
    pub top_components: Vec<f64>,
    /// The number of evenly spread rows from which the components were found.
    pub sampled: usize,
}

impl Geometry {
    pub(super) fn of(vectors: &Vectors, survey: &RowStatistics, job: &Job) -> Result<Option<Self>> {
        let rows = survey.sound.len() as f64;
        if rows < 2.0 {
            return Ok(None);
        }
        let sample =
            spacing::evenly(&survey.sound, if vectors.dimensions() > LONGEST_SIDE { LONGEST_SIDE } else { MOST_ROWS });
        Ok(Some(Self {
            norms: Histogram::of(survey.sound.iter().map(|&id| norm(vectors, id)), survey.median_norm),
            // |Σu|² is the sum of the cosines of all ordered pairs, with a 1 for each row and itself.
            mean_cosine: (survey.resultant - rows) / (rows * (rows - 1.0)),
            top_components: top_components(vectors, survey, &sample, job)?,
            sampled: sample.len(),
        }))
    }
}

/// The eigenvalues of XᵀX, or of XXᵀ if that is smaller, as shares of their sum.
fn top_components(vectors: &Vectors, survey: &RowStatistics, sample: &[WordId], job: &Job) -> Result<Vec<f64>> {
    // Scaled so that no square overflows.
    let scale = sample.iter().map(|id| vectors.inverse_norms()[id.row()]).fold(f32::MAX, f32::min);
    let offsets = |ids: &[WordId]| {
        let mut rows = Array2::zeros((ids.len(), vectors.dimensions()));
        for (&id, mut row) in ids.iter().zip(rows.axis_iter_mut(Axis(0))) {
            for (out, (value, mean)) in row.iter_mut().zip(vectors.row(id).iter().zip(&survey.mean)) {
                *out = (value - mean) * scale;
            }
        }
        rows
    };
    let gram = |ids: &[WordId]| {
        let rows = offsets(ids);
        job.check().map(|()| {
            if sample.len() <= LONGEST_SIDE.min(rows.ncols()) { rows.dot(&rows.t()) } else { rows.t().dot(&rows) }
        })
    };
    let parts: Vec<Array2<f32>> = sample.par_chunks(RUN).map(gram).collect::<Result<_>>()?;
    let side = parts[0].nrows();
    let whole =
        Mat::from_fn(side, side, |row, column| parts.iter().map(|part| f64::from(part[[row, column]])).sum::<f64>());
    let values = whole.self_adjoint_eigenvalues(Side::Lower).unwrap_or_default();
    let total: f64 = values.iter().sum();
    Ok(values.iter().rev().take(if total > 0.0 { COMPONENTS } else { 0 }).map(|value| value.max(0.0) / total).collect())
}

/// Vectors with their mean subtracted (Mu and Viswanath 2018). A row with no direction stays as it is.
pub fn centred(vectors: &Vectors, job: &Job) -> Result<Vectors> {
    let survey = RowStatistics::of(vectors, job)?;
    let dimensions = vectors.dimensions();
    if survey.sound.len() < 2 {
        return Err(
            Error::new("fewer than two rows have a direction, so there is nothing to centre").hint("see `info`")
        );
    }
    let mut values = Pages::<f32>::default();
    values.grow(vectors.len() * dimensions)?.par_chunks_mut(dimensions).enumerate().for_each(|(row, out)| {
        let id = WordId::from_row(row);
        out.copy_from_slice(&vectors.row(id));
        if vectors.has_cosine(id) {
            for (value, mean) in out.iter_mut().zip(&survey.mean) {
                *value -= mean;
            }
        }
    });
    Ok(Vectors::new(Storage::F32(values.into()), dimensions))
}
