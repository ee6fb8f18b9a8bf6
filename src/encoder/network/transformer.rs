//! The forward pass of a transformer. A batch's tokens are the rows of one matrix, with no padding: only attention
//! knows where one text ends.

use super::attention::Attention;
use super::kernels::{Activation, Norm, add};
use super::packed::Packed;
use super::{Network, Shape};
use crate::error::Result;
use crate::formats::tensor::matrix::Matrix;
use crate::job::Job;

pub struct Transformer {
    pub tokens: Matrix,
    pub positions: Matrix,
    /// RoBERTa's kin give their padding token the position of its own id, and count the others from the next.
    pub padding: Option<u32>,
    /// What is added to every token for being in the first segment. Empty if there are no segments.
    pub segment: Vec<f32>,
    pub order: Order,
    /// The normalisation that is in no layer.
    pub norm: Norm,
    pub attention: Attention,
    pub activation: Activation,
    pub layers: Vec<Layer>,
}

/// Where normalisation stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// After the embeddings and after each half of a layer, as in BERT.
    NormAfter,
    /// Before each half of a layer and after the last layer, as in GPT-2.
    NormBefore,
}

pub struct Layer {
    /// To the query, the key and the value, end to end.
    pub attention_in: Packed,
    pub attention_out: Packed,
    pub attention_norm: Norm,
    pub feed_forward_in: Packed,
    pub feed_forward_out: Packed,
    pub feed_forward_norm: Norm,
}

impl Network for Transformer {
    fn shape(&self) -> Shape {
        Shape {
            tokens: self.tokens.rows,
            width: self.tokens.dimensions,
            depth: self.layers.len(),
            positions: self.positions.rows.saturating_sub(self.first_position()),
        }
    }

    fn run(&self, texts: &[&[u32]], depth: usize, job: &Job, each: &mut dyn FnMut(&[f32])) -> Result<()> {
        let width = self.tokens.dimensions;
        let mut states = self.embeddings(texts);
        each(&states);
        let count = states.len() / width;
        let mut narrow = vec![0.0; states.len()];
        let mut wide = Vec::new();
        for (layer, number) in self.layers[..depth].iter().zip(1..) {
            job.check()?;
            wide.resize(wide.len().max(count * layer.feed_forward_in.outputs().max(3 * width)), 0.0);
            let (projected, _) = wide.split_at_mut(count * 3 * width);
            layer.attention_in.apply(self.input(&states, &layer.attention_norm, &mut narrow), projected);
            self.attend(texts, projected, &mut narrow);
            layer.attention_out.apply(&narrow, projected);
            self.join(&mut states, projected, &layer.attention_norm);

            let (hidden, _) = wide.split_at_mut(count * layer.feed_forward_in.outputs());
            layer.feed_forward_in.apply(self.input(&states, &layer.feed_forward_norm, &mut narrow), hidden);
            self.activation.apply(hidden);
            layer.feed_forward_out.apply(hidden, &mut narrow);
            self.join(&mut states, &narrow, &layer.feed_forward_norm);

            if self.order == Order::NormBefore && number == self.layers.len() {
                self.norm.apply(&mut states);
            }
            each(&states);
        }
        Ok(())
    }
}

impl Transformer {
    fn first_position(&self) -> usize {
        self.padding.map_or(0, |padding| padding as usize + 1)
    }

    /// The states at layer 0.
    fn embeddings(&self, texts: &[&[u32]]) -> Vec<f32> {
        let width = self.tokens.dimensions;
        let mut states = vec![0.0; texts.iter().map(|text| text.len() * width).sum()];
        let mut rows = states.chunks_mut(width);
        let mut position = vec![0.0; width];
        for text in texts {
            let mut next = self.first_position();
            for (&token, state) in text.iter().zip(&mut rows) {
                if Some(token) == self.padding {
                    self.positions.read_row(token as usize, &mut position);
                } else {
                    self.positions.read_row(next, &mut position);
                    next += 1;
                }
                self.tokens.read_row(token as usize, state);
                add(state, &self.segment);
                add(state, &position);
            }
        }
        if self.order == Order::NormAfter {
            self.norm.apply(&mut states);
        }
        states
    }

    /// What a half of a layer reads: the states, or a normalised copy of them in `spare`.
    fn input<'a>(&self, states: &'a [f32], norm: &Norm, spare: &'a mut [f32]) -> &'a [f32] {
        if self.order == Order::NormAfter {
            return states;
        }
        spare.copy_from_slice(states);
        norm.apply(spare);
        spare
    }

    /// Adds what a half of a layer gave to the states.
    fn join(&self, states: &mut [f32], change: &[f32], norm: &Norm) {
        add(states, change);
        if self.order == Order::NormAfter {
            norm.apply(states);
        }
    }

    fn attend(&self, texts: &[&[u32]], projected: &[f32], attended: &mut [f32]) {
        let width = self.tokens.dimensions;
        let mut first = 0;
        for text in texts.iter().filter(|text| !text.is_empty()) {
            let own = &projected[first * 3 * width..][..text.len() * 3 * width];
            self.attention.apply(own, width, &mut attended[first * width..]);
            first += text.len();
        }
    }
}
