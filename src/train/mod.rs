//! From a corpus or its counts to dense vectors.
//!
//! [`train`] is the way in for every method, and gives the same vectors for a seed on any number of threads.
//! [`Settings`] say what is wanted, and become the [`Plan`] of one family of methods once the corpus has been read.
//! [`Learner`] takes word2vec's steps one at a time.

mod driver;
mod ensemble;
mod glove;
mod keep;
mod plan;
mod random;
mod rows;
mod settings;
mod start;
pub mod svd;
#[cfg(test)]
mod tests;
mod word2vec;

use std::sync::Arc;

use driver::{Driver, Schedule, Trainer};
pub use driver::{LossPoint, Observer, TrainingSnapshot};
use glove::Glove;
pub use glove::glove_weight;
pub use keep::{Keep, KeptCounts};
pub use plan::{GlovePlan, Objective, Plan, Word2vecPlan};
use random::Stream;
pub use settings::{Descent, Factoring, Settings, SubwordSettings};
pub use start::Start;
pub use word2vec::{Learner, NOISE_POWER, SgdStep, WordScore, keep_probability, noise_distribution};
use word2vec::{Network, Word2vec};

use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
pub use crate::model::Method;
use crate::model::Model;
use crate::text;

/// What training gives.
#[derive(Clone)]
pub struct Trained {
    /// The vectors, with their provenance and whichever other parts the settings keep.
    pub model: Model,
    /// The loss through the run. The two SVDs have none.
    pub curve: Vec<LossPoint>,
}

/// Reads a corpus and trains a model on it. `observer` sees the run as it goes; `&|_| ()` watches nothing.
pub fn train(sources: &[Source], settings: &Settings, job: &Job, observer: Observer) -> Result<Trained> {
    settings.check()?;
    let corpus = Corpus::read(sources, &settings.counting, job)?;
    if let Some(start) = &settings.start {
        start.meet(corpus.words(), settings.method, job)?;
    }
    let mut trained = if settings.runs > 1 {
        ensemble::train(&corpus, settings, job, observer)?
    } else {
        train_on(&corpus, settings, job, observer)?
    };
    if let Some(start) = &settings.start {
        trained.model = start.complete(trained.model)?;
    }
    Ok(trained)
}

/// Trains once, from `settings.seed`, on a corpus that has been read with `settings.counting`.
///
/// The model has the words of the corpus and no others, even if it goes on from a model that has more.
pub fn train_on(corpus: &Corpus, settings: &Settings, job: &Job, observer: Observer) -> Result<Trained> {
    settings.check()?;
    if corpus.words().len() < 2 {
        let error = Error::new("the vocabulary has only one word, so there is nothing to learn");
        return Err(error.hint("give it more text, lower --min-count or raise --max-words"));
    }
    let run = Run { corpus, settings, job, observer };
    let mut model = corpus.model(settings.method.title());
    model.facts.method = Some(settings.method);
    let Trained { model, curve } = match settings.plan(corpus.words().len(), corpus.tokens()) {
        Plan::Word2vec(plan) => run.word2vec(model, &plan)?,
        Plan::Glove(plan) => run.glove(model, &plan)?,
        Plan::Svd(plan) => {
            let counted = model.with_counts(corpus.count(job)?);
            Trained { model: svd::factorise(&counted, &plan, job)?, curve: Vec::new() }
        }
    };
    Ok(Trained { model: settings.keep.trim(model), curve })
}

/// A run of a method that descends a gradient.
struct Run<'a> {
    corpus: &'a Corpus,
    settings: &'a Settings,
    job: &'a Job,
    observer: Observer<'a>,
}

impl Run<'_> {
    fn word2vec(&self, mut model: Model, plan: &Word2vecPlan) -> Result<Trained> {
        let corpus = self.corpus;
        // Counting comes first, so that a table too large for memory is found before the long part.
        if self.settings.keep.counts != KeptCounts::None {
            model = model.with_counts(corpus.count_what_fits(self.job)?);
        }
        let mut random = Stream::Start.of(plan.seed);
        let mut network = Network::new(corpus.words(), corpus.link().design.sides, plan, &mut random)?;
        if let Some(start) = &self.settings.start {
            network.resume(corpus.words(), start);
        }
        let mut trainer = Word2vec::new(corpus, plan, network)?;
        let schedule = trainer.schedule();
        let curve = self.driver(plan.dimensions).drive(&mut trainer)?;
        self.conclude(trainer.into_network().into_model(model), curve, schedule, plan.to_settings())
    }

    fn glove(&self, mut model: Model, plan: &GlovePlan) -> Result<Trained> {
        let counts = self.corpus.count(self.job)?;
        let square = Arc::ptr_eq(counts.contexts(), self.corpus.words());
        let mut trainer = Glove::new(counts.cells(), square, plan, self.job)?;
        if self.settings.keep.counts == KeptCounts::None {
            drop(counts);
        } else {
            model = model.with_counts(counts);
        }
        if let Some(start) = &self.settings.start {
            trainer.resume(self.corpus.words(), start, self.job)?;
        }
        let schedule = trainer.schedule();
        let curve = self.driver(plan.dimensions).drive(&mut trainer)?;
        self.conclude(trainer.into_model(model), curve, schedule, plan.to_settings())
    }

    fn driver(&self, dimensions: usize) -> Driver<'_> {
        Driver { words: self.corpus.words(), dimensions, job: self.job, observer: self.observer }
    }

    /// Checks what a run made, and writes its settings into the model.
    fn conclude(
        &self,
        mut model: Model,
        curve: Vec<LossPoint>,
        schedule: Schedule,
        settings: Vec<(&str, String)>,
    ) -> Result<Trained> {
        let last = curve.last().ok_or_else(|| self.corpus.lacks_contexts())?;
        let vectors = model.need_vectors()?;
        if !model.words.ids().all(|word| vectors.has_cosine(word)) {
            return Err(schedule.diverged(last.epoch));
        }
        for (name, value) in settings {
            model.provenance = model.provenance.with(name, value);
        }
        model.provenance = model.provenance.with("loss", text::fixed(last.loss, 4));
        Ok(Trained { model, curve })
    }
}
