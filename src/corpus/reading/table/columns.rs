//! Choosing a table's columns: the text, and what names and groups its rows.

use crate::corpus::words;
use crate::error::{Error, Result};
use crate::model::Design;
use crate::text;

/// What people call the column that holds a document.
const TEXT_NAMES: [&str; 13] = [
    "text",
    "full_text",
    "fulltext",
    "content",
    "contents",
    "body",
    "sentence",
    "document",
    "speech",
    "review",
    "tweet",
    "message",
    "abstract",
];
const ID_NAMES: [&str; 5] = ["id", "_id", "doc_id", "docid", "document_id"];

/// A column is plainly the text if its cells have this many words, and this many times as many as any other's.
const PLAINLY: f64 = 3.0;

/// Whether a heading is one that the user asked for or, if none was, a usual one for text.
pub(super) fn names_text(heading: &[u8], wanted: &[String]) -> bool {
    let heading = text::from_bytes(heading.trim_ascii());
    let heading = text::fold(&heading);
    if wanted.is_empty() {
        TEXT_NAMES.contains(&&*heading)
    } else {
        wanted.iter().any(|name| text::fold(name) == heading)
    }
}

/// The number of words in a cell, roughly. Numbers do not count, and two characters of Chinese are a word.
pub(super) fn words_in(cell: &[u8]) -> usize {
    let cell = String::from_utf8_lossy(cell);
    let spaced = cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic) && !is_exponent(word));
    spaced.count() + cell.chars().filter(|&c| words::is_unspaced(c)).count() / 2
}

fn is_exponent(word: &str) -> bool {
    word.trim_matches(['[', ']', ',']).parse::<f64>().is_ok()
}

/// A table's columns, as its first rows show them.
pub(super) struct Sample {
    /// The headings. Without a header they are the columns' numbers, from 1.
    pub names: Vec<String>,
    /// The mean number of words in each column's cells.
    pub words: Vec<f64>,
}

/// Places among a table's columns.
pub(super) struct Chosen {
    pub text: Vec<usize>,
    pub id: Option<usize>,
    /// The column that rows are chosen by.
    pub group: Option<usize>,
}

impl Sample {
    pub fn choose(&self, design: &Design) -> Result<Chosen> {
        let mut text = design.text.iter().map(|name| self.need(name)).collect::<Result<Vec<_>>>()?;
        if text.is_empty() {
            text.push(self.plain_text_column()?);
        }
        let id = ID_NAMES.iter().find_map(|name| self.find(name));
        let group = design.rows.as_ref().map(|choice| self.need(&choice.column)).transpose()?;
        Ok(Chosen { text, id, group })
    }

    fn find(&self, name: &str) -> Option<usize> {
        let exact = self.names.iter().position(|other| other == name);
        exact.or_else(|| self.names.iter().position(|other| text::fold(other) == text::fold(name)))
    }

    /// The column with a heading, or failing that a number.
    fn need(&self, name: &str) -> Result<usize> {
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.names.len());
        let missing = || Error::new(format!("this table has no column `{name}`")).hint(self.listed());
        self.find(name).or_else(numbered).ok_or_else(missing)
    }

    fn listed(&self) -> String {
        format!("its columns are {}", text::truncate(&self.names.join(", "), 300))
    }

    /// The column that has far more words than any other.
    pub fn wordiest(&self) -> Option<usize> {
        let is_far_ahead = |&column: &usize| {
            let is_behind = |(other, words): (usize, &f64)| other == column || PLAINLY * words <= self.words[column];
            self.words[column] >= PLAINLY && self.words.iter().enumerate().all(is_behind)
        };
        (0..self.words.len()).max_by(|&a, &b| self.words[a].total_cmp(&self.words[b])).filter(is_far_ahead)
    }

    fn plain_text_column(&self) -> Result<usize> {
        let is_named = |&column: &usize| names_text(self.names[column].as_bytes(), &[]) && self.words[column] > 0.0;
        let named: Vec<usize> = (0..self.names.len()).filter(is_named).collect();
        // A column called `document` or `speech` may hold only the name of one.
        let column = match (self.find("text"), self.wordiest(), &named[..]) {
            (Some(column), _, _) | (_, Some(column), _) | (_, _, &[column]) => Some(column),
            _ => (self.names.len() == 1).then_some(0),
        };
        column.ok_or_else(|| {
            Error::new("it is not plain which column of this table holds the text")
                .hint(format!("name it with --text COLUMN; {}", self.listed()))
        })
    }
}
