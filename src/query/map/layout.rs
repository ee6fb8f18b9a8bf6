//! Giving the words of a map their places.

use std::time::{Duration, Instant};

use ndarray::Array2;

use super::{MapLayout, MapWords};
use crate::analysis::map::axes::AxisMeasure;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::pca::Pca;
use crate::math::tsne::{Tsne, TsneSettings};
use crate::query::Context;

/// The time for which each frame of a settling picture is shown, at least.
const FRAME: Duration = Duration::from_millis(50);
/// How many frames it has, at least.
const FRAMES: usize = 25;

type Placed = (MapLayout, Vec<[f64; 2]>);

/// The principal components of the words' unit vectors.
pub fn pca(words: &MapWords) -> Result<Pca> {
    if words.space.dense().is_none() {
        return Pca::of_products(words.cosines.mapv(f64::from).view());
    }
    let mut rows = Array2::zeros((words.ids.len(), words.space.dimensions()));
    let units = words.ids.iter().filter_map(|&id| words.space.unit(id));
    rows.outer_iter_mut().zip(units).for_each(|(mut row, unit)| row.assign(&unit));
    Pca::of_rows(rows.view())
}

/// t-SNE from the PCA. If anyone is watching it goes slowly enough to be seen, and `show` is given its frames.
pub fn tsne(
    words: &MapWords,
    settings: TsneSettings,
    cx: &Context,
    show: impl Fn(MapLayout, Vec<[f64; 2]>),
) -> Result<Placed> {
    let mut tsne = Tsne::new(words.cosines.view(), &pca(words)?.places, settings);
    let settings = tsne.settings();
    let mut shown = Instant::now();
    cx.job.begin("t-SNE", Some(settings.steps as u64), Unit::Items("steps"));
    for taken in 0..settings.steps {
        if cx.is_watched() && (taken % settings.steps.div_ceil(FRAMES) == 0 || shown.elapsed() > 2 * FRAME) {
            std::thread::sleep(FRAME.saturating_sub(shown.elapsed()));
            show(MapLayout::Tsne { settings, taken }, tsne.places());
            shown = Instant::now();
        }
        tsne.step();
        cx.job.advance(1)?;
    }
    Ok((MapLayout::Tsne { settings, taken: settings.steps }, tsne.places()))
}

/// Places on two axes. One that is not given favours the first word, or the word least like it.
pub fn axes(words: &MapWords, [x, y]: [Option<&str>; 2], unit: bool, job: &Job) -> Result<Placed> {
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
    Ok((MapLayout::Axes(titles), words.ids.iter().map(place).collect()))
}
