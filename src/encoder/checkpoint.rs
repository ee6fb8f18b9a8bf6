//! Where the parts of an encoder lie in its folder: as transformers saves one, or as `modules.json` lists them.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::config::{Architecture, Config, STATIC, read_json};
use crate::error::{At, Error, Result};
use crate::formats::tensor::weights;

/// The file in which sentence-transformers lists the steps from a text to its vector.
pub const MODULES: &str = "modules.json";

/// One of those steps.
#[derive(Clone, Debug, Deserialize)]
pub struct Module {
    /// Its class in Python.
    #[serde(rename = "type")]
    pub class: String,
    /// Its folder, within the checkpoint's.
    pub path: String,
}

impl Module {
    /// Reads a list of modules, or gives `None` if there is no such file.
    pub fn list(path: &Path) -> Result<Option<Vec<Self>>> {
        let modules: Option<Vec<Self>> = read_json(path)?;
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        match modules.iter().flatten().find(|module| !Path::new(&module.path).components().all(is_inside)) {
            Some(module) => Err(Error::new(format!("a module lies outside the folder: {}", module.path))),
            None => Ok(modules),
        }
        .at(path.display())
    }

    /// The short name of its class, such as `Pooling`, if that is one of sentence-transformers' own.
    pub fn kind(&self) -> Option<&str> {
        self.class.strip_prefix("sentence_transformers.")?.rsplit('.').next()
    }
}

/// A folder that holds an encoder.
pub struct Checkpoint {
    pub folder: PathBuf,
    /// The folder of the network and its tokenizer, which is most often the same one.
    pub network: PathBuf,
    /// Its modules, if sentence-transformers or model2vec saved it.
    pub modules: Option<Vec<Module>>,
}

impl Checkpoint {
    /// The checkpoint in a folder.
    pub fn at(folder: &Path) -> Result<Self> {
        let modules = Module::list(&folder.join(MODULES))?;
        let first = modules.iter().flatten().next().filter(|first| !["", "."].contains(&&*first.path));
        let network = first.map_or(folder.into(), |first| folder.join(&first.path));
        Ok(Self { folder: folder.into(), network, modules })
    }

    /// The network in a folder, whatever modules it has.
    pub fn bare(folder: &Path) -> Self {
        Self { folder: folder.into(), network: folder.into(), modules: None }
    }

    /// The file of the network's weights, if there is one that can be run.
    pub fn weights(&self) -> Option<PathBuf> {
        weights::file_in(&self.network)
    }

    /// Whether it has the file of a tokenizer that could be run.
    pub fn has_tokenizer(&self) -> bool {
        ["tokenizer.json", "vocab.txt", "merges.txt"].iter().any(|name| self.network.join(name).is_file())
    }

    /// The name of the network's architecture, if the checkpoint says.
    pub fn model_type(&self) -> Option<String> {
        if self.modules.iter().flatten().next().is_some_and(|first| first.kind() == Some("StaticEmbedding")) {
            return Some(STATIC.into());
        }
        let config: Value = read_json(&self.network.join("config.json")).ok()??;
        config["model_type"].as_str().map(String::from)
    }

    pub(super) fn is_static(&self) -> bool {
        self.model_type().is_some_and(|name| Architecture::named(&name) == Ok(Architecture::Static))
    }

    pub(super) fn config(&self) -> Result<Config> {
        if self.is_static() { Ok(Config::of_static()) } else { Config::read(&self.network) }
    }
}
