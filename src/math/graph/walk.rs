//! Finding far more of a point's nearest than its list holds, by a best-first walk along the links.

use std::collections::BinaryHeap;

use super::Neighbour;
use super::links::Links;

/// The fewest points whose links a walk follows.
const FEWEST_FOLLOWED: usize = 100;

/// What one thread needs to walk from any number of points in turn.
pub struct Walker<'a> {
    links: &'a Links,
    /// For each point, the number of the last walk that reached it.
    reached: Vec<u32>,
    walks: u32,
}

impl<'a> Walker<'a> {
    /// A walker over these links.
    pub fn new(links: &'a Links) -> Self {
        Self { links, reached: vec![0; links.len()], walks: 0 }
    }

    /// About the `k` nearest to a point, in no order, given a function for the cosines of others with it. They are fewer if
    /// the point's piece of the graph is smaller.
    pub fn nearest(&mut self, start: u32, k: usize, cosines: impl Fn(&[u32]) -> Vec<f32>) -> Vec<Neighbour> {
        self.walks += 1;
        self.reached[start as usize] = self.walks;
        let mut found = Vec::new();
        let mut fresh = Vec::new();
        let mut frontier = BinaryHeap::from([(0, start)]);
        for _ in 0..k.max(FEWEST_FOLLOWED) {
            let Some((_, nearest)) = frontier.pop() else { break };
            fresh.clear();
            for link in self.links.of(nearest as usize) {
                if std::mem::replace(&mut self.reached[link.point as usize], self.walks) != self.walks {
                    fresh.push(link.point);
                }
            }
            for (&point, cosine) in fresh.iter().zip(cosines(&fresh)) {
                found.push(Neighbour { point, cosine });
                // The bits of positive numbers are in the numbers' order.
                frontier.push(((cosine + 2.0).to_bits(), point));
            }
        }
        if found.len() > k {
            found.select_nth_unstable_by(k, |a, b| b.cosine.total_cmp(&a.cosine));
            found.truncate(k);
        }
        found
    }
}
