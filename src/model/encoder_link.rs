//! The way from a model to the transformer encoder that it belongs with.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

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

/// A model's encoder, which is loaded when it is first needed.
#[derive(Clone)]
pub struct EncoderLink {
    /// Where it is.
    pub checkpoint: EncoderLocation,
    /// Whether the model's rows are texts that the encoder embedded, and not its table of tokens.
    pub of_texts: bool,
    /// The loaded encoder, whose type belongs to a later layer. Clones of the link share it.
    pub(crate) loaded: Arc<OnceLock<Arc<dyn Any + Send + Sync>>>,
}

impl EncoderLink {
    /// A link that has not been followed yet.
    pub fn new(checkpoint: EncoderLocation, of_texts: bool) -> Self {
        Self { checkpoint, of_texts, loaded: Arc::default() }
    }
}
