//! A graph made undirected: two points are linked if either lists the other.

use rayon::prelude::*;

use super::{Graph, Neighbour, ROUNDING};

/// One end of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// The point at that end.
    pub point: u32,
    /// The link's weight.
    pub weight: f32,
}

/// Each point's links.
pub struct Links {
    /// Where each point's links start, and where the last end.
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl Links {
    /// With UMAP's weights, from 0 to 1 (McInnes, Healy and Melville 2018, section 3.1).
    pub fn fuzzy(graph: &Graph) -> Self {
        let scales: Vec<Scale> =
            (0..graph.len()).into_par_iter().map(|point| Scale::of(graph.neighbours(point))).collect();
        Self::weighted(graph, |point, near, is_mutual| {
            let there = scales[point].membership(near.cosine);
            let back = if is_mutual { scales[near.point as usize].membership(near.cosine) } else { 0.0 };
            there + back - there * back
        })
    }

    /// With cosines for weights, and only each point's `most` strongest links.
    pub fn strongest(graph: &Graph, most: usize) -> Self {
        let Self { mut starts, mut links } = Self::weighted(graph, |_, near, _| near.cosine);
        let mut kept = 0;
        for point in 0..graph.len() {
            let own = starts[point]..starts[point + 1];
            if own.len() > most {
                links[own.clone()].sort_by(|a, b| b.weight.total_cmp(&a.weight));
            }
            let length = own.len().min(most);
            links.copy_within(own.start..own.start + length, kept);
            starts[point] = kept;
            kept += length;
        }
        starts[graph.len()] = kept;
        links.truncate(kept);
        links.shrink_to_fit();
        Self { starts, links }
    }

    /// `weigh` is given a point, one of its neighbours, and whether that lists the point in turn.
    fn weighted(graph: &Graph, weigh: impl Fn(usize, Neighbour, bool) -> f32) -> Self {
        let is_mutual = |point: usize, near: &Neighbour| {
            graph.neighbours(near.point as usize).iter().any(|back| back.point as usize == point)
        };
        // A bit for each neighbour.
        let mutual_bits = |point| {
            graph.neighbours(point).iter().rfold(0u32, |bits, near| bits << 1 | u32::from(is_mutual(point, near)))
        };
        let mutual: Vec<u32> = (0..graph.len()).into_par_iter().map(mutual_bits).collect();
        let listed = || {
            mutual.iter().enumerate().flat_map(|(point, bits)| {
                graph
                    .neighbours(point)
                    .iter()
                    .enumerate()
                    .map(move |(rank, &near)| (point, near, bits >> rank & 1 == 1))
            })
        };

        let mut starts = vec![0; graph.len() + 1];
        for (point, near, is_mutual) in listed() {
            starts[point + 1] += 1;
            starts[near.point as usize + 1] += usize::from(!is_mutual);
        }
        for point in 0..graph.len() {
            starts[point + 1] += starts[point];
        }
        let mut links = vec![Link::default(); starts[graph.len()]];
        let mut ends = starts.clone();
        let mut push = |point: usize, link| {
            links[ends[point]] = link;
            ends[point] += 1;
        };
        for (point, near, is_mutual) in listed() {
            let weight = weigh(point, near, is_mutual);
            push(point, Link { point: near.point, weight });
            if !is_mutual {
                push(near.point as usize, Link { point: point as u32, weight });
            }
        }
        Self { starts, links }
    }

    /// Sets the weight to 0 of each link whose two points pass a test.
    pub fn cut(&mut self, is_cut: impl Fn(usize, usize) -> bool) {
        for (point, ends) in self.starts.windows(2).enumerate() {
            for link in self.links[ends[0]..ends[1]].iter_mut().filter(|link| is_cut(point, link.point as usize)) {
                link.weight = 0.0;
            }
        }
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A point's links.
    pub fn of(&self, point: usize) -> &[Link] {
        &self.links[self.starts[point]..self.starts[point + 1]]
    }
}

/// How a point's neighbours fade with distance.
#[derive(Clone, Copy)]
struct Scale {
    /// The cosine of the nearest that is not a copy of it, up to which membership is whole: 1 − ρ.
    nearest: f32,
    /// σ, at which the memberships of k neighbours sum to log₂ k, the point itself being counted in k.
    width: f32,
}

impl Scale {
    fn of(neighbours: &[Neighbour]) -> Self {
        let nearest = neighbours.iter().map(|near| near.cosine).find(|&cosine| cosine < 1.0 - ROUNDING).unwrap_or(1.0);
        let wanted = (neighbours.len() as f32 + 1.0).log2();
        let mut narrow = ROUNDING;
        let mut wide = 4.0;
        for _ in 0..12 {
            let scale = Self { nearest, width: (narrow * wide).sqrt() };
            let total: f32 = neighbours.iter().map(|near| scale.membership(near.cosine)).sum();
            if total > wanted { wide = scale.width } else { narrow = scale.width }
        }
        Self { nearest, width: (narrow * wide).sqrt() }
    }

    fn membership(self, cosine: f32) -> f32 {
        ((cosine - self.nearest).min(0.0) / self.width).exp()
    }
}
