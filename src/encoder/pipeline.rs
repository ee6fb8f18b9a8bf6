//! An encoder: text in, and out the vector of a word in it or of all of it.

use std::ops::Range;
use std::path::Path;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::bert::Bert;
use super::config::{Config, WEIGHTS, unsupported};
use super::feature::need_feature;
use super::hub;
use super::wordpiece::{Word, WordPiece};
use crate::analysis::models::evaluation::{BenchmarkScore, RatedPair, WordInText, score_pairs};
use crate::error::{At, Error, Result};
use crate::formats::{self, Content, Format, ReadOptions};
use crate::job::{Job, Unit};
use crate::model::{EncoderLocation, Label, WordId};
use crate::stamp::Stamp;
use crate::{buffer, math, text};

/// The most texts that go through the network together. More gain nothing, and are slower to cancel.
const BATCH: usize = 16;

/// A BERT or DistilBERT checkpoint, ready to run.
pub struct Encoder {
    tokenizer: WordPiece,
    network: Bert,
    config: Config,
    width: usize,
    /// The files that it was read from, as they were then.
    files: Vec<Stamp>,
}

/// A text as the network takes it, with the tokens whose mean is wanted.
#[derive(Clone, Debug)]
pub struct Tokens {
    ids: Vec<WordId>,
    wanted: Range<usize>,
}

/// A word in a passage, as an encoder reads it.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The passage.
    pub passage: WordInText,
    /// The pieces of the word.
    pub pieces: Vec<Label>,
    /// Whether the vocabulary cannot spell the word, so that it is read as `[UNK]`.
    pub is_unknown: bool,
    /// The passage's tokens.
    pub tokens: Tokens,
}

impl Encoder {
    /// Loads a checkpoint. One from the hub must be in the cache, since this never downloads.
    pub fn at(location: &EncoderLocation, job: &Job) -> Result<Self> {
        match location {
            EncoderLocation::Folder(folder) => Self::load(folder, job),
            EncoderLocation::Hub(name) => {
                let path = hub::cached(name)?;
                Self::load(path.parent().filter(|_| path.is_file()).unwrap_or(&path), job)
            }
        }
    }

    /// Fails if its weights have been written over since it was loaded.
    pub fn check_unchanged(&self) -> Result<()> {
        buffer::check_unchanged(&self.files)
    }

    /// Loads the checkpoint in a folder.
    pub fn load(folder: &Path, job: &Job) -> Result<Self> {
        need_feature()?;
        let config = Config::read(folder)?;
        let path = folder.join(WEIGHTS);
        let files = Vec::from_iter(Stamp::of(&path));
        let options = ReadOptions { format: Some(Format::Safetensors), ..ReadOptions::default() };
        let table = match path.is_file().then(|| formats::read(&path, &options, job)).transpose()? {
            Some(Content::Model { model, .. }) => model,
            _ => {
                return Err(unsupported(format!("an encoder's weights must be in one {WEIGHTS}"))).at(folder.display());
            }
        };
        let tokens = table.need_vectors()?;
        Ok(Self {
            tokenizer: WordPiece::read(folder, table.words.clone()).at(folder.display())?,
            network: Bert::load(&path, &config, tokens.clone()).at(path.display())?,
            width: tokens.dimensions(),
            files,
            config,
        })
    }

    /// The number of its last layer. Layer 0 is the embeddings, before any token has seen another.
    pub fn depth(&self) -> usize {
        self.config.layers
    }

    /// The layer that was asked for, if there is such a one, or else the last.
    pub fn layer(&self, wanted: Option<usize>) -> Result<usize> {
        match wanted {
            Some(layer) if layer > self.depth() => Err(Error::new(format!("there is no layer {layer}"))
                .hint(format!("this encoder has layers 0 (the embeddings) to {}", self.depth()))),
            _ => Ok(wanted.unwrap_or(self.depth())),
        }
    }

    /// The most tokens that it reads, besides the two that open and close every text.
    pub fn capacity(&self) -> usize {
        self.config.positions - 2
    }

    /// Reads a passage for its word, or fails if it is too long.
    pub fn occurrence(&self, passage: WordInText) -> Result<Occurrence> {
        let mut ids = vec![self.tokenizer.start];
        let mut wanted = None::<Range<usize>>;
        for Word { text, bytes } in self.tokenizer.spelling.words(&passage.text) {
            let first = ids.len();
            ids.extend(self.tokenizer.pieces(&text));
            if bytes.start < passage.word.end && passage.word.start < bytes.end {
                wanted = Some(wanted.map_or(first, |wanted| wanted.start)..ids.len());
            }
        }
        if ids.len() - 1 > self.capacity() {
            let length = text::thousands(ids.len() - 1);
            let most = text::thousands(self.capacity());
            return Err(Error::new(format!("it is {length} tokens long, and this encoder reads at most {most}"))
                .hint("shorten it to the part around the word"));
        }
        let wanted = wanted.ok_or_else(|| Error::new("the word has no letter that the encoder reads"))?;
        ids.push(self.tokenizer.end);
        let pieces = ids[wanted.clone()].iter().map(|&id| self.tokenizer.vocabulary.label(id)).collect();
        let is_unknown = ids[wanted.clone()].contains(&self.tokenizer.unknown);
        Ok(Occurrence { passage, pieces, is_unknown, tokens: Tokens { ids, wanted } })
    }

    /// Reads as much of a text as fits, for the mean of all its tokens, and says whether that was all of it.
    pub fn whole(&self, text: &str) -> (Tokens, bool) {
        let words = self.tokenizer.spelling.words(text);
        let mut pieces = words.iter().flat_map(|word| self.tokenizer.pieces(&word.text));
        let mut ids = vec![self.tokenizer.start];
        ids.extend(pieces.by_ref().take(self.capacity()).chain([self.tokenizer.end]));
        (Tokens { wanted: 0..ids.len(), ids }, pieces.next().is_none())
    }

    /// For each of some layers, a row for each text: the mean of its wanted tokens, at unit length. The last of the
    /// layers must be one that the encoder has.
    pub fn vectors(&self, texts: &[&Tokens], layers: Range<usize>, job: &Job) -> Result<Vec<Array2<f64>>> {
        let size = texts.len().div_ceil(rayon::current_num_threads()).clamp(1, BATCH);
        let mut all = vec![Array2::zeros((texts.len(), self.width)); layers.len()];
        let batches = texts.par_chunks(size).with_max_len(1).map(|batch| self.run(batch, layers.clone(), job));
        for (number, batch) in batches.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
            for (all, rows) in all.iter_mut().zip(batch) {
                for (row, unit) in rows.iter().enumerate() {
                    all.row_mut(number * size + row).assign(unit);
                }
            }
        }
        Ok(all)
    }

    /// The same at one layer.
    pub fn vectors_at(&self, texts: &[&Tokens], layer: usize, job: &Job) -> Result<Array2<f64>> {
        Ok(self.vectors(texts, layer..layer + 1, job)?.swap_remove(0))
    }

    /// For each of some layers, the vector of each text of one batch.
    fn run(&self, batch: &[&Tokens], layers: Range<usize>, job: &Job) -> Result<Vec<Vec<Array1<f64>>>> {
        let ids: Vec<_> = batch.iter().map(|text| &text.ids[..]).collect();
        let mut means = Vec::new();
        let mut layer = 0;
        self.network.run(&ids, layers.end - 1, job, |states| {
            if layers.contains(&layer) {
                means.push(self.means(batch, states));
            }
            layer += 1;
        })?;
        job.advance(batch.len() as u64)?;
        means.into_iter().collect::<Option<_>>().ok_or_else(|| {
            Error::new("the encoder gave a vector that is zero or not finite").hint("its weights may be damaged")
        })
    }

    /// The unit mean of each text's wanted tokens. `states` has a row for each token of the batch.
    fn means(&self, batch: &[&Tokens], states: &[f32]) -> Option<Vec<Array1<f64>>> {
        let mut rest = ArrayView2::from_shape((states.len() / self.width, self.width), states).ok()?;
        let mean = |text: &&Tokens| {
            let (own, after) = rest.split_at(Axis(0), text.ids.len());
            rest = after;
            math::unit(own.slice(s![text.wanted.clone(), ..]).mapv(f64::from).sum_axis(Axis(0)))
        };
        batch.iter().map(mean).collect()
    }

    /// Scores pairs by the cosine of their words in their passages. A pair with no passages, or one that is too
    /// long, is skipped.
    pub fn score(&self, name: &str, pairs: &[RatedPair], layer: usize, job: &Job) -> Result<BenchmarkScore> {
        let tokens = |passage: WordInText| self.occurrence(passage).ok().map(|occurrence| occurrence.tokens);
        let read = |pair: &RatedPair| {
            let [first, second] = pair.passages.clone()?;
            Some([tokens(first)?, tokens(second)?])
        };
        let read: Vec<Option<[Tokens; 2]>> = pairs.par_iter().map(read).collect();
        let texts: Vec<&Tokens> = read.iter().flatten().flatten().collect();
        job.begin(format!("encoding {name}"), Some(texts.len() as u64), Unit::Items("passages"));
        let vectors = self.vectors_at(&texts, layer, job)?;
        let mut cosines = vectors.axis_chunks_iter(Axis(0), 2).map(|pair| pair.row(0).dot(&pair.row(1)));
        // Only the pairs that could be read have a cosine.
        let mut read = read.iter();
        score_pairs(name, pairs, |_| Ok(read.next().and_then(Option::as_ref).and_then(|_| cosines.next())), job)
    }
}
