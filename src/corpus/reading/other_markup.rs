//! Naming the markup that firth does not take off.

use serde::de::IgnoredAny;

use super::Line;
use crate::corpus::fixed_regex::FixedRegex;
use crate::error::Error;
use crate::model::{Cleaning, Design};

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

/// Why a file with this start is not read, if its markup would outweigh its words.
pub(super) fn refusal(start: &[u8], design: &Design) -> Option<Error> {
    if design.does(Cleaning::Markup) && start.starts_with(b"{\\rtf") {
        let error = Error::new("this is RTF, which firth does not read");
        return Some(error.hint("save it as plain text; --turn-off markup counts it as it is"));
    }
    (design.does(Cleaning::Tables) && is_json(start)).then(|| {
        Error::new("this is JSON, but not an object on each line").hint(
            "for a list of objects, make JSON Lines in a new folder, with its path in place of IN:\n\
             mkdir converted && jq -c '.[]' 'IN' > converted/rows.jsonl",
        )
    })
}

/// Whether a text opens a list or object with a string in it, and is JSON as far as it goes.
fn is_json(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opens = matches!((marks.next(), marks.next()), (Some(b'{' | b'['), Some(b'"' | b'{')));
    opens && serde_json::from_slice::<IgnoredAny>(start).err().is_none_or(|error| error.is_eof())
}
