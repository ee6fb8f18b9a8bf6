//! The options that choose a space: dense vectors or weighted count rows.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::{above_zero_up_to, one_of};
use crate::analysis::lookup::Found;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Model, Space, SpaceChoice, VectorSet, Weight, Weighting};
use crate::query::Context;
use crate::report::Value;
use crate::syntax::list::List;

/// How to weight counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct WeightArgs {
    /// Use the counts, weighted in this way [default for counts: ppmi]
    #[arg(long, value_parser = one_of(&Weight::ALL), ignore_case = true, help_heading = "Space")]
    pub weight: Option<Weight>,
    /// For PMI, raise context counts to this power [default: 1]
    #[arg(long, value_parser = above_zero_up_to(4.0), help_heading = "Space")]
    pub alpha: Option<f64>,
    /// For PMI, subtract the logarithm of this [default: 1]
    #[arg(long, value_name = "K", value_parser = above_zero_up_to(1e9), help_heading = "Space")]
    pub shift: Option<f64>,
}

impl WeightArgs {
    /// The weighting, with defaults for what was not given.
    pub fn weighting(&self) -> Weighting {
        let plain = Weighting::from(self.weight.unwrap_or_default());
        Weighting { alpha: self.alpha.unwrap_or(plain.alpha), shift: self.shift.unwrap_or(plain.shift), ..plain }
    }

    /// The summary fields that say how a weighting's numbers were made.
    pub fn describe(weighting: Weighting) -> Vec<(&'static str, Value)> {
        let mut fields = vec![("weight", weighting.weight.name().into())];
        if weighting.weight.is_pmi() {
            let alpha = Value::Count(weighting.alpha);
            let shift = Value::Count(weighting.shift);
            fields.extend([("log_base", 2usize.into()), ("alpha", alpha), ("shift", shift)]);
        } else if weighting.weight == Weight::Tfidf {
            fields.push(("log_base", 10usize.into()));
        }
        fields
    }
}

/// Which rows of a model to work on. With none of these, its dense vectors if it has any, and otherwise PPMI rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct SpaceArgs {
    /// Any of these chooses the count rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub weights: WeightArgs,
    /// Use the counts, in these contexts only
    #[arg(long, value_name = "LIST", help_heading = "Space")]
    pub cols: Option<List>,
    /// Which of a trained model's vectors to use [default: target; for GloVe, sum]
    #[arg(long, value_parser = one_of(&VECTOR_SETS), ignore_case = true, help_heading = "Space")]
    #[arg(conflicts_with_all = ["weight", "alpha", "shift", "cols"])]
    pub vectors: Option<VectorSet>,
}

const VECTOR_SETS: [VectorSet; 3] = [VectorSet::Target, VectorSet::Context, VectorSet::Sum];

impl SpaceArgs {
    /// The chosen space of the current model.
    pub fn resolve(&self, cx: &Context) -> Result<Space> {
        self.of(cx.model()?, &cx.job)
    }

    /// The chosen space of a model.
    pub fn of(&self, model: &Arc<Model>, job: &Job) -> Result<Space> {
        let space = if *self == Self::default() {
            Space::of(model)?
        } else if let Some(set) = self.vectors {
            Space::new(model, SpaceChoice::Dense(set))?
        } else {
            let contexts = model.need_counts()?.contexts();
            let find =
                |list: &List| Found::in_vocabulary(contexts, &list.words(job)?, "columns", job).need_some("columns");
            let columns = self.cols.as_ref().map(find).transpose()?.map(|found| found.ids);
            Space::new(model, SpaceChoice::Counts { weighting: self.weights.weighting(), columns })?
        };
        if space.is_approximate() {
            job.note("approximate: this model keeps only the strongest cells of its counts");
        }
        if self.weights.weight == Some(Weight::Pmi) {
            job.note("in a row of PMI, a zero count is taken as 0, not -∞");
        }
        Ok(space)
    }

    /// The next of the spaces that a model has, for a key that steps through them.
    #[must_use]
    pub fn next(&self, model: &Model) -> Self {
        let dense = |set| Self { vectors: Some(set), ..Self::default() };
        let counted =
            |weight| Self { weights: WeightArgs { weight: Some(weight), ..WeightArgs::default() }, ..Self::default() };
        let mut all = vec![Self::default()];
        if model.counts.is_some() {
            all.extend(
                model.vectors.is_some().then(|| counted(Weight::Ppmi)).into_iter().chain([counted(Weight::Count)]),
            );
        }
        if model.context_vectors.is_some() {
            all.extend([dense(VectorSet::Context), dense(VectorSet::Sum)]);
        }
        all.iter().skip_while(|&space| space != self).nth(1).cloned().unwrap_or_default()
    }
}

/// The summary fields that say which space an answer is from.
pub fn describe_space(space: &Space) -> Vec<(&'static str, Value)> {
    let mut fields = vec![("space", name_space(space).into())];
    if let SpaceChoice::Counts { weighting, .. } = space.choice() {
        fields.extend(WeightArgs::describe(*weighting));
    }
    fields
}

/// The summary fields that say how good the graph of neighbours behind an answer is, from its recall.
pub fn describe_graph(recall: Option<f64>) -> [(&'static str, Value); 2] {
    [("graph", if recall.is_some() { "approximate" } else { "exact" }.into()), ("recall", recall.into())]
}

/// A space in a few words: "vectors", "PPMI rows".
pub fn name_space(space: &Space) -> String {
    match space.choice() {
        SpaceChoice::Dense(VectorSet::Usual) => match space.dense().map_or(1, |vectors| vectors.run_count()) {
            1 => "vectors".into(),
            runs => format!("vectors of {runs} runs"),
        },
        SpaceChoice::Dense(VectorSet::Target) => "target vectors".into(),
        SpaceChoice::Dense(VectorSet::Context) => "context vectors".into(),
        SpaceChoice::Dense(VectorSet::Sum) => "target + context vectors".into(),
        SpaceChoice::Counts { weighting, columns: None } => format!("{} rows", weighting.weight),
        SpaceChoice::Counts { weighting, columns: Some(columns) } => {
            format!("{} rows in {}", weighting.weight, crate::text::plural(columns.len(), "column"))
        }
    }
}
