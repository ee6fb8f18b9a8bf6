//! Several runs of training kept as one model (Antoniak and Mimno 2018).

use super::{Keep, KeptCounts, Method, Observer, Settings, Trained, train_on};
use crate::corpus::{Bootstrap, Corpus};
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::job::Job;
use crate::model::{Model, Vectors};
use crate::{memory, text};

/// Trains `settings.runs` times, from consecutive seeds. `observer` sees the first run, whose loss curve is kept.
pub(super) fn train(corpus: &Corpus, settings: &Settings, job: &Job, observer: Observer) -> Result<Trained> {
    let bootstrap = settings.resample.then(|| Bootstrap::new(corpus)).transpose()?;
    let mut joined = JoinedRuns::new(corpus, settings)?;
    let counts = (settings.keep.counts != KeptCounts::None).then(|| corpus.count_what_fits(job)).transpose()?;
    let subject = job.subject();
    let mut train_run = |run: usize, observer: Observer| -> Result<Trained> {
        job.set_subject(format!("{subject} run {} of {}", run + 1, settings.runs).trim_start().into());
        let seed = settings.seed.wrapping_add(run as u64);
        let keep = Keep { counts: KeptCounts::None, context_vectors: false, ..settings.keep };
        let sample = bootstrap.as_ref().map(|bootstrap| bootstrap.sample(seed, job)).transpose()?;
        let text = sample.as_ref().map_or(corpus, |sample| &sample.corpus);
        let trained = train_on(text, &Settings { seed, keep, ..settings.clone() }, job, observer)?;
        joined.add(run, &trained.model, sample.as_ref().map(|sample| &sample.has_word[..]))?;
        Ok(Trained { model: Model { subwords: None, ..trained.model }, ..trained })
    };
    let Trained { mut model, curve } = train_run(0, observer)?;
    for run in 1..settings.runs {
        train_run(run, &|_| ())?;
    }
    job.set_subject(subject);

    if settings.method == Method::FastText {
        job.note("an ensemble keeps no n-grams, so it has no vector for an unknown word");
    }
    model.provenance = model.provenance.with("runs", settings.runs);
    if let Some(bootstrap) = &bootstrap {
        job.note(format!("each run drew its own sample of the {}", bootstrap.describe()));
        model.provenance = model.provenance.with("resampled", bootstrap.describe());
    }
    if let Some(counts) = counts {
        model = model.with_counts(counts);
    }
    Ok(Trained { model: settings.keep.trim(model.with_vectors(joined.finish())), curve })
}

/// Each word's unit vectors from the runs, end to end.
struct JoinedRuns {
    values: Vec<f32>,
    /// The length of one run's vectors.
    width: usize,
    runs: usize,
}

impl JoinedRuns {
    fn new(corpus: &Corpus, settings: &Settings) -> Result<Self> {
        let words = corpus.words().len();
        let width = settings.plan(words, corpus.tokens()).dimensions();
        let runs = settings.runs;
        if runs * width > limits::DIMENSIONS {
            let message = format!("the runs can have {} dimensions between them", text::thousands(limits::DIMENSIONS));
            return Err(Error::new(message).hint("lower --runs or --dim"));
        }
        memory::need(words * runs * width * size_of::<f32>(), "the ensemble", "lower --runs, --dim or --max-words")?;
        Ok(Self { values: vec![0.0; words * runs * width], width, runs })
    }

    /// Takes one run's vectors, but not those of words that its sample of the text lacked.
    fn add(&mut self, run: usize, model: &Model, has_word: Option<&[bool]>) -> Result<()> {
        let vectors = model.need_vectors()?;
        for (id, row) in model.words.ids().zip(self.values.chunks_mut(self.runs * self.width)) {
            if vectors.has_cosine(id) && has_word.is_none_or(|has_word| has_word[id.row()]) {
                let scale = vectors.inverse_norms()[id.row()];
                for (out, value) in row[run * self.width..][..self.width].iter_mut().zip(&*vectors.row(id)) {
                    *out = value * scale;
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Vectors {
        Vectors::new(self.values, self.runs * self.width).as_ensemble(self.runs).expect("each run has an equal part")
    }
}
