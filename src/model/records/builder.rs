//! Building a column a cell at a time, when its type is not known beforehand.

use super::{Cell, Cells, Column, TextsBuilder};

/// The largest whole number below which an f64 holds every one.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// A growing column. It takes the narrowest type that loses nothing: whole numbers become numbers at the first
/// fraction, and any other mixture becomes text.
#[derive(Clone)]
pub struct ColumnBuilder {
    name: String,
    values: Values,
    missing: Vec<u8>,
}

#[derive(Clone)]
enum Values {
    /// Every cell so far is missing.
    Unknown,
    Flags(Vec<u8>),
    Wholes(Vec<i64>),
    Numbers(Vec<f64>),
    Texts(TextsBuilder),
}

impl ColumnBuilder {
    /// An empty column.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), values: Values::Unknown, missing: Vec::new() }
    }

    /// The number of cells so far.
    pub fn len(&self) -> usize {
        self.missing.len()
    }

    /// Whether there are none yet.
    pub fn is_empty(&self) -> bool {
        self.missing.is_empty()
    }

    /// Adds a cell.
    pub fn push(&mut self, cell: &Cell) {
        if !self.try_push(cell) {
            self.widen_for(cell);
            self.try_push(cell);
        }
        self.missing.push((*cell == Cell::Missing).into());
    }

    /// Adds a value if the present type holds it.
    fn try_push(&mut self, cell: &Cell) -> bool {
        match (&mut self.values, cell) {
            (Values::Unknown, Cell::Missing) => {}
            (Values::Flags(values), Cell::Missing) => values.push(0),
            (Values::Flags(values), &Cell::Flag(flag)) => values.push(flag.into()),
            (Values::Wholes(values), Cell::Missing) => values.push(0),
            (Values::Wholes(values), &Cell::Whole(number)) => values.push(number),
            (Values::Numbers(values), Cell::Missing) => values.push(0.0),
            (Values::Numbers(values), &Cell::Number(number)) => values.push(number),
            (Values::Numbers(values), &Cell::Whole(number)) if is_exact(number) => values.push(number as f64),
            (Values::Texts(texts), Cell::Text(text)) => texts.push(text.as_bytes()),
            (Values::Texts(texts), other) => texts.push(other.to_string().as_bytes()),
            _ => return false,
        }
        true
    }

    fn widen_for(&mut self, cell: &Cell) {
        let rows = self.len();
        self.values = match (&self.values, cell) {
            (Values::Unknown, Cell::Flag(_)) => Values::Flags(vec![0; rows]),
            (Values::Unknown, Cell::Whole(_)) => Values::Wholes(vec![0; rows]),
            (Values::Unknown, Cell::Number(_)) => Values::Numbers(vec![0.0; rows]),
            (Values::Wholes(values), Cell::Number(_)) if values.iter().copied().all(is_exact) => {
                Values::Numbers(values.iter().map(|&number| number as f64).collect())
            }
            _ => Values::Texts(self.as_texts()),
        };
    }

    fn as_texts(&self) -> TextsBuilder {
        let mut texts = TextsBuilder::default();
        for row in 0..self.len() {
            let cell = match &self.values {
                _ if self.missing[row] == 1 => Cell::Missing,
                Values::Flags(values) => Cell::Flag(values[row] == 1),
                Values::Wholes(values) => Cell::Whole(values[row]),
                Values::Numbers(values) => Cell::Number(values[row]),
                Values::Unknown | Values::Texts(_) => Cell::Missing,
            };
            texts.push(cell.to_string().as_bytes());
        }
        texts
    }

    /// The finished column. One with no value at all is of text.
    pub fn finish(self) -> Column {
        let cells = match self.values {
            Values::Unknown => Cells::Texts(self.as_texts().finish()),
            Values::Flags(values) => Cells::Flags(values.into()),
            Values::Wholes(values) => Cells::Wholes(values.into()),
            Values::Numbers(values) => Cells::Numbers(values.into()),
            Values::Texts(texts) => Cells::Texts(texts.finish()),
        };
        Column::of_equal_lengths(self.name, cells, self.missing)
    }
}

fn is_exact(number: i64) -> bool {
    number.unsigned_abs() <= EXACT
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::WordId;

    fn assert_becomes(pushed: &[Cell], expected: &[Cell]) {
        let mut builder = ColumnBuilder::new("a");
        pushed.iter().for_each(|cell| builder.push(cell));
        let column = builder.finish();
        assert_eq!((0..column.len()).map(|row| column.cell(WordId::from_row(row))).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_column_takes_the_narrowest_type_that_loses_nothing() {
        use Cell::{Flag, Missing, Number, Whole};
        assert_becomes(&[Missing, Whole(3), Missing], &[Missing, Whole(3), Missing]);
        assert_becomes(&[Whole(3), Missing, Number(0.5), Whole(4)], &[Number(3.0), Missing, Number(0.5), Number(4.0)]);
        assert_becomes(&[Whole(i64::MAX), Number(0.5)], &["9223372036854775807".into(), "0.5".into()]);
        assert_becomes(&[Flag(true), Missing, Whole(1), "".into()], &["true".into(), Missing, "1".into(), "".into()]);
        assert_becomes(&[Missing], &[Missing]);
    }
}
