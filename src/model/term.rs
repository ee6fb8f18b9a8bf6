//! A word as a user writes it.

use std::fmt::{self, Display};

/// A word to look up: bare (`cat`) or in double quotes (`"new york"`).
///
/// It is written back, by `Display`, so that it reads the same in an expression or a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    /// The word, without quotes.
    pub text: String,
    /// Whether it was quoted. In a tokenizer's vocabulary, bare `cat` means the whole word `Ġcat`.
    pub quoted: bool,
}

impl Term {
    /// A word as typed with no quotes.
    pub fn bare(text: impl Into<String>) -> Self {
        Self { text: text.into(), quoted: false }
    }

    /// A word to be taken literally.
    pub fn quoted(text: impl Into<String>) -> Self {
        Self { text: text.into(), quoted: true }
    }

    /// Whether the text would be read as syntax without quotes.
    pub fn needs_quotes(&self) -> bool {
        self.text.is_empty()
            || self.text == "?"
            || self.text.starts_with(['-', '@'])
            || self.text.ends_with('-')
            || self.text.contains(|c: char| c.is_whitespace() || "\",:+*()−".contains(c))
    }
}

impl Display for Term {
    /// A quote inside quotes is doubled, as in CSV.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.quoted || self.needs_quotes() {
            write!(f, "\"{}\"", self.text.replace('"', "\"\""))
        } else {
            f.write_str(&self.text)
        }
    }
}
