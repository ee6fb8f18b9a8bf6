//! From a corpus or its counts to dense vectors.
//!
//! [`train`] is the way in for every method. Those that descend a gradient share one thread driver and one kind of
//! shared matrix; [`Learner`] takes word2vec's steps one at a time.

mod driver;
mod glove;
mod keep;
mod kernels;
mod learner;
mod network;
mod predictor;
mod sampling;
mod settings;
mod shared;
pub mod svd;
#[cfg(test)]
mod tests;
mod windows;

use std::sync::Arc;

use driver::{Finished, TrainingRun};
pub use driver::{LossPoint, Observer, TrainingSnapshot};
use glove::Glove;
pub use glove::glove_weight;
pub use keep::{Keep, KeptCounts};
pub use learner::{Learner, SgdStep, WordScore};
pub use sampling::{NOISE_POWER, keep_probability, noise_distribution};
pub use settings::{Descent, Factoring, Method, Plan, Settings, SubwordSettings};
use windows::Windows;

use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::{Model, Weighting};
use crate::{memory, text};

/// What training gives.
#[derive(Clone)]
pub struct Trained {
    /// The vectors, with their context vectors, provenance, link to the corpus and, if asked for, whole table of counts.
    pub model: Model,
    /// The loss through the run. The two SVDs have none.
    pub curve: Vec<LossPoint>,
}

/// Reads a corpus and trains a model on it. `observer` sees the run as it goes; `&|_| ()` watches nothing.
pub fn train(sources: &[Source], settings: &Settings, job: &Job, observer: Observer) -> Result<Trained> {
    settings.check()?;
    let corpus = Corpus::read(sources, &settings.counting, job)?;
    let method = settings.method;
    let words = corpus.words();
    let plan = settings.plan(words.len(), corpus.tokens());
    if words.len() < 2 {
        let error = Error::new("the vocabulary has only one word, so there is nothing to learn");
        return Err(error.hint("give it more text, lower --min-count or raise --max-words"));
    }
    let mut model = corpus.model(method.title());
    // Counting comes first, so that a table too large for memory is found before the long part.
    if !method.reads_windows() {
        model = model.with_counts(corpus.count(job)?);
    } else if settings.keep.counts != KeptCounts::None {
        model = model.with_counts(corpus.count_what_fits(job)?);
    }

    let run = TrainingRun { plan: &plan, words, job, observer };
    let mut random = run.random(u64::MAX / 2);
    let trained = match method {
        Method::Svd | Method::Lsa => Trained { model: factorise(&model, settings, &plan, job)?, curve: Vec::new() },
        Method::Glove => {
            let counts = model.need_counts()?;
            let glove = Glove::new(counts, Arc::ptr_eq(counts.contexts(), words), &plan, &mut random, job)?;
            model.counts.take_if(|_| settings.keep.counts == KeptCounts::None);
            let finished = run.drive(&glove, glove::PIECE)?;
            conclude(glove.into_model(model), finished, &run, &corpus)?
        }
        Method::Sgns | Method::Cbow | Method::Softmax | Method::FastText => {
            let windows = Windows::new(&corpus, &plan, &mut random)?;
            let finished = run.drive(&windows, windows::PIECE)?;
            conclude(windows.network.into_model(model), finished, &run, &corpus)?
        }
    };
    Ok(Trained { model: settings.keep.trim(trained.model), ..trained })
}

fn factorise(counted: &Model, settings: &Settings, plan: &Plan, job: &Job) -> Result<Model> {
    let usual =
        if plan.method == Method::Lsa { svd::SvdSettings::lsa } else { svd::SvdSettings::ppmi }(plan.dimensions);
    let Factoring { alpha, shift, power } = settings.factoring;
    let alpha = alpha.unwrap_or(usual.weighting.alpha);
    let shift = shift.unwrap_or(usual.weighting.shift);
    let weighting = Weighting { alpha, shift, ..usual.weighting };
    // The weighted table and its transpose, and a few blocks of vectors along each side.
    let cells = counted.need_counts()?.cells();
    let rank = plan.dimensions.min(cells.height()).min(cells.width());
    let bytes = 16 * cells.stored() + 16 * rank * (cells.height() + cells.width());
    memory::need(bytes, "the decomposition", "lower --dim, --window or --max-words")?;
    svd::factorise(counted, &svd::SvdSettings { weighting, power: power.unwrap_or(usual.power), ..usual }, job)
}

/// Checks what a run made, and writes its settings into the model.
fn conclude(
    mut model: Model,
    Finished { curve, threads }: Finished,
    run: &TrainingRun,
    corpus: &Corpus,
) -> Result<Trained> {
    let last = curve.last().ok_or_else(|| corpus.lacks_contexts())?;
    let vectors = model.need_vectors()?;
    if !model.words.ids().all(|word| vectors.has_cosine(word)) {
        return Err(run.diverged(last.epoch));
    }
    let facts = [("threads", threads.to_string()), ("loss", text::fixed(last.loss, 4))];
    for (name, value) in run.plan.to_settings().into_iter().chain(facts) {
        model.provenance = model.provenance.with(name, value);
    }
    Ok(Trained { model, curve })
}
