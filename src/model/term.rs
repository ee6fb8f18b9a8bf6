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

    /// Reads the quoted word at the start of some text, and gives it with what follows. `None` if the text does
    /// not start with a quote that is closed.
    pub fn read_quoted(text: &str) -> Option<(Self, &str)> {
        let mut word = String::new();
        let mut rest = text.strip_prefix('"')?;
        loop {
            let (piece, after) = rest.split_once('"')?;
            word.push_str(piece);
            match after.strip_prefix('"') {
                Some(more) => (word, rest) = (word + "\"", more),
                None => return Some((Self::quoted(word), after)),
            }
        }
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

impl From<&str> for Term {
    /// One whole word: quoted if it is all in quotes, and otherwise bare, whatever it holds.
    fn from(text: &str) -> Self {
        match Self::read_quoted(text) {
            Some((term, "")) => term,
            _ => Self::bare(text),
        }
    }
}

impl serde::Serialize for Term {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_word_is_read_back_as_it_was_written() {
        for word in ["cat", "don't", "well-known", "new york", "\"", "a\"b\"", "-", "", "1,000"] {
            assert_eq!(Term::from(&*Term::bare(word).to_string()).text, word);
        }
    }
}
