//! `align`: each model turned to lie over the one before it.

use clap::Args;
use serde::Serialize;

use crate::analysis::compare::alignment::Alignment;
use crate::error::Result;
use crate::query::args::{ModelsArgs, SeriesAnswer, SeriesOutputArgs, SpaceArgs};
use crate::query::{Context, Effects, Run};

/// Rotate each model onto the one before it, so that vectors can be compared across them
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth decades/ align -o aligned/")]
pub struct AlignArgs {
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Where the aligned models go.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: SeriesOutputArgs,
}

impl Run for AlignArgs {
    type Answer = SeriesAnswer;

    fn run(&self, cx: &Context) -> Result<SeriesAnswer> {
        let members = self.models.members(&SpaceArgs::default(), cx)?;
        let delivery =
            self.output.prepare(members.iter().map(|member| format!("{}-aligned", member.name)).collect(), cx)?;
        let alignments = Alignment::of_series(&members, &cx.job)?;
        let mut models = Vec::new();
        for (place, (member, alignment)) in members.iter().zip(alignments).enumerate() {
            cx.job.check()?;
            let (anchors, fit) = (place > 0).then_some((alignment.anchors, alignment.fit)).unzip();
            let figures = vec![("shared_words", anchors.into()), ("mean_cosine", fit.into())];
            models.push((alignment.apply(member.space.model(), &members[0].name)?, figures));
        }
        delivery.deliver(models, cx)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }

    fn compares_models(&self) -> bool {
        true
    }
}
