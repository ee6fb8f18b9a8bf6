//! The option that answers from another window than the model was counted with.

use std::sync::Arc;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use crate::corpus;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{ContextKind, CorpusLink, Design, Model};

/// The widths that a key steps through, besides the model's own.
const USUAL_WIDTHS: [usize; 4] = [1, 2, 5, 10];

/// Which window to answer from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Args)]
pub struct RecountArgs {
    /// Count the model's text again, with this many words to each side [default: the model's own window]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Design::WIDEST as u64))]
    pub window: Option<usize>,
}

impl RecountArgs {
    /// The width that a model was counted with, if it has a link to its text and its contexts are a window.
    pub fn own_width(model: &Model) -> Option<usize> {
        let design = &model.corpus.as_ref()?.design;
        (design.context == ContextKind::Window).then_some(design.window)
    }

    /// The next wider window for a model, and after the widest the narrowest.
    #[must_use]
    pub fn next(self, model: &Model) -> Self {
        let own = Self::own_width(model);
        let now = self.window.or(own);
        let wider = USUAL_WIDTHS.into_iter().chain(own).filter(|&width| Some(width) > now).min();
        Self { window: Some(wider.unwrap_or(USUAL_WIDTHS[0])).filter(|&width| Some(width) != own) }
    }

    /// The link to a model's text, with this window.
    pub fn link(self, model: &Model) -> Result<CorpusLink> {
        let mut link = model.corpus.clone().ok_or_else(|| no_text(model))?;
        if let Some(window) = self.window {
            if link.design.context != ContextKind::Window {
                return Err(Error::new("this model's contexts are not a window").hint("leave out --window"));
            }
            link.design.window = window;
        }
        Ok(link)
    }

    /// The model, with the counts of this window.
    pub fn counted(self, model: &Arc<Model>, job: &Job) -> Result<Arc<Model>> {
        let Some(window) = self.window else { return Ok(model.clone()) };
        let is_at_hand =
            Self::own_width(model) == Some(window) && model.counts.as_ref().is_some_and(|counts| !counts.is_pruned());
        if is_at_hand {
            return Ok(model.clone());
        }
        Ok(Arc::new(corpus::with_window(model, &self.link(model)?, job)?))
    }
}

/// The error for a model that has no link to a text.
fn no_text(model: &Model) -> Error {
    let message = match model.counts {
        Some(_) => "this model has counts, but not the text that they came from",
        None => "this model has no text",
    };
    Error::of_kind(ErrorKind::MissingPart, message).hint("count a corpus and attach it: attach CORPUS -o FILE")
}
