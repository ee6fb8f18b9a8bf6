//! UMAP's attraction and repulsion, on a block of points at once.
//!
//! Two points at a distance d in the picture have the similarity 1 / (1 + a d^2b).

use crate::math::kernels;

/// The points that move together.
pub(super) const BLOCK: usize = 64;

/// With `B`, close to the curve that umap-learn fits for its usual least distance of 0.1, which has 1.577 and 0.895.
const A: f32 = 1.6;
/// Seven eighths, so that the power takes only square roots.
const B: f32 = 0.875;
/// The greatest force. It limits a force's length: a limit on each axis, as in umap-learn, turns clumps into stars.
const LIMIT: f32 = 4.0;
/// How many points repel for each that attracts.
const REPELLERS: usize = 5;
/// The weight of repulsion, γ. The paper's 1 packs clumps so tightly that they keep fewer true neighbours.
const REPULSION: f32 = 3.0;

/// The places of some points. Those past the last point are moved too, and never looked at.
pub(super) struct Block {
    x: [f32; BLOCK],
    y: [f32; BLOCK],
}

/// Where every point stood before a step.
#[derive(Default)]
pub(super) struct Standing {
    count: usize,
    /// The places, and then the first again, so that a block's worth follows any point.
    places: Vec<[f32; 2]>,
}

impl Standing {
    /// Takes the places of `count` points.
    pub fn copy(&mut self, blocks: &[Block], count: usize) {
        self.count = count;
        self.places.resize((blocks.len() + 1) * BLOCK, [0.0; 2]);
        for (places, block) in self.places.as_chunks_mut::<BLOCK>().0.iter_mut().zip(blocks) {
            *places = std::array::from_fn(|lane| block.place(lane));
        }
        for point in 0..BLOCK {
            self.places[count + point] = self.places[point];
        }
    }
}

impl Block {
    pub fn new(places: impl Iterator<Item = [f32; 2]>) -> Self {
        let mut block = Self { x: [0.0; BLOCK], y: [0.0; BLOCK] };
        for (lane, [x, y]) in places.enumerate() {
            block.x[lane] = x;
            block.y[lane] = y;
        }
        block
    }

    pub fn place(&self, lane: usize) -> [f32; 2] {
        [self.x[lane], self.y[lane]]
    }

    /// Draws each point to its partner, and pushes it from others.
    ///
    /// The others are a run of points from a random start, which for each point is as good as a random one.
    pub fn step(&mut self, before: &Standing, partners: &[u32; BLOCK], rate: f32, random: &mut fastrand::Rng) {
        let partners = partners.map(|partner| before.places[partner as usize]);
        kernels::vectorised(
            #[inline(always)]
            || {
                // A link pulls on a point twice as often as the point is repelled for it: once from each end.
                self.push(&partners, -rate, attraction);
                for _ in 0..REPELLERS {
                    let start = random.u32(..before.count as u32) as usize;
                    self.push(&before.places[start..start + BLOCK], rate, repulsion);
                }
                self.push(&partners, -rate, attraction);
            },
        );
    }

    /// Moves each point away from another, by `rate` times `force` of their distance, which is a fraction.
    #[inline(always)]
    fn push(&mut self, others: &[[f32; 2]], rate: f32, force: impl Fn(f32) -> (f32, f32)) {
        for ((x, y), other) in self.x.iter_mut().zip(&mut self.y).zip(others) {
            let across = *x - other[0];
            let up = *y - other[1];
            let distance = (across * across + up * up + 1e-12).sqrt();
            let (above, below) = force(distance);
            let share = rate * above / below.max(above * distance * (1.0 / LIMIT));
            *x += share * across;
            *y += share * up;
        }
    }
}

/// The pull for each unit of distance, 2ab d^2(b−1) / (1 + a d^2b), as a numerator and a denominator.
#[inline(always)]
fn attraction(distance: f32) -> (f32, f32) {
    (2.0 * A * B, distance.sqrt().sqrt() + A * distance * distance)
}

/// The push for each unit of distance, 2γb / ((ε + d²)(1 + a d^2b)), as a numerator and a denominator.
#[inline(always)]
fn repulsion(distance: f32) -> (f32, f32) {
    let root = distance.sqrt().sqrt();
    let squared = distance * distance;
    (2.0 * REPULSION * B * root, (0.001 + squared) * (root + A * squared))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forces_are_the_slopes_of_the_cross_entropy() {
        let similarity = |distance: f64| 1.0 / (1.0 + f64::from(A) * distance.powf(2.0 * f64::from(B)));
        for distance in [0.5, 1.0, 3.0] {
            let slope = |of: &dyn Fn(f64) -> f64| (of(distance + 1e-6) - of(distance - 1e-6)) / 2e-6;
            let force = |(above, below): (f32, f32)| f64::from(above / below) * distance;
            let pull = -force(attraction(distance as f32));
            let push = force(repulsion(distance as f32)) / f64::from(REPULSION);
            assert!((pull / slope(&|d| similarity(d).ln()) - 1.0).abs() < 1e-4);
            assert!((push / slope(&|d| (1.0 - similarity(d)).ln()) - 1.0).abs() < 5e-3);
        }
    }
}
