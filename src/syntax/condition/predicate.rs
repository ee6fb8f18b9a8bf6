//! A condition whose names have been looked up, and its value for a row, in SQL's logic of three values.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use regex::Regex;

use crate::model::{Cell, Column, Vocabulary, WordId};
use crate::text;

/// A condition that is ready to be asked of the rows of the vocabulary that it was bound to. Cheap to clone.
#[derive(Clone)]
pub struct Predicate {
    pub(super) test: Arc<Test>,
    pub(super) text: Arc<str>,
}

impl Predicate {
    /// The condition as it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the condition is true of a row. As in SQL, a comparison with a missing value is not.
    pub fn holds(&self, words: &Vocabulary, id: WordId) -> bool {
        self.test.of(words, id) == Some(true)
    }

    /// Every row of which it is true, in order.
    pub fn rows(&self, words: &Vocabulary) -> Vec<WordId> {
        let ids = (0..words.len()).into_par_iter().with_min_len(4096).map(WordId::from_row);
        ids.filter(|&id| self.holds(words, id)).collect()
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}

pub(super) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// The two operands, and the orders of them that pass.
    Compare(Operand, fn(Ordering) -> bool, Operand),
    /// The values are sorted by [`order`].
    In(Operand, Vec<Cell<'static>>),
    Matches(Operand, Regex),
    IsMissing(Operand),
    /// True if the test gives this, and never unknown.
    Is(Box<Test>, bool),
}

impl Test {
    /// `None` is unknown.
    fn of(&self, words: &Vocabulary, id: WordId) -> Option<bool> {
        match self {
            Self::All(tests) => first_that_gives(false, tests, words, id),
            Self::Any(tests) => first_that_gives(true, tests, words, id),
            Self::Not(test) => test.of(words, id).map(|passes| !passes),
            Self::Compare(left, passes, right) => order(&left.of(words, id), &right.of(words, id)).map(passes),
            Self::In(operand, values) => {
                let cell = Some(operand.of(words, id)).filter(|cell| order(cell, cell).is_some())?;
                Some(values.binary_search_by(|value| order(value, &cell).unwrap_or(Ordering::Less)).is_ok())
            }
            Self::Matches(operand, pattern) => text_of(operand.of(words, id)).map(|text| pattern.is_match(&text)),
            Self::IsMissing(operand) => Some(operand.of(words, id) == Cell::Missing),
            Self::Is(test, wanted) => Some(test.of(words, id) == Some(*wanted)),
        }
    }
}

/// `decisive` if any test gives it; or else unknown if any is; or else its opposite.
fn first_that_gives(decisive: bool, tests: &[Test], words: &Vocabulary, id: WordId) -> Option<bool> {
    let mut outcome = Some(!decisive);
    for test in tests {
        match test.of(words, id) {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => outcome = None,
        }
    }
    outcome
}

#[derive(Clone)]
pub(super) enum Operand {
    Value(Cell<'static>),
    Column(Column),
    Id,
    /// The row's text, or its word.
    Label,
    /// The row's place, from 1.
    Rank,
    Frequency,
    /// Text read as a number, and missing where it is not one.
    AsNumber(Box<Operand>),
    Lower(Box<Operand>),
    Upper(Box<Operand>),
    Length(Box<Operand>),
}

impl Operand {
    fn of<'a>(&'a self, words: &'a Vocabulary, id: WordId) -> Cell<'a> {
        let from_text = |operand: &'a Self, make: fn(&str) -> Cell<'static>| {
            text_of(operand.of(words, id)).map_or(Cell::Missing, |text| make(&text))
        };
        match self {
            Self::Value(Cell::Text(text)) => Cell::from(&**text),
            Self::Value(cell) => cell.clone(),
            Self::Column(column) => column.cell(id),
            Self::Id if words.scheme().is_tokenizer() => Cell::Whole(id.row() as i64),
            Self::Id => Cell::Text(text::from_bytes(words.bytes(id))),
            Self::Label => Cell::Text(words.text(id)),
            Self::Rank => Cell::Whole(id.row() as i64 + 1),
            Self::Frequency => words.frequency(id).map_or(Cell::Missing, |count| Cell::Whole(count as i64)),
            Self::AsNumber(operand) => from_text(operand, |text| number(text).unwrap_or(Cell::Missing)),
            Self::Lower(operand) => from_text(operand, |text| Cell::Text(text.to_lowercase().into())),
            Self::Upper(operand) => from_text(operand, |text| Cell::Text(text.to_uppercase().into())),
            Self::Length(operand) => from_text(operand, |text| Cell::Whole(text.chars().count() as i64)),
        }
    }
}

fn text_of(cell: Cell<'_>) -> Option<Cow<'_, str>> {
    match cell {
        Cell::Missing => None,
        Cell::Text(text) => Some(text),
        other => Some(other.to_string().into()),
    }
}

/// The finite number that a text spells.
pub(super) fn number(text: &str) -> Option<Cell<'static>> {
    let fraction = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Cell::Number);
    text.parse().ok().map(Cell::Whole).or_else(fraction)
}

/// How two values compare, or `None` if either is missing or NaN. Texts go by code point.
pub(super) fn order(left: &Cell, right: &Cell) -> Option<Ordering> {
    match (left, right) {
        (Cell::Text(left), Cell::Text(right)) => Some(left.cmp(right)),
        (Cell::Flag(left), Cell::Flag(right)) => Some(left.cmp(right)),
        (Cell::Whole(left), Cell::Whole(right)) => Some(left.cmp(right)),
        _ => left.number()?.partial_cmp(&right.number()?),
    }
}
