//! Where a model came from.

use std::fmt::Display;

/// A model's origin, kept in the native file so that a result can be traced and made again.
///
/// It is for people to read. What an answer depends on belongs in [`Facts`](super::Facts).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The format that it was read from, such as "word2vec binary". Empty if it was made in this run.
    pub format: String,
    /// How it was made, such as "skip-gram" or "counts". Empty if the file does not say.
    pub method: String,
    /// Every setting and fact of its making, in order, by snake-case name: corpus, window, seed, version.
    pub settings: Vec<(String, String)>,
}

impl Provenance {
    /// The provenance of a model read from a file that says no more.
    pub fn read_from(format: impl Into<String>) -> Self {
        Self { format: format.into(), ..Self::default() }
    }

    /// The provenance of a model that this version of firth is making.
    pub fn made_by(method: impl Into<String>) -> Self {
        Self { method: method.into(), ..Self::default() }.with("firth_version", env!("CARGO_PKG_VERSION"))
    }

    /// This provenance with a setting added or replaced.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.settings.retain(|(other, _)| other != name);
        self.settings.push((name.into(), value.to_string()));
        self
    }

    /// A setting's value.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }
}
