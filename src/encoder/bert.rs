//! The forward pass of BERT (Devlin et al. 2019) and DistilBERT. A batch's tokens are the rows of one matrix, with
//! no padding: only attention knows where one text ends.

use std::path::Path;
use std::sync::Arc;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::config::{Architecture, Config};
use super::weights::{Weights, misfit};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Vectors, WordId};

pub(super) struct Bert {
    tokens: Arc<Vectors>,
    positions: Buffer<f32>,
    /// Every text is the first segment, which is the first row.
    segments: Option<Buffer<f32>>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_out: Linear,
    after_attention: Norm,
    ffn_up: Linear,
    ffn_down: Linear,
    after_feed_forward: Norm,
}

impl Bert {
    /// Loads the network around its table of tokens.
    pub fn load(path: &Path, config: &Config, tokens: Arc<Vectors>) -> Result<Self> {
        let weights = Weights::open(path)?;
        let width = tokens.dimensions();
        if !width.is_multiple_of(config.heads) {
            return Err(misfit(format!("{width} dimensions do not divide among {} heads", config.heads)));
        }
        let architecture = Architecture::named(&config.model_type)?;
        let layer = |number| Layer::load(&weights, architecture, number, width, config.epsilon);
        let segments = || weights.get("embeddings.token_type_embeddings.weight", None, width);
        Ok(Self {
            positions: weights.get("embeddings.position_embeddings.weight", Some(config.positions), width)?,
            segments: (architecture == Architecture::Bert).then(segments).transpose()?,
            norm: Norm::load(&weights, "embeddings.LayerNorm", width, config.epsilon)?,
            layers: (0..config.layers).map(layer).collect::<Result<_>>()?,
            heads: config.heads,
            tokens,
        })
    }

    /// Shows `each` the states of all the tokens, row after row, at layer 0 (the embeddings) and so on to `depth`.
    pub fn run(&self, texts: &[&[WordId]], depth: usize, job: &Job, mut each: impl FnMut(&[f32])) -> Result<()> {
        let width = self.tokens.dimensions();
        let mut states = Vec::new();
        for (&token, position) in texts.iter().flat_map(|text| text.iter().zip(self.positions.chunks(width))) {
            states.extend(self.tokens.row(token).iter().zip(position).map(|(token, position)| token + position));
        }
        if let Some(segments) = &self.segments {
            for state in states.chunks_mut(width) {
                add(state, segments);
            }
        }
        self.norm.apply(&mut states);
        each(&states);
        for layer in &self.layers[..depth] {
            job.check()?;
            let attended = layer.attend(&states, texts, self.heads);
            add(&mut states, &layer.attention_out.apply(&attended));
            layer.after_attention.apply(&mut states);
            let mut wide = layer.ffn_up.apply(&states);
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for value in &mut wide {
                        *value = gelu(*value);
                    }
                },
            );
            add(&mut states, &layer.ffn_down.apply(&wide));
            layer.after_feed_forward.apply(&mut states);
            each(&states);
        }
        Ok(())
    }
}

impl Layer {
    fn load(weights: &Weights, architecture: Architecture, number: usize, width: usize, epsilon: f32) -> Result<Self> {
        let name = |bert: &str, distilbert: &str| match architecture {
            Architecture::Bert => format!("encoder.layer.{number}.{bert}"),
            Architecture::DistilBert => format!("transformer.layer.{number}.{distilbert}"),
        };
        let square = |name: String| Linear::load(weights, &name, Some(width), width);
        let norm = |name: String| Norm::load(weights, &name, width, epsilon);
        let ffn_up = Linear::load(weights, &name("intermediate.dense", "ffn.lin1"), None, width)?;
        Ok(Self {
            query: square(name("attention.self.query", "attention.q_lin"))?,
            key: square(name("attention.self.key", "attention.k_lin"))?,
            value: square(name("attention.self.value", "attention.v_lin"))?,
            attention_out: square(name("attention.output.dense", "attention.out_lin"))?,
            after_attention: norm(name("attention.output.LayerNorm", "sa_layer_norm"))?,
            ffn_down: Linear::load(weights, &name("output.dense", "ffn.lin2"), Some(width), ffn_up.bias.len())?,
            after_feed_forward: norm(name("output.LayerNorm", "output_layer_norm"))?,
            ffn_up,
        })
    }

    /// softmax(Q Kᵀ / √d) V for each text and head (Vaswani et al. 2017).
    fn attend(&self, states: &[f32], texts: &[&[WordId]], heads: usize) -> Vec<f32> {
        let width = self.query.bias.len();
        let [queries, keys, values] = [&self.query, &self.key, &self.value].map(|linear| linear.apply(states));
        let size = width / heads;
        let mut attended = vec![0.0; states.len()];
        let mut first = 0;
        for length in texts.iter().map(|text| text.len()) {
            let mut shares = vec![0.0; length * length];
            for column in (0..width).step_by(size) {
                let [queries, keys, values] =
                    [&queries, &keys, &values].map(|all| rows(all, width).submatrix(first, column, length, size));
                let scale = (size as f32).sqrt().recip();
                matmul(rows_mut(&mut shares, length), Accum::Replace, queries, keys.transpose(), scale, Par::Seq);
                for scores in shares.chunks_mut(length) {
                    softmax(scores);
                }
                let out = rows_mut(&mut attended, width).submatrix_mut(first, column, length, size);
                matmul(out, Accum::Replace, rows(&shares, length), values, 1.0, Par::Seq);
            }
            first += length;
        }
        attended
    }
}

/// x Wᵀ + b.
struct Linear {
    weight: Buffer<f32>,
    bias: Buffer<f32>,
}

impl Linear {
    fn load(weights: &Weights, name: &str, outputs: Option<usize>, inputs: usize) -> Result<Self> {
        let weight = weights.get(&format!("{name}.weight"), outputs, inputs)?;
        Ok(Self { bias: weights.get(&format!("{name}.bias"), Some(1), weight.len() / inputs)?, weight })
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let outputs = self.bias.len();
        let inputs = self.weight.len() / self.bias.len();
        let mut output = self.bias.repeat(input.len() / inputs);
        let weight = rows(&self.weight, inputs).transpose();
        matmul(rows_mut(&mut output, outputs), Accum::Add, rows(input, inputs), weight, 1.0, Par::Seq);
        output
    }
}

/// Layer normalisation (Ba et al. 2016).
struct Norm {
    gain: Buffer<f32>,
    bias: Buffer<f32>,
    epsilon: f32,
}

impl Norm {
    fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        let part = |part: &str| weights.get(&format!("{name}.{part}"), Some(1), width);
        Ok(Self { gain: part("weight")?, bias: part("bias")?, epsilon })
    }

    fn apply(&self, states: &mut [f32]) {
        let width = self.gain.len();
        for state in states.chunks_mut(width) {
            let mean = state.iter().sum::<f32>() / width as f32;
            let variance = state.iter().map(|value| (value - mean) * (value - mean)).sum::<f32>() / width as f32;
            let scale = (variance + self.epsilon).sqrt().recip();
            for ((value, gain), bias) in state.iter_mut().zip(&*self.gain).zip(&*self.bias) {
                *value = (*value - mean) * scale * gain + bias;
            }
        }
    }
}

fn rows(values: &[f32], width: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / width, width)
}

fn rows_mut(values: &mut [f32], width: usize) -> MatMut<'_, f32> {
    let height = values.len() / width;
    MatMut::from_row_major_slice_mut(values, height, width)
}

fn add(sum: &mut [f32], other: &[f32]) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += other;
    }
}

fn softmax(scores: &mut [f32]) {
    let largest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for score in &mut *scores {
        *score = (*score - largest).exp();
    }
    let total: f32 = scores.iter().sum();
    for score in scores {
        *score /= total;
    }
}

/// x Φ(x), with erfc by Abramowitz and Stegun's 7.1.28, which is within 3e-7 and needs only what SIMD has.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 6] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2];
    // Beyond this the tail is nothing, and the powers below would overflow.
    let z = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).min(6.0);
    let base = 1.0 + TERMS.iter().fold(0.0, |sum, term| (sum + term) * z);
    let tail = 0.5 / (0..4).fold(base, |power, _| power * power);
    x * if x < 0.0 { tail } else { 1.0 - tail }
}

#[cfg(test)]
mod tests {
    #[test]
    fn gelu_follows_the_table_of_the_normal_distribution() {
        for (x, share) in [(-3.0, 0.001_349_9), (-1.0, 0.158_655_3), (0.5, 0.691_462_5), (2.0, 0.977_249_9), (1e9, 1.0)]
        {
            assert!((super::gelu(x) / x - share).abs() < 2e-6, "at {x}");
        }
    }
}
