//! t-SNE (van der Maaten and Hinton 2008), a step at a time.
//!
//! Attraction is between near neighbours only. Repulsion is between every two points, exactly: in SIMD that is
//! quicker than a tree up to many thousands. Each point sums its forces in one order, so the picture does not
//! depend on the number of threads or the width of the registers.

use ndarray::ArrayView2;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::neighbourhood;

/// How much attraction is strengthened for the first quarter of the steps, so that groups can pass each other.
const EXAGGERATION: f32 = 4.0;
const MOMENTUM: f32 = 0.8;
/// The furthest that a point moves along an axis in one step.
const MAX_STEP: f32 = 5.0;
/// The points that are worked on together: a whole number of registers of any width.
const BLOCK: usize = 64;

/// What steers a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TsneSettings {
    /// About how many neighbours each point tries to keep. It is lowered to a third of the other points.
    pub perplexity: f64,
    /// How many steps.
    pub steps: usize,
    /// The seed of the jitter that is added to the starting places.
    pub seed: u64,
}

impl Default for TsneSettings {
    fn default() -> Self {
        Self { perplexity: 30.0, steps: 750, seed: 1 }
    }
}

/// A picture that is settling.
pub struct Tsne {
    settings: TsneSettings,
    taken: usize,
    /// For each point, its neighbours and their joint probabilities.
    attractions: Vec<Vec<(u32, f32)>>,
    /// Every x and every y, padded to whole blocks.
    places: [Vec<f32>; 2],
    velocities: Vec<[f32; 2]>,
    gains: Vec<[f32; 2]>,
}

impl Tsne {
    /// Starts from the cosine of every two points, and from places of any scale, such as those of PCA.
    pub fn new(cosines: ArrayView2<f32>, start: &[[f64; 2]], settings: TsneSettings) -> Self {
        let points = start.len();
        let perplexity = settings.perplexity.min((points as f64 - 1.0) / 3.0).max(1.5);
        let spread = (start.iter().map(|place| place[0] * place[0]).sum::<f64>() / points as f64).sqrt().max(1e-30);
        let mut random = fastrand::Rng::with_seed(settings.seed);
        let places = [0, 1].map(|axis| {
            let jittered =
                start.iter().map(|place| (1e-2 * (place[axis] / spread + 0.2 * (random.f64() - 0.5))) as f32);
            jittered.chain(std::iter::repeat(0.0)).take(points.next_multiple_of(BLOCK)).collect()
        });
        let velocities = vec![[0.0; 2]; points];
        let gains = vec![[1.0; 2]; points];
        let attractions = attractions(cosines, perplexity);
        Self { settings: TsneSettings { perplexity, ..settings }, taken: 0, attractions, places, velocities, gains }
    }

    /// The settings in force.
    pub fn settings(&self) -> TsneSettings {
        self.settings
    }

    /// Where the points are.
    pub fn places(&self) -> Vec<[f64; 2]> {
        (0..self.attractions.len()).map(|point| self.places.each_ref().map(|axis| axis[point].into())).collect()
    }

    /// Takes a step of gradient descent, with momentum and Jacobs's gains, at the rate of Belkina et al. (2019).
    pub fn step(&mut self) {
        let exaggeration = if self.taken < self.settings.steps / 4 { EXAGGERATION } else { 1.0 };
        let rate = self.attractions.len() as f32 / EXAGGERATION;
        for (point, gradient) in self.gradient(exaggeration).into_iter().enumerate() {
            for (axis, slope) in gradient.into_iter().enumerate() {
                let velocity = &mut self.velocities[point][axis];
                let gain = &mut self.gains[point][axis];
                *gain = if slope * *velocity < 0.0 { *gain + 0.2 } else { (*gain * 0.8).max(0.01) };
                *velocity = (MOMENTUM * *velocity - rate * *gain * slope).clamp(-MAX_STEP, MAX_STEP);
                self.places[axis][point] += *velocity;
            }
        }
        for axis in &mut self.places {
            let axis = &mut axis[..self.attractions.len()];
            let mean = axis.iter().sum::<f32>() / axis.len() as f32;
            for place in axis.iter_mut() {
                *place -= mean;
            }
        }
        self.taken += 1;
    }

    /// A quarter of the gradient of the Kullback-Leibler divergence.
    fn gradient(&self, exaggeration: f32) -> Vec<[f32; 2]> {
        let points = self.attractions.len();
        let [xs, ys] = &self.places;
        let forces_on = |(block, attractions): (usize, &[Vec<(u32, f32)>])| -> Vec<Forces> {
            let first = block * BLOCK;
            let mut sums = [[0.0; BLOCK]; 3];
            let own = [xs, ys].map(|axis| &axis[first..first + BLOCK]);
            Arch::new().dispatch(Repel { own, all: [&xs[..points], &ys[..points]], sums: &mut sums });
            let forces = |(at, neighbours): (usize, &Vec<(u32, f32)>)| {
                let pull = neighbours.iter().fold([0.0; 2], |pull, &(other, probability)| {
                    let dx = own[0][at] - xs[other as usize];
                    let dy = own[1][at] - ys[other as usize];
                    let strength = probability / (1.0 + dx * dx + dy * dy);
                    [pull[0] + strength * dx, pull[1] + strength * dy]
                });
                Forces { pull, push: [sums[0][at], sums[1][at]], closeness: sums[2][at] - 1.0 }
            };
            attractions.iter().enumerate().map(forces).collect()
        };
        let forces = self.attractions.par_chunks(BLOCK).enumerate().map(forces_on).collect::<Vec<_>>().concat();
        let total = forces.iter().map(|on| f64::from(on.closeness)).sum::<f64>().max(1e-12) as f32;
        forces.iter().map(|on| [0, 1].map(|axis| exaggeration * on.pull[axis] - on.push[axis] / total)).collect()
    }
}

/// What the other points do to one, where q = 1 / (1 + distance²).
#[derive(Clone, Copy)]
struct Forces {
    /// Σ p q · offset.
    pull: [f32; 2],
    /// Σ q² · offset.
    push: [f32; 2],
    /// Σ q.
    closeness: f32,
}

/// Sums the push along x and y, and q, for a block of points against all, themselves included.
struct Repel<'a> {
    own: [&'a [f32]; 2],
    all: [&'a [f32]; 2],
    sums: &'a mut [[f32; BLOCK]; 3],
}

impl WithSimd for Repel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let [xs, ys] = self.own.map(|axis| S::as_simd_f32s(axis).0);
        let one = simd.splat_f32s(1.0);
        let [push_x, push_y, closeness] = self.sums.each_mut().map(|sums| S::as_mut_simd_f32s(sums).0);
        for (register, (&x, &y)) in xs.iter().zip(ys).enumerate() {
            let [mut sum_x, mut sum_y, mut sum] = [simd.splat_f32s(0.0); 3];
            for (&other_x, &other_y) in self.all[0].iter().zip(self.all[1]) {
                let dx = simd.sub_f32s(x, simd.splat_f32s(other_x));
                let dy = simd.sub_f32s(y, simd.splat_f32s(other_y));
                let squared = simd.add_f32s(simd.mul_f32s(dx, dx), simd.mul_f32s(dy, dy));
                let q = simd.div_f32s(one, simd.add_f32s(one, squared));
                let strength = simd.mul_f32s(q, q);
                sum_x = simd.add_f32s(sum_x, simd.mul_f32s(strength, dx));
                sum_y = simd.add_f32s(sum_y, simd.mul_f32s(strength, dy));
                sum = simd.add_f32s(sum, q);
            }
            push_x[register] = sum_x;
            push_y[register] = sum_y;
            closeness[register] = sum;
        }
    }
}

/// The joint probabilities of each point and its neighbours, which add up to 1.
fn attractions(cosines: ArrayView2<f32>, perplexity: f64) -> Vec<Vec<(u32, f32)>> {
    let nearest = neighbourhood::nearest(cosines, (3.0 * perplexity) as usize);
    let weights: Vec<_> = nearest.par_iter().map(|near| conditional(near, perplexity)).collect();
    let mut joint = vec![Vec::new(); nearest.len()];
    for (point, (near, weights)) in nearest.iter().zip(weights).enumerate() {
        for (&(other, _), weight) in near.iter().zip(weights) {
            let half = (weight / (2 * nearest.len()) as f64) as f32;
            joint[point].push((other as u32, half));
            joint[other].push((point as u32, half));
        }
    }
    let add_up = |mut halves: Vec<(u32, f32)>| {
        halves.sort_by_key(|half| half.0);
        halves.chunk_by(|a, b| a.0 == b.0).map(|pair| (pair[0].0, pair.iter().map(|half| half.1).sum())).collect()
    };
    joint.into_par_iter().map(add_up).collect()
}

/// A Gaussian over the cosine distances to some neighbours, the nearest first, as wide as gives this perplexity.
fn conditional(near: &[(usize, f32)], perplexity: f64) -> Vec<f64> {
    let squared = |&(_, cosine): &(usize, f32)| (1.0 - f64::from(cosine)).powi(2);
    let excesses: Vec<f64> = near.iter().map(|other| squared(other) - squared(&near[0])).collect();
    let mut low = -10f64;
    let mut high = 40f64;
    let mut weights = Vec::new();
    while high - low > 1e-5 {
        let middle = (low + high) / 2.0;
        let precision = middle.exp();
        weights = excesses.iter().map(|excess| (-precision * excess).exp()).collect();
        let total: f64 = weights.iter().sum();
        for weight in weights.iter_mut() {
            *weight /= total;
        }
        let entropy = total.ln() + precision * weights.iter().zip(&excesses).map(|(p, excess)| p * excess).sum::<f64>();
        *(if entropy > perplexity.ln() { &mut low } else { &mut high }) = middle;
    }
    weights
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    /// Points in three groups, by their row's remainder.
    fn groups(points: usize) -> Array2<f32> {
        let noise = |a: usize, b: usize| fastrand::Rng::with_seed((a.min(b) * points + a.max(b)) as u64).f32() / 5.0;
        Array2::from_shape_fn((points, points), |(a, b)| noise(a, b) + if a % 3 == b % 3 { 0.7 } else { 0.0 })
    }

    fn settled(cosines: &Array2<f32>, seed: u64) -> Tsne {
        let settings = TsneSettings { perplexity: 5.0, steps: 120, seed };
        let mut tsne = Tsne::new(cosines.view(), &vec![[0.0; 2]; cosines.nrows()], settings);
        for _ in 0..settings.steps {
            tsne.step();
        }
        tsne
    }

    #[test]
    fn the_gaussian_has_the_perplexity_that_was_asked_for() {
        let near: Vec<_> = (0..30u8).map(|rank| (0, 0.9 - f32::from(rank) / 50.0)).collect();
        let entropy: f64 = conditional(&near, 7.0).iter().map(|p| -p * p.ln()).sum();
        assert!((entropy.exp() - 7.0).abs() < 1e-3);
    }

    #[test]
    fn the_gradient_is_that_of_the_divergence() {
        let mut tsne = Tsne::new(groups(70).view(), &[[0.0; 2]; 70], TsneSettings::default());
        for place in tsne.places.iter_mut().flatten() {
            *place *= 3000.0;
        }
        let divergence = |places: &[[f64; 2]]| {
            let q = |a: usize, b: usize| {
                1.0 / (1.0 + (0..2).map(|at| (places[a][at] - places[b][at]).powi(2)).sum::<f64>())
            };
            let total = (0..70 * 70).map(|pair| q(pair / 70, pair % 70)).sum::<f64>() - 70.0;
            let pairs =
                tsne.attractions.iter().enumerate().flat_map(|(a, near)| near.iter().map(move |&(b, p)| (a, b, p)));
            pairs.map(|(a, b, p)| -f64::from(p) * (q(a, b as usize) / total).ln()).sum::<f64>()
        };
        for (point, axis) in [(0, 0), (33, 1), (69, 0)] {
            let mut moved = tsne.places();
            moved[point][axis] += 1e-6;
            let slope = (divergence(&moved) - divergence(&tsne.places())) / 1e-6;
            assert!((slope - 4.0 * f64::from(tsne.gradient(1.0)[point][axis])).abs() < 1e-6, "{slope}");
        }
    }

    #[test]
    fn groups_come_apart_and_the_seed_decides_how() {
        let places = settled(&groups(30), 1).places();
        assert!((0..30).all(|point| {
            neighbourhood::nearest_in_picture(&places, point, 3).iter().all(|near| near % 3 == point % 3)
        }));
        assert_eq!(places, settled(&groups(30), 1).places());
        assert_ne!(places, settled(&groups(30), 2).places());
    }

    #[test]
    fn few_or_identical_points_stay_finite() {
        for points in [0, 1, 2, 5] {
            assert!(settled(&Array2::ones((points, points)), 1).places().iter().flatten().all(|at| at.is_finite()));
        }
    }
}
