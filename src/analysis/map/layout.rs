//! Giving the words of a map their places.

use ndarray::Array2;

use super::axes::AxisMeasure;
use super::umap;
use super::words::MapWords;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::linkage::{Linkage, Tree};
use crate::math::pca::Pca;
use crate::math::tsne::{Tsne, TsneSettings};
use crate::math::umap::{Layout, Stage};

/// How the words got their places.
#[derive(Clone, Debug)]
pub enum MapLayout {
    /// By PCA, with the share of the variance along each axis.
    Pca([f64; 2]),
    /// By t-SNE.
    Tsne {
        /// Its settings.
        settings: TsneSettings,
        /// How many of its steps it has taken.
        taken: usize,
    },
    /// By UMAP.
    Umap {
        /// Its seed.
        seed: u64,
        /// How far it has come.
        stage: Stage,
    },
    /// On axes with these escaped titles.
    Axes([String; 2]),
    /// They have none, but stand in a tree.
    Tree(Tree, Linkage),
}

/// The places of a map's words, and how they got them.
pub struct Placement {
    /// The method, with its own figures.
    pub layout: MapLayout,
    /// Each point's place. A tree has none.
    pub places: Vec<[f64; 2]>,
}

impl Placement {
    /// On the first two principal components of the words' unit vectors.
    pub fn by_pca(words: &MapWords) -> Result<Self> {
        let pca = principal_components(words)?;
        Ok(Self { layout: MapLayout::Pca(pca.explained), places: pca.places })
    }

    /// By t-SNE, starting from the PCA. Before each step, `observe` is given the number of steps taken, and a
    /// function that gives the placement so far.
    pub fn by_tsne(
        words: &MapWords,
        settings: TsneSettings,
        job: &Job,
        mut observe: impl FnMut(usize, &dyn Fn() -> Self),
    ) -> Result<Self> {
        let mut tsne = Tsne::new(words.cosines.view(), &principal_components(words)?.places, settings);
        let settings = tsne.settings();
        let placement =
            |tsne: &Tsne, taken| Self { layout: MapLayout::Tsne { settings, taken }, places: tsne.places() };
        job.begin("t-SNE", Some(settings.steps as u64), Unit::Items("steps"));
        for taken in 0..settings.steps {
            observe(taken, &|| placement(&tsne, taken));
            tsne.step();
            job.advance(1)?;
        }
        Ok(placement(&tsne, settings.steps))
    }

    /// By UMAP. Every few steps, `observe` is given a function that gives the placement so far.
    pub fn by_umap(words: &MapWords, seed: u64, job: &Job, mut observe: impl FnMut(&dyn Fn() -> Self)) -> Result<Self> {
        let placement = |layout: Layout| Self {
            layout: MapLayout::Umap { seed, stage: layout.stage },
            places: layout.places.iter().map(|at| at.map(f64::from)).collect(),
        };
        umap::among(&words.space, &words.ids, seed, job, |layout| observe(&|| placement(layout()))).map(placement)
    }

    /// On two axes. Without `x`, that axis favours the first word; without `y`, the word least like it.
    pub fn on_axes(words: &MapWords, x: Option<&str>, y: Option<&str>, unit: bool, job: &Job) -> Result<Self> {
        let space = &words.space;
        let with_first = words.cosines.row(0);
        let furthest = (0..words.ids.len()).min_by(|&a, &b| with_first[a].total_cmp(&with_first[b])).unwrap_or(0);
        let choose = |axis: Option<&str>, point: usize, taken| match axis {
            Some(axis) => AxisMeasure::read(axis, space, job),
            None => AxisMeasure::favouring(words.ids[point], taken, space, job),
        };
        let across = choose(x, 0, None)?;
        let up = choose(y, furthest, Some(&across))?;
        let place = |&id| {
            let [x, y] = [&across, &up].map(|measure| measure.of(id, space));
            let length = Some(x.hypot(y)).filter(|&length| unit && length > 0.0).unwrap_or(1.0);
            [x / length, y / length]
        };
        let titles = [&across, &up].map(|measure| measure.title() + if unit { ", at length 1" } else { "" });
        Ok(Self { layout: MapLayout::Axes(titles), places: words.ids.iter().map(place).collect() })
    }
}

fn principal_components(words: &MapWords) -> Result<Pca> {
    if words.space.dense().is_none() {
        return Pca::of_products(words.cosines.mapv(f64::from).view());
    }
    let mut rows = Array2::zeros((words.ids.len(), words.space.dimensions()));
    let units = words.ids.iter().filter_map(|&id| words.space.unit(id));
    for (mut row, unit) in rows.outer_iter_mut().zip(units) {
        row.assign(&unit);
    }
    Pca::of_rows(rows.view())
}
