//! The text behind a model's counts, and how it was read.

use crate::input::Source;

/// The corpus that was counted, with what is needed to find the same tokens in it again.
#[derive(Clone)]
pub struct CorpusLink {
    /// The files, in the order in which they were read.
    pub sources: Vec<Source>,
    /// How tokens and contexts were chosen.
    pub design: Design,
}

/// What counts as a token, and what as its context.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// How many tokens to each side are contexts.
    pub window: usize,
}

impl Default for Design {
    fn default() -> Self {
        Self { window: 5 }
    }
}

impl Design {
    /// The design as named settings, the form in which files and provenance keep it.
    pub fn to_settings(&self) -> Vec<(String, String)> {
        vec![("window".into(), self.window.to_string())]
    }

    /// The design that [`to_settings`](Self::to_settings) wrote, or `None` if a value is not understood.
    pub fn from_settings(settings: &[(String, String)]) -> Option<Self> {
        let (_, window) = settings.iter().find(|(name, _)| name == "window")?;
        Some(Self { window: window.parse().ok()? })
    }
}
