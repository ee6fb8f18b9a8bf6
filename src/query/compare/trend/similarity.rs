//! `similarity-trend`: the cosine of two words in each of several models.

use clap::Args;
use serde::Serialize;

use super::TrendAnswer;
use crate::analysis::compare::trend::Trend;
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{ModelsArgs, SpaceArgs};
use crate::query::words::similarity::SimilarityArgs;
use crate::query::{Context, Run};
use crate::text;

/// Follow the cosine of two words across the models, as `similarity` does when given several
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:union similarity-trend security social")]
pub struct SimilarityTrendArgs {
    /// One word
    pub a: Term,
    /// The other
    pub b: Term,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl From<&SimilarityArgs> for SimilarityTrendArgs {
    fn from(query: &SimilarityArgs) -> Self {
        Self { a: query.a.clone(), b: query.b.clone(), models: ModelsArgs::default(), space: query.space.clone() }
    }
}

impl Run for SimilarityTrendArgs {
    type Answer = TrendAnswer;

    fn run(&self, cx: &Context) -> Result<TrendAnswer> {
        let members = self.models.members(&self.space, cx)?;
        let trend = Trend::of_similarity(&members, [&self.a, &self.b], &cx.job)?;
        let title = format!("{} and {}", text::show(&self.a.text), text::show(&self.b.text));
        let summary = vec![("a", (&self.a).into()), ("b", (&self.b).into())];
        Ok(TrendAnswer {
            title,
            basis: String::new(),
            measure: "cosine",
            word_measure: None,
            members,
            trend,
            columns: Vec::new(),
            summary,
        })
    }

    fn compares_models(&self) -> bool {
        true
    }
}
