//! A model and its parts, and the two kinds of space that analysis works on.

mod backing;
mod cleaning;
mod corpus_link;
mod counts;
mod design;
mod drift_floor;
mod encoder_link;
mod facts;
mod method;
mod methods_paragraph;
mod provenance;
mod pruning;
pub mod quantised;
pub(crate) mod records;
mod regions;
mod scheme;
mod sketch;
mod space;
mod splitter;
mod spooled;
mod subset;
mod subwords;
mod survey;
mod term;
mod vectors;
mod vocabulary;
mod weighted_rows;
mod weighting;

use std::sync::Arc;

pub use self::quantised::{QuantisedRows, Rounding};
pub use backing::Backing;
pub use cleaning::{Cleaning, Cleanings};
pub use corpus_link::CorpusLink;
pub(crate) use corpus_link::Recounts;
pub use counts::{Counts, Kept};
pub use design::{ContextKind, Design, Distance, Document, Named, RowChoice, Rows, Sides, TokenForm};
pub use drift_floor::{DriftBand, DriftFloor};
pub use encoder_link::{EncoderLink, EncoderLocation, Recipe};
pub use facts::Facts;
pub use method::Method;
pub use provenance::Provenance;
pub use pruning::{Pruning, strength};
pub use records::{
    Cell, Cells, Column, ColumnBuilder, ColumnKind, Naming, Record, Records, Texts, TextsBuilder, find_column,
    unknown_column,
};
pub use regions::{Level, Name, Region, RegionOrigin, Regions};
pub use scheme::Scheme;
pub use sketch::Sketch;
pub use space::{Interval, Probe, Space, SpaceCache, SpaceChoice, VectorSet};
pub use splitter::{Splitter, Token};
pub(crate) use spooled::SpooledVectors;
pub use subset::Subset;
pub use subwords::{Ngrams, Subwords};
pub use survey::Survey;
pub use term::Term;
pub use vectors::{Storage, Vectors};
pub use vocabulary::{Keys, Label, Vocabulary, VocabularyBuilder, WordId};
pub use weighted_rows::WeightedRows;
pub use weighting::{Weigher, Weight, Weighting};

use crate::error::{Error, ErrorKind, Result};

/// A vocabulary with whichever other parts are known. Row `i` of every part belongs to word `i`.
///
/// Models are immutable once shared. To derive one, clone it, which copies no rows, and replace a part.
#[derive(Clone)]
pub struct Model {
    /// The words.
    pub words: Arc<Vocabulary>,
    /// A dense vector for each word.
    pub vectors: Option<Arc<Vectors>>,
    /// The vector that training gave each word as a context.
    pub context_vectors: Option<Arc<Vectors>>,
    /// How often each word met each context.
    pub counts: Option<Arc<Counts>>,
    /// Vectors of character n-grams, from which unknown words are composed.
    pub subwords: Option<Arc<Subwords>>,
    /// The text that was counted, for the concordance.
    pub corpus: Option<CorpusLink>,
    /// The encoder that its tokens belong to, or that embedded its texts.
    pub encoder: Option<EncoderLink>,
    /// What answers depend on, of how it was made.
    pub facts: Facts,
    /// Where the model came from, for people to read.
    pub provenance: Provenance,
    /// The files that it was read from.
    pub backing: Backing,
    /// The space last derived from this model. A clone starts without it.
    pub cache: SpaceCache,
}

impl Model {
    /// A model with words and no other part yet.
    pub fn new(words: impl Into<Arc<Vocabulary>>, provenance: Provenance) -> Self {
        Self {
            words: words.into(),
            vectors: None,
            context_vectors: None,
            counts: None,
            subwords: None,
            corpus: None,
            encoder: None,
            facts: Facts::default(),
            provenance,
            backing: Backing::default(),
            cache: SpaceCache::default(),
        }
    }

    /// This model with dense vectors, one for each word.
    #[must_use]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        assert_eq!(vectors.len(), self.words.len(), "one vector for each word");
        Self { vectors: Some(Arc::new(vectors)), cache: SpaceCache::default(), ..self }
    }

    /// This model with a table of counts, one row for each word.
    #[must_use]
    pub fn with_counts(self, counts: Counts) -> Self {
        assert_eq!(counts.cells().height(), self.words.len(), "one row of counts for each word");
        Self { counts: Some(Arc::new(counts)), cache: SpaceCache::default(), ..self }
    }

    /// The model of some of its rows, in that order. Its counts keep all their columns and their marginals.
    pub fn select(&self, ids: &[WordId]) -> Result<Self> {
        let vectors = |all: &Arc<Vectors>| Arc::new(all.select(ids));
        let counts = |all: &Arc<Counts>| Arc::new(all.select_rows(&ids.iter().copied().map(Some).collect::<Vec<_>>()));
        Ok(Self {
            words: Arc::new(self.words.select(ids).ok_or_else(|| Backing::damaged("words"))?),
            vectors: self.vectors.as_ref().map(vectors),
            context_vectors: self.context_vectors.as_ref().map(vectors),
            counts: self.counts.as_ref().map(counts),
            ..self.clone()
        })
    }

    /// How its corpus was read, as far as it says.
    pub fn design(&self) -> Design {
        match &self.corpus {
            Some(link) => link.design.clone(),
            None => {
                // Provenance has only the number of the phrases.
                let mut settings = self.provenance.settings.clone();
                settings.retain(|(name, _)| name != "phrases");
                Design { cleanings: Cleanings::all(), ..Design::from_settings(&settings).unwrap_or_default() }
            }
        }
    }

    /// The dense vectors, or an error that says how to get some.
    pub fn need_vectors(&self) -> Result<&Arc<Vectors>> {
        self.vectors.as_ref().ok_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "this model has counts but no dense vectors")
                .hint("train some from a corpus: train CORPUS -o FILE")
        })
    }

    /// The counts, or an error that says how to get some.
    pub fn need_counts(&self) -> Result<&Arc<Counts>> {
        self.counts.as_ref().ok_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "this model has no co-occurrence counts")
                .hint("count a corpus and attach it: attach CORPUS -o FILE")
        })
    }
}
