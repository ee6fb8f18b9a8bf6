//! The nearest of some points to each, and how well a picture of them keeps that.

use ndarray::ArrayView2;
use rayon::prelude::*;

/// The size of the neighbourhoods that a picture is judged by, given points enough.
const JUDGED: usize = 10;

/// For each point, up to `k` others with their cosines, the nearest first.
pub fn nearest(cosines: ArrayView2<f32>, k: usize) -> Vec<Vec<(usize, f32)>> {
    let of_point = |point| {
        let row = cosines.row(point);
        least(row.iter().map(|&cosine| -f64::from(cosine)), point, k)
            .into_iter()
            .map(|other| (other, row[other]))
            .collect()
    };
    (0..cosines.nrows()).into_par_iter().map(of_point).collect()
}

/// Up to `k` other points that are drawn nearest to one, the nearest first.
pub fn nearest_in_picture(places: &[[f64; 2]], point: usize, k: usize) -> Vec<usize> {
    let [x, y] = places[point];
    least(places.iter().map(|place| (place[0] - x).powi(2) + (place[1] - y).powi(2)), point, k)
}

/// The places of the `k` least values but for one's own, in order. Ties go to the earlier.
fn least(values: impl Iterator<Item = f64>, own: usize, k: usize) -> Vec<usize> {
    let mut best: Vec<(f64, usize)> = Vec::new();
    for (place, value) in values.enumerate() {
        if place != own && (best.len() < k || best.last().is_some_and(|worst| value < worst.0)) {
            best.insert(best.partition_point(|other| other.0 <= value), (value, place));
            best.truncate(k);
        }
    }
    best.into_iter().map(|(_, place)| place).collect()
}

/// How far a picture can be believed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faithfulness {
    /// The size of the neighbourhoods that were compared.
    pub k: usize,
    /// 1 if every point's neighbours in the picture are its true ones, and about 0.5 for a random picture (Venna
    /// and Kaski 2001).
    pub trustworthiness: f64,
    /// The share of the neighbours in the picture that are true ones.
    pub kept: f64,
}

impl Faithfulness {
    /// Compares the places of three or more points with their cosines.
    pub fn of(cosines: ArrayView2<f32>, places: &[[f64; 2]]) -> Option<Self> {
        let points = places.len();
        let k = Self::neighbourhood(points);
        let ranks = |point: usize| -> Vec<usize> {
            let mut row = cosines.row(point).to_vec();
            row[point] = f32::NEG_INFINITY;
            let rank = |other: usize| 1 + row.iter().filter(|&&cosine| cosine > row[other]).count();
            nearest_in_picture(places, point, k).into_iter().map(rank).collect()
        };
        (k > 0).then(|| Self::from_ranks(&(0..points).into_par_iter().flat_map_iter(ranks).collect::<Vec<_>>(), points))
    }

    /// The size of the neighbourhoods that a picture of so many points is judged by.
    pub(super) fn neighbourhood(points: usize) -> usize {
        JUDGED.min(points.saturating_sub(1) / 2)
    }

    /// From the true ranks, counted from 1, of the neighbours in the picture of some or all of the points.
    pub(super) fn from_ranks(ranks: &[usize], points: usize) -> Self {
        let k = Self::neighbourhood(points);
        let excess: usize = ranks.iter().map(|rank| rank.saturating_sub(k)).sum();
        let worst = ranks.len() as f64 * (2 * points - 3 * k - 1) as f64 / 2.0;
        let kept = ranks.iter().filter(|&&rank| rank <= k).count() as f64 / ranks.len() as f64;
        Self { k, trustworthiness: 1.0 - excess as f64 / worst, kept }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn a_picture_loses_trust_by_the_true_ranks_of_its_false_neighbours() {
        let line = [0f32, 1.0, 3.0, 7.0];
        let cosines = Array2::from_shape_fn((4, 4), |(a, b)| 1.0 - (line[a] - line[b]).abs() / 10.0);
        let judge = |xs: [f64; 4]| Faithfulness::of(cosines.view(), &xs.map(|x| [x, 0.0])).unwrap();
        assert_eq!(judge([0.0, 1.0, 3.0, 7.0]), Faithfulness { k: 1, trustworthiness: 1.0, kept: 1.0 });
        // The nearest in the picture have true ranks 2, 3, 1 and 2.
        assert_eq!(judge([7.0, 1.0, 3.0, 0.0]), Faithfulness { k: 1, trustworthiness: 0.5, kept: 0.25 });
        assert_eq!(nearest(cosines.view(), 2)[2], [(1, 0.8), (0, 0.7)]);
    }
}
