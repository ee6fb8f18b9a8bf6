//! A picture of any number of rows: at once by PCA, and then by UMAP.

use ndarray::Array1;
use rayon::prelude::*;

use crate::analysis::batch::Batch;
use crate::analysis::graph::{self, Rows};
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::pca::Pca;
use crate::math::umap::{Layout, Stage, Umap, judge};
use crate::math::{self, kernels, spacing};
use crate::model::{Space, WordId};

/// The most rows that the principal components are found from.
const PCA_SAMPLE: usize = 1000;

/// The picture of every row, which stays with the rows until one with another seed replaces it.
///
/// `observe` is given a function that gives the picture so far: first the rough one, and then after every few steps.
pub fn of(space: &Space, seed: u64, job: &Job, observe: impl FnMut(&dyn Fn() -> Layout)) -> Result<Layout> {
    among(space, &space.words().ids().collect::<Vec<_>>(), seed, job, observe)
}

/// The picture of some rows, in the order of `ids`. `observe` is as in [`of`].
pub fn among(
    space: &Space,
    ids: &[WordId],
    seed: u64,
    job: &Job,
    mut observe: impl FnMut(&dyn Fn() -> Layout),
) -> Result<Layout> {
    let rows = Rows { space, ids };
    let survey = rows.is_whole().then(|| space.survey());
    if let Some(layout) = survey.and_then(|survey| survey.layout()).filter(|layout| layout.seed == seed) {
        return Ok(layout);
    }
    let places = principal_places(space, ids, job)?.into();
    let rough = Layout { places, seed, stage: Stage::Rough, faithfulness: None, recall: None };
    observe(&|| rough.clone());

    let graph = graph::among(space, ids, job)?;
    let mut umap = Umap::new(&graph, &rough.places, seed);
    let so_far = |umap: &Umap| Layout {
        places: umap.places().into(),
        stage: Stage::Settling { taken: umap.taken(), steps: Umap::STEPS },
        recall: graph.recall(),
        ..rough.clone()
    };
    job.begin("UMAP", Some(Umap::STEPS as u64), Unit::Items("steps"));
    while umap.taken() < Umap::STEPS {
        job.advance(umap.advance() as u64)?;
        observe(&|| so_far(&umap));
    }

    let layout = so_far(&umap);
    drop(umap);
    let faithfulness = judge::faithfulness(&rows, &layout.places, job)?;
    let layout = Layout { stage: Stage::Settled, faithfulness, ..layout };
    if let Some(survey) = survey {
        survey.keep_layout(layout.clone());
    }
    Ok(layout)
}

/// Each row's place on the first two principal components of a sample of the unit rows, or NaN if it has no cosine.
fn principal_places(space: &Space, ids: &[WordId], job: &Job) -> Result<Vec<[f32; 2]>> {
    let sound: Vec<WordId> = ids.iter().copied().filter(|&id| space.has_cosine(id)).collect();
    if sound.is_empty() {
        return Ok(vec![[f32::NAN; 2]; ids.len()]);
    }
    let sample = spacing::evenly(&sound, PCA_SAMPLE);
    let batch = Batch::new(space, &sample);
    let pca = Pca::of_products(batch.cosines(&batch).mapv(f64::from).view())?;

    // A component is the sum of the sample's rows, each weighted by its place along it.
    let mut sums = [(); 2].map(|()| Array1::zeros(space.dimensions()));
    let mut mean = Array1::zeros(space.dimensions());
    for (unit, place) in sample.iter().filter_map(|&id| space.unit(id)).zip(&pca.places) {
        mean.scaled_add(1.0 / sample.len() as f64, &unit);
        for (sum, &weight) in sums.iter_mut().zip(place) {
            sum.scaled_add(weight, &unit);
        }
    }
    let components = sums.map(|sum| math::unit(sum).unwrap_or_else(|| Array1::zeros(space.dimensions())));
    let origin = components.each_ref().map(|component| component.dot(&mean) as f32);
    let single: Vec<f32> = components.iter().flatten().map(|&value| value as f32).collect();

    let place = |id: WordId| {
        let cosines = match space.dense() {
            Some(vectors) if vectors.has_cosine(id) => {
                let mut dots = [0.0; 2];
                kernels::dot_rows(&single, &vectors.row(id), &mut dots);
                dots.map(|dot| dot * vectors.inverse_norms().part(id.row()..id.row() + 1)[0])
            }
            _ => components.each_ref().map(|component| space.cosine(id, component) as f32),
        };
        [cosines[0] - origin[0], cosines[1] - origin[1]]
    };
    job.begin("drawing a rough picture", Some(ids.len() as u64), Unit::Items("rows"));
    let block = |ids: &[WordId]| job.advance(ids.len() as u64).map(|()| ids.iter().copied().map(place).collect());
    Ok(ids.par_chunks(4096).map(block).collect::<Result<Vec<Vec<_>>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};

    use super::*;
    use crate::analysis::compare::tests::{member, numbered};

    fn space(rows: Array2<f32>) -> Space {
        member("m", numbered(0..rows.nrows()), rows).space
    }

    #[test]
    fn three_rows_keep_their_distances_and_one_with_no_cosine_has_no_place() {
        let space = space(array![[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.8, 0.6, 0.0], [0.0, 0.0, 2.0]]);
        let layout = of(&space, 1, &Job::default(), |_| {}).unwrap();
        let places = &layout.places;
        let apart = |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!(places[1][0].is_nan());
        assert!((apart(0, 2) / apart(0, 3) - 0.2f32.sqrt()).abs() < 0.01);
        assert_eq!(layout.faithfulness.unwrap().trustworthiness, 1.0);
    }

    #[test]
    fn identical_rows_have_one_place_and_zero_rows_have_none() {
        let layout = of(&space(Array2::from_elem((40, 3), 0.3)), 1, &Job::default(), |_| {}).unwrap();
        assert!(layout.places.iter().all(|place| *place == layout.places[0] && place[0].abs() < 0.1));
        let layout = of(&space(Array2::zeros((4, 3))), 1, &Job::default(), |_| {}).unwrap();
        assert!(layout.places.iter().all(|place| place[0].is_nan()) && layout.faithfulness.is_none());
    }

    #[test]
    fn the_rough_picture_comes_before_the_graph_and_the_settled_one_is_kept() {
        let space = space(array![[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [-1.0, 0.2], [1.0, -3.0]]);
        let stages = |seed| {
            let mut seen = Vec::new();
            of(&space, seed, &Job::default(), |frame| seen.push((frame().stage, space.survey().graph().is_some())))
                .unwrap();
            seen
        };
        let first = stages(1);
        assert_eq!(first[0], (Stage::Rough, false));
        assert_eq!(first.last(), Some(&(Stage::Settling { taken: Umap::STEPS, steps: Umap::STEPS }, true)));
        assert_eq!((stages(1).len(), stages(2).len()), (0, first.len()));
    }
}
