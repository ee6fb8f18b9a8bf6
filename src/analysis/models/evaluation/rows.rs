//! A benchmark's text as rows of cells.

use crate::input::sheet::{self, Separator, TextRow};

/// What may stand between cells, in the order in which they are tried.
pub const SEPARATORS: [Separator; 5] =
    [Separator::Tab, Separator::Bar, Separator::Semicolon, Separator::Comma, Separator::Spaces];

/// The rows of a text whose lines end in `\n`. One that holds nothing, or only its row number or a
/// Markdown fence, is left out.
pub fn split(text: &str, separator: Separator) -> impl Iterator<Item = TextRow> {
    sheet::text_rows(text, separator)
        .filter(|row| !matches!(row.filled()[..], [only] if only.parse::<u64>().is_ok() || only.starts_with("```")))
}

/// The name in a line such as `: family`, which opens a section.
pub fn section(row: &TextRow) -> Option<String> {
    let line = row.filled().join(" ");
    let name = line.strip_prefix(':')?;
    (name.starts_with(' ') || !name.contains(' ')).then(|| name.trim().into())
}
