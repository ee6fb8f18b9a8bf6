//! Where a space's regions lie in a picture of it, and colours that keep neighbours apart.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::math::borders::Borders;
use crate::math::stats;
use crate::model::Regions;

/// About how many of a region's rows its extent is judged by.
const SAMPLE: usize = 100;
/// The share of a region's rows that may lie beyond each side of its extent.
const STRAYS: f64 = 0.1;

/// Each level's colour for each region, by their numbers from 0.
pub type Colours = Arc<Vec<Vec<usize>>>;

/// Regions, as one picture has them.
pub struct Geography {
    /// The regions.
    pub regions: Arc<Regions>,
    /// The least and greatest x and y of the bulk of each region's rows.
    pub extents: Vec<[[f64; 2]; 2]>,
    /// For each level, the area that a typical row's region would have to itself.
    areas: Vec<f64>,
    borders: Vec<Borders>,
    /// The colours that were last asked for, with the size of their palette.
    colours: Mutex<Option<(usize, Colours)>>,
}

impl Geography {
    /// Finds the regions in a picture that has a place for each row.
    pub fn new(regions: Arc<Regions>, places: &[[f32; 2]]) -> Self {
        let levels = || (1..regions.depth() + 1).into_par_iter();
        let extents: Vec<_> = levels().flat_map_iter(|level| extents(&regions, level, places)).collect();
        // Fine regions mingle in a picture, so their extents overstate their room. It is shared out from level 1.
        let typical = |level, measure: &dyn Fn(usize) -> f64| {
            let rows = (0..places.len()).step_by(places.len().div_ceil(10 * SAMPLE));
            let values: Vec<f64> = rows.filter_map(|row| regions.holding(row, level)).map(measure).collect();
            if values.is_empty() { 0.0 } else { stats::quantile(&values, 0.5) }
        };
        let area = |[low, high]: [[f64; 2]; 2]| (high[0] - low[0]) * (high[1] - low[1]);
        let size = |region: usize| regions.all[region].size as f64;
        let typical_area = |level| {
            let share = typical(1, &|region| area(extents[region]) / size(region)) * typical(level, &size);
            share.min(typical(level, &|region| area(extents[region])))
        };
        let borders = |level| {
            let groups = regions.of_level(level).last().map_or(1, |last| last + 1);
            let level = regions.level(level);
            let point = |(row, at): (usize, &[f32; 2])| Some((at.map(f64::from), level.region_of(row)?));
            Borders::of(places.iter().enumerate().filter_map(point), groups)
        };
        let (areas, borders) = levels().map(|level| (typical_area(level), borders(level))).unzip();
        Self { regions, extents, areas, borders, colours: Mutex::default() }
    }

    /// The finest level whose regions mostly cover at least this area, or else the first.
    pub fn level_for(&self, area: f64) -> usize {
        self.areas.iter().take_while(|&&typical| typical >= area).count().max(1)
    }

    /// Colours from a palette of this size. A region's largest part keeps its colour, as long as that is free.
    pub fn colours(&self, palette: usize) -> Colours {
        let mut known = self.colours.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, colours)) = known.as_ref().filter(|(size, _)| *size == palette) {
            return colours.clone();
        }
        let mut levels = Vec::<Vec<usize>>::new();
        for (level, borders) in (1..).zip(&self.borders) {
            let favourite = |number: usize| {
                let region = &self.regions.all[number];
                let heir_to = region.parent.filter(|&parent| self.regions.all[parent].parts.start == number);
                levels.last()?.get(if region.level < level { number } else { heir_to? }).copied()
            };
            levels.push(borders.colours(palette, favourite));
        }
        known.insert((palette, Arc::new(levels))).1.clone()
    }
}

/// The extents of the regions whose own level this is.
fn extents(regions: &Regions, level: usize, places: &[[f32; 2]]) -> Vec<[[f64; 2]; 2]> {
    let first = regions.all.partition_point(|region| region.level < level);
    let own = &regions.all[first..regions.all.partition_point(|region| region.level <= level)];
    let mut samples = vec![(0usize, [Vec::new(), Vec::new()]); own.len()];
    let level = regions.level(level);
    for (row, [x, y]) in places.iter().enumerate() {
        let Some(region) = level.region_of(row).and_then(|region| region.checked_sub(first)) else { continue };
        let (seen, [xs, ys]) = &mut samples[region];
        if seen.is_multiple_of(own[region].size.div_ceil(SAMPLE)) {
            xs.push(f64::from(*x));
            ys.push(f64::from(*y));
        }
        *seen += 1;
    }
    let quantile = |values: &Vec<f64>, share| if values.is_empty() { 0.0 } else { stats::quantile(values, share) };
    let extent =
        |axes: &[Vec<f64>; 2]| [STRAYS, 1.0 - STRAYS].map(|share| axes.each_ref().map(|it| quantile(it, share)));
    samples.iter().map(|(_, axes)| extent(axes)).collect()
}
