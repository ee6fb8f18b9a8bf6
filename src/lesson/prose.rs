//! What a step says: paragraphs, tables and formulas, and the parts of them that quote the screen.

use std::sync::LazyLock;

pub use pulldown_cmark::Alignment;
use regex::Regex;

use super::formula::Formula;

/// A piece of a step's prose.
#[derive(Clone, Debug)]
pub enum Block {
    /// Running text, an item of a list or a line of code.
    Paragraph(Vec<StyledText>),
    /// A Markdown table.
    Table(Table),
    /// A paragraph between `$$` and `$$`.
    Formula(Formula),
}

/// A Markdown table.
#[derive(Clone, Debug)]
pub struct Table {
    /// One for each column.
    pub alignments: Vec<Alignment>,
    /// The header, and then the others. Each has a cell for each column.
    pub rows: Vec<Vec<Vec<StyledText>>>,
}

/// A stretch of prose in one style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StyledText {
    /// The text.
    pub text: String,
    /// Its style.
    pub style: TextStyle,
    /// The line of the file on which it starts, from 1.
    pub line: u64,
}

/// How a stretch of prose is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    /// Plain.
    None,
    /// `*emphasis*`.
    Emphasis,
    /// `**bold**`: by convention, a word or figure that is on screen.
    Quoted,
    /// `` `code` ``: a key or a command.
    Code,
}

/// Some text that a lesson says is on screen.
pub struct Quotation<'a> {
    /// The text.
    pub text: &'a str,
    /// Its line in the file.
    pub line: u64,
    /// Whether it is bold. If not, it is a decimal figure in plain prose.
    pub is_bold: bool,
}

impl Block {
    /// Its text, in reading order. A formula has none.
    pub fn runs(&self) -> Vec<&StyledText> {
        match self {
            Self::Paragraph(runs) => runs.iter().collect(),
            Self::Table(table) => table.rows.iter().flatten().flatten().collect(),
            Self::Formula(_) => Vec::new(),
        }
    }

    /// Its bold text, and each decimal figure in its plain text.
    pub fn quotations(&self) -> Vec<Quotation<'_>> {
        static FIGURE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\d*\.\d+").ok());
        let mut quotations = Vec::new();
        for StyledText { text, style, line } in self.runs() {
            match style {
                TextStyle::Quoted => quotations.push(Quotation { text, line: *line, is_bold: true }),
                TextStyle::None => {
                    let figures = FIGURE.iter().flat_map(|figure| figure.find_iter(text));
                    quotations.extend(figures.map(|found| Quotation {
                        text: found.as_str(),
                        line: *line,
                        is_bold: false,
                    }));
                }
                TextStyle::Emphasis | TextStyle::Code => {}
            }
        }
        quotations
    }
}

/// Whether a screen has some text letter for letter, and not as part of a longer word or figure.
pub fn is_on_screen(text: &str, screen: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    screen
        .match_indices(text)
        .any(|(at, _)| !screen[..at].ends_with(is_in_word) && !screen[at + text.len()..].starts_with(is_in_word))
}
