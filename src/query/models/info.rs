//! `info`: what a model is made of, where it came from, and what is wrong with it.

use clap::Args;
use serde::Serialize;

use crate::analysis::graph;
use crate::analysis::models::columns::ValueCounts;
use crate::analysis::models::health::{Check, Finding, Health};
use crate::error::Result;
use crate::formats::UNTIED_HEAD;
use crate::job::Job;
use crate::math::graph::pairs::QUICK;
use crate::model::{Column, Label, Space, Vocabulary, WordId};
use crate::query::args::one_of;
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::text;
use crate::workspace::Entry;

/// How many of a finding's words stand beside its count.
const EXAMPLES: usize = 5;

/// How many of a column's texts are counted one by one.
const COMMONEST: usize = 6;

/// The most multiplications that the shell waits for a graph: a fraction of a second. The explorer shows the other
/// findings meanwhile, and so waits for any exact graph.
const BRIEF: f64 = QUICK / 20.0;

/// Describe the model and check its health
///
/// The checks are for broken, duplicate and untrained rows, for norms and for hubs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth gpt2/ info\n  firth gpt2/ info --check untrained\n  firth ckpt-*/ info --fail-on zero,non-finite"
)]
pub struct InfoArgs {
    /// List every word that fails one check
    #[arg(long, value_parser = one_of(Check::ALL), ignore_case = true)]
    pub check: Option<Check>,
    /// Exit with status 1 if any of these checks finds a word
    #[arg(long, value_name = "CHECKS", value_parser = one_of(Check::ALL), ignore_case = true, value_delimiter = ',')]
    pub fail_on: Vec<Check>,
}

/// A model, described.
pub struct InfoAnswer {
    /// The model and its name.
    pub entry: Entry,
    /// What is known of its rows.
    pub examination: HealthStatus,
    /// The checks of `--fail-on` that found a word.
    pub failed: Vec<Check>,
    /// The commonest values of each column but the text.
    pub columns: Vec<ValueCounts>,
}

/// How far a model's rows have been checked.
pub enum HealthStatus {
    /// The checks are still running.
    Pending,
    /// By every check.
    Whole(Health),
    /// By the one that was asked for.
    One(Finding),
}

impl Run for InfoArgs {
    type Answer = InfoAnswer;

    fn run(&self, cx: &Context) -> Result<InfoAnswer> {
        let entry = cx.entry()?.clone();
        entry.model.verify()?;
        let columns = if self.check.is_none() { count_columns(&entry.model.words, &cx.job)? } else { Vec::new() };
        let noun = entry.model.words.noun();
        let examination = match self.check {
            Some(check) => HealthStatus::One(Finding::of(&entry.model, check, &cx.job)?),
            None => {
                let show = |examination| {
                    cx.partial(InfoAnswer {
                        entry: entry.clone(),
                        examination,
                        failed: Vec::new(),
                        columns: columns.clone(),
                    });
                };
                HealthStatus::Whole(self.examine(&entry, cx, show)?)
            }
        };
        let findings = match &examination {
            HealthStatus::Pending => &[],
            HealthStatus::Whole(health) => &health.findings[..],
            HealthStatus::One(finding) => std::slice::from_ref(finding),
        };
        let mut failed = Vec::new();
        for &check in Check::ALL.iter().filter(|check| self.fail_on.contains(check)) {
            let count = match findings.iter().find(|finding| finding.check == check) {
                Some(finding) => finding.words.len(),
                None => Finding::of(&entry.model, check, &cx.job)?.words.len(),
            };
            if count > 0 {
                cx.job.note(format!("{} fails the check {}: {}", entry.name, check.name(), text::plural(count, noun)));
                failed.push(check);
            }
        }
        let repeated = entry.model.words.repeated().len();
        if repeated > 0 && findings.iter().any(|finding| finding.check == Check::Duplicate) {
            cx.job.note(format!("the duplicates include {} that the file repeats", text::plural(repeated, noun)));
        }
        if let Some(head) = entry.model.provenance.setting(UNTIED_HEAD) {
            let name = &entry.name;
            cx.job.note(format!("{name} has an untied output head, which was not checked: MODEL#{head} opens it"));
        }
        Ok(InfoAnswer { entry, examination, failed, columns })
    }
}

fn count_columns(words: &Vocabulary, job: &Job) -> Result<Vec<ValueCounts>> {
    let Some(records) = words.records() else { return Ok(Vec::new()) };
    let rows: Vec<WordId> = words.ids().collect();
    records.other_columns().map(|column| ValueCounts::of(column, &rows, COMMONEST, job)).collect()
}

impl InfoArgs {
    /// Makes every check, but those that were not asked for and would have to wait long for a graph.
    fn examine(&self, entry: &Entry, cx: &Context, show: impl Fn(HealthStatus)) -> Result<Health> {
        show(HealthStatus::Pending);
        let mut health = Health::of(&entry.model, &cx.job)?;
        if health.unmade.is_empty() {
            return Ok(health);
        }
        let patience = if cx.is_watched() { QUICK } else { BRIEF };
        if self.fail_on.iter().any(|check| check.needs_graph()) || graph::is_within(&Space::of(&entry.model)?, patience)
        {
            show(HealthStatus::Whole(health.clone()));
            health.complete(&entry.model, &cx.job)?;
        } else if !cx.is_watched() {
            cx.job.note("near-copies and outliers take longer to find: run `duplicates` or `outliers`");
        }
        Ok(health)
    }
}

impl InfoAnswer {
    /// The name of the field that has the number of rows.
    fn size_field(&self) -> &'static str {
        if self.entry.model.words.is_collection() { "rows" } else { "words" }
    }

    /// The fields that only a model with columns has.
    fn column_facts(&self) -> Vec<(&'static str, Value)> {
        let words = &self.entry.model.words;
        let Some(records) = words.records() else { return Vec::new() };
        let tally = |counts: &ValueCounts| (counts.column.name().to_owned(), Value::Tally(counts.tally(words.len())));
        vec![
            ("id_column", words.is_collection().then(|| records.id_name()).into()),
            ("text_column", records.text_column().map(Column::name).into()),
            ("columns", Value::record(self.columns.iter().map(tally))),
        ]
    }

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
        let mut facts = vec![
            ("model", self.entry.name.as_str().into()),
            (self.size_field(), model.words.len().into()),
            ("dimensions", model.vectors.as_ref().map(|vectors| vectors.dimensions()).into()),
            ("contexts", model.counts.as_ref().map(|counts| counts.contexts().len()).into()),
            ("format", model.provenance.format.as_str().into()),
            ("parts", Value::list(parts.into_iter().filter_map(|(name, present)| present.then_some(name)))),
            ("method", model.provenance.method.as_str().into()),
            ("provenance", Value::record(settings)),
        ];
        facts.extend(self.column_facts());
        facts
    }

    fn all_findings<'a>(&'a self, health: &'a Health) -> Report<'a> {
        let checks = health.checks();
        let report = Report::numbered(["check", "count", "examples"], checks.len(), move |row| {
            let (check, finding) = checks[row];
            let words = finding.map(|finding| &finding.words[..]);
            let all = &self.entry.model.words;
            let example = |id| if all.is_collection() { Label::from(&all.term(id)) } else { all.label(id) };
            let examples = words.unwrap_or_default().iter().take(EXAMPLES).map(|&(id, _)| example(id));
            vec![check.name().into(), words.map(<[_]>::len).into(), Value::list(examples)]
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
        let report = report.with_all(self.facts()).with("methods", self.entry.model.methods_paragraph());
        report.with_all(geometry).headlining(self.size_field()).headlining("dimensions")
    }

    fn one_finding<'a>(&'a self, Finding { check, words }: &'a Finding) -> Report<'a> {
        let figure = |figure: f64| match check {
            Check::NonFinite | Check::Duplicate => Value::Count(figure),
            _ => figure.into(),
        };
        Report::of(["word", "id", check.figure()], words, move |&(id, value)| {
            let label = self.entry.model.words.label(id);
            let key = label.record.as_ref().filter(|_| label.is_row()).map(|record| record.key.as_str().into());
            [label.into(), key.unwrap_or(Value::Integer(id.0.into())), figure(value)]
        })
        .with("model", self.entry.name.as_str())
        .with("check", check.name())
        .with("meaning", check.meaning())
        .with("count", words.len())
    }
}

impl Answer for InfoAnswer {
    fn report(&self) -> Report<'_> {
        match &self.examination {
            HealthStatus::Pending => Report::default().with_all(self.facts()),
            HealthStatus::Whole(health) => self.all_findings(health),
            HealthStatus::One(finding) => self.one_finding(finding),
        }
    }
}
