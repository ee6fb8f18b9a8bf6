//! `periods`: texts to a model for each period or group.

use clap::Args;
use serde::Serialize;

use crate::analysis::compare::split_half;
use crate::corpus::{self, Division, Period, WhichYear};
use crate::error::Result;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Design, Model};
use crate::query::args::{CorpusArgs, SeriesAnswer, SeriesOutputArgs, TrainingArgs, at_least_one, named};
use crate::query::models::train::KeepArgs;
use crate::query::{Context, Effects, Query, Run};
use crate::report::Value;
use crate::train::{self, Method, Settings};
use crate::workspace;

/// Train a model for each period or group of some texts, by PPMI-SVD unless told otherwise
///
/// A group is a sub-folder, or a value in a table's column. A period is a run of the years in the files' names or in
/// such a column. Up to eight different years are a period each, and more are divided into four periods with about as
/// much text in each.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth periods speeches/ --from 1790,1861,1914,1970 --noise -o series/\n  firth periods news/ --every 10 -o decades/\n  firth periods speeches.csv --by party -o parties/"
)]
pub struct PeriodsArgs {
    /// Where the models go.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: SeriesOutputArgs,
    /// Divide a table's rows by this column: into periods if it holds years or dates, and otherwise into groups
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// Which year counts, in a file's name that has two
    #[arg(long, value_parser = named::<WhichYear>(), ignore_case = true, conflicts_with = "by")]
    pub year: Option<WhichYear>,
    /// Start a period at each of these years
    #[arg(long, value_name = "YEARS", value_delimiter = ',', group = "division")]
    pub from: Vec<u32>,
    /// Make periods of this many years
    #[arg(long, value_name = "YEARS", value_parser = clap::value_parser!(u32).range(1..), group = "division")]
    pub every: Option<u32>,
    /// Make this many periods, with about as much text in each
    #[arg(long, value_name = "N", value_parser = at_least_one, group = "division")]
    pub periods: Option<usize>,
    /// Also train on two halves of each period, to measure how far words move by chance; takes twice as long
    #[arg(long)]
    pub noise: bool,
    /// What each model keeps.
    #[command(flatten)]
    #[serde(flatten)]
    pub keeping: KeepArgs,
    /// What to read, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub corpus: CorpusArgs,
    /// How to train.
    #[command(flatten)]
    #[serde(flatten)]
    pub training: TrainingArgs,
}

impl PeriodsArgs {
    fn division(&self) -> Division {
        match (self.every, self.periods) {
            (Some(years), _) => Division::Every(years),
            (_, Some(count)) => Division::Equal(count),
            _ if self.from.is_empty() => Division::Natural,
            _ => Division::From(self.from.clone()),
        }
    }

    /// The periods, and every file that they read.
    fn divide(&self, design: &Design, cx: &Context) -> Result<(Vec<Period>, Vec<Source>)> {
        let division = self.division();
        if let Some(column) = &self.by {
            let tables = self.corpus.sources(cx)?;
            return Ok((corpus::periods_by_column(&tables, column, design, &division, &cx.job)?, tables));
        }
        let periods = corpus::periods_by_path(&self.corpus.paths, workspace::texts, &division, self.year, &cx.job)?;
        let files = periods.iter().flat_map(|period| period.sources.clone()).collect();
        Ok((periods, files))
    }

    /// A period's model, and its figures for the report.
    fn train(&self, period: &Period, settings: &Settings, job: &Job) -> Result<(Model, Vec<(&'static str, Value)>)> {
        let mut settings = settings.clone();
        settings.counting.design = period.design(&settings.counting.design);
        let mut model = train::train(&period.sources, &settings, job, &|_| ())?.model;
        model.provenance = model.provenance.with(period.kind(), &period.name);
        model.facts.is_group = period.is_group;
        let dimensions = model.need_vectors()?.run_dimensions();
        let tokens = model.facts.tokens;
        let mut figures =
            vec![("dimensions", dimensions.into()), ("texts", period.amount.texts.into()), ("tokens", tokens.into())];
        if self.noise {
            let median = split_half::measure(&mut model, period, &settings, job)?;
            figures.push(("median_noise", median.into()));
        }
        Ok((model, figures))
    }
}

impl Run for PeriodsArgs {
    type Answer = SeriesAnswer;

    fn run(&self, cx: &Context) -> Result<SeriesAnswer> {
        let mut settings = self.training.settings(Method::Svd, &self.corpus, cx)?;
        settings.keep = self.keeping.keep();
        settings.check()?;
        let (periods, files) = self.divide(&settings.counting.design, cx)?;
        let delivery = self.output.prepare(periods.iter().map(|period| period.name.clone()).collect(), cx)?;
        for period in &periods {
            period.check(&settings.counting.design, &files, &cx.job).map_err(|error| error.at(&period.name))?;
        }

        // Phrases are found in all the text at once, so that a word is the same word in every model.
        settings.counting = settings.counting.with_phrases_of(&files, &cx.job)?;

        // The shortest period goes first and sets the dimensions, since only models of one length can be aligned.
        let mut order: Vec<usize> = (0..periods.len()).collect();
        order.sort_by_key(|&place| periods[place].amount.bytes);
        let mut models = Vec::new();
        for place in order {
            let period = &periods[place];
            cx.job.set_subject(format!("{} ({} of {})", period.name, models.len() + 1, periods.len()));
            let made = self.train(period, &settings, &cx.job).map_err(|error| error.at(&period.name))?;
            settings.dimensions = Some(made.0.need_vectors()?.run_dimensions());
            models.push((place, made));
        }
        cx.job.set_subject(String::new());
        corpus::merge_notes_on_reading(models.iter().map(|(_, (model, _))| &model.provenance), &cx.job);
        models.sort_by_key(|&(place, _)| place);
        let recipe = Query::from(Self { output: SeriesOutputArgs { output: Some("series".into()) }, ..self.clone() });
        let models = models.into_iter().map(|(_, (model, figures))| (recipe.recorded_in(model, cx), figures));
        delivery.deliver(models.collect(), cx)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
