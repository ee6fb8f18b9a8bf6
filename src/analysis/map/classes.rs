//! A column's values as a few classes, each of which can have a colour.

use hashbrown::HashMap;

use crate::model::{Cell, Column, ColumnKind, WordId};
use crate::text;

/// The most values that are told apart. Rarer ones share the class of the rest.
const MOST_CATEGORIES: usize = 60;
/// The steps of a ramp. Numbers that have no more values than this are categories.
const STEPS: usize = 7;

/// The rows of a map, sorted into classes by one of their columns.
#[derive(Clone)]
pub struct Classes {
    /// The column.
    pub column: Column,
    /// What each class holds, escaped: a value, or a range of numbers.
    pub names: Vec<String>,
    /// Whether the classes are ranges, from the lowest up.
    pub is_ramp: bool,
    /// Each point's class. The one after the last is for the rest.
    pub of: Vec<u8>,
    /// What the rest are, if there are any: rows with no value, or with a rare one.
    pub rest: Option<String>,
}

impl Classes {
    /// Classes for some rows.
    pub fn new(column: &Column, ids: &[WordId]) -> Self {
        let is_numeric = matches!(column.kind(), ColumnKind::Whole | ColumnKind::Number);
        let ramp = is_numeric.then(|| Self::ranges(column, ids)).flatten();
        ramp.unwrap_or_else(|| Self::categories(column, ids))
    }

    /// Ranges with about as many rows in each, so that a long tail does not take all the colours.
    fn ranges(column: &Column, ids: &[WordId]) -> Option<Self> {
        let number = |id: WordId| column.cell(id).number().filter(|number| !number.is_nan());
        let mut sorted: Vec<f64> = ids.iter().filter_map(|&id| number(id)).collect();
        sorted.sort_by(f64::total_cmp);
        sorted.chunk_by(|a, b| a == b).nth(STEPS)?;
        let mut ranges = Vec::new();
        let mut left = &sorted[..];
        while !left.is_empty() {
            let last = left[left.len().div_ceil(STEPS - ranges.len()) - 1];
            ranges.push([left[0], last]);
            left = &left[left.partition_point(|&number| number <= last)..];
        }
        let class = |id| number(id).map_or(ranges.len(), |number| ranges.partition_point(|range| range[1] < number));
        let name = |&[low, high]: &[f64; 2]| {
            if low == high { figure(low) } else { format!("{} to {}", figure(low), figure(high)) }
        };
        Some(Self {
            column: column.clone(),
            names: ranges.iter().map(name).collect(),
            is_ramp: true,
            of: ids.iter().map(|&id| class(id) as u8).collect(),
            rest: (sorted.len() < ids.len()).then(|| "no value".into()),
        })
    }

    /// A class for each value, the commonest first, or in their own order if they are numbers.
    fn categories(column: &Column, ids: &[WordId]) -> Self {
        let value = |id: WordId| match column.cell(id) {
            Cell::Missing => None,
            Cell::Text(text) => Some(text).filter(|text| !text.is_empty()),
            other => Some(other.to_string().into()),
        };
        let mut counts = HashMap::<_, (usize, WordId)>::new();
        for (id, value) in ids.iter().filter_map(|&id| Some((id, value(id)?))) {
            counts.entry(value).or_insert((0, id)).0 += 1;
        }
        let mut values: Vec<_> = counts.into_iter().collect();
        values.sort_unstable_by_key(|&(_, (count, first))| (std::cmp::Reverse(count), first));
        let with_value: usize = values.iter().map(|(_, (count, _))| count).sum();
        let rare = values.len().saturating_sub(MOST_CATEGORIES);
        values.truncate(MOST_CATEGORIES);
        let number = |id: WordId| column.cell(id).number().unwrap_or_default();
        values.sort_by(|a, b| number(a.1.1).total_cmp(&number(b.1.1)));
        let classes: HashMap<&str, usize> = values.iter().map(|(value, _)| &**value).zip(0..).collect();
        let class = |id| value(id).and_then(|value| classes.get(&*value).copied()).unwrap_or(values.len());
        let rest = [
            (rare > 0).then(|| text::plural(rare, "rarer value")),
            (with_value < ids.len()).then(|| "no value".into()),
        ];
        Self {
            column: column.clone(),
            names: values.iter().map(|(value, _)| text::truncate(&text::show(value), 60).into()).collect(),
            is_ramp: false,
            of: ids.iter().map(|&id| class(id) as u8).collect(),
            rest: rest.into_iter().flatten().reduce(|rare, missing| format!("{rare} or {missing}")),
        }
    }
}

/// A number in few characters. A whole one has no commas, since it may be a year.
fn figure(number: f64) -> String {
    match number.abs() {
        size if !(1e-3..1e9).contains(&size) && size != 0.0 => format!("{number:.2e}"),
        size if size >= 1000.0 || size.fract() == 0.0 => text::fixed(number, 0),
        size => text::fixed(number, (2.0 - size.log10().floor()) as usize),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ColumnBuilder;

    fn classes<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Classes {
        let mut column = ColumnBuilder::new("x");
        for cell in cells {
            column.push(&cell);
        }
        let ids: Vec<_> = (0..column.len()).map(WordId::from_row).collect();
        Classes::new(&column.finish(), &ids)
    }

    #[test]
    fn few_values_are_categories_and_the_rest_are_named() {
        let texts = classes(["a".into(), "b".into(), Cell::Missing, "b".into()]);
        assert_eq!(
            (texts.names, texts.of, texts.rest),
            (vec!["b".into(), "a".into()], vec![1, 0, 2, 0], Some("no value".into()))
        );
        assert_eq!(classes([10, 9, 10].map(Cell::Whole)).names, ["9", "10"]);
        assert_eq!(classes((0..70).map(|row| Cell::Text(format!("v{row}").into()))).rest.unwrap(), "10 rarer values");
    }

    #[test]
    fn many_numbers_are_a_ramp_even_when_most_are_equal() {
        let ramp = classes(std::iter::repeat_n(0, 88).chain(2001..=2012).map(Cell::Whole));
        assert!(ramp.is_ramp && ramp.names.len() == 7 && ramp.rest.is_none());
        assert_eq!((&*ramp.names[0], &*ramp.names[6], ramp.of[99]), ("0", "2011 to 2012", 6));
    }
}
