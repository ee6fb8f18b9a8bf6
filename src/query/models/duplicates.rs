//! `duplicates`: groups of near-copies.

use clap::Args;
use serde::Serialize;

use crate::analysis::graph::duplicates::{Duplicates, NearCopy, USUAL_THRESHOLD};
use crate::error::Result;
use crate::model::Space;
use crate::query::args::{FilterArgs, SpaceArgs, above_zero_up_to, describe_graph, describe_space};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;

/// Find groups of near-copies: rows that are joined by a high cosine
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth glove.txt duplicates\n  firth gpt2/ duplicates --above 0.99 --format csv")]
pub struct DuplicatesArgs {
    /// The least cosine that joins two rows
    #[arg(long, value_name = "COSINE", default_value_t = USUAL_THRESHOLD, value_parser = above_zero_up_to(1.0))]
    pub above: f64,
    /// Which rows are compared.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which space.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Default for DuplicatesArgs {
    fn default() -> Self {
        Self { above: USUAL_THRESHOLD, filter: FilterArgs::default(), space: SpaceArgs::default() }
    }
}

/// The near-copies in a space.
pub struct DuplicatesAnswer {
    /// The space.
    pub space: Space,
    /// The groups.
    pub found: Duplicates,
    /// What was asked.
    pub query: DuplicatesArgs,
}

impl Run for DuplicatesArgs {
    type Answer = DuplicatesAnswer;

    fn run(&self, cx: &Context) -> Result<DuplicatesAnswer> {
        let space = self.space.resolve(cx)?;
        let ids = self.filter.rows(space.words(), &cx.job)?;
        let found = Duplicates::among(&space, &ids, self.above, &cx.job)?;
        if found.members.is_empty() {
            cx.job.note(format!("no two rows have a cosine of {} or more", self.above));
        }
        Ok(DuplicatesAnswer { space, found, query: self.clone() })
    }

    fn effects(&self) -> Effects {
        Effects::LONG
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl Answer for DuplicatesAnswer {
    fn report(&self) -> Report<'_> {
        let words = self.space.words();
        let row = |&NearCopy { group, id, nearest, cosine }: &NearCopy| {
            [(group + 1).into(), words.label(id).into(), cosine.into(), words.label(nearest).into()]
        };
        Report::of(["group", "word", "cosine", "nearest"], &self.found.members, row)
            .with("above", Value::Count(self.query.above))
            .with("groups", self.found.sizes.len())
            .with("words", self.found.members.len())
            .with_all(describe_graph(self.found.recall))
            .with_all(describe_space(&self.space))
            .with("filter", self.query.filter.describe())
    }
}
