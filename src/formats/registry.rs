//! The list of formats.

use std::path::Path;
use std::str::FromStr;

use super::binary::{faiss, fasttext, spacy, word2vec_binary};
use super::collection::arrow::{ipc, parquet};
use super::collection::json;
use super::format::{Format, has_extension};
use super::native;
use super::pickle::{gensim, plain, torch};
use super::spec::{FormatSpec, Sniff};
use super::tensor::{gguf, npy, safetensors};
use super::text::{counts, csv_vectors, projector, prose, word2vec_text};
use crate::error::Error;

/// Makes the table of specs, and a constant of [`Format`] for each.
macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident: $spec:expr,)*) => {
        pub(super) static SPECS: &[FormatSpec] = &[$($spec),*];

        #[expect(non_upper_case_globals, reason = "they are used as an enum's variants are")]
        impl Format {
            $($(#[$doc])* pub const $name: Self = $spec.format();)*

            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

// Where a file fits two formats, the earlier wins.
formats! {
    /// firth's own, which holds every part of a model and opens without being read.
    Native: native::SPEC,
    /// word2vec's binary format.
    Word2vec: word2vec_binary::SPEC,
    /// word2vec's text format, which is also fastText's `.vec`.
    Word2vecText: word2vec_text::SPEC,
    /// fastText's `.bin`, with subwords.
    FastText: fasttext::SPEC,
    /// NumPy's `.npy` with a file of words, or `.npz`.
    Npy: npy::SPEC,
    /// The token embeddings and vocabulary in a file of llama.cpp's.
    Gguf: gguf::SPEC,
    /// The token embeddings of a checkpoint, with its tokenizer.
    Safetensors: safetensors::SPEC,
    /// The same in a file that `torch.save` wrote.
    PyTorch: torch::SPEC,
    /// A Word2Vec, FastText, Doc2Vec or KeyedVectors that gensim saved.
    Gensim: gensim::SPEC,
    /// A pickle of a map from word to vector, or of a matrix.
    Pickle: plain::SPEC,
    /// The vectors of a spaCy pipeline.
    Spacy: spacy::SPEC,
    /// A table with a vector in each row, in Parquet.
    Parquet: parquet::SPEC,
    /// The same in an Arrow file or stream.
    Arrow: ipc::SPEC,
    /// A flat index of FAISS's.
    Faiss: faiss::SPEC,
    /// A table of counts in a CSV or TSV file: words down the side, contexts along the top.
    Counts: counts::SPEC,
    /// A label and a vector in each row of a CSV or TSV file.
    Csv: csv_vectors::SPEC,
    /// TensorBoard's projector: a TSV file of numbers and one of labels.
    Projector: projector::SPEC,
    /// A map from word to vector, or a table, in one JSON document.
    Json: json::document::SPEC,
    /// A JSON object with a vector on each line.
    JsonLines: json::lines::SPEC,
    /// word2vec's text format with no header line.
    Glove: word2vec_text::GLOVE,
    /// Prose or CoNLL-U.
    Text: prose::SPEC,
}

/// The first format that has a way of being recognised which passes a test.
pub(super) fn first_with(test: impl Fn(&Sniff) -> bool) -> Option<Format> {
    SPECS.iter().find(|spec| spec.sniff.iter().any(&test)).map(FormatSpec::format)
}

impl Format {
    pub(super) fn spec(self) -> &'static FormatSpec {
        SPECS.iter().find(|spec| spec.name == self.name).expect("every format is made from a spec in the table")
    }

    /// The formats whose files are usually named as this one is.
    pub fn by_extension(path: &Path) -> impl Iterator<Item = Self> {
        SPECS.iter().filter(|spec| has_extension(path, spec.extensions)).map(FormatSpec::format)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_has_its_own_name_and_a_row_in_the_manual() {
        let manual = include_str!("../../docs/formats.md");
        for &format in Format::ALL {
            assert_eq!(format.name().parse(), Ok(format));
            assert!(manual.contains(&format!("\n| `{format}` |")), "{format} is not in docs/formats.md");
        }
    }
}
