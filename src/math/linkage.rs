//! Agglomerative clustering, by a chain of nearest neighbours (Müllner 2011). Time and memory are quadratic.

use ndarray::ArrayView2;
use serde::Serialize;

/// How far apart two clusters are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    /// The mean cosine distance between their points.
    #[default]
    Average,
    /// The greatest.
    Complete,
    /// The least.
    Single,
    /// Ward's: by the variance that joining them adds, among unit vectors.
    Ward,
}

impl Linkage {
    /// Every linkage.
    pub const ALL: [Self; 4] = [Self::Average, Self::Complete, Self::Single, Self::Ward];

    /// Its name.
    pub fn name(self) -> &'static str {
        ["average", "complete", "single", "ward"][self as usize]
    }

    /// The distance from the union of a and b to c, by Lance and Williams's rule. Ward's distances are squared.
    fn update(self, [ac, bc, ab]: [f32; 3], [a, b, c]: [f32; 3]) -> f32 {
        match self {
            Self::Average => (a * ac + b * bc) / (a + b),
            Self::Complete => ac.max(bc),
            Self::Single => ac.min(bc),
            Self::Ward => ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c),
        }
    }
}

/// Two clusters becoming one. As in SciPy, the points are numbered from 0 and the merges go on from there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The two clusters, the lower number first.
    pub parts: [usize; 2],
    /// How far apart they were.
    pub distance: f64,
    /// How many points they hold.
    pub size: usize,
}

/// A dendrogram over at least one point.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// One fewer than the points, the closest first.
    pub merges: Vec<Merge>,
}

impl Tree {
    /// Clusters points by the cosine of every two.
    pub fn of(cosines: ArrayView2<f32>, linkage: Linkage) -> Self {
        let points = cosines.nrows();
        let scale = if linkage == Linkage::Ward { 2.0 } else { 1.0 };
        // A cluster keeps the row of one of its points. Only the lower triangle is held.
        let cell = |a: usize, b: usize| a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
        let lower = (0..points).flat_map(|a| (0..a).map(move |b| (scale * (1.0 - cosines[[a, b]])).max(0.0)));
        let mut distances: Vec<f32> = lower.collect();
        let mut sizes = vec![1.0; points];
        let mut alive: Vec<usize> = (0..points).collect();
        let mut chain = vec![0];
        let mut joins = Vec::new();
        while let (&[first, _, ..], Some(&a)) = (&alive[..], chain.last()) {
            // In a tie the cluster before in the chain wins, so that the chain ends.
            let before = chain.len().checked_sub(2).map(|at| chain[at]);
            let others = before.into_iter().chain(alive.iter().copied().filter(|&other| other != a));
            let measured = others.map(|other| (distances[cell(a, other)], other));
            let Some((ab, b)) = measured.reduce(|best, next| if next.0 < best.0 { next } else { best }) else { break };
            if Some(b) != before {
                chain.push(b);
                continue;
            }
            let kept = a.min(b);
            let gone = a.max(b);
            alive.retain(|&other| other != gone);
            for &c in alive.iter().filter(|&&c| c != kept) {
                let apart = [distances[cell(a, c)], distances[cell(b, c)], ab];
                distances[cell(kept, c)] = linkage.update(apart, [sizes[a], sizes[b], sizes[c]]);
            }
            sizes[kept] += sizes[gone];
            joins
                .push((if linkage == Linkage::Ward { f64::from(ab).max(0.0).sqrt() } else { ab.into() }, [kept, gone]));
            chain.truncate(chain.len() - 2);
            chain.extend(chain.is_empty().then_some(first));
        }
        Self::from_joins(joins)
    }

    /// Numbers the clusters of some joins, each given by a distance and a point from either side.
    fn from_joins(mut joins: Vec<(f64, [usize; 2])>) -> Self {
        joins.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points = joins.len() + 1;
        let mut parents = vec![None; 2 * points];
        let mut merges = Vec::<Merge>::new();
        for (distance, ends) in joins {
            let mut parts =
                ends.map(|point| std::iter::successors(Some(point), |&node| parents[node]).last().unwrap_or(point));
            parts.sort_unstable();
            for &part in parts.iter() {
                parents[part] = Some(points + merges.len());
            }
            let size = parts.iter().map(|part| part.checked_sub(points).map_or(1, |merge| merges[merge].size)).sum();
            merges.push(Merge { parts, distance, size });
        }
        Self { merges }
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.merges.len() + 1
    }

    /// The points in an order in which no branches cross.
    pub fn leaves(&self) -> Vec<usize> {
        let mut waiting = vec![2 * self.merges.len()];
        let mut leaves = Vec::new();
        while let Some(node) = waiting.pop() {
            match node.checked_sub(self.points()) {
                Some(merge) => waiting.extend(self.merges[merge].parts.iter().rev()),
                None => leaves.push(node),
            }
        }
        leaves
    }

    /// Each point's cluster, when the merging stops at this many. They are numbered in the order of their first points.
    pub fn cut(&self, clusters: usize) -> Vec<usize> {
        let points = self.points();
        let mut seen = Vec::new();
        let mut roots: Vec<usize> = (0..2 * points).collect();
        for (merge, Merge { parts, .. }) in self.merges.iter().enumerate().take(points.saturating_sub(clusters)).rev() {
            for &part in parts.iter() {
                roots[part] = roots[points + merge];
            }
        }
        let number = |root: &usize| {
            seen.iter().position(|seen| seen == root).unwrap_or_else(|| {
                seen.push(*root);
                seen.len() - 1
            })
        };
        roots[..points].iter().map(number).collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    /// The distance between two clusters of points on the unit circle, from its definition.
    fn apart(linkage: Linkage, a: &[f64], b: &[f64]) -> f64 {
        let distances = || a.iter().flat_map(|x| b.iter().map(move |y| 1.0 - (x - y).cos()));
        let mean =
            |angles: &[f64], part: fn(f64) -> f64| angles.iter().copied().map(part).sum::<f64>() / angles.len() as f64;
        let pairs = (a.len() * b.len()) as f64;
        let points = (a.len() + b.len()) as f64;
        match linkage {
            Linkage::Average => distances().sum::<f64>() / pairs,
            Linkage::Complete => distances().fold(0.0, f64::max),
            Linkage::Single => distances().fold(2.0, f64::min),
            Linkage::Ward => {
                (2.0 * pairs / points).sqrt()
                    * (mean(a, f64::cos) - mean(b, f64::cos)).hypot(mean(a, f64::sin) - mean(b, f64::sin))
            }
        }
    }

    #[test]
    fn every_merge_is_of_the_two_closest_clusters() {
        let mut random = fastrand::Rng::with_seed(6);
        let angles: Vec<f64> = (0..14).map(|_| 6.0 * random.f64()).collect();
        let cosines = Array2::from_shape_fn((14, 14), |(a, b)| (angles[a] - angles[b]).cos() as f32);
        for linkage in Linkage::ALL {
            let mut clusters: Vec<Vec<f64>> = angles.iter().map(|&angle| vec![angle]).collect();
            for Merge { parts, distance, size } in Tree::of(cosines.view(), linkage).merges {
                let alive: Vec<_> = clusters.iter().filter(|cluster| !cluster.is_empty()).collect();
                let all = (0..alive.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                let least = all.map(|(a, b)| apart(linkage, alive[a], alive[b])).fold(f64::MAX, f64::min);
                let [a, b] = parts.map(|part| std::mem::take(&mut clusters[part]));
                assert!(
                    (apart(linkage, &a, &b) - least).abs() < 1e-5 && (distance - least).abs() < 1e-4,
                    "{linkage:?}"
                );
                assert_eq!(size, a.len() + b.len());
                clusters.push([a, b].concat());
            }
        }
    }

    #[test]
    fn a_tree_is_cut_and_ordered_by_its_groups_even_in_ties() {
        let cosines = Array2::from_shape_fn((5, 5), |(a, b)| if a % 2 == b % 2 { 1.0 } else { 0.0 });
        let tree = Tree::of(cosines.view(), Linkage::Average);
        assert_eq!((tree.cut(2), tree.cut(9)), (vec![0, 1, 0, 1, 0], vec![0, 1, 2, 3, 4]));
        assert_eq!(tree.leaves().chunk_by(|a, b| a % 2 == b % 2).count(), 2);
        assert_eq!(Tree::of(Array2::ones((1, 1)).view(), Linkage::Ward).leaves(), [0]);
    }
}
