//! Turning one space to lie over another: orthogonal Procrustes, as Hamilton, Leskovec and Jurafsky (2016) use it.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, s};
use rayon::prelude::*;

use super::NamedSpace;
use super::shared::Shared;
use crate::buffer::{Buffer, Bytes};
use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::math::svd::Svd;
use crate::model::{Model, Subwords, Vectors, WordId};

/// Rows in one matrix product.
const BLOCK: usize = 1024;

/// How a space is turned to lie over the first of its series.
#[derive(Clone, Debug)]
pub struct Alignment {
    /// The orthogonal matrix R: a row x becomes x·R.
    pub rotation: Array2<f64>,
    /// The number of words that it shares with the space before it, on which R was fitted.
    pub anchors: usize,
    /// The mean cosine of those words across the two spaces, once aligned.
    pub fit: f64,
    /// How many equal parts of a row were turned each on its own.
    runs: usize,
}

impl Alignment {
    /// Aligns each space to the one before it. The first stays as it is.
    pub fn of_series(members: &[NamedSpace], job: &Job) -> Result<Vec<Self>> {
        let vectors = same_dimensions(members)?;
        // Ensembles are aligned run by run, so that the runs stay apart.
        let are_alike = vectors.iter().all(|other| other.run_count() == vectors[0].run_count());
        let runs = if are_alike { vectors[0].run_count() } else { 1 };
        let width = vectors[0].dimensions() / runs;
        let parts: Vec<_> = (0..runs).map(|run| run * width..(run + 1) * width).collect();
        let first = Self { rotation: Array2::eye(vectors[0].dimensions()), anchors: vectors[0].len(), fit: 1.0, runs };
        let mut series = vec![first];
        for (before, pair) in members.windows(2).enumerate() {
            let shared = Shared::among(&[&pair[0], &pair[1]])?;
            if shared.len() <= 2 * width {
                let words = crate::text::plural(shared.len(), "shared word");
                job.note(format!("{} is aligned on only {words}: so free a rotation hides real change", pair[1].name));
            }
            job.begin(format!("aligning {}", pair[1].name), Some((runs * shared.len()) as u64), Unit::Items("words"));
            // R = U·Vᵀ, where U·S·Vᵀ = Otherᵀ·Base over the shared words' unit rows.
            let mut rotation = Array2::zeros(series[0].rotation.dim());
            let mut fit = 0.0;
            for columns in &parts {
                let mut cross = Array2::zeros((columns.len(), columns.len()));
                for (base, other) in shared.rows[0].chunks(BLOCK).zip(shared.rows[1].chunks(BLOCK)) {
                    let base = unit_rows(vectors[before], base).slice_move(s![.., columns.clone()]);
                    let other = unit_rows(vectors[before + 1], other).slice_move(s![.., columns.clone()]);
                    cross += &other.t().dot(&base);
                    job.advance(base.nrows() as u64)?;
                }
                let svd = Svd::of(cross.view())?;
                rotation.slice_mut(s![columns.clone(), columns.clone()]).assign(&svd.u.dot(&svd.vt));
                fit += svd.s.sum() / shared.len() as f64;
            }
            series.push(Self { rotation: rotation.dot(&series[before].rotation), anchors: shared.len(), fit, runs });
        }
        Ok(series)
    }

    /// A vector of the space, turned.
    pub fn turn(&self, vector: &Array1<f64>) -> Array1<f64> {
        vector.dot(&self.rotation)
    }

    /// A model with all its vectors turned, which changes no cosine within it.
    pub fn apply(&self, model: &Model, base: &str) -> Result<Model> {
        let rotation = self.rotation.mapv(|value| value as f32);
        let dimensions = self.rotation.nrows();
        let turn = |values: &[f32]| -> Vec<f32> {
            let turned = |block: &[f32]| {
                let rows = ArrayView2::from_shape((block.len() / dimensions, dimensions), block);
                rows.map(|rows| rows.dot(&rotation)).unwrap_or_default()
            };
            values.par_chunks(BLOCK * dimensions).flat_map_iter(turned).collect()
        };
        let turn_vectors = |vectors: &Vectors| Vectors::new(turn(&vectors.rows(0..vectors.len())), dimensions);
        let subwords = model.subwords.as_ref().and_then(|subwords| {
            let table = turn(&Buffer::from_bytes(subwords.table().clone())?);
            Subwords::new(subwords.ngrams(), dimensions, Bytes::new(bytemuck::cast_slice::<_, u8>(&table).to_vec()))
        });
        let turned = Model {
            context_vectors: model.context_vectors.as_deref().map(turn_vectors).map(Arc::new),
            subwords: subwords.map(Arc::new),
            provenance: model.provenance.clone().with("aligned_to", base),
            ..model.clone()
        };
        let vectors = model.need_vectors()?;
        let new = turn_vectors(vectors);
        Ok(turned.with_vectors(if self.runs > 1 { new.with_runs_of(vectors) } else { new }))
    }
}

pub(super) fn unit_rows(vectors: &Vectors, ids: &[WordId]) -> Array2<f64> {
    let mut rows = vectors.unit_rows(ids).mapv(f64::from);
    // Single precision leaves a length some 1e-7 from 1, which would show as change.
    for mut row in rows.rows_mut() {
        row /= row.dot(&row).sqrt();
    }
    rows
}

/// Each space's dense vectors, if all have some and of one length.
pub fn same_dimensions(members: &[NamedSpace]) -> Result<Vec<&Arc<Vectors>>> {
    const INSTEAD: &str = "`changes --method neighbours` and `compare` need no alignment, and work on any two models";
    let mut all: Vec<&Arc<Vectors>> = Vec::new();
    for NamedSpace { name, space } in members {
        let counts = || Error::new(format!("only dense vectors can be aligned, and {name} has counts")).hint(INSTEAD);
        let vectors = space.dense().ok_or_else(counts)?;
        if let Some(first) = all.first().filter(|first| first.dimensions() != vectors.dimensions()) {
            let ours = first.dimensions();
            let theirs = vectors.dimensions();
            let message =
                format!("{} has {ours} dimensions and {name} has {theirs}, so they do not align", members[0].name);
            return Err(Error::new(message).hint(INSTEAD));
        }
        all.push(vectors);
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows, rotated};

    #[test]
    fn the_rotation_is_scipys() {
        let base = member("a", numbered(0..4), array![[1., 0., 2.], [0., 3., 1.], [2., 2., -1.], [-1., 1., 1.]]);
        let other = member("b", numbered(0..4), array![[0., 1., 1.], [2., -1., 1.], [1., 2., -3.], [3., 0., 1.]]);
        let scipy = array![
            [-0.1249055, 0.9632628, 0.2377463],
            [0.9306534, 0.0306857, 0.364613],
            [-0.3439228, -0.2668016, 0.9002966]
        ];
        let series = Alignment::of_series(&[base, other], &Job::default()).unwrap();
        assert!((&series[1].rotation - scipy).iter().all(|error| error.abs() < 1e-6));
    }

    #[test]
    fn a_series_of_rotated_copies_is_turned_back_onto_the_first() {
        let rows = random_rows(BLOCK + 9, 6, 1);
        let copies = [rows.clone(), rotated(&rows, 2), rotated(&rows, 3)];
        let members = copies.map(|rows| member("copy", numbered(0..BLOCK + 9), rows));
        let last = Alignment::of_series(&members, &Job::default()).unwrap().remove(2);
        let model = last.apply(members[2].space.model(), "first").unwrap();
        let turned = model.vectors.unwrap();
        assert!(turned.rows(0..turned.len()).iter().zip(&rows).all(|(turned, first)| (turned - first).abs() < 1e-5));
        assert!((last.fit - 1.0).abs() < 1e-9);
    }

    #[test]
    fn different_dimensions_are_told_what_to_use() {
        let members = [2, 3].map(|dimensions| member("m", numbered(0..4), random_rows(4, dimensions, 1)));
        assert!(
            Alignment::of_series(&members, &Job::default()).unwrap_err().to_string().contains("--method neighbours")
        );
    }
}
