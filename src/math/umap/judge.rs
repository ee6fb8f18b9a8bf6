//! How faithful a picture of very many points is, from a sample of them.

use rayon::prelude::*;

use crate::error::Result;
use crate::job::{Job, Unit};
use crate::math::graph::ROUNDING;
use crate::math::graph::pairs::{self, BLOCK, Points};
use crate::math::neighbourhood::{self, Faithfulness};
use crate::math::spacing;

/// The most points whose neighbourhoods are looked at.
const SAMPLE: usize = 1000;

/// Ranks each sampled point's neighbours in the picture among all the points, by cosine. It needs three points.
pub fn faithfulness(points: &impl Points, places: &[[f32; 2]], job: &Job) -> Result<Option<Faithfulness>> {
    let sound = points.sound();
    let k = Faithfulness::neighbourhood(sound.len());
    if k == 0 {
        return Ok(None);
    }
    let drawn: Vec<[f64; 2]> = sound.iter().map(|&point| places[point as usize].map(f64::from)).collect();
    let sample = spacing::evenly(&(0..sound.len()).collect::<Vec<_>>(), SAMPLE);
    job.begin("judging the picture", Some(sound.len() as u64), Unit::Items("rows"));

    // For each sampled point, the cosine that another must pass to outrank each of its neighbours in the picture.
    let bars_of = |&place: &usize| -> Result<Vec<f32>> {
        job.check()?;
        let near: Vec<u32> =
            neighbourhood::nearest_in_picture(&drawn, place, k).iter().map(|&near| sound[near]).collect();
        let cosines = points.cosines(&points.gather(&[sound[place]]), &points.gather(&near));
        Ok(cosines.iter().map(|cosine| cosine + ROUNDING).collect())
    };
    let bars: Vec<Vec<f32>> = sample.par_iter().map(bars_of).collect::<Result<_>>()?;

    let sample: Vec<u32> = sample.iter().map(|&place| sound[place]).collect();
    let sampled = points.gather(&sample);
    let count_nearer = |others: &[u32]| -> Result<Vec<usize>> {
        let mut cosines = points.cosines(&sampled, &points.gather(others));
        for (row, point) in sample.iter().enumerate() {
            if let Ok(own) = others.binary_search(point) {
                cosines[[row, own]] = f32::NEG_INFINITY;
            }
        }
        job.advance(others.len() as u64)?;
        let passing = |row: &[f32], bar: f32| row.iter().map(|&cosine| u32::from(cosine > bar)).sum::<u32>() as usize;
        Ok(pairs::rows(&cosines)
            .zip(&bars)
            .flat_map(|(row, bars)| bars.iter().map(move |&bar| passing(row, bar)))
            .collect())
    };
    let add = |a: Vec<usize>, b: Vec<usize>| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect());
    let nearer = sound.par_chunks(BLOCK).map(count_nearer).try_reduce(|| vec![0; sample.len() * k], add)?;
    let ranks: Vec<usize> = nearer.iter().map(|nearer| nearer + 1).collect();
    Ok(Some(Faithfulness::from_ranks(&ranks, sound.len())))
}
