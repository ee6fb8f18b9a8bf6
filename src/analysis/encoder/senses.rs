//! Grouping a word's vectors into senses: spherical k-means (Dhillon and Modha 2001), with the number of groups
//! chosen by the silhouette (Rousseeuw 1987).

use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::error::Result;
use crate::job::Job;

/// The most senses that are tried when no number is given.
pub const MOST_TRIED: usize = 6;

/// How many seeded starts each number of groups gets.
const STARTS: u64 = 10;

/// Some unit vectors in groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    /// The groups, the largest first. Each has its members with their cosines to its centre, the highest first.
    pub groups: Vec<Vec<(usize, f64)>>,
    /// The mean silhouette by cosine distance: near 1 for groups that stand apart, and near 0 for arbitrary ones.
    pub silhouette: f64,
}

/// Groups some points by the cosine of every two: into `senses` groups, or into as many as stand apart best.
pub fn group(cosines: ArrayView2<f64>, senses: Option<usize>, job: &Job) -> Result<Grouping> {
    // Two or three sentences are no evidence of a sense.
    let tried = senses.map_or(2..=MOST_TRIED.min(cosines.nrows() / 4).max(2), |senses| senses..=senses);
    let mut best: Option<Grouping> = None;
    for count in tried {
        let mut starts = Vec::new();
        for seed in 0..STARTS {
            job.check()?;
            starts.push(k_means(cosines, count.min(cosines.nrows()), seed));
        }
        let fit = |members: &Vec<(usize, f64)>| members.iter().map(|(_, cosine)| cosine).sum::<f64>();
        let members = starts.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or_default();
        let grouping = Grouping::new(cosines, &members, count);
        best = best.filter(|best| best.silhouette >= grouping.silhouette).or(Some(grouping));
    }
    Ok(best.unwrap_or(Grouping { groups: Vec::new(), silhouette: 0.0 }))
}

/// Each point's group and its cosine with that group's centre, from seeds spread as in k-means++.
fn k_means(cosines: ArrayView2<f64>, count: usize, seed: u64) -> Vec<(usize, f64)> {
    let points = cosines.nrows();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut to_centres = Array2::from_elem((count, points), -1.0);
    for centre in 0..count {
        let gaps: Vec<f64> = nearest(&to_centres).into_iter().map(|(_, cosine)| 1.0 - cosine).collect();
        let mut lot = random.f64() * gaps.iter().sum::<f64>();
        let drawn = gaps.iter().position(|gap| {
            lot -= gap;
            lot < 0.0
        });
        to_centres.row_mut(centre).assign(&cosines.row(drawn.unwrap_or(0)));
    }
    let mut members = nearest(&to_centres);
    for _ in 0..100 {
        for (group, mut to_centre) in to_centres.outer_iter_mut().enumerate() {
            // A centre is the sum of its members, so its dot products are the sums of theirs.
            let own: Vec<usize> = (0..points).filter(|&point| members[point].0 == group).collect();
            let dots = own.iter().fold(Array1::zeros(points), |sum, &point| sum + cosines.row(point));
            let length = own.iter().map(|&point| dots[point]).sum::<f64>().sqrt();
            if length > 0.0 {
                to_centre.assign(&(dots / length));
            }
        }
        let before = std::mem::replace(&mut members, nearest(&to_centres));
        if before.iter().zip(&members).all(|(before, after)| before.0 == after.0) {
            break;
        }
    }
    members
}

fn nearest(to_centres: &Array2<f64>) -> Vec<(usize, f64)> {
    let closer = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    to_centres.axis_iter(Axis(1)).map(|point| point.iter().copied().enumerate().fold((0, -1.0), closer)).collect()
}

impl Grouping {
    fn new(cosines: ArrayView2<f64>, members: &[(usize, f64)], count: usize) -> Self {
        let mut groups = vec![Vec::new(); count.min(members.len())];
        for (point, &(group, cosine)) in members.iter().enumerate() {
            groups[group].push((point, cosine.min(1.0)));
        }
        groups.retain(|group| !group.is_empty());
        for group in groups.iter_mut() {
            group.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0].0));
        let distance = |point: usize, group: &[(usize, f64)]| {
            let others = group.iter().filter(|&&(other, _)| other != point);
            others.clone().map(|&(other, _)| 1.0 - cosines[[point, other]]).sum::<f64>() / others.count() as f64
        };
        let silhouette = |own: usize, point: usize| {
            let others = groups.iter().enumerate().filter(|&(other, _)| other != own);
            let between = others.map(|(_, group)| distance(point, group)).fold(f64::INFINITY, f64::min);
            let within = distance(point, &groups[own]);
            // It is 0 for a point that is alone in its group, or has no other group to go to.
            Some((between - within) / between.max(within)).filter(|value| value.is_finite()).unwrap_or(0.0)
        };
        let points =
            groups.iter().enumerate().flat_map(|(own, group)| group.iter().map(move |&(point, _)| (own, point)));
        let silhouette = points.map(|(own, point)| silhouette(own, point)).sum::<f64>() / members.len() as f64;
        Self { groups, silhouette }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(degrees: &[f64], senses: Option<usize>) -> Grouping {
        let cosines = Array2::from_shape_fn([degrees.len(); 2], |(a, b)| (degrees[a] - degrees[b]).to_radians().cos());
        group(cosines.view(), senses, &Job::default()).unwrap()
    }

    #[test]
    fn it_finds_how_many_groups_there_are_and_the_middle_of_each() {
        let found = grouped(&[0., 4., 5., 6., 10., 80., 84., 85., 91., 170., 175., 180.], None);
        let summary: Vec<_> = found.groups.iter().map(|group| (group.len(), group[0].0)).collect();
        assert_eq!(summary, [(5, 2), (4, 7), (3, 10)]);
    }

    #[test]
    fn the_silhouette_is_rousseeuws() {
        // Within the pair the distance is 0.5, and from its points to the third 2 and 1.5. The third is alone.
        let expected = ((2.0 - 0.5) / 2.0 + (1.5 - 0.5) / 1.5) / 3.0;
        assert!((grouped(&[0., 60., 180.], Some(2)).silhouette - expected).abs() < 1e-12);
    }

    #[test]
    fn there_are_no_more_groups_than_different_points() {
        assert_eq!(grouped(&[7., 7., 7.], Some(5)).groups.len(), 1);
        assert_eq!(grouped(&[7.], None), Grouping { groups: vec![vec![(0, 1.0)]], silhouette: 0.0 });
    }
}
