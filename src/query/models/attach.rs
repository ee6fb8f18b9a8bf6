//! `attach`: counts from a corpus, for a model that has only vectors.

use clap::Args;
use serde::Serialize;

use crate::corpus;
use crate::error::Result;
use crate::query::args::{CorpusArgs, ModelAnswer, OutputArgs};
use crate::query::{Context, Effects, Run};

/// Count a corpus and join the counts to the model, for its tables and concordance
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth glove.txt attach wikipedia.txt -o both.firth")]
pub struct AttachArgs {
    /// What to count, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub corpus: CorpusArgs,
    /// Where the joined model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
}

impl Run for AttachArgs {
    type Answer = ModelAnswer;

    fn run(&self, cx: &Context) -> Result<ModelAnswer> {
        let entry = cx.entry()?;
        let delivery = self.output.prepare(cx)?;
        let counted = corpus::count(&self.corpus.sources(cx)?, &self.corpus.counting(cx)?, &cx.job)?;
        let name = format!("{}+{}", entry.name, self.corpus.name());
        delivery.deliver(&name, corpus::attach(&entry.model, &counted)?, cx)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.output.prepare(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
