//! The tensors of GPT-2 (Radford et al. 2019), in which a token sees only those before it.

use super::attention::{Attention, Reach};
use super::transformer::{Layer, Order, Transformer};
use super::weights::Weights;
use crate::encoder::config::Config;
use crate::error::Result;

pub fn load(weights: Weights, config: &Config) -> Result<Transformer> {
    let weights = weights.around("wte.weight");
    let tokens = weights.matrix("wte.weight", None, None)?;
    let width = tokens.dimensions;
    config.check_heads(width)?;
    Ok(Transformer {
        tokens,
        positions: weights.matrix("wpe.weight", Some(config.positions()), Some(width))?,
        padding: None,
        segment: Vec::new(),
        order: Order::NormBefore,
        norm: weights.norm("ln_f", width, config.epsilon())?,
        attention: Attention { heads: config.heads, reach: Reach::Earlier },
        activation: config.activation()?,
        layers: weights.layers(config.layers, |number| layer(&weights, number, width, config.epsilon()))?,
    })
}

fn layer(weights: &Weights, number: usize, width: usize, epsilon: f32) -> Result<Layer> {
    let name = |part: &str| format!("h.{number}.{part}");
    let feed_forward_in = weights.transposed_linear(&name("mlp.c_fc"), width, None)?;
    Ok(Layer {
        attention_in: weights.transposed_linear(&name("attn.c_attn"), width, Some(3 * width))?,
        attention_out: weights.transposed_linear(&name("attn.c_proj"), width, Some(width))?,
        attention_norm: weights.norm(&name("ln_1"), width, epsilon)?,
        feed_forward_out: weights.transposed_linear(&name("mlp.c_proj"), feed_forward_in.outputs(), Some(width))?,
        feed_forward_in,
        feed_forward_norm: weights.norm(&name("ln_2"), width, epsilon)?,
    })
}
