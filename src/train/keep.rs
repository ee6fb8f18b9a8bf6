//! What a trained model keeps besides its vectors.

use std::sync::Arc;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::model::{ContextKind, Design, Model, Named, Pruning};

/// How much of its table a trained model keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum KeptCounts {
    /// Every cell.
    #[default]
    All,
    /// The cells that the usual [`Pruning`] spares.
    Pruned,
    /// No table.
    None,
}

impl Named for KeptCounts {
    const NAMES: &[(Self, &str)] = &[(Self::All, "all"), (Self::Pruned, "pruned"), (Self::None, "none")];
}

/// The parts that a trained model keeps. By default it keeps them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    /// Its table of counts.
    pub counts: KeptCounts,
    /// Each word's vector as a context.
    pub context_vectors: bool,
    /// The link to the text.
    pub concordance: bool,
}

impl Default for Keep {
    fn default() -> Self {
        Self { counts: KeptCounts::All, context_vectors: true, concordance: true }
    }
}

impl Keep {
    /// Fails if what is kept would be of no use.
    pub(super) fn check(self, design: &Design) -> Result<()> {
        if design.context == ContextKind::Documents && self.counts == KeptCounts::Pruned {
            return Err(Error::new("TF-IDF needs every cell of a table of documents").hint("use --counts all or none"));
        }
        Ok(())
    }

    /// A model fresh from training, without what it is not to keep.
    pub(super) fn trim(self, mut model: Model) -> Model {
        model.counts = match self.counts {
            KeptCounts::All => model.counts,
            KeptCounts::Pruned => model.counts.map(|counts| Arc::new(counts.pruned(Pruning::default()))),
            KeptCounts::None => None,
        };
        if !self.context_vectors {
            model.context_vectors = None;
        }
        if !self.concordance {
            model.corpus = None;
        }
        model
    }
}
