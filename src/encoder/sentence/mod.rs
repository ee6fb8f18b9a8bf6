//! A text's vector as sentence-transformers makes it (Reimers and Gurevych 2019): a prompt, a limit of length, the
//! network, pooling, and any steps after that.

mod errors;
mod pooling;
mod prompts;
mod steps;

use std::path::Path;
use std::sync::Arc;

use ndarray::ArrayView2;
use serde::Deserialize;
use serde_json::Value;

use self::errors::refusal;
use self::pooling::Pooling;
pub use self::prompts::Prompts;
use self::steps::Step;
use super::checkpoint::{Checkpoint, MODULES, Module};
use super::config::read_json;
use super::network::Shape;
use super::piece::Frame;
use super::tokenizer::Tokenizer;
use crate::error::{At, Error, Result};

/// The file of a model's prompts.
const MODEL_SETTINGS: &str = "config_sentence_transformers.json";

/// The names that the settings of the network's module have had.
const NETWORK_SETTINGS: [&str; 5] = [
    "sentence_bert_config.json",
    "sentence_roberta_config.json",
    "sentence_distilbert_config.json",
    "sentence_camembert_config.json",
    "sentence_xlm-roberta_config.json",
];

/// The most tokens that model2vec reads, unless a model says otherwise.
const MODEL2VEC_LENGTH: usize = 512;

/// All that stands around a network to give a whole text one vector.
pub struct Pipeline {
    /// The prompts that the model declares.
    pub prompts: Prompts,
    tokenizer: Arc<Tokenizer>,
    frame: Frame,
    /// The most tokens of a text, with its prompt and its frame.
    length: usize,
    /// Whether a text that is too long loses its start, and not its end.
    keeps_end: bool,
    /// A token that is left out of every text.
    dropped: Option<u32>,
    pooling: Pooling,
    steps: Vec<Step>,
    /// The width of the network's states.
    states: usize,
}

impl Pipeline {
    /// The mean of as many tokens as the network has room for, at unit length.
    pub(super) fn token_mean(tokenizer: &Arc<Tokenizer>, frame: &Frame, shape: Shape) -> Self {
        Self {
            prompts: Prompts::default(),
            tokenizer: tokenizer.clone(),
            frame: frame.clone(),
            length: shape.positions,
            keeps_end: false,
            dropped: None,
            pooling: Pooling::mean(),
            steps: vec![Step::Normalize],
            states: shape.width,
        }
    }

    /// This pipeline with all that a checkpoint's files say of it. What cannot be computed is refused.
    pub(super) fn following(mut self, checkpoint: &Checkpoint) -> Result<Self> {
        if checkpoint.is_static() {
            self.follow_static_settings(&checkpoint.network)?;
        } else {
            self.follow_network_settings(&checkpoint.network)?;
        }
        if let Some(modules) = &checkpoint.modules {
            self.follow_modules(modules, &checkpoint.folder).at(checkpoint.folder.join(MODULES).display())?;
        }
        let path = checkpoint.folder.join(MODEL_SETTINGS);
        let settings: Value = read_json(&path)?.unwrap_or_default();
        if let Some(kind) = settings["model_type"].as_str().filter(|&kind| kind != "SentenceTransformer") {
            return Err(refusal(&format!("a {kind}")).at(path.display()));
        }
        self.prompts = Prompts::of(&settings);
        self.steps.extend(size(&settings["truncate_dim"]).map(Step::Truncate));
        if self.length <= self.frame.size() {
            return Err(refusal(&format!("a max_seq_length of {}", self.length)).at(checkpoint.folder.display()));
        }
        Ok(self)
    }

    /// Only model2vec's own models have a configuration. Those of sentence-transformers cut a text where their
    /// tokenizer says, if it does.
    fn follow_static_settings(&mut self, folder: &Path) -> Result<()> {
        #[derive(Deserialize)]
        struct Limit {
            truncation: Option<Value>,
        }
        if let Some(config) = read_json::<Value>(&folder.join("config.json"))? {
            self.length = config.get("max_length").map_or(Some(MODEL2VEC_LENGTH), size).unwrap_or(usize::MAX);
            self.dropped = self.tokenizer.unknown();
        } else if let Some(Limit { truncation: Some(truncation) }) = read_json(&folder.join("tokenizer.json"))? {
            self.length = size(&truncation["max_length"]).unwrap_or(usize::MAX);
            self.keeps_end = truncation["direction"] == "Left";
        }
        Ok(())
    }

    fn follow_network_settings(&mut self, folder: &Path) -> Result<()> {
        let path =
            NETWORK_SETTINGS.iter().map(|name| folder.join(name)).find(|path| path.is_file()).unwrap_or_default();
        let settings: Value = read_json(&path)?.unwrap_or_default();
        if let Some(task) = settings["transformer_task"].as_str().filter(|&task| task != "feature-extraction") {
            return Err(refusal(&format!("a network for {task}")).at(path.display()));
        }
        let output = settings["modality_config"]["text"]["method_output_name"].as_str();
        if let Some(output) = output.filter(|&output| output != "last_hidden_state") {
            return Err(refusal(&format!("the network's {output}")).at(path.display()));
        }
        let is_set = |name: &&str| !settings[name].is_null() && settings[name] != serde_json::json!({});
        if let Some(name) =
            ["query_length", "document_length", "query_expansion", "processing_kwargs"].into_iter().find(is_set)
        {
            return Err(refusal(&format!("the setting {name}")).at(path.display()));
        }
        let of_tokenizer: Value = read_json(&folder.join("tokenizer_config.json"))?.unwrap_or_default();
        let length = size(&settings["max_seq_length"]).or(size(&of_tokenizer["model_max_length"]));
        self.length = length.unwrap_or(usize::MAX).min(self.length);
        self.keeps_end = of_tokenizer["truncation_side"] == "left";
        if settings["do_lower_case"] == true {
            self.tokenizer = self.tokenizer.lower_casing()?.into();
        }
        Ok(())
    }

    fn follow_modules(&mut self, modules: &[Module], folder: &Path) -> Result<()> {
        let rest = match modules {
            [table, rest @ ..] if table.kind() == Some("StaticEmbedding") => rest,
            [network, pooling, rest @ ..]
                if [network.kind(), pooling.kind()] == [Some("Transformer"), Some("Pooling")] =>
            {
                self.pooling = Pooling::read(&folder.join(&pooling.path))?;
                rest
            }
            _ => {
                let names: Vec<&str> = modules.iter().map(|module| module.kind().unwrap_or(&module.class)).collect();
                return Err(refusal(&format!("the modules [{}]", names.join(", "))));
            }
        };
        self.steps.clear();
        for module in rest {
            let folder = folder.join(&module.path);
            self.steps.extend(Step::read(module, &folder, self.dimensions()).at(folder.display())?);
        }
        Ok(())
    }

    /// How many numbers a text's vector has.
    pub fn dimensions(&self) -> usize {
        self.steps.iter().fold(self.pooling.width(self.states), |width, step| step.width(width))
    }

    /// The most tokens that are read of a text and its prompt.
    pub fn capacity(&self) -> usize {
        self.length - self.frame.size()
    }

    /// The name of its pooling.
    pub fn pooling(&self) -> String {
        self.pooling.name()
    }

    /// The ids of as much of a text as fits, and whether that is less than all.
    pub(super) fn read(&self, prompt: &str, text: &str) -> Result<(Vec<u32>, bool)> {
        let mut ids = self.tokenizer.ids(&[prompt, text].concat())?;
        ids.retain(|&id| Some(id) != self.dropped);
        let excess = ids.len().saturating_sub(self.capacity());
        let kept = if self.keeps_end { &ids[excess..] } else { &ids[..ids.len() - excess] };
        Ok((self.frame.around(kept), excess > 0))
    }

    /// How many tokens at the start of every text pooling leaves out, for being the prompt's.
    pub(super) fn skipped(&self, prompt: &str) -> Result<usize> {
        let length = self.tokenizer.ids(prompt)?.len();
        if length >= self.capacity() {
            return Err(Error::new("the prompt leaves no room for a text").hint("shorten it"));
        }
        Ok(if self.pooling.includes_prompt || prompt.is_empty() { 0 } else { self.frame.opening.len() + length })
    }

    /// The vector of a text, from the states of its tokens at the last layer.
    pub(super) fn vector(&self, states: ArrayView2<f32>, skipped: usize) -> Vec<f32> {
        self.steps.iter().fold(self.pooling.apply(states, skipped), |vector, step| step.apply(vector))
    }
}

/// The files that a model with these modules may need, besides those of its network.
#[cfg(feature = "contextual")]
pub fn files(modules: &[Module]) -> Vec<String> {
    let mut files = vec![MODEL_SETTINGS.into(), NETWORK_SETTINGS[0].into()];
    for module in modules {
        let names: &[&str] = match module.kind() {
            Some("Pooling") => &["config.json"],
            Some("Dense" | "LayerNorm") => &["config.json", super::config::WEIGHTS],
            _ => &[],
        };
        files.extend(names.iter().map(|name| format!("{}/{name}", module.path)));
    }
    files
}

/// A size above zero. A tokenizer with no limit gives 1e30, which is none.
fn size(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok().filter(|&size| size > 0)
}
