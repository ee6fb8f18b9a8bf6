//! A space: rows that can be compared by cosine, whether dense vectors or weighted counts.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use serde::Serialize;

use super::quantised::QuantisedQuery;
use super::{Model, Provenance, Subset, Survey, Vectors, Vocabulary, Weigher, Weight, WeightedRows, Weighting, WordId};
use crate::error::{Error, ErrorKind, Result};
use crate::math;

/// Which of a trained model's two vectors for a word to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VectorSet {
    /// The one that its method gives: the sum for GloVe, and otherwise the target.
    #[default]
    Usual,
    /// The word's vector as a target.
    Target,
    /// Its vector as a context.
    Context,
    /// The two added.
    Sum,
}

/// Which rows of a model to work on.
#[derive(Clone, Debug, PartialEq)]
pub enum SpaceChoice {
    /// Dense vectors.
    Dense(VectorSet),
    /// Count rows.
    Counts {
        /// How to weight them.
        weighting: Weighting,
        /// The contexts to keep, if not all.
        columns: Option<Vec<WordId>>,
    },
}

#[derive(Clone)]
enum Rows {
    Dense(Arc<Vectors>),
    Counts(Arc<WeightedRows>),
}

/// The rows last derived from a model, so that the next query need not derive them again.
#[derive(Default)]
pub struct SpaceCache(Mutex<Option<(SpaceChoice, Rows)>>);

impl Clone for SpaceCache {
    /// A model is cloned in order to change it, so its clone starts empty.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SpaceCache {
    fn get_or(&self, choice: &SpaceChoice, derive: impl FnOnce() -> Rows) -> Rows {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, rows)) = slot().as_ref().filter(|(cached, _)| cached == choice) {
            return rows.clone();
        }
        // Not under the lock: deriving runs on the thread pool, where another caller could be waiting.
        *slot() = None;
        let rows = derive();
        *slot() = Some((choice.clone(), rows.clone()));
        rows
    }
}

/// A range that holds a row's true cosine. It is NaN for a row that has none, so every comparison fails.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    /// The cosine is at least this.
    pub low: f32,
    /// The cosine is at most this.
    pub high: f32,
}

impl Interval {
    pub(super) fn around(estimate: f32, slack: f32) -> Self {
        Self { low: estimate - slack, high: estimate + slack }
    }

    pub(super) fn only_if(self, has_cosine: bool) -> Self {
        if has_cosine { self } else { Self { low: f32::NAN, high: f32::NAN } }
    }
}

/// A unit vector made ready to scan a space with.
pub struct Probe {
    pub(super) single: Vec<f32>,
    /// For dense rows.
    pub(super) code: Option<QuantisedQuery>,
}

/// A model's words as rows that can be compared by cosine. Cheap to clone.
///
/// Every cosine is computed in f64. A scan only brackets cosines, to find the few rows worth computing.
#[derive(Clone)]
pub struct Space {
    model: Arc<Model>,
    choice: SpaceChoice,
    rows: Rows,
}

impl Space {
    /// A model's usual space: its dense vectors, or its PPMI rows if it has none.
    pub fn of(model: &Arc<Model>) -> Result<Self> {
        let choice = match model.vectors {
            Some(_) => SpaceChoice::Dense(VectorSet::Usual),
            None => SpaceChoice::Counts { weighting: Weighting::default(), columns: None },
        };
        Self::new(model, choice)
    }

    /// The chosen space of a model, or an error if it lacks the part.
    pub fn new(model: &Arc<Model>, choice: SpaceChoice) -> Result<Self> {
        let context_vectors = || {
            model.context_vectors.as_ref().ok_or_else(|| {
                Error::of_kind(ErrorKind::MissingPart, "this model has no context vectors")
                    .hint("a .firth file that `train` wrote keeps them")
            })
        };
        let stored = if model.facts.vectors_are_sums { VectorSet::Sum } else { VectorSet::Target };
        let rows = match &choice {
            SpaceChoice::Dense(set) if [VectorSet::Usual, stored].contains(set) => {
                Rows::Dense(model.need_vectors()?.clone())
            }
            SpaceChoice::Dense(VectorSet::Context) => Rows::Dense(context_vectors()?.clone()),
            SpaceChoice::Dense(set) => {
                let vectors = model.need_vectors()?;
                let context = context_vectors()?;
                let sign = if *set == VectorSet::Sum { 1.0 } else { -1.0 };
                model.cache.get_or(&choice, || Rows::Dense(Arc::new(add(vectors, sign, context))))
            }
            SpaceChoice::Counts { weighting, columns } => {
                let counts = model.need_counts()?;
                if weighting.weight == Weight::Tfidf {
                    counts.need_whole("TF-IDF")?;
                }
                model.cache.get_or(&choice, || {
                    let weigher = Weigher::new(counts.clone(), *weighting);
                    Rows::Counts(Arc::new(WeightedRows::new(weigher, columns.as_deref())))
                })
            }
        };
        Ok(Self { model: model.clone(), choice, rows })
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The words, one for each row.
    pub fn words(&self) -> &Arc<Vocabulary> {
        &self.model.words
    }

    /// Which rows these are.
    pub fn choice(&self) -> &SpaceChoice {
        &self.choice
    }

    /// The rows, if they are dense vectors.
    pub fn dense(&self) -> Option<&Arc<Vectors>> {
        if let Rows::Dense(vectors) = &self.rows { Some(vectors) } else { None }
    }

    /// The space of each run, if the rows are an ensemble's vectors.
    pub fn runs(&self) -> Vec<Self> {
        let runs = self.dense().map_or(&[][..], |vectors| vectors.runs());
        let space = |vectors: &Arc<Vectors>| {
            let model =
                Model { vectors: Some(vectors.clone()), ..Model::new(self.words().clone(), Provenance::default()) };
            Self {
                model: Arc::new(model),
                choice: SpaceChoice::Dense(VectorSet::Usual),
                rows: Rows::Dense(vectors.clone()),
            }
        };
        runs.iter().map(space).collect()
    }

    /// The rows, if they are weighted counts.
    pub fn weighted(&self) -> Option<&Arc<WeightedRows>> {
        if let Rows::Counts(rows) = &self.rows { Some(rows) } else { None }
    }

    /// Whether the rows lack cells that were dropped for size, so that answers are approximate.
    pub fn is_approximate(&self) -> bool {
        self.weighted().is_some_and(|rows| rows.weigher().counts().is_pruned())
    }

    /// What has been worked out about all the rows together.
    pub fn survey(&self) -> &Survey {
        match &self.rows {
            Rows::Dense(vectors) => vectors.survey(),
            Rows::Counts(rows) => rows.survey(),
        }
    }

    /// The length of a row.
    pub fn dimensions(&self) -> usize {
        match &self.rows {
            Rows::Dense(vectors) => vectors.dimensions(),
            Rows::Counts(rows) => rows.weigher().counts().contexts().len(),
        }
    }

    /// Whether a word's row has a direction: it is finite and not zero.
    pub fn has_cosine(&self, id: WordId) -> bool {
        match &self.rows {
            Rows::Dense(vectors) => vectors.has_cosine(id),
            Rows::Counts(rows) => rows.norm(id).is_normal(),
        }
    }

    /// The length of a row that has a direction, to single precision.
    pub fn rough_norm(&self, id: WordId) -> f64 {
        match &self.rows {
            Rows::Dense(vectors) => f64::from(vectors.inverse_norms()[id.row()]).recip(),
            Rows::Counts(rows) => rows.norm(id),
        }
    }

    /// A word's row.
    pub fn row(&self, id: WordId) -> Array1<f64> {
        match &self.rows {
            Rows::Dense(vectors) => vectors.row_f64(id),
            Rows::Counts(rows) => rows.row(id),
        }
    }

    /// A word's row at unit length, if it has a direction.
    pub fn unit(&self, id: WordId) -> Option<Array1<f64>> {
        self.has_cosine(id).then(|| math::unit(self.row(id))).flatten()
    }

    /// The cosine of a word's row with a unit vector, or NaN if the row has no direction.
    pub fn cosine(&self, id: WordId, unit: &Array1<f64>) -> f64 {
        let cosine = match &self.rows {
            _ if !self.has_cosine(id) => f64::NAN,
            Rows::Dense(vectors) => vectors.cosine(id, unit),
            Rows::Counts(rows) => rows.cosine(id, unit),
        };
        cosine.clamp(-1.0, 1.0)
    }

    /// The cosine of every pair of some words, NaN where a row has no direction.
    pub fn cosines_among(&self, ids: &[WordId]) -> Array2<f64> {
        let row_of = |&id: &WordId| -> Vec<f64> {
            let unit = self.unit(id);
            ids.iter().map(|&other| unit.as_ref().map_or(f64::NAN, |unit| self.cosine(other, unit))).collect()
        };
        let rows: Vec<Vec<f64>> = ids.par_iter().map(row_of).collect();
        Array2::from_shape_fn((ids.len(), ids.len()), |(a, b)| rows[a.min(b)][a.max(b)])
    }

    /// Prepares a unit vector for [`bounds`](Self::bounds).
    pub fn probe(&self, unit: &Array1<f64>) -> Probe {
        let single: Vec<f32> = unit.iter().map(|&value| value as f32).collect();
        let code = self.dense().inspect(|vectors| vectors.count_scan()).map(|_| QuantisedQuery::new(&single));
        Probe { single, code }
    }

    /// The rows that a condition admits, once it has been asked for often enough, if scanning only those pays.
    /// `rows` finds them, and must depend on nothing but the words and the condition's text.
    pub fn subset(&self, condition: &str, rows: impl FnOnce() -> Vec<WordId>) -> Option<Arc<Subset>> {
        let vectors = self.dense().filter(|vectors| vectors.is_large())?;
        let is_few = |ids: &Vec<WordId>| 4 * ids.len() <= 3 * vectors.len();
        vectors.subset_cache().get(self.words(), condition, || Subset::new(vectors, Some(rows()).filter(is_few)?))
    }

    /// Replaces `out` with a bracket on the cosine of each row in a run with the probe.
    pub fn bounds(&self, probe: &Probe, rows: Range<usize>, out: &mut Vec<Interval>) {
        out.clear();
        match &self.rows {
            Rows::Dense(vectors) => vectors.bounds(probe, rows, out),
            Rows::Counts(counts) => counts.bounds(probe, rows, out),
        }
    }
}

fn add(vectors: &Vectors, sign: f32, context: &Vectors) -> Vectors {
    let all = vectors.rows(0..vectors.len());
    let all_context = context.rows(0..context.len());
    Vectors::new(all.iter().zip(&*all_context).map(|(a, b)| a + sign * b).collect::<Vec<_>>(), vectors.dimensions())
}
