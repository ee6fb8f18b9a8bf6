//! `count`: a corpus to a table of co-occurrences.

use clap::Args;
use serde::Serialize;

use crate::corpus;
use crate::error::Result;
use crate::query::args::{CorpusArgs, ModelAnswer, OutputArgs};
use crate::query::{Context, Effects, Query, Run};

/// Count which words occur near which in a corpus
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth count novels/ --window 2 -o novels.firth")]
pub struct CountArgs {
    /// What to count, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub corpus: CorpusArgs,
    /// Where the table goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
}

impl Run for CountArgs {
    type Answer = ModelAnswer;

    fn run(&self, cx: &Context) -> Result<ModelAnswer> {
        let delivery = self.output.prepare(cx)?;
        let model = corpus::count(&self.corpus.sources(cx)?, &self.corpus.counting(cx)?, &cx.job)?;
        let recipe = Self { output: OutputArgs::of_recipe(), ..self.clone() };
        delivery.deliver(&self.corpus.name(), Query::from(recipe).recorded_in(model, cx), cx)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
