//! The way from a model to the transformer encoder that it belongs with.

use std::path::PathBuf;

/// Where an encoder's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EncoderLocation {
    /// In a folder.
    Folder(PathBuf),
    /// In the hub's cache, under what follows `hf:`. Following the link never downloads.
    Hub(String),
}

impl EncoderLocation {
    /// What the name of a model on the hub starts with.
    pub const HUB_PREFIX: &str = "hf:";
}

/// The way to a model's encoder. The workspace loads it when it is first needed.
#[derive(Clone)]
pub struct EncoderLink {
    /// Where it is.
    pub checkpoint: EncoderLocation,
    /// How it embedded the model's rows, or `None` if they are its table of tokens.
    pub recipe: Option<Recipe>,
}

/// How an encoder made a text into a row. A query has a place among the rows only if it is encoded in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// By the mean of as many tokens as the network has positions, whatever else the checkpoint declares.
    TokenMean,
    /// As the checkpoint declares, with its own limit of length, pooling and later modules.
    Declared {
        /// What stood before every text.
        prompt: String,
    },
}

impl EncoderLink {
    /// The link from a checkpoint's table of tokens to the rest of it.
    pub fn new(checkpoint: EncoderLocation) -> Self {
        Self { checkpoint, recipe: None }
    }

    /// The link from texts that the same checkpoint embedded, each after a prompt.
    #[must_use]
    pub fn of_texts(&self, prompt: &str) -> Self {
        Self { checkpoint: self.checkpoint.clone(), recipe: Some(Recipe::Declared { prompt: prompt.into() }) }
    }

    /// What stood before each of the model's texts.
    pub fn prompt(&self) -> &str {
        match &self.recipe {
            Some(Recipe::Declared { prompt }) => prompt,
            _ => "",
        }
    }
}
