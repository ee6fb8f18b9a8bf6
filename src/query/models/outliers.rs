//! `outliers`: the rows that are furthest from their neighbours.

use clap::Args;
use serde::Serialize;

use crate::analysis::graph::outliers::{EXACT, Outlier, Outliers, Wanted};
use crate::error::Result;
use crate::model::Space;
use crate::query::args::{FilterArgs, SKIMMED_ROWS, SpaceArgs, at_least_one, describe_graph, describe_space};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::Report;
use crate::syntax::condition::Condition;
use crate::text;

/// Rank the rows that are furthest from their nearest neighbours
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth outliers\n  firth glove.txt outliers -k 100 --top 20000")]
pub struct OutliersArgs {
    /// How many rows
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which rows may be listed.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which space.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Default for OutliersArgs {
    fn default() -> Self {
        Self { k: SKIMMED_ROWS, filter: FilterArgs::default(), space: SpaceArgs::default() }
    }
}

/// The loneliest rows of a space.
pub struct OutliersAnswer {
    /// The space.
    pub space: Space,
    /// The rows.
    pub found: Outliers,
    /// What was asked.
    pub query: OutliersArgs,
}

impl Run for OutliersArgs {
    type Answer = OutliersAnswer;

    fn run(&self, cx: &Context) -> Result<OutliersAnswer> {
        let space = self.space.resolve(cx)?;
        let candidates = self.filter.candidates(space.words(), &cx.job)?;
        let found = Outliers::of(&space, Wanted::First(self.k), |id| candidates.admits(space.words(), id), &cx.job)?;
        self.filter.need_some(&found.ranked)?;
        if found.recall.is_some() && found.ranked.len() > EXACT {
            cx.job.note(format!("the first {} are exact; a later cosine may be a little low", text::thousands(EXACT)));
        }
        Ok(OutliersAnswer { space, found, query: self.clone() })
    }

    fn effects(&self) -> Effects {
        Effects::LONG
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl Answer for OutliersAnswer {
    fn report(&self) -> Report<'_> {
        let words = self.space.words();
        let row = |Outlier { id, cosine, neighbours }: &Outlier| {
            let stands_out = *cosine < self.found.fence;
            [words.label(*id).into(), (*cosine).into(), stands_out.into(), words.label(neighbours[0].0).into()]
        };
        Report::of(["word", "cosine", "below_fence", "nearest"], &self.found.ranked, row)
            .with("neighbours", self.found.ranked.first().map(|outlier| outlier.neighbours.len()))
            .with("median_cosine", self.found.median)
            .with("fence", self.found.fence)
            .with_all(describe_graph(self.found.recall))
            .with_all(describe_space(&self.space))
            .with("filter", self.query.filter.describe())
    }
}
