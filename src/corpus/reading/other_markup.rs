//! Naming the markup that firth does not take off.

use super::Line;
use crate::corpus::fixed_regex::FixedRegex;
use crate::error::{Error, Result};

/// A markup is named if at least this many lines show it, and one line in `RAREST`.
const FEWEST: usize = 2;
const RAREST: usize = 100;

struct Markup {
    name: &'static str,
    /// A byte that every sign holds. Most lines lack it, and need no closer look.
    byte: u8,
    sign: FixedRegex,
}

static MARKUPS: [Markup; 4] = [
    Markup {
        name: "LaTeX",
        byte: b'\\',
        sign: FixedRegex::new(r"(?-u)\\(documentclass|usepackage|begin|end|(sub)*section|chapter|cite|emph|textit)\b"),
    },
    Markup { name: "wiki markup", byte: b'[', sign: FixedRegex::new(r"(?-u)\[\[[^\[\]]+\]\]") },
    Markup { name: "Markdown", byte: b']', sign: FixedRegex::new(r"(?-u)\[[^\[\]]*\]\([^ ()]*[./#][^ ()]*\)") },
    Markup { name: "HTML tags", byte: b'<', sign: FixedRegex::new(r"(?i-u)</[a-z][a-z0-9]*>|<br */?>") },
];

/// The markup that a text with these first lines is full of, if any.
pub(super) fn name(sample: &[Line]) -> Option<&'static str> {
    let is_shown = |markup: &&Markup| {
        let shows = |line: &&Line| line.text.contains(&markup.byte) && markup.sign.is_match(&line.text);
        sample.iter().filter(shows).count() >= FEWEST.max(sample.len() / RAREST)
    };
    MARKUPS.iter().find(is_shown).map(|markup| markup.name)
}

/// Refuses a file that starts as one does in which the markup would outweigh the words.
pub(super) fn refuse_unreadable(start: &[u8]) -> Result<()> {
    if start.starts_with(b"{\\rtf") {
        let error = Error::new("this is RTF, which firth does not read");
        return Err(error.hint("save it as plain text; --turn-off markup counts it as it is"));
    }
    Ok(())
}
