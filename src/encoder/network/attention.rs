//! Attention within one text: softmax(Q Kᵀ / √d) V for each head (Vaswani et al. 2017).

use super::kernels::{self, SOFTMAX_STEP};
use super::packed::Packed;

/// How many tokens' scores are held at once, so that they stay in the cache.
const QUERIES: usize = 48;

pub struct Attention {
    pub heads: usize,
    pub reach: Reach,
}

/// Which tokens each may attend to.
pub enum Reach {
    /// All alike.
    All,
    /// Itself and those before it.
    Earlier,
    /// All, with a bias by how far away they are. Each head has one for every distance from −n to n.
    ByDistance(Vec<Vec<f32>>),
}

impl Attention {
    /// Fills a row of `attended` for each token of a text. Its row of `projected` is its query, key and value.
    pub fn apply(&self, projected: &[f32], width: usize, attended: &mut [f32]) {
        let stride = 3 * width;
        let length = projected.len() / stride;
        let size = width / self.heads;
        let scale = (size as f32).sqrt().recip();
        let padded = length.next_multiple_of(SOFTMAX_STEP);
        let mut keys = Packed::zeros(size, length);
        let mut values = Packed::zeros(length, size);
        let mut key = vec![0.0; size];
        let mut scores = vec![0.0; QUERIES.min(length) * padded];
        for head in 0..self.heads {
            let column = head * size;
            for (token, row) in projected.chunks(stride).enumerate() {
                for (scaled, value) in key.iter_mut().zip(&row[width + column..]) {
                    *scaled = value * scale;
                }
                keys.set_output(token, &key);
                values.set_input(token, &row[2 * width + column..][..size]);
            }
            for first in (0..length).step_by(QUERIES) {
                let count = QUERIES.min(length - first);
                let scores = &mut scores[..count * padded];
                keys.apply_strided(count, &projected[first * stride + column..], stride, scores, padded);
                for (scores, token) in scores.chunks_mut(padded).zip(first..) {
                    self.restrict(scores, head, token, length);
                }
                kernels::softmax(scores, padded);
                values.apply_strided(count, scores, padded, &mut attended[first * width + column..], width);
            }
        }
    }

    /// Biases one token's scores, and rules out the padding and whatever else it may not see.
    fn restrict(&self, scores: &mut [f32], head: usize, token: usize, length: usize) {
        let seen = match &self.reach {
            Reach::All => length,
            Reach::Earlier => token + 1,
            Reach::ByDistance(biases) => {
                kernels::add(scores, &biases[head][biases[head].len() / 2 - token..]);
                length
            }
        };
        scores[seen..].fill(f32::NEG_INFINITY);
    }
}
