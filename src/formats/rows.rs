//! Words and their vectors, gathered into a model. Every reader of vectors ends here.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::limits;
use super::options::ReadOptions;
use super::reading::Loaded;
use super::text::number;
use super::vocab::scheme::scheme_of;
use crate::buffer::Pages;
use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::model::{Model, Provenance, Storage, Vectors, VocabularyBuilder, WordId};
use crate::text;

/// A table of vectors that grows as rows arrive, and never by what a header claims.
pub struct Rows {
    words: VocabularyBuilder,
    values: Pages<f32>,
    dimensions: usize,
    wanted: usize,
    repeats: usize,
    /// How many rows each repeated word has had.
    repeated: BTreeMap<WordId, usize>,
}

impl Rows {
    pub fn new(dimensions: usize, options: &ReadOptions) -> Result<Self> {
        Ok(Self {
            words: VocabularyBuilder::default(),
            values: Pages::default(),
            dimensions: limits::dimensions(dimensions as u64)?,
            wanted: options.wanted(),
            repeats: 0,
            repeated: BTreeMap::new(),
        })
    }

    /// A row for each word, made by `vector` on all cores. `done` is told of each run of rows that is finished.
    pub fn computed(
        words: &[Vec<u8>],
        dimensions: usize,
        job: &Job,
        vector: impl Fn(usize, &mut [f32]) + Sync,
        done: impl Fn(Range<usize>) + Sync,
    ) -> Result<Self> {
        let mut rows = Self::new(dimensions, &ReadOptions::default())?;
        let mut kept = Vec::new();
        for (row, word) in words.iter().enumerate() {
            if rows.admit(word)? {
                kept.push(row);
            }
        }
        job.begin("reading vectors", Some(kept.len() as u64), Unit::Items("rows"));
        let run = (1 << 20) / dimensions;
        let runs =
            rows.values.grow(kept.len() * dimensions)?.par_chunks_mut(run * dimensions).zip(kept.par_chunks(run));
        runs.try_for_each(|(values, kept)| {
            for (out, &row) in values.chunks_mut(dimensions).zip(kept) {
                vector(row, out);
            }
            done(kept[0]..kept[kept.len() - 1] + 1);
            job.advance(kept.len() as u64)
        })?;
        Ok(rows)
    }

    /// Adds a row, unless its word has one already.
    pub fn push(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        if self.admit(word)? {
            self.values.grow(self.dimensions)?.copy_from_slice(vector);
        }
        Ok(())
    }

    /// Adds a word, and says whether it is new.
    fn admit(&mut self, word: &[u8]) -> Result<bool> {
        if word.len() > limits::WORD_BYTES {
            return Err(limits::word_too_long());
        }
        if self.words.len() == limits::WORDS {
            return Err(Error::new("there are too many words").hint("read some of them with --first N"));
        }
        let (id, is_new) = self.words.insert(word);
        if !is_new {
            self.repeats += 1;
            *self.repeated.entry(id).or_insert(1) += 1;
        }
        Ok(is_new)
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
        let promised = text::thousands(promised);
        let seen = text::thousands(self.seen());
        Some(format!("the header says {promised} rows, but the file has {seen}{advice}"))
    }

    /// The error for a file that ends in the middle of a row.
    pub fn cut_short(&self, promised: Option<u64>) -> Error {
        cut_short(self.seen(), self.words.len(), promised)
    }

    /// The model, as read from the format with this title.
    pub fn finish(self, title: &str, mut notes: Vec<String>) -> Result<Loaded> {
        if self.words.is_empty() {
            return Err(Error::new("there are no vectors in the file").hint("check that it was written to its end"));
        }
        if let Some(&id) = self.repeated.keys().next() {
            let rows = text::plural(self.repeats, "row");
            let word = number::excerpt(self.words.bytes(id));
            if self.repeats > self.words.len() {
                return Err(Error::new(format!("most labels are repeated, such as {word}, so {rows} would be lost"))
                    .hint("each row needs its own label; if another column or field has them, name it with --member"));
            }
            notes.push(format!("left out {rows} whose word came earlier, such as {word}; the first is kept"));
        }
        let words = self.words.finish().with_repeated(self.repeated.into_iter().collect());
        let scheme = scheme_of(&words);
        let model = Model::new(words.with_scheme(scheme), Provenance::read_from(title));
        Ok(Loaded { model: model.with_vectors(Vectors::new(Storage::F32(self.values.into()), self.dimensions)), notes })
    }
}

/// The error for a file that ends in the middle of a row, after some whole ones of which some were kept.
pub fn cut_short(whole: usize, kept: usize, promised: Option<u64>) -> Error {
    let of = promised.map(|promised| format!(" of {}", text::thousands(promised))).unwrap_or_default();
    let keep = if kept > 0 { format!(", or read the complete rows with --first {kept}") } else { String::new() };
    Error::new(format!("the file is cut short: {}{of} rows are complete", text::thousands(whole)))
        .hint(format!("download or copy it again{keep}"))
}

/// A model cut down to its first words.
pub(super) fn first(model: Model, wanted: Option<usize>) -> Result<Model> {
    match wanted.map(|rows| rows.max(1)).filter(|&rows| rows < model.words.len()) {
        Some(rows) => model.select(&model.words.ids().take(rows).collect::<Vec<_>>()),
        None => Ok(model),
    }
}
