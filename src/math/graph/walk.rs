//! Finding far more of a point's nearest than its list holds, by walking outwards along the links.
//!
//! Near points walk together, and each is compared with all that any of them reaches. That is more cosines than lone
//! walks would need, but they come from matrix products, at a twentieth of the cost each, and fewer are missed.

use super::Neighbour;
use super::cells::Cells;
use super::links::Links;
use super::pairs::{self, BLOCK, Points};
use crate::error::Result;
use crate::job::Job;

/// The points that have a cosine, in parties of at most `size` that are near each other.
pub fn parties(points: &impl Points, size: usize, job: &Job) -> Result<Vec<Vec<u32>>> {
    let cells = Cells::new(points, &points.sound(), job)?.0;
    let split = |members: &[u32]| {
        let even = members.len().div_ceil(members.len().div_ceil(size));
        members.chunks(even).map(<[u32]>::to_vec).collect::<Vec<_>>()
    };
    Ok(cells.iter().flat_map(|cell| split(&cell.members)).collect())
}

/// What a party found in `N` spaces that have the same points.
pub struct Walk<const N: usize> {
    /// For each space and member, about its `k` nearest, in no order. They are fewer if too few could be reached.
    pub nearest: [Vec<Vec<Neighbour>>; N],
    /// How many points it reached.
    pub reached: usize,
}

impl<const N: usize> Walk<N> {
    /// Follows the links of every point that is among the `k` nearest so far of some member, until there are no more.
    /// A point that is reached in one space is compared in all, so what the walk misses is no difference between them.
    pub fn new<P: Points>(spaces: &[(P, Links); N], party: &[u32], k: usize, job: &Job) -> Result<Self> {
        let start = |&owner: &u32| Best { owner, k, floor: f32::MIN, held: Vec::new() };
        let mut walkers = spaces.each_ref().map(|(points, links)| Walker {
            points,
            links,
            members: points.gather(party),
            best: party.iter().map(start).collect(),
            is_followed: vec![false; links.len()],
        });
        let mut is_reached = vec![false; spaces[0].1.len()];
        let mut fresh = party.to_vec();
        let mut reached = 0;
        while !fresh.is_empty() {
            job.check()?;
            for &point in &fresh {
                is_reached[point as usize] = true;
            }
            reached += fresh.len();
            let mut next = Vec::new();
            for walker in &mut walkers {
                walker.compare(&fresh);
                walker.follow(|end| {
                    if !std::mem::replace(&mut is_reached[end as usize], true) {
                        next.push(end);
                    }
                });
            }
            next.sort_unstable();
            fresh = next;
        }
        Ok(Self { nearest: walkers.map(|walker| walker.best.into_iter().map(|best| best.held).collect()), reached })
    }
}

/// A party in one space.
struct Walker<'a, P: Points> {
    points: &'a P,
    links: &'a Links,
    members: P::Block,
    best: Vec<Best>,
    is_followed: Vec<bool>,
}

impl<P: Points> Walker<'_, P> {
    fn compare(&mut self, fresh: &[u32]) {
        for others in fresh.chunks(BLOCK) {
            let cosines = self.points.cosines(&self.members, &self.points.gather(others));
            for (best, cosines) in self.best.iter_mut().zip(pairs::rows(&cosines)) {
                best.offer(others, cosines);
            }
        }
        self.best.iter_mut().for_each(Best::trim);
    }

    /// Gives `reach` the far end of each link of the members and their nearest that has not been followed yet.
    fn follow(&mut self, mut reach: impl FnMut(u32)) {
        for best in &self.best {
            for point in best.held.iter().map(|near| near.point).chain([best.owner]) {
                if !std::mem::replace(&mut self.is_followed[point as usize], true) {
                    self.links.of(point as usize).iter().for_each(|link| reach(link.point));
                }
            }
        }
    }
}

/// Keeps the `k` nearest of some neighbours, with the furthest of those last. Ties go to the earlier point.
pub fn keep_nearest(neighbours: &mut Vec<Neighbour>, k: usize) {
    if neighbours.len() > k {
        neighbours.select_nth_unstable_by(k - 1, |a, b| b.cosine.total_cmp(&a.cosine).then(a.point.cmp(&b.point)));
        neighbours.truncate(k);
    }
}

/// The `k` nearest so far to one point, and some that have not been trimmed yet.
struct Best {
    owner: u32,
    k: usize,
    floor: f32,
    held: Vec<Neighbour>,
}

impl Best {
    fn offer(&mut self, others: &[u32], cosines: &[f32]) {
        for (&point, &cosine) in others.iter().zip(cosines) {
            if cosine >= self.floor && point != self.owner {
                self.held.push(Neighbour { point, cosine });
            }
        }
        if self.held.len() > 2 * self.k {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.held.len() > self.k {
            keep_nearest(&mut self.held, self.k);
            self.floor = self.held[self.k - 1].cosine;
        }
    }
}
