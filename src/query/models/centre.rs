//! `centre`: a new model with the mean vector taken out.

use clap::Args;
use serde::Serialize;

use crate::analysis::models::health;
use crate::error::Result;
use crate::model::{Model, Provenance};
use crate::query::args::{ModelAnswer, OutputArgs};
use crate::query::{Context, Effects, Run};

/// Subtract the mean vector from every row, as a new model: cosines then spread out
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(alias = "center", after_help = "Examples:\n  firth gpt2/ centre -o gpt2-centred.firth")]
pub struct CentreArgs {
    /// Where the centred model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
}

impl Run for CentreArgs {
    type Answer = ModelAnswer;

    fn run(&self, cx: &Context) -> Result<ModelAnswer> {
        let entry = cx.entry()?;
        let delivery = self.output.prepare(cx)?;
        let original = &entry.model;
        let vectors = health::centred(original.need_vectors()?, &cx.job)?;
        if original.subwords.is_some() || original.context_vectors.is_some() {
            cx.job.note("the centred model has no subwords or context vectors: they belong to the original space");
        }
        let provenance =
            Provenance { format: String::new(), ..original.provenance.clone() }.with("centred_from", &entry.name);
        let model = Model { subwords: None, context_vectors: None, provenance, ..Model::clone(original) };
        delivery.deliver(&format!("{}-centred", entry.name), model.with_vectors(vectors), cx)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.output.prepare(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
