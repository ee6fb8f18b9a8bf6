//! Dense vectors, kept as they were stored, with inverse norms beside them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use half::f16;
use half::slice::HalfFloatSliceExt;
use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::subset::SubsetCache;
use super::{Interval, Probe, QuantisedRows, Survey, WordId};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::math::kernels;
use crate::memory;

/// The most numbers in a table that is scanned as it is. A larger one outgrows the caches, and codes pay.
const SMALL: usize = 1 << 22;

/// Building codes costs about this many scans, so after this many, more are expected and codes are built.
const SCANS_BEFORE_CODES: usize = 8;

/// The numbers of a row-major matrix.
#[derive(Clone)]
pub enum Storage {
    /// Single precision.
    F32(Buffer<f32>),
    /// Half precision.
    F16(Buffer<f16>),
}

impl Storage {
    /// How many numbers there are.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::F16(values) => values.len(),
        }
    }

    fn slice(&self, range: Range<usize>) -> Cow<'_, [f32]> {
        match self {
            Self::F32(values) => values[range].into(),
            Self::F16(values) => values[range].to_f32_vec().into(),
        }
    }
}

impl From<Vec<f32>> for Storage {
    fn from(values: Vec<f32>) -> Self {
        Self::F32(values.into())
    }
}

/// One dense vector for each word.
#[derive(Clone)]
pub struct Vectors {
    storage: Storage,
    dimensions: usize,
    /// Zero for a row that has no cosine. Only [unread](Self::unread) vectors start without them.
    inverse_norms: OnceLock<Buffer<f32>>,
    shortcut: Arc<Shortcut>,
    survey: Arc<Survey>,
    /// How many runs of training each row holds.
    run_count: usize,
    /// Those runs apart, once they have been asked for.
    runs: Arc<OnceLock<Vec<Arc<Vectors>>>>,
}

#[derive(Default)]
struct Shortcut {
    codes: OnceLock<QuantisedRows>,
    scans: AtomicUsize,
    subset: SubsetCache,
}

impl Vectors {
    /// Vectors from whole rows of `dimensions` numbers, which must not be 0. It reads them all, to find the norms.
    pub fn new(storage: impl Into<Storage>, dimensions: usize) -> Self {
        let vectors = Self::unread(storage.into(), dimensions);
        let rows = (0..vectors.len()).into_par_iter().with_min_len(1024);
        let inverse_norms: Vec<f32> = rows.map(|row| inverse_norm(&vectors.rows(row..row + 1))).collect();
        Self { inverse_norms: Buffer::from(inverse_norms).into(), ..vectors }
    }

    /// The same for vectors that are seldom used. They are not read until their norms are wanted.
    pub fn unread(storage: Storage, dimensions: usize) -> Self {
        assert!(dimensions > 0 && storage.len().is_multiple_of(dimensions), "whole rows");
        Self {
            storage,
            dimensions,
            inverse_norms: OnceLock::new(),
            shortcut: Arc::default(),
            survey: Arc::default(),
            run_count: 1,
            runs: Arc::default(),
        }
    }

    /// Vectors whose inverse norms are known, or `None` if the sizes do not agree.
    pub fn from_parts(storage: Storage, dimensions: usize, inverse_norms: Buffer<f32>) -> Option<Self> {
        let sound = dimensions > 0 && inverse_norms.len().checked_mul(dimensions) == Some(storage.len());
        sound.then(|| Self { inverse_norms: inverse_norms.into(), ..Self::unread(storage, dimensions) })
    }

    /// These vectors in memory of their own, wherever they lay.
    pub(super) fn copied(&self) -> Result<Self> {
        let need = |bytes: &[u8]| memory::need(bytes.len(), "a copy of the vectors", "read fewer with --first N");
        let storage = match &self.storage {
            Storage::F32(values) => need(values.as_bytes()).map(|()| Storage::F32(values.to_vec().into()))?,
            Storage::F16(values) => need(values.as_bytes()).map(|()| Storage::F16(values.to_vec().into()))?,
        };
        Ok(Self { storage, runs: Arc::default(), ..self.clone() })
    }

    /// These vectors with codes that were built for them earlier.
    #[must_use]
    pub fn with_codes(self, codes: QuantisedRows) -> Self {
        Self { shortcut: Arc::new(Shortcut { codes: codes.into(), ..Shortcut::default() }), ..self }
    }

    /// These vectors as an ensemble's, or `None` if a row cannot be cut into so many equal parts.
    ///
    /// A row of an ensemble is the word's unit vectors from each run of training, end to end, so that its cosine
    /// with another is the mean of their cosines in the runs. A run that lacked the word has zeros.
    pub fn as_ensemble(self, runs: usize) -> Option<Self> {
        (runs > 0 && self.dimensions.is_multiple_of(runs)).then(|| Self {
            run_count: runs,
            runs: Arc::default(),
            ..self
        })
    }

    /// These vectors, divided into runs as some others of the same length are.
    #[must_use]
    pub fn with_runs_of(self, other: &Self) -> Self {
        assert_eq!(self.dimensions, other.dimensions, "rows of the same length");
        Self { run_count: other.run_count, runs: Arc::default(), ..self }
    }

    /// How many runs of training a row holds: 1, unless these are an [ensemble](Self::as_ensemble)'s.
    pub fn run_count(&self) -> usize {
        self.run_count
    }

    /// The length of one run's vectors.
    pub fn run_dimensions(&self) -> usize {
        self.dimensions / self.run_count
    }

    /// Each run's own vectors, if these are an ensemble's. The first call copies them.
    pub fn runs(&self) -> &[Arc<Self>] {
        if self.run_count == 1 {
            return &[];
        }
        if let Some(runs) = self.runs.get() {
            return runs;
        }
        // Not inside `get_or_init`: finding the norms runs on the thread pool, where another caller could be waiting.
        let runs = (0..self.run_count).map(|run| Arc::new(self.copy_run(run))).collect();
        self.runs.get_or_init(|| runs)
    }

    fn copy_run(&self, run: usize) -> Self {
        let width = self.run_dimensions();
        let mut values = Vec::with_capacity(self.len() * width);
        for row in 0..self.len() {
            let start = row * self.dimensions + run * width;
            values.extend_from_slice(&self.storage.slice(start..start + width));
        }
        Self::new(values, width)
    }

    /// The vectors of some rows, in that order.
    #[must_use]
    pub fn select(&self, ids: &[WordId]) -> Self {
        let mut values = Vec::with_capacity(ids.len() * self.dimensions);
        ids.iter().for_each(|&id| values.extend_from_slice(&self.row(id)));
        Self::new(values, self.dimensions).with_runs_of(self)
    }

    /// Whether there are so many numbers that scanning them is bound by memory.
    pub fn is_large(&self) -> bool {
        self.storage.len() > SMALL
    }

    /// The codes that make scans about four times as fast, for a quarter more memory, built now if need be.
    pub fn build_codes(&self) -> Option<&QuantisedRows> {
        // Not inside `get_or_init`: building runs on the thread pool, where a scan must never wait for it.
        self.shortcut
            .codes
            .get()
            .or_else(|| QuantisedRows::new(self).map(|codes| self.shortcut.codes.get_or_init(|| codes)))
    }

    /// Says that more queries will follow. A large table builds its codes in the background; answers do not change.
    pub fn expect_queries(&self) {
        let is_first = self.shortcut.scans.fetch_max(SCANS_BEFORE_CODES + 1, Relaxed) <= SCANS_BEFORE_CODES;
        if is_first && self.is_large() && self.shortcut.codes.get().is_none() {
            let vectors = self.clone();
            rayon::spawn(move || _ = vectors.build_codes());
        }
    }

    pub(super) fn subset_cache(&self) -> &SubsetCache {
        &self.shortcut.subset
    }

    /// Counts a scan that is about to begin.
    pub(super) fn count_scan(&self) {
        if self
            .shortcut
            .scans
            .try_update(Relaxed, Relaxed, |scans| (scans < SCANS_BEFORE_CODES).then_some(scans + 1))
            .is_err()
        {
            self.expect_queries();
        }
    }

    /// What has been worked out about all these rows together.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.storage.len() / self.dimensions
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.storage.len() == 0
    }

    /// The length of a row.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The numbers as stored.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// One over each row's norm, or 0 where the row has no cosine.
    pub fn inverse_norms(&self) -> &Buffer<f32> {
        // On this thread alone, since the pool's own threads may be waiting for the answer.
        self.inverse_norms.get_or_init(|| {
            (0..self.len()).map(|row| inverse_norm(&self.rows(row..row + 1))).collect::<Vec<_>>().into()
        })
    }

    /// Whether a row has a direction: it is finite and not zero.
    pub fn has_cosine(&self, id: WordId) -> bool {
        self.inverse_norms()[id.row()] > 0.0
    }

    /// A word's vector.
    pub fn row(&self, id: WordId) -> Cow<'_, [f32]> {
        self.rows(id.row()..id.row() + 1)
    }

    /// A run of rows, end to end.
    pub fn rows(&self, rows: Range<usize>) -> Cow<'_, [f32]> {
        self.storage.slice(rows.start * self.dimensions..rows.end * self.dimensions)
    }

    /// A word's vector in double precision.
    pub fn row_f64(&self, id: WordId) -> Array1<f64> {
        self.row(id).iter().copied().map(f64::from).collect()
    }

    /// Some words' vectors at unit length, as a matrix for batch products. A row with no cosine is zero.
    pub fn unit_rows(&self, ids: &[WordId]) -> Array2<f32> {
        let mut matrix = Array2::zeros((ids.len(), self.dimensions));
        let units = matrix.as_slice_mut().unwrap_or_default().chunks_exact_mut(self.dimensions);
        for (&id, unit) in ids.iter().zip(units).filter(|(id, _)| self.has_cosine(**id)) {
            let scale = self.inverse_norms()[id.row()];
            for (unit, value) in unit.iter_mut().zip(&*self.row(id)) {
                *unit = value * scale;
            }
        }
        matrix
    }

    /// The cosine of a row that has one with a unit vector.
    pub(super) fn cosine(&self, id: WordId, unit: &Array1<f64>) -> f64 {
        let row = self.row_f64(id);
        row.dot(unit) / row.dot(&row).sqrt()
    }

    /// Brackets the cosine of each row in a run with the probe.
    pub(super) fn bounds(&self, probe: &Probe, rows: Range<usize>, out: &mut Vec<Interval>) {
        if let (Some(codes), Some(query)) = (self.shortcut.codes.get(), &probe.code) {
            return codes.bounds(query, rows, out);
        }
        // Each of the roundings in an f32 dot product of unit vectors is at most half an epsilon.
        let slack = (self.dimensions + 4) as f32 * f32::EPSILON;
        let mut dots = vec![0.0; rows.len()];
        kernels::dot_rows(&self.rows(rows.clone()), &probe.single, &mut dots);
        let cosines = dots.iter().zip(&self.inverse_norms()[rows]);
        out.extend(cosines.map(|(dot, &scale)| Interval::around(dot * scale, slack).only_if(scale > 0.0)));
    }
}

impl From<Array2<f32>> for Vectors {
    fn from(matrix: Array2<f32>) -> Self {
        Self::new(matrix.iter().copied().collect::<Vec<_>>(), matrix.ncols())
    }
}

/// A norm so small or large that a scan in f32 would lose it counts as none.
fn inverse_norm(row: &[f32]) -> f32 {
    let norm = kernels::squared_norm(row).sqrt();
    if (1e-30..1e30).contains(&norm) { norm.recip() as f32 } else { 0.0 }
}
