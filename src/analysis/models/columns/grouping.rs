//! Which of a column's values are counted together: numbers in round ranges, and dates by year, month or day.

use std::cmp::Ordering;

use hashbrown::HashSet;

use super::Group;
use crate::model::{Cell, Cells, Column, ColumnKind, Texts, WordId};
use crate::text;

/// The most numbers or dates that are counted one by one.
const FEW: usize = 24;

/// The most ranges that numbers are cut into.
const RANGES: usize = 12;

/// The lengths of a year, a month and a day in ISO 8601.
const PERIODS: [usize; 3] = [4, 7, 10];

/// What tells one group from another. Those of an ordered column are in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'a> {
    Place(usize),
    Text(&'a [u8]),
    NotANumber,
}

/// How a column's values are grouped.
pub enum Grouping<'a> {
    /// Each of these numbers or flags, which are in order, by itself.
    Values(&'a Column, Vec<Cell<'static>>),
    /// Between these edges, which are in order.
    Ranges(&'a Column, Vec<Cell<'static>>),
    /// By their first so many bytes.
    Periods(&'a Column, &'a Texts, usize),
    /// Each text by itself.
    Texts(&'a Column, &'a Texts),
}

impl<'a> Grouping<'a> {
    /// The grouping that suits a column.
    pub fn of(column: &'a Column) -> Self {
        match column.cells() {
            Cells::Texts(texts) => match period(column, texts) {
                Some(length) => Self::Periods(column, texts, length),
                None => Self::Texts(column, texts),
            },
            _ => {
                few_values(column).map_or_else(|| Self::Ranges(column, edges(column)), |few| Self::Values(column, few))
            }
        }
    }

    /// Whether its groups have an order of their own.
    pub fn is_ordered(&self) -> bool {
        !matches!(self, Self::Texts(..))
    }

    /// A row's key, or `None` if it has no value.
    pub fn key(&self, id: WordId) -> Option<Key<'a>> {
        match *self {
            Self::Values(column, ref limits) | Self::Ranges(column, ref limits) => match column.cell(id) {
                Cell::Missing => None,
                Cell::Number(number) if number.is_nan() => Some(Key::NotANumber),
                cell => Some(Key::Place(limits.partition_point(|limit| order(limit, &cell).is_le()))),
            },
            Self::Periods(column, texts, length) => Some(Key::Text(text_of(column, texts, id.row())?.get(..length)?)),
            Self::Texts(column, texts) => text_of(column, texts, id.row()).map(Key::Text),
        }
    }

    /// The group of a key.
    pub fn group(&self, key: Key) -> Group {
        let before = |limits: &[Cell<'static>], place: usize| place.checked_sub(1).map(|place| limits[place].clone());
        match (self, key) {
            (Self::Values(_, values), Key::Place(place)) => {
                Group::Value(before(values, place).unwrap_or(Cell::Missing))
            }
            (Self::Ranges(_, edges), Key::Place(place)) => {
                Group::Range(before(edges, place), edges.get(place).cloned())
            }
            (Self::Periods(..), Key::Text(bytes)) => Group::Period(text::from_bytes(bytes).into()),
            (_, Key::Text(bytes)) => Group::Value(Cell::Text(text::from_bytes(bytes).into_owned().into())),
            _ => Group::NotANumber,
        }
    }
}

fn text_of<'a>(column: &Column, texts: &'a Texts, row: usize) -> Option<&'a [u8]> {
    column.missing().is_none_or(|missing| missing[row] == 0).then(|| texts.bytes(row))
}

/// The order of two numbers or flags, as a condition has it.
fn order(left: &Cell, right: &Cell) -> Ordering {
    match (left, right) {
        (Cell::Whole(left), Cell::Whole(right)) => left.cmp(right),
        (Cell::Flag(left), Cell::Flag(right)) => left.cmp(right),
        _ => left.number().partial_cmp(&right.number()).unwrap_or(Ordering::Equal),
    }
}

fn cells(column: &Column) -> impl Iterator<Item = Cell<'_>> {
    (0..column.len()).map(|row| column.cell(WordId::from_row(row)))
}

/// A column's distinct numbers or flags in order, if they are few and each can be written in a condition.
fn few_values(column: &Column) -> Option<Vec<Cell<'static>>> {
    let mut values: Vec<Cell<'static>> = Vec::new();
    for cell in cells(column) {
        let value = match cell {
            Cell::Flag(flag) => Cell::Flag(flag),
            Cell::Whole(number) => Cell::Whole(number),
            Cell::Number(number) if number.is_infinite() => return None,
            // Adding zero makes −0 into 0.
            Cell::Number(number) if !number.is_nan() => Cell::Number(number + 0.0),
            _ => continue,
        };
        if let Err(place) = values.binary_search_by(|known| order(known, &value)) {
            values.insert(place, value);
        }
        if values.len() > FEW {
            return None;
        }
    }
    Some(values)
}

/// Round numbers that cut a column's into ranges: evenly, or at powers of ten if one range would have nearly all.
fn edges(column: &Column) -> Vec<Cell<'static>> {
    let numbers: Vec<f64> = cells(column).filter_map(|cell| cell.number()).filter(|n| n.is_finite()).collect();
    let least = numbers.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let most = numbers.iter().copied().reduce(f64::max).unwrap_or(0.0);
    let mut edges = even_edges(least, most);
    let in_first = edges.first().map_or(0, |first| numbers.iter().filter(|&number| number < first).count());
    if least >= 0.0 && 4 * in_first > 3 * numbers.len() {
        let powers = powers_of_ten(numbers.iter().copied().filter(|&number| number > 0.0).fold(most, f64::min), most);
        if powers.len() > 2 {
            edges = powers;
        }
    }
    edges.retain(|edge| least < *edge && *edge <= most);
    edges.dedup();
    edges.extend(edges.is_empty().then_some(least));
    // An edge is what its digits say, which for a large whole number is not what its f64 holds.
    let cell = |edge: f64| {
        let whole = edge.to_string().parse().ok().filter(|_| column.kind() == ColumnKind::Whole);
        whole.map_or(Cell::Number(edge), Cell::Whole)
    };
    edges.into_iter().map(cell).collect()
}

/// The multiples of 1, 2 or 5 times a power of ten that are above `least`.
fn even_edges(least: f64, most: f64) -> Vec<f64> {
    let least_step = most / RANGES as f64 - least / RANGES as f64;
    if !least_step.is_normal() {
        return Vec::new();
    }
    let power = least_step.log10().floor() as i32;
    let factor = [1.0, 2.0, 5.0].into_iter().find(|&factor| decimal(factor, power) >= least_step).unwrap_or(10.0);
    let first = (least / decimal(factor, power)).floor();
    (1..=RANGES + 1).map(|place| decimal((first + place as f64) * factor, power)).collect()
}

fn powers_of_ten(least: f64, most: f64) -> Vec<f64> {
    let last = most.log10().floor() as i32;
    let first = (least.log10().floor() as i32).max(last.saturating_sub(RANGES as i32));
    (first..=last).map(|power| decimal(1.0, power)).collect()
}

/// A whole number times a power of ten, as it would be read: 3 × 10⁻¹ is 0.3, not 0.30000000000000004.
fn decimal(digits: f64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::INFINITY)
}

/// If a column is of many dates, the length of the longest period of which they have a few.
fn period(column: &Column, texts: &Texts) -> Option<usize> {
    let dates = || (0..column.len()).filter_map(|row| text_of(column, texts, row));
    let has_more_than = |count: usize, length: usize| {
        let mut seen = HashSet::new();
        dates().any(|date| seen.insert(&date[..length.min(date.len())]) && seen.len() > count)
    };
    if !dates().all(is_date) || !has_more_than(FEW, usize::MAX) {
        return None;
    }
    PERIODS.into_iter().find(|&length| has_more_than(2, length)).or(PERIODS.last().copied())
}

fn is_date(text: &[u8]) -> bool {
    let fits = |(byte, form): (&u8, &u8)| if *form == b'0' { byte.is_ascii_digit() } else { byte == form };
    text.len() >= 10 && text.iter().zip(b"0000-00-00").all(fits)
}
