//! `train`: a corpus to dense vectors.

mod history;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use self::history::Recorder;
pub use self::history::{History, Moment};
use clap::Args;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::model::Named;
use crate::plot::{Axis, Ink, Plot, Stroke};
use crate::query::args::{CorpusArgs, ModelAnswer, OutputArgs, TrainingArgs, named};
use crate::query::{Answer, Context, Effects, Frontend, Query, Run};
use crate::report::{Report, Value};
use crate::syntax::list::List;
use crate::train::{self, Keep, KeptCounts, Method, Start, Trained, TrainingSnapshot};
use crate::{text, workspace};

/// Train vectors on a corpus
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth train novels/ -o novels.firth\n  \
    firth train wiki.txt.gz --method fasttext --dim 200 -o wiki.firth\n  \
    firth train letters/ --from novels.firth -o letters.firth\n  \
    firth train treebank.conllu --method svd --context linked --token lemma -o syntax.firth")]
pub struct TrainArgs {
    /// Where the model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
    /// What the model keeps.
    #[command(flatten)]
    #[serde(flatten)]
    pub keeping: KeepArgs,
    /// Go on from this model's vectors, by its method, and keep its other words
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,
    /// Follow these words' neighbours as it learns
    #[arg(long, value_name = "LIST")]
    pub watch: Option<List>,
    /// What to read, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub corpus: CorpusArgs,
    /// How to train.
    #[command(flatten)]
    #[serde(flatten)]
    pub training: TrainingArgs,
}

/// What a trained model keeps besides its vectors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct KeepArgs {
    /// Which counts the model keeps, for its tables [default: all]
    #[arg(long, value_parser = named::<KeptCounts>(), ignore_case = true)]
    pub counts: Option<KeptCounts>,
    /// Leave out the context vectors
    #[arg(long)]
    pub no_context_vectors: bool,
    /// Leave out the link to the text
    #[arg(long)]
    pub no_concordance: bool,
}

impl KeepArgs {
    /// The choice as training takes it.
    pub fn keep(&self) -> Keep {
        Keep {
            counts: self.counts.unwrap_or_default(),
            context_vectors: !self.no_context_vectors,
            concordance: !self.no_concordance,
        }
    }
}

/// A run of training: as far as it has come, or finished.
pub struct TrainAnswer {
    /// The method.
    pub method: Method,
    /// The loss and the watched words, through the run.
    pub history: History,
    /// The model, once it is made.
    pub made: Option<ModelAnswer>,
}

impl Run for TrainArgs {
    type Answer = TrainAnswer;

    fn run(&self, cx: &Context) -> Result<TrainAnswer> {
        let delivery = self.output.prepare(cx)?;
        let mut settings = match &self.from {
            Some(model) => self.training.settings_from(start(model, cx)?, &self.corpus, cx)?,
            None => self.training.settings(Method::Sgns, &self.corpus, cx)?,
        };
        let method = settings.method;
        settings.keep = self.keeping.keep();
        if cx.frontend != Frontend::Explorer && !delivery.holds_counts() {
            settings.keep.counts = KeptCounts::None;
        }

        let watched = self.watch.as_ref().map(|list| list.words(&cx.job)).transpose()?;
        let recorder = Mutex::new(Recorder::new(watched, cx.is_watched()));
        let observer = |checkpoint: &TrainingSnapshot| {
            // A thread that finds another at this goes back to work.
            if let Ok(mut recorder) = recorder.try_lock()
                && let Some(history) = recorder.observe(checkpoint, &cx.job)
            {
                cx.partial(TrainAnswer { method, history: history.clone(), made: None });
            }
        };
        let Trained { model, curve } = train::train(&self.corpus.sources(cx)?, &settings, &cx.job, &observer)?;
        let history = recorder.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&model, curve, &cx.job)?;

        let recipe = Self { output: OutputArgs::of_recipe(), watch: None, ..self.clone() };
        let model = Query::from(recipe).recorded_in(model, cx);
        let made = delivery.deliver(&format!("{}-{}", self.corpus.name(), method.name()), model, cx)?;
        Ok(TrainAnswer { method, history, made: Some(made) })
    }

    fn effects(&self) -> Effects {
        let network = self.from.as_deref().is_some_and(|model| workspace::ModelSpec::from(model).is_on_hub());
        Effects { network, ..self.output.effects() }
    }
}

/// The model that `--from` names: a file or sample, or else one that is open.
fn start(model: &Path, cx: &Context) -> Result<Start> {
    let open = model.to_str().filter(|_| !model.exists()).and_then(|name| cx.workspace.find(name));
    let entries = match open {
        Some(place) => vec![cx.workspace.entries()[place].clone()],
        None => workspace::open(model, &ReadOptions::default(), &cx.job)?,
    };
    let [entry] = &entries[..] else {
        let error = Error::new("this is a series, and training goes on from one model").at(model.display());
        return Err(error.hint("name the file of one period"));
    };
    Start::new(&entry.name, entry.model.clone()).map_err(|error| error.at(model.display()))
}

impl Answer for TrainAnswer {
    fn report(&self) -> Report<'_> {
        let History { curve, watched, moments, .. } = &self.history;
        let row = |place: usize| {
            let moment = &moments[place / watched.len()];
            let word = place % watched.len();
            let neighbours = Value::list(moment.neighbours[word].iter().take(5).map(|(label, _)| label));
            let [epoch, loss] = [moment.at.map(|at| at.epoch), moment.at.map(|at| at.loss)].map(Value::from);
            vec![epoch, loss, (&watched[word]).into(), neighbours]
        };
        let report = match watched.len() {
            0 => Report::default(),
            words => Report::numbered(["epoch", "loss", "word", "neighbours"], moments.len() * words, row),
        };
        let fields = self.made.iter().flat_map(ModelAnswer::fields);
        report.with_all(fields).with("method", self.method.title()).with("loss", curve.last().map(|point| point.loss))
    }

    fn plot(&self) -> Option<Plot> {
        let History { curve, epochs, .. } = &self.history;
        let last = curve.last()?;
        // A line of one place draws nothing, but holds the axis at its full length for the curve to grow across.
        let ahead = Stroke::new([[*epochs as f64, last.loss]], Ink::Faint);
        Some(Plot {
            title: format!(
                "{}: loss after {} of {}",
                self.method.title(),
                text::fixed(last.epoch, 1),
                text::plural(*epochs, "epoch")
            ),
            strokes: vec![ahead, Stroke::new(curve.iter().map(|point| [point.epoch, point.loss]), Ink::Accent)],
            axes: Some([Axis::titled("epoch"), Axis::titled("loss")]),
            ..Plot::default()
        })
    }
}
