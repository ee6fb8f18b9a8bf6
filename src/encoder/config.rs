//! A checkpoint's `config.json`: which network it is, and of what size.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::network::kernels::Activation;
use super::network::weights::misfit;
use crate::error::{At, Error, Result};
use crate::formats::tensor::weights;
use crate::input::Source;
use crate::job::Job;

/// The file that holds an encoder's weights.
pub const WEIGHTS: &str = weights::FILES[0];

/// The small encoder that is offered when none is open.
pub const SUGGESTED: &str = "hf:sentence-transformers/all-MiniLM-L6-v2";

/// The size of its download.
pub const SUGGESTED_SIZE: &str = "91 MB";

/// The `model_type` of a static model, which firth gives also to one that has no configuration.
pub(super) const STATIC: &str = "model2vec";

/// The most bytes of a JSON file that are read. The largest tokenizers are a few tens of megabytes.
const MAX_JSON: u64 = 256 << 20;

/// The networks that can be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// Devlin et al. 2019.
    Bert,
    /// Sanh et al. 2019: BERT under other names, with no segments.
    DistilBert,
    /// Liu et al. 2019: BERT with its positions counted from after the padding token. XLM-R and CamemBERT are the same.
    Roberta,
    /// Song et al. 2020: RoBERTa with no segments, and with attention biased by distance.
    MpNet,
    /// Radford et al. 2019.
    Gpt2,
    /// A table of tokens alone.
    Static,
}

impl Architecture {
    /// The architecture with this `model_type`.
    pub fn named(model_type: &str) -> Result<Self> {
        match model_type {
            "bert" => Ok(Self::Bert),
            "distilbert" => Ok(Self::DistilBert),
            "roberta" | "xlm-roberta" | "camembert" => Ok(Self::Roberta),
            "mpnet" => Ok(Self::MpNet),
            "gpt2" => Ok(Self::Gpt2),
            STATIC => Ok(Self::Static),
            other => Err(unsupported(format!(
                "its architecture is {other}, and firth runs BERT, DistilBERT, RoBERTa, XLM-R, MPNet, GPT-2 and model2vec"
            ))),
        }
    }
}

/// The settings of a network, under the names of BERT, DistilBERT or GPT-2. The defaults are those of transformers.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Config {
    model_type: String,
    /// How many layers stand above the embeddings.
    #[serde(rename = "num_hidden_layers", alias = "n_layers", alias = "n_layer", default = "twelve")]
    pub layers: usize,
    /// How many heads attention has.
    #[serde(rename = "num_attention_heads", alias = "n_heads", alias = "n_head", default = "twelve")]
    pub heads: usize,
    pub pad_token_id: Option<u32>,
    max_position_embeddings: Option<usize>,
    n_positions: Option<usize>,
    layer_norm_eps: Option<f32>,
    layer_norm_epsilon: Option<f32>,
    #[serde(alias = "activation")]
    hidden_act: Option<String>,
    activation_function: Option<String>,
    position_embedding_type: Option<String>,
    is_decoder: bool,
    scale_attn_weights: Option<bool>,
    scale_attn_by_inverse_layer_idx: bool,
    /// The classes of Python that the checkpoint brings with it.
    auto_map: Value,
}

fn twelve() -> usize {
    12
}

impl Config {
    /// The configuration of a static model, in which nothing can vary.
    pub fn of_static() -> Self {
        Self { model_type: STATIC.into(), ..Self::default() }
    }

    /// Reads the configuration in a folder, and refuses any variant that would be computed wrongly.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        let config: Self = read_json(&path)?.ok_or_else(absent).at(folder.display())?;
        config.check().at(path.display())?;
        Ok(config)
    }

    pub fn architecture(&self) -> Result<Architecture> {
        Architecture::named(&self.model_type)
    }

    fn is_gpt2(&self) -> bool {
        self.architecture() == Ok(Architecture::Gpt2)
    }

    /// How many rows the table of positions has.
    pub fn positions(&self) -> usize {
        self.max_position_embeddings.or(self.n_positions).unwrap_or(if self.is_gpt2() { 1024 } else { 512 })
    }

    /// What keeps layer normalisation from dividing by zero.
    pub fn epsilon(&self) -> f32 {
        if self.is_gpt2() { self.layer_norm_epsilon.unwrap_or(1e-5) } else { self.layer_norm_eps.unwrap_or(1e-12) }
    }

    pub fn activation(&self) -> Result<Activation> {
        let name = if self.is_gpt2() {
            self.activation_function.as_deref().unwrap_or("gelu_new")
        } else {
            self.hidden_act.as_deref().unwrap_or("gelu")
        };
        match name {
            "gelu" | "gelu_python" => Ok(Activation::Gelu),
            "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Ok(Activation::TanhGelu),
            "relu" => Ok(Activation::Relu),
            other => Err(variant(&format!("the activation {other}"))),
        }
    }

    /// Fails unless each head gets the same share of a state.
    pub fn check_heads(&self, width: usize) -> Result<()> {
        if width.is_multiple_of(self.heads) {
            return Ok(());
        }
        Err(misfit(format!("{width} dimensions do not divide among {} heads", self.heads)))
    }

    /// Fails if Python would run the checkpoint's own code in place of the architecture that it names.
    pub fn check_standard(&self) -> Result<()> {
        match self.auto_map["AutoModel"].as_str() {
            Some(class) => Err(variant(&format!("code of its own, {class}"))),
            None => Ok(()),
        }
    }

    fn check(&self) -> Result<()> {
        self.architecture()?;
        self.activation()?;
        if let Some(kind) = self.position_embedding_type.as_ref().filter(|kind| *kind != "absolute") {
            Err(variant(&format!("{kind} positions")))
        } else if self.is_decoder && !self.is_gpt2() {
            Err(variant("a decoder's attention"))
        } else if self.scale_attn_weights == Some(false) || self.scale_attn_by_inverse_layer_idx {
            Err(variant("attention that is scaled in another way"))
        } else {
            Ok(())
        }
    }
}

fn variant(what: &str) -> Error {
    unsupported(format!("firth cannot run a network with {what}"))
}

pub(super) fn absent() -> Error {
    Error::new("the encoder is not there").hint("put its folder back, or make the model again")
}

pub(super) fn unsupported(message: impl Into<String>) -> Error {
    Error::new(message).hint(format!("its tokens can still be explored; for an encoder that runs, open {SUGGESTED}"))
}

/// The text of one of a checkpoint's files, or `None` if there is no such file.
pub(super) fn read_text(path: &Path) -> Result<Option<String>> {
    let read = || Source::File(path.into()).whole_text("configuration", MAX_JSON, &Job::default());
    path.is_file().then(read).transpose()
}

/// The content of a JSON file, or `None` if there is no such file.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parse = |json: String| serde_json::from_str(&json).map_err(crate::formats::bad_json).at(path.display());
    read_text(path)?.map(parse).transpose()
}
