//! `info`: what a model is made of and where it came from.

use clap::Args;
use serde::Serialize;

use super::{Answer, Context, Run};
use crate::error::Result;
use crate::report::{Report, Value};
use crate::workspace::Entry;

/// Describe the model: its size, parts and provenance
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct Info {}

/// A model, described.
pub struct Description {
    /// The model and its name.
    pub entry: Entry,
}

impl Run for Info {
    type Answer = Description;

    fn run(&self, cx: &Context) -> Result<Description> {
        Ok(Description { entry: cx.entry()?.clone() })
    }
}

impl Answer for Description {
    fn report(&self) -> Report<'_> {
        let model = &self.entry.model;
        let parts = [
            ("vectors", model.vectors.is_some()),
            ("context vectors", model.context_vectors.is_some()),
            ("counts", model.counts.is_some()),
            ("subwords", model.subwords.is_some()),
            ("corpus", model.corpus.is_some()),
        ];
        let settings = model.provenance.settings.iter().map(|(name, value)| (name, value.as_str().into()));
        Report::default()
            .with("model", self.entry.name.as_str())
            .with("words", model.words.len())
            .with("dimensions", model.vectors.as_ref().map(|vectors| vectors.dimensions()))
            .with("contexts", model.counts.as_ref().map(|counts| counts.contexts().len()))
            .with("format", model.provenance.format.as_str())
            .with("parts", Value::list(parts.into_iter().filter_map(|(name, present)| present.then_some(name))))
            .with("method", model.provenance.method.as_str())
            .with("provenance", Value::record(settings))
    }
}
