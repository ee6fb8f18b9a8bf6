//! `info`: what a model is made of, where it came from, and what is wrong with it.

use clap::Args;
use serde::Serialize;

use super::args::one_of;
use super::{Answer, Context, Run};
use crate::analysis::health::{Check, Finding, Health};
use crate::error::Result;
use crate::report::{Report, Value};
use crate::workspace::Entry;

/// How many of a finding's words stand beside its count.
const EXAMPLES: usize = 5;

/// Describe the model and check its health: broken, duplicate and untrained rows, norms, hubs
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth gpt2/ info\n  firth gpt2/ info --check untrained")]
pub struct Info {
    /// List every word that fails one check
    #[arg(long, value_parser = one_of(Check::ALL), ignore_case = true)]
    pub check: Option<Check>,
}

/// A model, described.
pub struct Description {
    /// The model and its name.
    pub entry: Entry,
    /// What is known of its rows.
    pub examination: Examination,
}

/// How far a model's rows have been checked.
pub enum Examination {
    /// The checks are still running.
    Pending,
    /// By every check.
    Whole(Health),
    /// By the one that was asked for.
    One(Finding),
}

impl Run for Info {
    type Answer = Description;

    fn run(&self, cx: &Context) -> Result<Description> {
        let entry = cx.entry()?.clone();
        let examination = match self.check {
            Some(check) => Examination::One(Finding::of(&entry.model, check, &cx.job)?),
            None => {
                cx.partial(Description { entry: entry.clone(), examination: Examination::Pending });
                Examination::Whole(Health::of(&entry.model, &cx.job)?)
            }
        };
        Ok(Description { entry, examination })
    }
}

impl Description {
    /// The summary fields that say what the model is and where it came from.
    pub fn facts(&self) -> Vec<(&'static str, Value)> {
        let model = &self.entry.model;
        let parts = [
            ("vectors", model.vectors.is_some()),
            ("context vectors", model.context_vectors.is_some()),
            ("counts", model.counts.is_some()),
            ("subwords", model.subwords.is_some()),
            ("corpus", model.corpus.is_some()),
            ("encoder", model.encoder.is_some()),
        ];
        let settings = model.provenance.settings.iter().map(|(name, value)| (name, value.as_str().into()));
        vec![
            ("model", self.entry.name.as_str().into()),
            ("words", model.words.len().into()),
            ("dimensions", model.vectors.as_ref().map(|vectors| vectors.dimensions()).into()),
            ("contexts", model.counts.as_ref().map(|counts| counts.contexts().len()).into()),
            ("format", model.provenance.format.as_str().into()),
            ("parts", Value::list(parts.into_iter().filter_map(|(name, present)| present.then_some(name)))),
            ("method", model.provenance.method.as_str().into()),
            ("provenance", Value::record(settings)),
        ]
    }

    fn all_findings<'a>(&'a self, health: &'a Health) -> Report<'a> {
        let report = Report::of(["check", "count", "examples"], &health.findings, |Finding { check, words }| {
            let examples = words.iter().take(EXAMPLES).map(|&(id, _)| self.entry.model.words.label(id));
            [check.name().into(), words.len().into(), Value::list(examples)]
        });
        let geometry = health.geometry.iter().flat_map(|geometry| {
            [
                ("least_norm", geometry.norms.least.into()),
                ("median_norm", geometry.norms.median.into()),
                ("greatest_norm", geometry.norms.greatest.into()),
                ("norm_histogram", Value::list(geometry.norms.counts.iter().copied())),
                ("mean_cosine", geometry.mean_cosine.into()),
                ("top_components", Value::list(geometry.top_components.iter().copied())),
                ("rows_sampled", geometry.sampled.into()),
            ]
        });
        report.with_all(self.facts()).with_all(geometry).headlining("words").headlining("dimensions")
    }

    fn one_finding<'a>(&'a self, Finding { check, words }: &'a Finding) -> Report<'a> {
        let figure = |figure: f64| match check {
            Check::NonFinite | Check::Duplicate => Value::Count(figure),
            _ => figure.into(),
        };
        Report::of(["word", "id", check.figure()], words, move |&(id, value)| {
            [self.entry.model.words.label(id).into(), id.row().into(), figure(value)]
        })
        .with("model", self.entry.name.as_str())
        .with("check", check.name())
        .with("meaning", check.meaning())
        .with("count", words.len())
    }
}

impl Answer for Description {
    fn report(&self) -> Report<'_> {
        match &self.examination {
            Examination::Pending => Report::default().with_all(self.facts()),
            Examination::Whole(health) => self.all_findings(health),
            Examination::One(finding) => self.one_finding(finding),
        }
    }
}
