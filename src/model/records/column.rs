//! A named column of one type, in which any cell may be missing.

use std::borrow::Cow;
use std::fmt::{self, Display};

use bytemuck::Pod;

use super::Texts;
use crate::buffer::Buffer;
use crate::model::WordId;
use crate::text;

/// One row's value in one column. A date is text in ISO 8601, and a list is text in JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Missing,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// Any other number.
    Number(f64),
    /// Untrusted text.
    Text(Cow<'a, str>),
}

impl Cell<'_> {
    /// The value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Number(number) => Some(number),
            Self::Missing | Self::Flag(_) | Self::Text(_) => None,
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl Display for Cell<'_> {
    /// The value in full, not escaped. A missing one is empty.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// True or false.
    Flag,
    /// Whole numbers.
    Whole,
    /// Any numbers.
    Number,
    /// Text.
    Text,
}

impl ColumnKind {
    /// What a column of this type holds, for people to read.
    pub fn title(self) -> &'static str {
        match self {
            Self::Flag => "true or false",
            Self::Whole => "whole numbers",
            Self::Number => "numbers",
            Self::Text => "text",
        }
    }
}

/// A value for each row. A missing cell holds zero or the empty text.
#[derive(Clone)]
pub enum Cells {
    /// 1 for true and 0 for false.
    Flags(Buffer<u8>),
    /// Whole numbers.
    Wholes(Buffer<i64>),
    /// Any numbers.
    Numbers(Buffer<f64>),
    /// Texts.
    Texts(Texts),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Flags(values) => values.len(),
            Self::Wholes(values) => values.len(),
            Self::Numbers(values) => values.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

/// A column. Cheap to clone.
#[derive(Clone)]
pub struct Column {
    name: String,
    cells: Cells,
    missing: Option<Buffer<u8>>,
}

impl Column {
    /// A column in which the rows with 1 in `missing` have no value. `None` if the lengths do not agree.
    pub fn new(name: impl Into<String>, cells: Cells, missing: Option<Buffer<u8>>) -> Option<Self> {
        let agrees = missing.as_ref().is_none_or(|missing| missing.len() == cells.len());
        agrees.then(|| Self { name: name.into(), cells, missing })
    }

    pub(super) fn of_equal_lengths(name: String, cells: Cells, missing: Vec<u8>) -> Self {
        Self { name, cells, missing: missing.contains(&1).then(|| missing.into()) }
    }

    /// This column under another name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Its name, which is a dotted path if the field was nested.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type.
    pub fn kind(&self) -> ColumnKind {
        match self.cells {
            Cells::Flags(_) => ColumnKind::Flag,
            Cells::Wholes(_) => ColumnKind::Whole,
            Cells::Numbers(_) => ColumnKind::Number,
            Cells::Texts(_) => ColumnKind::Text,
        }
    }

    /// The values as stored.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// 1 for each row that has no value, if any has none.
    pub fn missing(&self) -> Option<&Buffer<u8>> {
        self.missing.as_ref()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A row's value.
    pub fn cell(&self, id: WordId) -> Cell<'_> {
        if self.is_missing(id) {
            return Cell::Missing;
        }
        match &self.cells {
            Cells::Flags(values) => Cell::Flag(at(values, id) != 0),
            Cells::Wholes(values) => Cell::Whole(at(values, id)),
            Cells::Numbers(values) => Cell::Number(at(values, id)),
            Cells::Texts(texts) => Cell::Text(text::from_bytes(texts.bytes(id.row()))),
        }
    }

    fn is_missing(&self, id: WordId) -> bool {
        self.missing.as_ref().is_some_and(|missing| at(missing, id) != 0)
    }

    /// The column of some rows, in that order.
    #[must_use]
    pub fn select(&self, ids: &[WordId]) -> Self {
        let cells = match &self.cells {
            Cells::Flags(values) => Cells::Flags(gather(values, ids)),
            Cells::Wholes(values) => Cells::Wholes(gather(values, ids)),
            Cells::Numbers(values) => Cells::Numbers(gather(values, ids)),
            Cells::Texts(texts) => Cells::Texts(ids.iter().map(|id| texts.bytes(id.row())).collect()),
        };
        Self::of_equal_lengths(self.name.clone(), cells, ids.iter().map(|&id| self.is_missing(id).into()).collect())
    }
}

/// Reads one value, and counts no more than it towards the array's checksum.
fn at<T: Pod>(values: &Buffer<T>, id: WordId) -> T {
    values.part(id.row()..id.row() + 1)[0]
}

fn gather<T: Pod>(values: &Buffer<T>, ids: &[WordId]) -> Buffer<T> {
    ids.iter().map(|&id| at(values, id)).collect::<Vec<_>>().into()
}
