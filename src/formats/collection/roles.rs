//! Which column of a table is the id and which the text, and whether the rows are words or a collection's.

use super::headings::ROW;
use super::ids::{IdColumn, id_column, need_keys, row_numbers};
use super::labels::{ids_are_words, text_column, words};
use super::table::Table;
use crate::error::Result;
use crate::formats::options::ReadOptions;
use crate::formats::vocab::scheme::scheme_of;
use crate::model::{Column, Naming, Records, Scheme, Vocabulary};

/// The columns that the user, or the file itself, has named.
#[derive(Clone, Copy, Default)]
pub struct Named {
    pub id: Option<IdColumn>,
    pub text: Option<usize>,
}

impl Named {
    /// What `--id` and `--text` name. With `--meta` they may be that table's, and the join checks them.
    pub fn of(table: &Table, options: &ReadOptions) -> Result<Self> {
        let find = |name: &str| match table.find(name) {
            None if options.meta.is_none() => Err(table.unknown(name)),
            place => Ok(place),
        };
        let id = match options.id() {
            Some(ROW) if !table.names().any(|name| name == ROW) => Some(IdColumn::Rows),
            name => name.map(find).transpose()?.flatten().map(IdColumn::At),
        };
        Ok(Self { id, text: options.text().map(find).transpose()?.flatten() })
    }
}

/// What a table's rows are called.
pub struct Roles {
    pub id: IdColumn,
    pub text: Option<usize>,
    /// Whether the ids are words.
    pub are_words: bool,
    /// The ids. Words may be fewer than the rows, since a list of nothing but words keeps only the first of each.
    pub keys: Vocabulary,
}

impl Roles {
    /// The roles in a table that has vectors, or that names a matrix's rows.
    pub fn of(table: &Table, mut named: Named) -> Result<Self> {
        if let Some(declared) = &table.declared
            && let Some(id) = table.find(&declared.id)
            && named.id.is_none()
            && let Ok(keys) = table.keys(id)
        {
            let text = named.text.or_else(|| table.find(declared.text.as_ref()?)).filter(|&text| text != id);
            return Ok(Self { id: IdColumn::At(id), text, are_words: declared.words && text.is_none(), keys });
        }
        named.text = named.text.or_else(|| text_column(table, named.id.and_then(IdColumn::place)));
        if named.id.is_none()
            && let Some(text) = named.text
            && let Some(keys) = words(table, text)?
        {
            return Ok(Self { id: IdColumn::At(text), text: None, are_words: true, keys });
        }
        let mut roles = Self::of_collection(table, named)?;
        if let (None, IdColumn::At(id), None) = (named.id, roles.id, roles.text) {
            roles.are_words = ids_are_words(table, id);
        }
        Ok(roles)
    }

    /// The same where no row can be left out, even for a repeated word.
    pub fn of_every_row(table: &Table, named: Named) -> Result<Self> {
        match Self::of(table, named)? {
            roles if roles.keys.len() == table.len() => Ok(roles),
            _ => Self::of_collection(table, Named { id: Some(IdColumn::Rows), text: Some(0) }),
        }
    }

    /// The roles in a table whose rows are not words, with only the text that is named.
    pub fn of_collection(table: &Table, named: Named) -> Result<Self> {
        let (id, keys) = match named.id {
            Some(IdColumn::At(place)) => (IdColumn::At(place), need_keys(table, place)?),
            Some(IdColumn::Rows) => (IdColumn::Rows, row_numbers(table)),
            None => id_column(table, named.text)?,
        };
        Ok(Self { id, text: named.text.filter(|&text| id != IdColumn::At(text)), are_words: false, keys })
    }

    /// Which columns were taken, for a note that goes on to the vectors.
    pub fn describe(&self, table: &Table) -> Vec<String> {
        let ids = match self.id {
            IdColumn::At(place) if self.are_words => format!("labels from {}", table.describe(place)),
            IdColumn::At(place) => format!("ids from {}", table.describe(place)),
            IdColumn::Rows => "the rows' numbers as ids".into(),
        };
        [ids].into_iter().chain(self.text.map(|text| format!("texts from {}", table.describe(text)))).collect()
    }

    /// The rows' ids with the other columns. Words that have none are a plain vocabulary.
    pub fn into_vocabulary(self, table: &Table) -> Vocabulary {
        let others: Vec<usize> = (0..table.fields.len()).filter(|&place| self.id != IdColumn::At(place)).collect();
        let scheme = if self.are_words { scheme_of(&self.keys) } else { Scheme::Plain };
        let keys = self.keys.with_scheme(scheme);
        if self.are_words && others.is_empty() {
            return keys;
        }
        let naming = match others.iter().position(|&place| self.text == Some(place)) {
            Some(text) => Naming::Text(text),
            None if self.are_words => Naming::Words,
            None => Naming::Ids,
        };
        let column = |&place: &usize| -> Column {
            if self.text == Some(place) { table.as_text(place) } else { table.column(place).clone() }
        };
        let (id_name, are_whole) = match self.id {
            IdColumn::At(place) => (table.name(place), table.is_whole(place)),
            IdColumn::Rows => (ROW, true),
        };
        let records = Records::new(id_name, naming, others.iter().map(column).collect());
        keys.with_records(
            records.expect("a table's columns have one length and their own names").with_whole_ids(are_whole),
        )
    }
}
