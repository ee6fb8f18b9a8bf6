//! The formats by name.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::Error;

/// A kind of file that firth reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// firth's own, which holds every part of a model and opens without being read.
    Native,
    /// word2vec's binary format.
    Word2vec,
    /// word2vec's text format, which is also fastText's `.vec`.
    Word2vecText,
    /// The same with no header line.
    Glove,
    /// fastText's `.bin`, with subwords.
    FastText,
    /// NumPy's `.npy` with a file of words, or `.npz`.
    Npy,
    /// The token embeddings of a checkpoint, with its tokenizer.
    Safetensors,
    /// The token embeddings and vocabulary in a file of llama.cpp's.
    Gguf,
    /// TensorBoard's projector: a TSV file of numbers and one of labels.
    Projector,
    /// A label and a vector in a JSON object on each line.
    JsonLines,
    /// A label and a vector in each row of a CSV or TSV file.
    Csv,
    /// A table of counts in a CSV or TSV file: words down the side, contexts along the top.
    Counts,
    /// Prose or CoNLL-U.
    Text,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Native,
        Self::Word2vec,
        Self::Word2vecText,
        Self::Glove,
        Self::FastText,
        Self::Npy,
        Self::Safetensors,
        Self::Gguf,
        Self::Projector,
        Self::JsonLines,
        Self::Csv,
        Self::Counts,
        Self::Text,
    ];

    /// The name that `--as` takes.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// What a report calls it.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Native => ("firth", "firth"),
            Self::Word2vec => ("word2vec", "word2vec binary"),
            Self::Word2vecText => ("word2vec-text", "word2vec text"),
            Self::Glove => ("glove", "GloVe text"),
            Self::FastText => ("fasttext", "fastText"),
            Self::Npy => ("npy", "NumPy"),
            Self::Safetensors => ("safetensors", "safetensors"),
            Self::Gguf => ("gguf", "GGUF"),
            Self::Projector => ("projector", "projector TSV"),
            Self::JsonLines => ("jsonl", "JSON Lines"),
            Self::Csv => ("csv", "CSV"),
            Self::Counts => ("counts", "table of counts"),
            Self::Text => ("text", "text"),
        }
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
            Error::new(format!("there is no format called {name}")).hint(format!("choose from {}", names.join(", ")))
        })
    }
}
