//! A checkpoint's `config.json`: which network it is, and of what size.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{At, Error, Result};
use crate::input::Source;
use crate::job::Job;

/// The file that holds an encoder's weights.
pub const WEIGHTS: &str = "model.safetensors";

/// The small encoder that is offered when none is open.
pub const SUGGESTED: &str = "hf:sentence-transformers/all-MiniLM-L6-v2";

/// The size of its download.
pub const SUGGESTED_SIZE: &str = "91 MB";

/// The most bytes of a JSON file that are read. The largest tokenizers are a few tens of megabytes.
const MAX_JSON: u64 = 256 << 20;

/// The networks that can be run. They differ in the names of things, and in that DistilBERT has no segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// Devlin et al. 2019.
    Bert,
    /// Sanh et al. 2019.
    DistilBert,
}

impl Architecture {
    /// The architecture with this `model_type`.
    pub fn named(model_type: &str) -> Result<Self> {
        match model_type {
            "bert" => Ok(Self::Bert),
            "distilbert" => Ok(Self::DistilBert),
            other => Err(unsupported(format!("its architecture is {other}, and firth runs only BERT and DistilBERT"))),
        }
    }
}

/// The `model_type` of the checkpoint in a folder, if it has a configuration that says.
pub fn model_type(folder: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Kind {
        model_type: String,
    }
    read_json::<Kind>(&folder.join("config.json")).ok().flatten().map(|kind| kind.model_type)
}

/// The settings of a network, under BERT's names or DistilBERT's. The defaults are those of Python's transformers.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Config {
    /// The name of its [`Architecture`].
    pub model_type: String,
    /// How many layers stand above the embeddings.
    #[serde(rename = "num_hidden_layers", alias = "n_layers")]
    pub layers: usize,
    /// How many heads attention has.
    #[serde(rename = "num_attention_heads", alias = "n_heads")]
    pub heads: usize,
    /// The most tokens in a text.
    #[serde(rename = "max_position_embeddings")]
    pub positions: usize,
    /// What keeps layer normalisation from dividing by zero.
    #[serde(rename = "layer_norm_eps")]
    pub epsilon: f32,
    #[serde(alias = "activation")]
    hidden_act: String,
    position_embedding_type: String,
    is_decoder: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: String::new(),
            layers: 12,
            heads: 12,
            positions: 512,
            epsilon: 1e-12,
            hidden_act: "gelu".into(),
            position_embedding_type: "absolute".into(),
            is_decoder: false,
        }
    }
}

impl Config {
    /// Reads the configuration in a folder, and refuses any variant that would be computed wrongly.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        let absent = || Error::new("the encoder is not there").hint("put its folder back, or make the model again");
        let config: Self = read_json(&path)?.ok_or_else(absent).at(folder.display())?;
        config.check().at(path.display())?;
        Ok(config)
    }

    fn check(&self) -> Result<()> {
        Architecture::named(&self.model_type)?;
        let variant = if self.hidden_act != "gelu" {
            format!("the activation {}", self.hidden_act)
        } else if self.position_embedding_type != "absolute" {
            format!("{} positions", self.position_embedding_type)
        } else if self.is_decoder {
            "a decoder's attention".into()
        } else if self.positions < 3 {
            "no room for a token".into()
        } else {
            return Ok(());
        };
        Err(unsupported(format!("firth cannot run a BERT with {variant}")))
    }
}

pub(super) fn unsupported(message: impl Into<String>) -> Error {
    Error::new(message).hint(format!("its tokens can still be explored; for words in context open {SUGGESTED}"))
}

/// The content of a JSON file, or `None` if there is no such file.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.is_file() {
        return Ok(None);
    }
    let json = Source::File(path.into()).whole_text("configuration", MAX_JSON, &Job::default())?;
    serde_json::from_str(&json).map(Some).map_err(crate::formats::bad_json).at(path.display())
}
