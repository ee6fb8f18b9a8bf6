//! A benchmark's text as rows of cells.

/// What may stand between cells, in the order in which they are tried. A space is any run of white space.
pub const SEPARATORS: [u8; 5] = *b"\t|;, ";

/// A line that holds something.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its number, from 1.
    pub line: u64,
    /// Its cells, trimmed and without their quotes. Some may be empty.
    pub cells: Vec<String>,
}

impl Row {
    /// The cells that are not empty.
    pub fn filled(&self) -> Vec<&str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect()
    }

    /// The same, without a leading row number.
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

    /// The name in a line such as `: family`, which opens a section.
    pub fn section(&self) -> Option<String> {
        let line = self.filled().join(" ");
        line.strip_prefix(':').filter(|_| line.starts_with(": ") || !line.contains(' ')).map(|name| name.trim().into())
    }

    /// Whether the line is a comment. A hashtag is a word, not a comment.
    pub fn is_comment(&self) -> bool {
        self.filled().first().is_some_and(|cell| *cell == "#" || cell.starts_with("# ") || cell.starts_with("##"))
    }
}

/// A cell's number, with a point or a comma before its decimals.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The rows of a text whose lines end in `\n`. One that holds nothing, or only its row number, is left out.
pub fn split(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    // Not the csv crate, which lets a quote run on over lines: SCWS's passages open quotes that they never close.
    let cells = move |line: &str| -> Vec<String> {
        let mut quoted = false;
        let quotes_pair_up = separator != b'\t' && line.matches('"').count().is_multiple_of(2);
        let at_separator = |c: char| {
            quoted ^= c == '"' && quotes_pair_up;
            !quoted && if separator == b' ' { c.is_whitespace() } else { c == char::from(separator) }
        };
        line.split(at_separator).filter(|cell| separator != b' ' || !cell.is_empty()).map(unquote).collect()
    };
    let rows = text.lines().zip(1..).map(move |(text, line)| Row { line, cells: cells(text) });
    rows.filter(|row| match row.filled()[..] {
        [] => false,
        [only] => only.parse::<u64>().is_err(),
        _ => true,
    })
}

fn unquote(cell: &str) -> String {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => cell.into(),
    }
}
