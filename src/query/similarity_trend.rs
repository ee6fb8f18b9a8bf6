//! `similarity-trend`: the cosine of two words in each of several models.

use clap::Args;
use serde::Serialize;

use super::args::{Models, SpaceArgs};
use super::similarity::Similarity;
use super::trend::Line;
use super::{Context, Run};
use crate::analysis::comparison::trend::Trend;
use crate::error::Result;
use crate::model::Term;
use crate::text;

/// Follow the cosine of two words across the models, as `similarity` does when given several
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:union similarity-trend security social")]
pub struct SimilarityTrend {
    /// One word
    pub a: Term,
    /// The other
    pub b: Term,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: Models,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl From<&Similarity> for SimilarityTrend {
    fn from(query: &Similarity) -> Self {
        Self { a: query.a.clone(), b: query.b.clone(), models: Models::default(), space: query.space.clone() }
    }
}

impl Run for SimilarityTrend {
    type Answer = Line;

    fn run(&self, cx: &Context) -> Result<Line> {
        let members = self.models.members(&self.space, cx)?;
        let trend = Trend::of_similarity(&members, [&self.a, &self.b], &cx.job)?;
        let title = format!("{} and {}", text::show(&self.a.text), text::show(&self.b.text));
        let summary = vec![("a", (&self.a).into()), ("b", (&self.b).into())];
        Ok(Line {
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
