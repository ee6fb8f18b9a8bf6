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
    /// Whether the model's rows are texts that the encoder embedded, and not its table of tokens.
    pub of_texts: bool,
}

impl EncoderLink {
    /// A link to a checkpoint.
    pub fn new(checkpoint: EncoderLocation, of_texts: bool) -> Self {
        Self { checkpoint, of_texts }
    }
}
