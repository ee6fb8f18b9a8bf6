//! The modules that come after pooling, each of which turns a vector into another.

use std::path::Path;

use serde_json::Value;

use super::errors::{missing, refusal};
use crate::encoder::checkpoint::Module;
use crate::encoder::config::{WEIGHTS, read_json};
use crate::encoder::network::kernels::{self, Activation, Norm};
use crate::encoder::network::packed::Packed;
use crate::encoder::network::weights::{Weights, pack};
use crate::error::{At, Result};
use crate::formats::tensor::weights;
use crate::math::kernels::squared_norm;

pub enum Step {
    Dense(Dense),
    LayerNorm(Norm),
    /// To unit length.
    Normalize,
    /// To its first so many numbers.
    Truncate(usize),
}

impl Step {
    /// The step of a module that gets vectors of this width, or `None` if it does nothing outside training.
    pub fn read(module: &Module, folder: &Path, width: usize) -> Result<Option<Self>> {
        let config: Option<Value> = read_json(&folder.join("config.json"))?;
        for end in ["module_input_name", "module_output_name"] {
            let name = config.as_ref().and_then(|config| config[end].as_str());
            if let Some(name) = name.filter(|&name| name != "sentence_embedding") {
                return Err(refusal(&format!("a module that works on {name}")));
            }
        }
        let weights =
            || Weights::open(&weights::file_in(folder).ok_or_else(missing).at(folder.join(WEIGHTS).display())?);
        Ok(match module.kind() {
            Some("Dense") => {
                let config = config.ok_or_else(missing).at(folder.join("config.json").display())?;
                Some(Self::Dense(Dense::read(&config, &weights()?, width)?))
            }
            Some("LayerNorm") => Some(Self::LayerNorm(weights()?.norm("norm", width, 1e-5)?)),
            Some("Normalize") => Some(Self::Normalize),
            Some("Dropout") => None,
            _ => return Err(refusal(&format!("the module {}", module.class))),
        })
    }

    /// The length of what it gives for a vector of this length.
    pub fn width(&self, before: usize) -> usize {
        match self {
            Self::Dense(dense) => dense.linear.outputs(),
            Self::Truncate(width) => before.min(*width),
            Self::LayerNorm(_) | Self::Normalize => before,
        }
    }

    pub fn apply(&self, mut vector: Vec<f32>) -> Vec<f32> {
        match self {
            Self::Dense(dense) => return dense.apply(&vector),
            Self::LayerNorm(norm) => norm.apply(&mut vector),
            Self::Normalize => {
                let length = squared_norm(&vector).sqrt().max(1e-12);
                vector.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
            }
            Self::Truncate(width) => vector.truncate(*width),
        }
        vector
    }
}

/// A linear layer with an activation.
pub struct Dense {
    linear: Packed,
    activation: fn(&mut [f32]),
    residual: Residual,
}

/// What a dense layer adds to its output.
enum Residual {
    Nothing,
    Input,
    Projected(Packed),
}

impl Dense {
    fn read(config: &Value, weights: &Weights, inputs: usize) -> Result<Self> {
        let class = config["activation_function"].as_str().unwrap_or("torch.nn.Tanh");
        let activation: fn(&mut [f32]) = match class.strip_prefix("torch.").and_then(|class| class.rsplit('.').next()) {
            Some("Identity") => |_| {},
            Some("Tanh") => |values| values.iter_mut().for_each(|value| *value = value.tanh()),
            Some("Sigmoid") => |values| values.iter_mut().for_each(|value| *value = (1.0 + (-*value).exp()).recip()),
            Some("ReLU") => |values| Activation::Relu.apply(values),
            Some("GELU") => |values| Activation::Gelu.apply(values),
            _ => return Err(refusal(&format!("the activation {class}"))),
        };
        let mut linear = pack(&[weights.matrix("linear.weight", None, Some(inputs))?]);
        let outputs = linear.outputs();
        if config["bias"] != false {
            linear.set_bias(&weights.list("linear.bias", outputs)?);
        }
        let residual = if config["use_residual"] != true {
            Residual::Nothing
        } else if inputs == outputs {
            Residual::Input
        } else {
            Residual::Projected(pack(&[weights.matrix("residual.weight", Some(outputs), Some(inputs))?]))
        };
        Ok(Self { linear, activation, residual })
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let through = |linear: &Packed| {
            let mut output = vec![0.0; linear.outputs()];
            linear.apply(input, &mut output);
            output
        };
        let mut output = through(&self.linear);
        (self.activation)(&mut output);
        match &self.residual {
            Residual::Nothing => {}
            Residual::Input => kernels::add(&mut output, input),
            Residual::Projected(linear) => kernels::add(&mut output, &through(linear)),
        }
        output
    }
}
