//! The rows of a small text, one to a line.
//!
//! This is not the csv crate's job, since that lets a quote run on over lines. A typed list may hold an inch mark,
//! and the passages of the SCWS benchmark open quotes that they never close.

use super::Separator;

/// A line of a text, in cells.
#[derive(Clone, Debug)]
pub struct TextRow {
    /// Its number, from 1.
    pub line: u64,
    /// Its cells, trimmed. Some may be empty.
    pub cells: Vec<String>,
}

impl TextRow {
    /// The cells that are not empty.
    pub fn filled(&self) -> Vec<&str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect()
    }

    /// The cells that are not empty, without the row number that a data frame puts before three or more.
    pub fn unnumbered(&self) -> Vec<&str> {
        let mut cells = self.filled();
        if cells.len() > 3 && cells[0].parse::<u64>().is_ok() {
            cells.remove(0);
        }
        cells
    }

    /// The cell in a column, unless it is empty or the row is too short.
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Each cell as a heading: its letters and digits, in lower case.
    pub fn headings(&self) -> Vec<String> {
        let plain = |cell: &String| cell.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        self.cells.iter().map(plain).collect()
    }

    /// Whether the line is a comment. A hashtag is a word, not a comment.
    pub fn is_comment(&self) -> bool {
        self.filled().first().is_some_and(|cell| *cell == "#" || cell.starts_with("# ") || cell.starts_with("##"))
    }
}

/// The rows of a text whose lines end in `\n`, with the quotes taken off their cells. Empty rows are passed over.
pub fn text_rows(text: &str, separator: Separator) -> impl Iterator<Item = TextRow> {
    let rows = (1..).zip(text.lines()).map(move |(line, text)| TextRow { line, cells: cells(text, separator) });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

fn cells(line: &str, separator: Separator) -> Vec<String> {
    match separator {
        Separator::Tab => line.split('\t').map(unquote).collect(),
        Separator::Spaces => {
            split_where(line, char::is_whitespace).filter(|cell| !cell.is_empty()).map(unquote).collect()
        }
        _ => split(line, separator.byte().into()).map(unquote).collect(),
    }
}

/// The trimmed pieces between the separators that are outside double quotes. The pieces keep their quotes.
pub fn split(line: &str, separator: char) -> impl Iterator<Item = &str> {
    split_where(line, move |c| c == separator)
}

fn split_where(line: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    // With an odd number of quotes, one is a word or an inch mark, and none protects anything.
    let quotes_pair_up = line.matches('"').count().is_multiple_of(2);
    let mut is_quoted = false;
    let ends_piece = move |c: char| {
        if c == '"' && quotes_pair_up {
            is_quoted = !is_quoted;
        }
        !is_quoted && is_separator(c)
    };
    line.split(ends_piece).map(str::trim_ascii)
}

fn unquote(cell: &str) -> String {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => cell.into(),
    }
}

/// A cell's finite number, with a point or a comma before its decimals.
pub fn number(cell: &str) -> Option<f64> {
    let number: f64 = cell.replace(',', ".").replace('−', "-").parse().ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_protects_a_separator_but_never_beyond_its_line() {
        let rows = text_rows("\"a,b\", c\n,\n12\",d\ne,f", Separator::Comma);
        let rows: Vec<_> = rows.map(|row| format!("{}: {}", row.line, row.cells.join("|"))).collect();
        assert_eq!(rows, ["1: a,b|c", "3: 12\"|d", "4: e|f"]);
    }
}
