//! `align`: each model turned to lie over the one before it.

use clap::Args;
use serde::Serialize;

use super::args::{MadeSeries, Models, SeriesOutput, SpaceArgs};
use super::{Context, Effects, Run};
use crate::analysis::comparison::alignment::Alignment;
use crate::error::Result;

/// Rotate each model onto the one before it, so that vectors can be compared across them
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth decades/ align -o aligned/")]
pub struct Align {
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: Models,
    /// Where the aligned models go.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: SeriesOutput,
}

impl Run for Align {
    type Answer = MadeSeries;

    fn run(&self, cx: &Context) -> Result<MadeSeries> {
        let members = self.models.members(&SpaceArgs::default(), cx)?;
        let delivery =
            self.output.prepare(members.iter().map(|member| format!("{}-aligned", member.name)).collect(), cx)?;
        let (alignments, mut models) = (Alignment::of_series(&members, &cx.job)?, Vec::new());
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
