//! A table as any reader gives it: named columns, before any is taken for the id or the text.

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::text::number::excerpt;
use crate::model::{
    Cell, Cells, Column, ColumnKind, Vocabulary, VocabularyBuilder, WordId, find_column, unknown_column,
};
use crate::text;

/// How many rows, spread over a table, show what a column is like.
const SAMPLE: usize = 500;

/// What a column is called that holds a data frame's index.
pub const INDEX: &str = "index";

/// A column with, if its type was told from text, that text.
#[derive(Clone)]
pub struct Field {
    pub column: Column,
    pub spelt: Option<Column>,
}

impl From<Column> for Field {
    fn from(column: Column) -> Self {
        Self { column, spelt: None }
    }
}

/// Where each row is in its file.
#[derive(Clone)]
pub enum Places {
    /// The file, and the line on which each row starts.
    Lines(String, Vec<u64>),
    /// Files that have no lines, each with its number of rows.
    Files(Vec<(String, usize)>),
}

impl Places {
    pub fn of(&self, mut row: usize) -> String {
        match self {
            Self::Lines(file, lines) => format!("{file}:{}", lines[row]),
            Self::Files(files) => {
                for (file, rows) in files {
                    if row < *rows {
                        return format!("{file}, row {row}");
                    }
                    row -= rows;
                }
                format!("row {row}")
            }
        }
    }
}

/// What a file that firth wrote says of its own columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declared {
    pub id: String,
    pub text: Option<String>,
    /// Whether the ids are words.
    pub words: bool,
}

impl Declared {
    /// Its key in an Arrow schema's metadata, where it is JSON.
    pub const KEY: &str = "firth";
}

/// How a file names its columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headings {
    Columns,
    Fields,
    /// It has no header, so the columns are `column1` and so on.
    None,
}

#[derive(Clone)]
pub struct Table {
    pub fields: Vec<Field>,
    /// The number that each row had in its file, from 0.
    pub numbers: Vec<u32>,
    pub places: Places,
    pub headings: Headings,
    pub declared: Option<Declared>,
    pub notes: Vec<String>,
}

/// Why a column cannot be the ids.
pub enum KeyFault {
    Missing { row: WordId },
    Repeated { row: WordId, earlier: WordId },
}

impl Table {
    /// A table of so many rows. A repeated name gets its place after it.
    pub fn new(mut fields: Vec<Field>, rows: usize, places: Places, headings: Headings) -> Self {
        let mut names = HashSet::new();
        for field in &mut fields {
            field.column = field.column.clone().named(fresh_name(field.column.name(), &mut names));
        }
        Self { fields, numbers: (0..rows as u32).collect(), places, headings, declared: None, notes: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = WordId> + Clone + use<> {
        (0..self.len()).map(WordId::from_row)
    }

    pub fn column(&self, place: usize) -> &Column {
        &self.fields[place].column
    }

    pub fn name(&self, place: usize) -> &str {
        self.column(place).name()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| field.column.name())
    }

    /// The column that a user names. Where there is no header, that may be by its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        find_column(name, self.names()).or_else(|| find_column(&format!("column{name}"), self.names()))
    }

    pub fn unknown(&self, name: &str) -> Error {
        let error = unknown_column(name, self.names());
        if self.fields.is_empty() { error.hint("there are only vectors; --meta FILE joins a table") } else { error }
    }

    /// A column as a note names it.
    pub fn describe(&self, place: usize) -> String {
        let name = self.name(place);
        match self.headings {
            Headings::Columns => format!("column {}", excerpt(name.as_bytes())),
            Headings::Fields => format!("the field {}", excerpt(name.as_bytes())),
            Headings::None => name.replace("column", "column "),
        }
    }

    pub fn place(&self, row: WordId) -> String {
        self.places.of(self.numbers[row.row()] as usize)
    }

    /// The table of some rows.
    pub fn select(&self, rows: &[WordId]) -> Self {
        let select = |field: &Field| Field {
            column: field.column.select(rows),
            spelt: field.spelt.as_ref().map(|spelt| spelt.select(rows)),
        };
        Self {
            fields: self.fields.iter().map(select).collect(),
            numbers: rows.iter().map(|row| self.numbers[row.row()]).collect(),
            ..self.clone()
        }
    }

    /// A column as text, spelt as its file had it. Whole numbers have no `.0`, which a data frame gives ids that
    /// stand beside fractions.
    pub fn as_text(&self, place: usize) -> Column {
        let Field { column, spelt } = &self.fields[place];
        match spelt {
            _ if column.kind() == ColumnKind::Text => column.clone(),
            Some(spelt) if !self.is_whole(place) => spelt.clone().named(column.name()),
            _ => {
                let texts = Cells::Texts(self.rows().map(|row| column.cell(row).to_string()).collect());
                Column::new(column.name(), texts, column.missing().cloned()).expect("it has a text for each row")
            }
        }
    }

    /// Whether a column holds only whole numbers, whatever its type.
    pub fn is_whole(&self, place: usize) -> bool {
        match self.column(place).cells() {
            Cells::Wholes(_) => true,
            Cells::Numbers(numbers) => numbers.iter().all(|number| number.fract() == 0.0 && number.abs() < 1e15),
            Cells::Flags(_) | Cells::Texts(_) => false,
        }
    }

    /// A column's values, if every row has its own.
    pub fn keys(&self, place: usize) -> Result<Vocabulary, KeyFault> {
        let column = self.as_text(place);
        let mut keys = VocabularyBuilder::default();
        for row in self.rows() {
            let key = bytes(&column, row);
            if key.is_empty() {
                return Err(KeyFault::Missing { row });
            }
            if let (earlier, false) = keys.insert(key) {
                return Err(KeyFault::Repeated { row, earlier });
            }
        }
        Ok(keys.finish())
    }

    /// The texts of some rows of a column, without those that are missing or empty.
    pub fn sample(&self, place: usize) -> Vec<String> {
        let column = self.column(place);
        let cells = self.rows().step_by(self.len() / SAMPLE + 1).map(|row| column.cell(row));
        let filled = cells.filter(|cell| *cell != Cell::Missing).map(|cell| cell.to_string());
        filled.filter(|text| !text.is_empty()).collect()
    }

    /// Says that some columns were not read, and why.
    pub fn note_left_out(&mut self, names: &[String], reason: &str) {
        if !names.is_empty() {
            let noun = if self.headings == Headings::Fields { "field" } else { "column" };
            let listed = names.join(", ");
            let count = text::plural(names.len(), noun);
            self.notes.push(format!("left out {count} {reason}: {}", text::truncate(&listed, 200)));
        }
    }
}

/// A row's text as stored, in a column of text.
pub fn bytes(column: &Column, row: WordId) -> &[u8] {
    match column.cells() {
        Cells::Texts(texts) => texts.bytes(row.row()),
        _ => &[],
    }
}

/// A name that is not yet taken: this one, or else this with a number after it. It is taken from now on.
pub fn fresh_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut fresh = name.to_owned();
    let mut number = taken.len();
    while !taken.insert(fresh.clone()) {
        number += 1;
        fresh = format!("{name}_{number}");
    }
    fresh
}

/// Whether a data frame's index says nothing, since it only counts the rows from 0 or 1.
pub fn only_counts_rows(index: &Column) -> bool {
    let Cells::Wholes(numbers) = index.cells() else { return false };
    numbers.first().is_some_and(|&first| matches!(first, 0 | 1) && numbers.iter().zip(first..).all(|(&a, b)| a == b))
}
