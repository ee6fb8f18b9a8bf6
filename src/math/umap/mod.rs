//! UMAP (McInnes, Healy and Melville 2018), a round at a time.
//!
//! The loss and its sampling are the paper's, but the order of the updates is not. In a step every point is drawn to one
//! of its neighbours, chosen by the weight of their link, and is pushed from some points chosen at random. It sees
//! them where they stood before the step and moves only itself, so many points move at once in SIMD, and the picture
//! is the same on any number of threads.

mod forces;
pub mod judge;

use rayon::prelude::*;

use self::forces::{BLOCK, Block};
use super::graph::links::Links;
use super::graph::{Graph, ROUNDING};
use super::neighbourhood::Faithfulness;
use crate::buffer::Buffer;

/// The seed unless another is given.
pub const USUAL_SEED: u64 = 1;

/// How many partners are drawn for each point at the start of a round.
const TURNS: usize = 32;
/// The steps in a round. Drawing is costly, so each partner has two.
const ROUND: usize = 2 * TURNS;
const ROUNDS: usize = 32;
/// The root mean square of the starting places' distances from the origin.
const START_SPREAD: f32 = 4.0;
/// So few points lie in a plane, where their principal components have put them already.
const FLAT: usize = 3;

/// How far a picture has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The first two principal components, which need no graph.
    Rough,
    /// On its way.
    Settling {
        /// How many steps it has taken.
        taken: usize,
        /// How many it will.
        steps: usize,
    },
    /// Finished.
    Settled,
}

/// A place for every point. Cheap to clone.
#[derive(Clone)]
pub struct Layout {
    /// The places. Both numbers are NaN for a point that has no cosine.
    pub places: Buffer<[f32; 2]>,
    /// The seed.
    pub seed: u64,
    /// How far it has come.
    pub stage: Stage,
    /// How far it can be believed, once it has settled with three points or more.
    pub faithfulness: Option<Faithfulness>,
    /// The [recall](Graph::recall) of the graph that it is made from.
    pub recall: Option<f64>,
}

/// A picture that is settling.
pub struct Umap {
    seed: u64,
    rounds_taken: usize,
    links: Links,
    /// The points that move. Copies of one vector move as one, and a point with no cosine has no place.
    movers: Vec<u32>,
    /// For each point, which of the movers gives it its place.
    mover_of: Vec<Option<u32>>,
    /// The movers' places.
    blocks: Vec<Block>,
}

impl Umap {
    /// How many steps a picture takes.
    pub const STEPS: usize = ROUNDS * ROUND;

    /// Starts from places of any scale, such as those of PCA, which are NaN for the points that have no cosine.
    pub fn new(graph: &Graph, start: &[[f32; 2]], seed: u64) -> Self {
        let mut movers = Vec::new();
        let mut mover_of: Vec<Option<u32>> = Vec::with_capacity(start.len());
        for (point, place) in start.iter().enumerate() {
            let mut copies = graph.neighbours(point).iter().take_while(|near| near.cosine >= 1.0 - ROUNDING);
            // Only a copy of a mover counts, or a chain of very near points would shrink to one.
            let original = copies.find_map(|copy| movers.binary_search(&copy.point).ok()).map(|mover| mover as u32);
            if original.is_some() || place[0].is_nan() {
                mover_of.push(original);
            } else {
                mover_of.push(Some(movers.len() as u32));
                movers.push(point as u32);
            }
        }

        let squares: f64 =
            movers.iter().flat_map(|&point| start[point as usize]).map(|value| f64::from(value).powi(2)).sum();
        let scale = START_SPREAD / ((squares / movers.len() as f64).sqrt() as f32).max(1e-20);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut jittered = |point: u32| start[point as usize].map(|value| value * scale + 0.01 * (random.f32() - 0.5));
        let blocks =
            movers.chunks(BLOCK).map(|points| Block::new(points.iter().map(|&point| jittered(point)))).collect();
        let mut links = Links::fuzzy(graph);
        links.cut(|point, other| mover_of[point] == mover_of[other]);
        Self { seed, rounds_taken: 0, links, movers, mover_of, blocks }
    }

    /// How many steps it has taken.
    pub fn taken(&self) -> usize {
        self.rounds_taken * ROUND
    }

    /// Where the points are.
    pub fn places(&self) -> Vec<[f32; 2]> {
        let place = |mover: u32| self.blocks[mover as usize / BLOCK].place(mover as usize % BLOCK);
        self.mover_of.iter().map(|mover| mover.map_or([f32::NAN; 2], place)).collect()
    }

    /// Takes some steps, and says how many.
    pub fn advance(&mut self) -> usize {
        if self.movers.len() <= FLAT {
            self.rounds_taken = ROUNDS;
            return Self::STEPS;
        }
        let draw = |(block, points)| self.draw_partners(block, points);
        let partners: Vec<Vec<[u32; BLOCK]>> = self.movers.par_chunks(BLOCK).enumerate().map(draw).collect();
        let mut before = forces::Standing::default();
        for step in 0..ROUND {
            let taken = self.taken() + step;
            let rate = (1.0 - taken as f32 / Self::STEPS as f32).powi(2);
            before.copy(&self.blocks, self.movers.len());
            let blocks = self.blocks.par_iter_mut().zip(&partners).enumerate().with_min_len(16);
            blocks.for_each(|(number, (block, partners))| {
                block.step(&before, &partners[step % TURNS], rate, &mut stream(self.seed, taken, number));
            });
        }
        self.rounds_taken += 1;
        ROUND
    }

    /// For each turn, the mover that attracts each of a block's points. They are a systematic sample of the point's
    /// links, so each comes up as nearly in proportion to its weight as can be.
    fn draw_partners(&self, block: usize, points: &[u32]) -> Vec<[u32; BLOCK]> {
        // The bits of a turn's number in reverse, so that a heavy link's turns are spread over the round.
        let spread: [usize; TURNS] = std::array::from_fn(|turn| turn.reverse_bits() >> (usize::BITS - TURNS.ilog2()));
        let mut random = stream(!self.seed, self.taken(), block);
        let mut partners = vec![[0; BLOCK]; TURNS];
        for (lane, &point) in points.iter().enumerate() {
            let links = self.links.of(point as usize);
            let turns_per_weight = TURNS as f32 / links.iter().map(|link| link.weight).sum::<f32>();
            // How many links end just before each turn.
            let mut ending = [0; TURNS + 1];
            let mut reached = random.f32();
            for link in links {
                reached += link.weight * turns_per_weight;
                ending[(reached as u32 as usize).min(TURNS)] += 1;
            }
            let shift = random.usize(..TURNS);
            let mut ended = 0;
            for turn in 0..TURNS {
                ended += ending[turn];
                let partner = links.get(ended).and_then(|link| self.mover_of[link.point as usize]);
                partners[(spread[turn] + shift) % TURNS][lane] = partner.unwrap_or((block * BLOCK + lane) as u32);
            }
        }
        partners
    }
}

/// The random numbers of one block in one step.
fn stream(seed: u64, step: usize, block: usize) -> fastrand::Rng {
    let mixed = fastrand::Rng::with_seed(seed).u64(..) ^ ((step as u64) << 32 | block as u64);
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(mixed).u64(..))
}

#[cfg(test)]
mod tests;
