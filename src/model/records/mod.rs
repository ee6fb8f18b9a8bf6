//! What a collection knows of each row besides its id and its vector: typed columns, one of which may be its text.

mod builder;
mod column;
mod texts;

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use self::builder::ColumnBuilder;
pub use self::column::{Cell, Cells, Column, ColumnKind};
pub use self::texts::{Texts, TextsBuilder};
use super::WordId;
use crate::error::{Error, Result};
use crate::text;

/// The name in `--fields` that stands for every column.
const EVERY_FIELD: &str = "*";

/// What the rows are, and so what each is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Words, which have some columns beside them.
    Words,
    /// A collection whose rows have no text, and are called by their ids.
    Ids,
    /// A collection whose rows are called by the text in the column at this place.
    Text(usize),
}

/// The columns of a model's rows. The ids are the keys of its [`Vocabulary`](super::Vocabulary).
#[derive(Clone)]
pub struct Records {
    id_name: String,
    has_whole_ids: bool,
    naming: Naming,
    columns: Vec<Column>,
}

impl Records {
    /// The name of ids that are only the numbers of the rows in their file, from 0.
    pub const ROW: &str = "row";

    /// Records whose ids came from the column `id_name`. `None` if `naming` is not a column of text, or two columns
    /// have one name or different lengths.
    pub fn new(id_name: impl Into<String>, naming: Naming, columns: Vec<Column>) -> Option<Self> {
        let has_text = match naming {
            Naming::Text(place) => columns.get(place).is_some_and(|column| column.kind() == ColumnKind::Text),
            Naming::Words | Naming::Ids => true,
        };
        let names: hashbrown::HashSet<&str> = columns.iter().map(Column::name).collect();
        let is_sound =
            has_text && names.len() == columns.len() && columns.iter().all(|column| column.len() == columns[0].len());
        drop(names);
        is_sound.then(|| Self { id_name: id_name.into(), has_whole_ids: false, naming, columns })
    }

    /// These records, knowing whether the ids were whole numbers in their file, and not text.
    #[must_use]
    pub fn with_whole_ids(self, has_whole_ids: bool) -> Self {
        Self { has_whole_ids, ..self }
    }

    /// Whether the ids were whole numbers in their file, and so are saved as such.
    pub fn has_whole_ids(&self) -> bool {
        self.has_whole_ids
    }

    /// Whether the rows had no ids, and go by their numbers.
    pub fn is_numbered(&self) -> bool {
        self.has_whole_ids && self.id_name == Self::ROW
    }

    /// The name that the ids had in their file.
    pub fn id_name(&self) -> &str {
        &self.id_name
    }

    /// What the rows are called by.
    pub fn naming(&self) -> Naming {
        self.naming
    }

    /// Every column, the text among them, in the order of their file.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column that holds the rows' texts.
    pub fn text_column(&self) -> Option<&Column> {
        match self.naming {
            Naming::Text(place) => self.columns.get(place),
            Naming::Words | Naming::Ids => None,
        }
    }

    /// Every column but the text.
    pub fn other_columns(&self) -> impl Iterator<Item = &Column> {
        let columns = self.columns.iter().enumerate();
        columns.filter(|(place, _)| self.naming != Naming::Text(*place)).map(|(_, column)| column)
    }

    /// A row's text, unless it has none or an empty one.
    pub fn text(&self, id: WordId) -> Option<Cow<'_, str>> {
        match self.text_column()?.cell(id) {
            Cell::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// The column that [a name](find_column) means.
    pub fn column(&self, name: &str) -> Option<&Column> {
        find_column(name, self.columns.iter().map(Column::name)).map(|place| &self.columns[place])
    }

    /// The columns that the names in `--fields` stand for. The id is always given, so naming it adds nothing.
    pub fn chosen(&self, fields: &[String]) -> Result<Vec<&Column>> {
        let mut columns = Vec::new();
        for field in fields.iter().map(|field| field.trim()) {
            match self.column(field) {
                Some(column) => columns.push(column),
                None if field == EVERY_FIELD => columns.extend(self.other_columns()),
                None if field == "id" || field == self.id_name => {}
                None => return Err(unknown_column(field, self.columns.iter().map(Column::name)).at("--fields")),
            }
        }
        Ok(columns)
    }

    /// The records of some rows, in that order.
    #[must_use]
    pub fn select(&self, ids: &[WordId]) -> Self {
        let columns = self.columns.iter().map(|column| column.select(ids)).collect();
        Self { id_name: self.id_name.clone(), columns, ..*self }
    }
}

/// The place of a name among some columns': exactly that, or else the only one that has it in another letter case or
/// at the end of its dotted path.
pub fn find_column<'a>(name: &str, names: impl IntoIterator<Item = &'a str> + Clone) -> Option<usize> {
    let only = |is_meant: &dyn Fn(&str) -> bool| {
        let mut meant = names.clone().into_iter().enumerate().filter(|(_, other)| is_meant(other));
        meant.next().filter(|_| meant.next().is_none()).map(|(place, _)| place)
    };
    let folded = text::fold(name);
    only(&|other| other == name)
        .or_else(|| only(&|other| text::fold(other) == folded))
        .or_else(|| only(&|other| text::fold(other).ends_with(&format!(".{folded}"))))
}

/// The error for a name that is none of some columns'.
pub fn unknown_column<'a>(name: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    const LISTED: usize = 40;
    let choices: Vec<&str> = choices.into_iter().collect();
    let hint = match choices.len() {
        0 => "this model has none; --meta FILE joins a table to it".into(),
        1..=LISTED => format!("the columns are {}", choices.join(", ")),
        count => format!("the columns are {} and {} more", choices[..LISTED].join(", "), count - LISTED),
    };
    Error::new(format!("there is no column `{}`", text::truncate(name, 60))).hint(hint)
}

/// One row of some records, which a [`Label`](super::Label) carries so that any answer can give its columns.
#[derive(Clone)]
pub struct Record {
    /// The row's id.
    pub key: String,
    /// Its place.
    pub row: WordId,
    /// The records that it is one of.
    pub records: Arc<Records>,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Record {}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.key)
    }
}

/// Five films, three of one title, for tests.
#[cfg(test)]
pub(crate) fn films() -> super::Model {
    let column = |name: &str, cells: [Cell; 5]| {
        let mut column = ColumnBuilder::new(name);
        cells.iter().for_each(|cell| column.push(cell));
        column.finish()
    };
    let columns = vec![
        column("title", ["Hamlet", "Hamlet", "Alien", "Hamlet", "=1+1\nto be"].map(Cell::from)),
        column("year", [Cell::Whole(1948), Cell::Whole(1996), Cell::Whole(1979), Cell::Missing, Cell::Whole(-44)]),
        column("meta.source", ["wiki", "wiki", "imdb", "imdb", "Wiki"].map(Cell::from)),
        column("rating", [7.5, 7.75, 8.5, 6.0, 1.0].map(Cell::Number)),
        column("seen", [true, false, true, false, false].map(Cell::Flag)),
    ];
    let records = Records::new("film_id", Naming::Text(0), columns).expect("the columns agree");
    let words = ["h48", "h96", "7", "h 00", "12"].into_iter().collect::<super::Vocabulary>().with_records(records);
    let values = vec![1.0, 0.0, 0.9, 0.1, 0.0, 1.0, 4.0, 2.0, -1.0, 0.5];
    super::Model::new(words, super::Provenance::default()).with_vectors(super::Vectors::new(values, 2))
}
