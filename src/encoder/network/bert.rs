//! The tensors of BERT (Devlin et al. 2019) and its kin: DistilBERT, RoBERTa, XLM-R and MPNet.

use super::attention::{Attention, Reach};
use super::transformer::{Layer, Order, Transformer};
use super::weights::Weights;
use crate::encoder::config::{Architecture, Config};
use crate::error::Result;

/// MPNet has a bias for each of so many ranges of distance, half of them backwards and half forwards.
const BUCKETS: usize = 32;

pub fn load(weights: Weights, architecture: Architecture, config: &Config) -> Result<Transformer> {
    let weights = weights.around("embeddings.word_embeddings.weight");
    let tokens = weights.matrix("embeddings.word_embeddings.weight", None, None)?;
    let width = tokens.dimensions;
    config.check_heads(width)?;
    let positions = weights.matrix("embeddings.position_embeddings.weight", Some(config.positions()), Some(width))?;
    let mut segment = Vec::new();
    if matches!(architecture, Architecture::Bert | Architecture::Roberta) {
        segment.resize(width, 0.0);
        weights.matrix("embeddings.token_type_embeddings.weight", None, Some(width))?.read_row(0, &mut segment);
    }
    let padding = match architecture {
        Architecture::Roberta => Some(config.pad_token_id.unwrap_or(1)),
        Architecture::MpNet => Some(1),
        _ => None,
    };
    let reach = match architecture {
        Architecture::MpNet => Reach::ByDistance(distance_biases(&weights, config)?),
        _ => Reach::All,
    };
    Ok(Transformer {
        tokens,
        positions,
        padding,
        segment,
        order: Order::NormAfter,
        norm: weights.norm("embeddings.LayerNorm", width, config.epsilon())?,
        attention: Attention { heads: config.heads, reach },
        activation: config.activation()?,
        layers: weights
            .layers(config.layers, |number| layer(&weights, architecture, number, width, config.epsilon()))?,
    })
}

fn layer(weights: &Weights, architecture: Architecture, number: usize, width: usize, epsilon: f32) -> Result<Layer> {
    let name = |bert: &str, distilbert: &str, mpnet: &str| match architecture {
        Architecture::DistilBert => format!("transformer.layer.{number}.{distilbert}"),
        Architecture::MpNet => format!("encoder.layer.{number}.{mpnet}"),
        _ => format!("encoder.layer.{number}.{bert}"),
    };
    let query = name("attention.self.query", "attention.q_lin", "attention.attn.q");
    let key = name("attention.self.key", "attention.k_lin", "attention.attn.k");
    let value = name("attention.self.value", "attention.v_lin", "attention.attn.v");
    let attention_out = name("attention.output.dense", "attention.out_lin", "attention.attn.o");
    let attention_norm = name("attention.output.LayerNorm", "sa_layer_norm", "attention.LayerNorm");
    let feed_forward_in = name("intermediate.dense", "ffn.lin1", "intermediate.dense");
    let feed_forward_out = name("output.dense", "ffn.lin2", "output.dense");
    let feed_forward_norm = name("output.LayerNorm", "output_layer_norm", "output.LayerNorm");

    let feed_forward_in = weights.linear(&[&feed_forward_in], width, None)?;
    Ok(Layer {
        attention_in: weights.linear(&[&query, &key, &value], width, Some(width))?,
        attention_out: weights.linear(&[&attention_out], width, Some(width))?,
        attention_norm: weights.norm(&attention_norm, width, epsilon)?,
        feed_forward_out: weights.linear(&[&feed_forward_out], feed_forward_in.outputs(), Some(width))?,
        feed_forward_in,
        feed_forward_norm: weights.norm(&feed_forward_norm, width, epsilon)?,
    })
}

/// For each head of MPNet, its bias for every distance that a text has room for.
fn distance_biases(weights: &Weights, config: &Config) -> Result<Vec<Vec<f32>>> {
    let table = weights.matrix("encoder.relative_attention_bias.weight", Some(BUCKETS), Some(config.heads))?;
    let reach = config.positions() as isize;
    let mut biases = vec![Vec::new(); config.heads];
    let mut row = vec![0.0; config.heads];
    for distance in -reach..=reach {
        table.read_row(bucket(distance), &mut row);
        for (biases, &bias) in biases.iter_mut().zip(&row) {
            biases.push(bias);
        }
    }
    Ok(biases)
}

/// The range that holds a distance (Raffel et al. 2020): one for each below 8, and then two for each doubling.
fn bucket(distance: isize) -> usize {
    let size = distance.unsigned_abs();
    let rank = if size < 8 { size } else { 8 + (size * size / 64).ilog2() as usize };
    rank.min(BUCKETS / 2 - 1) + if distance > 0 { BUCKETS / 2 } else { 0 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn distances_fall_in_the_buckets_of_transformers() {
        let distances = [0, -7, -8, -11, -12, -16, -22, -23, -32, -64, -90, -91, -500, 1, 16, 500];
        assert_eq!(distances.map(super::bucket), [0, 7, 8, 8, 9, 10, 10, 11, 12, 14, 14, 15, 15, 17, 26, 31]);
    }
}
