//! The text behind a model's counts, and how it was read.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::{Design, Model};
use crate::input::Source;
use crate::stamp::Stamp;

/// The corpus that was counted, with what is needed to find the same tokens in it again.
#[derive(Clone)]
pub struct CorpusLink {
    /// The files, in the order in which they were read.
    pub sources: Vec<Source>,
    /// Other places where the same files have been seen, to be tried if those in `sources` are not the text.
    pub copies: Vec<Vec<Source>>,
    /// How tokens and contexts were chosen.
    pub design: Design,
    /// The CRC-32 of the text that was counted: the files end to end as reading left them, with `\n` for every line end.
    pub checksum: u32,
    /// The files that were last found to have that checksum, as they were then. Clones of the link share it.
    pub(crate) verified: Arc<Mutex<Option<Vec<Stamp>>>>,
    /// What has been counted from the text since the model was made. Clones of the link share it.
    pub(crate) recounts: Arc<Mutex<Recounts>>,
}

/// Counts that are kept so that a text is not read again for each answer.
#[derive(Default)]
pub(crate) struct Recounts {
    /// Every word of the text, however rare, with its frequency.
    pub words: Option<Arc<Model>>,
    /// How often each phrase or pattern that was asked for occurs.
    pub phrases: HashMap<String, u64>,
    /// The table that was last counted with another window.
    pub table: Option<Arc<Model>>,
}

impl CorpusLink {
    /// A link to a text with this checksum.
    pub fn new(sources: Vec<Source>, design: Design, checksum: u32) -> Self {
        Self { sources, copies: Vec::new(), design, checksum, verified: Arc::default(), recounts: Arc::default() }
    }

    /// Each set of files that may be the text, the likeliest first.
    pub fn places(&self) -> impl Iterator<Item = &[Source]> {
        [&self.sources].into_iter().chain(&self.copies).map(Vec::as_slice)
    }
}
