//! An encoder that is ready to run, and the running of many texts through it in batches.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::config::{WEIGHTS, unsupported};
use super::feature::need_feature;
use super::hub;
use super::network::load::load;
use super::network::{Network, Shape};
use super::piece::Frame;
use super::sentence::Pipeline;
use super::splitter::LazyTokenizer;
use super::tokenizer::Tokenizer;
use crate::buffer;
use crate::error::{At, Error, Result};
use crate::job::Job;
use crate::model::{EncoderLink, EncoderLocation, Recipe};
use crate::stamp::Stamp;

/// About how many tokens go through the network together. With fewer, more of the time goes on fetching weights
/// from memory; with more, the states outgrow the cache.
const BATCH: usize = 768;

/// A checkpoint's tokenizer and network.
pub struct Encoder {
    pub(super) tokenizer: Arc<Tokenizer>,
    pub(super) frame: Frame,
    pub(super) shape: Shape,
    network: Box<dyn Network>,
    /// Words in context need none, so a refusal waits until a whole text is embedded.
    pipeline: Result<Pipeline>,
    /// The files that it was read from, as they were then.
    files: Vec<Stamp>,
}

/// The vectors of some whole texts.
pub struct Embedded {
    /// A row for each text. A text with no token that the encoder reads has zeros.
    pub vectors: Array2<f32>,
    /// For each text, whether it was cut at the encoder's limit of length.
    pub cut: Vec<bool>,
}

/// The folder of a checkpoint. One from the hub must be in the cache, since this never downloads.
pub fn folder_of(location: &EncoderLocation) -> Result<PathBuf> {
    match location {
        EncoderLocation::Folder(folder) => Ok(folder.clone()),
        EncoderLocation::Hub(name) => {
            let path = hub::cached(name)?;
            Ok(path.parent().filter(|_| path.is_file()).unwrap_or(&path).into())
        }
    }
}

impl Encoder {
    /// Loads the encoder that a model links to, set to embed new texts as it embedded the model's.
    pub fn of(link: &EncoderLink, job: &Job) -> Result<Self> {
        let folder = folder_of(&link.checkpoint)?;
        if link.recipe != Some(Recipe::TokenMean) {
            let mut encoder = Self::load(&folder, job)?;
            if let EncoderLocation::Hub(name) = &link.checkpoint {
                encoder.pipeline = hub::need_modules(name).and(encoder.pipeline);
            }
            return Ok(encoder);
        }
        need_feature()?;
        Self::assemble(&Checkpoint::bare(&folder), Tokenizer::as_saved, job)
    }

    /// Loads the checkpoint in a folder, with all that its files declare.
    pub fn load(folder: &Path, job: &Job) -> Result<Self> {
        need_feature()?;
        let checkpoint = Checkpoint::at(folder)?;
        checkpoint.config()?.check_standard().at(folder.display())?;
        let read = if checkpoint.is_static() { Tokenizer::as_saved } else { Tokenizer::read };
        let encoder = Self::assemble(&checkpoint, read, job)?;
        Ok(Self { pipeline: encoder.pipeline.and_then(|plain| plain.following(&checkpoint)), ..encoder })
    }

    fn assemble(checkpoint: &Checkpoint, read: fn(&Path) -> Result<Tokenizer>, job: &Job) -> Result<Self> {
        let folder = &checkpoint.network;
        let config = checkpoint.config()?;
        let scattered = || {
            unsupported(format!("an encoder's weights must be in one {WEIGHTS} or pytorch_model.bin"))
                .at(folder.display())
        };
        let weights = checkpoint.weights().ok_or_else(scattered)?;
        let files = Vec::from_iter(Stamp::of(&weights));
        let (tokenizer, network) = rayon::join(|| read(folder), || load(&weights, &config, job));
        let tokenizer = Arc::new(tokenizer?);
        let network = network.at(weights.display())?;
        let shape = network.shape();
        let frame = if checkpoint.is_static() { Frame::default() } else { tokenizer.frame()? };
        if shape.positions <= frame.size() {
            return Err(unsupported("the network has no room for a token").at(folder.display()));
        }
        let pipeline = Ok(Pipeline::token_mean(&tokenizer, &frame, shape));
        Ok(Self { tokenizer, frame, shape, network, pipeline, files })
    }

    /// Fails if its weights have been written over since it was loaded.
    pub fn check_unchanged(&self) -> Result<()> {
        buffer::check_unchanged(&self.files)
    }

    /// What cuts its texts into tokens.
    pub fn splitter(&self) -> LazyTokenizer {
        LazyTokenizer::loaded(self.tokenizer.clone())
    }

    /// The number of its last layer. Layer 0 is the embeddings, which are all that a static model has.
    pub fn depth(&self) -> usize {
        self.shape.depth
    }

    /// The layer that was asked for, if there is such a one, or else the last.
    pub fn layer(&self, wanted: Option<usize>) -> Result<usize> {
        match wanted {
            Some(layer) if layer > self.depth() => Err(Error::new(format!("there is no layer {layer}"))
                .hint(format!("this encoder has layers 0 (the embeddings) to {}", self.depth()))),
            _ => Ok(wanted.unwrap_or(self.depth())),
        }
    }

    /// How it embeds a whole text: its prompts, its limit of length and its dimensions. Or else why it cannot.
    pub fn pipeline(&self) -> Result<&Pipeline> {
        self.pipeline.as_ref().map_err(Clone::clone)
    }

    /// The vectors of some texts, each after a prompt: for documents or for queries, that of the
    /// [pipeline](Self::pipeline). The job advances by one for each text.
    pub fn embed(&self, texts: &[impl AsRef<str> + Sync], prompt: &str, job: &Job) -> Result<Embedded> {
        self.embed_strs(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>(), prompt, job)
    }

    fn embed_strs(&self, texts: &[&str], prompt: &str, job: &Job) -> Result<Embedded> {
        let pipeline = self.pipeline()?;
        let skipped = pipeline.skipped(prompt)?;
        let read = |text: &&str| job.check().and_then(|()| pipeline.read(prompt, text));
        let (ids, cut): (Vec<_>, Vec<_>) = texts.par_iter().map(read).collect::<Result<_>>()?;
        let ids: Vec<&[u32]> = ids.iter().map(Vec::as_slice).collect();
        let rows = self.run(&ids, self.depth()..=self.depth(), job, |_, states| pipeline.vector(states, skipped))?;
        let mut vectors = Array2::zeros((texts.len(), pipeline.dimensions()));
        for (mut vector, row) in vectors.outer_iter_mut().zip(&rows) {
            vector.assign(&ndarray::aview1(&row[0]));
        }
        if !vectors.iter().all(|value: &f32| value.is_finite()) {
            return Err(damaged());
        }
        Ok(Embedded { vectors, cut })
    }

    /// For each text, what `pool` makes of it at each of some layers, given its place and the states of its tokens.
    pub(super) fn run<T: Send>(
        &self,
        texts: &[&[u32]],
        layers: RangeInclusive<usize>,
        job: &Job,
        pool: impl Fn(usize, ArrayView2<f32>) -> T + Sync,
    ) -> Result<Vec<Vec<T>>> {
        if let Some(&id) = texts.iter().copied().flatten().find(|&&id| id as usize >= self.shape.tokens) {
            let token = self.tokenizer.label(id).stored;
            return Err(Error::new(format!(
                "the tokenizer gives {token} the id {id}, for which the network has no row"
            ))
            .hint("use the tokenizer that the checkpoint was saved with"));
        }
        let run = |batch: Range<usize>| {
            let mut pooled: Vec<Vec<T>> = batch.clone().map(|_| Vec::new()).collect();
            let mut layer = 0;
            self.network.run(&texts[batch.clone()], *layers.end(), job, &mut |states| {
                let width = self.shape.width;
                if layers.contains(&layer)
                    && let Ok(mut rest) = ArrayView2::from_shape((states.len() / width, width), states)
                {
                    for (place, pooled) in batch.clone().zip(&mut pooled) {
                        let own;
                        (own, rest) = rest.split_at(Axis(0), texts[place].len());
                        pooled.push(pool(place, own));
                    }
                }
                layer += 1;
            })?;
            job.advance(batch.len() as u64)?;
            Ok(pooled)
        };
        let batches = batches(texts, rayon::current_num_threads()).into_par_iter().with_max_len(1);
        Ok(batches.map(run).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

/// Cuts texts into runs of about as many tokens each, and as many runs for every thread.
fn batches(texts: &[&[u32]], threads: usize) -> Vec<Range<usize>> {
    let total: usize = texts.iter().map(|text| text.len()).sum();
    let count = total.div_ceil(BATCH).max(1).next_multiple_of(threads);
    let mut batches = Vec::new();
    let mut first = 0;
    let mut tokens = 0;
    for (text, end) in texts.iter().zip(1..) {
        tokens += text.len();
        if tokens * count >= (batches.len() + 1) * total || end == texts.len() {
            batches.push(first..end);
            first = end;
        }
    }
    batches
}

pub(super) fn damaged() -> Error {
    Error::new("the encoder gave a vector that is zero or not finite").hint("its weights may be damaged")
}
