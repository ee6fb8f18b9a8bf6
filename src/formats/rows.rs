//! Words and their vectors, gathered into a model. Every reader of vectors ends here.

use std::sync::Arc;

use super::{Format, Loaded, ReadOptions, limits, number};
use crate::error::{Error, Result};
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Model, Provenance, Vectors, Vocabulary, VocabularyBuilder, WordId};
use crate::text;

/// A table of vectors that grows as rows arrive, and never by what a header claims.
pub(super) struct Rows {
    words: VocabularyBuilder,
    values: Vec<f32>,
    dimensions: usize,
    wanted: usize,
    repeats: usize,
    first_repeat: Option<WordId>,
}

impl Rows {
    pub fn new(dimensions: usize, options: &ReadOptions) -> Result<Self> {
        Ok(Self {
            words: VocabularyBuilder::default(),
            values: Vec::new(),
            dimensions: limits::dimensions(dimensions as u64)?,
            wanted: options.first.unwrap_or(usize::MAX).max(1),
            repeats: 0,
            first_repeat: None,
        })
    }

    /// Adds a row, unless its word has one already.
    pub fn push(&mut self, word: &[u8], vector: impl IntoIterator<Item = f32>) -> Result<()> {
        if word.len() > limits::WORD_BYTES {
            return Err(limits::word_too_long());
        }
        if self.words.len() == limits::WORDS {
            return Err(Error::new("there are too many words").hint("read some of them with --first N"));
        }
        let (id, is_new) = self.words.insert(word);
        if is_new {
            self.values.extend(vector);
        } else {
            self.repeats += 1;
            self.first_repeat.get_or_insert(id);
        }
        Ok(())
    }

    /// The number of rows so far, repeats included.
    pub fn seen(&self) -> usize {
        self.words.len() + self.repeats
    }

    /// Whether all the rows that were asked for have come.
    pub fn is_full(&self) -> bool {
        self.words.len() >= self.wanted
    }

    /// A note, if the whole file was read and its header promised another number of rows.
    pub fn against_header(&self, promised: Option<u64>) -> Option<String> {
        let promised = promised.filter(|&promised| !self.is_full() && promised != self.seen() as u64)?;
        let advice = if promised > self.seen() as u64 + 1 { ": it may be cut short" } else { "" };
        let (promised, seen) = (text::thousands(promised), text::thousands(self.seen()));
        Some(format!("the header says {promised} rows, but the file has {seen}{advice}"))
    }

    /// The error for a file that ends in the middle of a row.
    pub fn cut_short(&self, promised: Option<u64>) -> Error {
        let of = promised.map(|promised| format!(" of {}", text::thousands(promised))).unwrap_or_default();
        let whole = self.seen();
        let keep = if whole > 0 {
            format!(", or read the complete rows with --first {}", self.words.len())
        } else {
            String::new()
        };
        Error::new(format!("the file is cut short: {}{of} rows are complete", text::thousands(whole)))
            .hint(format!("download or copy it again{keep}"))
    }

    pub fn finish(self, format: Format, mut notes: Vec<String>) -> Result<Loaded> {
        if self.words.is_empty() {
            return Err(Error::new("there are no vectors in the file").hint("check that it was written to its end"));
        }
        if let Some(id) = self.first_repeat {
            let (rows, word) = (text::plural(self.repeats, "row"), number::excerpt(self.words.bytes(id)));
            notes.push(format!("left out {rows} whose word came earlier, such as {word}; the first is kept"));
        }
        let model = Model::new(self.words.finish(), Provenance::read_from(format.title()));
        Ok(Loaded { model: model.with_vectors(Vectors::new(self.values, self.dimensions)), notes })
    }
}

/// A model cut down to its first words. Its counts keep all their columns and their marginals.
pub(super) fn first(model: Model, wanted: Option<usize>) -> Model {
    let Some(rows) = wanted.map(|rows| rows.max(1)).filter(|&rows| rows < model.words.len()) else { return model };
    let words: Vocabulary = model.words.ids().take(rows).map(|id| model.words.bytes(id)).collect();
    let rows = words.len();
    let words = match model.words.frequencies() {
        Some(frequencies) => words.with_frequencies(frequencies[..rows].to_vec()),
        None => words,
    };
    let vectors = |all: &Arc<Vectors>| Arc::new(Vectors::new(all.rows(0..rows).into_owned(), all.dimensions()));
    let counts = |all: &Arc<Counts>| {
        let cells = SparseRows::from_rows((0..rows).map(|row| all.cells().row(row)), all.cells().width());
        let row_totals = all.row_totals()[..rows].to_vec().into();
        Counts::with_marginals(all.contexts().clone(), cells, row_totals, all.column_totals().clone(), all.kept())
    };
    Model {
        words: Arc::new(words.with_scheme(model.words.scheme())),
        vectors: model.vectors.as_ref().map(vectors),
        context_vectors: model.context_vectors.as_ref().map(vectors),
        counts: model.counts.as_ref().and_then(counts).map(Arc::new),
        ..model.clone()
    }
}
