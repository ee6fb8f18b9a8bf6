//! `bias-trend`: how a list of words leans along a direction in each of several models.

use clap::Args;
use serde::Serialize;

use super::TrendAnswer;
use crate::analysis::bias::direction;
use crate::analysis::compare::trend::Trend;
use crate::error::Result;
use crate::query::args::{AuditArgs, FilterArgs, ModelsArgs, SpaceArgs};
use crate::query::bias::project::BiasArgs;
use crate::query::{Context, Run};
use crate::report::Value;
use crate::text;

/// Follow the lean of some words across the models, as `bias` does when given several
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth decades/ bias-trend\n  firth sample:union bias-trend --pairs war:peace --words army,navy,forces,military"
)]
pub struct BiasTrendArgs {
    /// The direction and the words.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl BiasTrendArgs {
    /// The trend of what a `bias` query shows in one model, unless it picks its words from that model.
    pub fn of(query: &BiasArgs) -> Option<Self> {
        let audited = AuditArgs { pairs: query.pairs.clone(), words: query.words.clone() };
        let space = query.space.clone();
        (!query.extremes && query.filter == FilterArgs::default()).then_some(Self {
            audited,
            models: ModelsArgs::default(),
            space,
        })
    }
}

impl Run for BiasTrendArgs {
    type Answer = TrendAnswer;

    fn run(&self, cx: &Context) -> Result<TrendAnswer> {
        let members = self.models.members(&self.space, cx)?;
        let job = &cx.job;
        let (trend, directions) =
            Trend::of_bias(&members, &self.audited.pairs.pairs(job)?, &self.audited.words.words(job)?, job)?;
        let [positive, negative] = directions[directions.len() - 1].poles();
        let direct_bias = |model: usize| -> Value {
            direction::direct_bias(trend.words.iter().map(|word| word.figures[model])).into()
        };
        let columns = vec![
            ("direct_bias", (0..members.len()).map(direct_bias).collect()),
            ("explained_variance", directions.iter().map(|direction| direction.explained_variance().into()).collect()),
        ];
        let pairs: Vec<_> =
            directions[0].pairs.iter().map(|[a, b]| format!("{}:{}", a.label.shown, b.label.shown)).collect();
        let summary = vec![
            ("positive", positive.into()),
            ("negative", negative.into()),
            ("pairs", pairs.len().into()),
            ("pairs_used", Value::list(pairs.iter().map(String::as_str))),
        ];
        let words: Vec<_> = trend.words.iter().map(|word| word.label.shown.clone()).collect();
        let named = |items: &[String], noun| {
            format!("{}: {}", text::plural(items.len(), noun), text::truncate(&items.join(", "), 80))
        };
        let basis = format!("{} · {}", named(&words, "word"), named(&pairs, "pair"));
        if let Some(caution) = &trend.caution {
            job.note(caution);
        }
        let what = self.audited.words.title();
        let title = format!("{what}: {} (-) to {} (+)", negative.shown, positive.shown);
        Ok(TrendAnswer {
            title,
            basis,
            measure: "mean_projection",
            word_measure: None,
            members,
            trend,
            columns,
            summary,
        })
    }

    fn compares_models(&self) -> bool {
        true
    }
}
