//! Delimited text, as spreadsheets, data frames and people write it.
//!
//! There are two ways in, since the two kinds of file treat a quote differently:
//!
//! - [`Sheet`] streams a table of any size that a program saved. A quoted cell may run over several lines.
//! - [`text_rows`] cuts up a small text that may have been typed, such as a word list or a benchmark. A quote never
//!   reaches beyond its line, so one that is left open does no harm.
//!
//! What the rows mean is the caller's business.

mod guard;
mod lines;
mod records;

pub use self::guard::{needs_guard, unguard};
pub use self::lines::{TextRow, number, split, text_rows};
pub use self::records::{Row, Sheet, quotes_row_names};

/// The most lines of title that may stand above a table.
pub const TITLE_LINES: usize = 5;

/// What people call a column of words or labels, the likeliest first.
pub const LABEL_NAMES: [&str; 11] =
    ["word", "words", "token", "term", "text", "sentence", "label", "labels", "name", "key", "vocab"];

/// Whether a heading is one of [`LABEL_NAMES`].
pub fn is_label_name(name: &[u8]) -> bool {
    LABEL_NAMES.iter().any(|known| name.trim_ascii().eq_ignore_ascii_case(known.as_bytes()))
}

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// As in CSV.
    Comma,
    /// As in CSV from a country that writes decimals with a comma.
    Semicolon,
    /// As in TSV. Quotes seldom protect a tab: in most such files a lone `"` is a word.
    Tab,
    /// A `|`.
    Bar,
    /// Any run of spaces, as in a table typed by hand.
    Spaces,
}

impl Separator {
    /// The separator's character.
    pub fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Bar => b'|',
            Self::Spaces => b' ',
        }
    }

    /// Whether a table with this separator follows CSV's rules for quotes.
    pub fn is_csv(self) -> bool {
        matches!(self, Self::Comma | Self::Semicolon | Self::Bar)
    }
}
