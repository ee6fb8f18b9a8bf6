//! Finding the column that holds a table's ids, and refusing one that cannot.

use super::headings::{self, ROW};
use super::labels::{PROSE_WORDS, mean_words};
use super::table::{Headings, KeyFault, Table, bytes};
use crate::error::{Error, Result};
use crate::formats::text::number::excerpt;
use crate::model::{ColumnKind, Vocabulary};
use crate::text;

/// Where the ids are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdColumn {
    At(usize),
    /// There is none, and the rows are numbered.
    Rows,
}

impl IdColumn {
    pub fn place(self) -> Option<usize> {
        if let Self::At(place) = self { Some(place) } else { None }
    }
}

/// The column that is plainly the ids, with their values, given the column of texts.
pub fn id_column(table: &Table, text: Option<usize>) -> Result<(IdColumn, Vocabulary)> {
    let places = 0..table.fields.len();
    let is_called = |place: usize, name: &str| table.name(place).trim().eq_ignore_ascii_case(name);
    let is_filled = |&place: &usize| !table.sample(place).is_empty();
    let called = |name: &&str| places.clone().filter(is_filled).find(|&place| is_called(place, name));
    if let Some(place) = headings::ID.iter().find_map(called) {
        match table.keys(place) {
            Ok(keys) => return Ok((IdColumn::At(place), keys)),
            Err(KeyFault::Missing { .. }) => {}
            Err(repeat) => return Err(unfit_for_ids(table, place, repeat)),
        }
    }
    let named = places.clone().filter(|&place| headings::may_be_id(table.name(place)));
    let is_first_key = |&first: &usize| {
        let is_unnamed_text = table.headings == Headings::None && table.column(first).kind() == ColumnKind::Text;
        match text {
            Some(text) => {
                text != first && (is_unnamed_text || (table.headings == Headings::None && table.is_whole(first)))
            }
            None => true,
        }
    };
    let mut likely = named.chain(places.take(1).filter(is_first_key)).filter(|&place| can_be_id(table, place));
    let found = likely.find_map(|place| Some((IdColumn::At(place), table.keys(place).ok()?)));
    Ok(found.unwrap_or_else(|| (IdColumn::Rows, row_numbers(table))))
}

fn can_be_id(table: &Table, place: usize) -> bool {
    table.column(place).kind() == ColumnKind::Text || table.is_whole(place)
}

pub fn row_numbers(table: &Table) -> Vocabulary {
    table.numbers.iter().map(u32::to_string).collect()
}

/// A column's values, which must be fit to be ids.
pub fn need_keys(table: &Table, place: usize) -> Result<Vocabulary> {
    table.keys(place).map_err(|fault| unfit_for_ids(table, place, fault))
}

/// An error with the place of the first id that will not do, and the columns that would.
fn unfit_for_ids(table: &Table, place: usize, fault: KeyFault) -> Error {
    let column = table.describe(place);
    let error = match fault {
        KeyFault::Missing { row } => Error::new(format!("this row has no id in {column}")).at(table.place(row)),
        KeyFault::Repeated { row, earlier } => {
            let id = excerpt(bytes(&table.as_text(place), row));
            Error::new(format!("the id {id} in {column} is repeated from {}", table.place(earlier)))
                .at(table.place(row))
        }
    };
    let is_choice = |&other: &usize| {
        can_be_id(table, other) && mean_words(&table.sample(other)) < PROSE_WORDS && table.keys(other).is_ok()
    };
    let choices: Vec<&str> = (0..table.fields.len()).filter(is_choice).map(|other| table.name(other)).collect();
    error.hint(if choices.is_empty() {
        format!("no column has an id for each row; --id {ROW} goes by the rows' numbers")
    } else {
        let listed = choices.join(", ");
        format!("--id can name {}; --id {ROW} goes by the rows' numbers", text::truncate(&listed, 200))
    })
}
