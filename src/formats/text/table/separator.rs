//! Telling what stands between the cells of a table of numbers.

use super::cell;
use crate::formats::text::fields::FieldSeparator;
use crate::input::Head;
use crate::input::sheet::{Row, Separator, Sheet};

/// The separator under which the first rows hold the most numbers.
pub fn of(head: &Head) -> Separator {
    let mut best = Separator::Comma;
    let mut most = 0;
    // The last of those that tie wins, since a comma may be a decimal one.
    for separator in [Separator::Comma, Separator::Semicolon, Separator::Tab] {
        let count = usual_numbers(head, separator);
        if count >= most {
            best = separator;
            most = count;
        }
    }
    let spaced = FieldSeparator::most_numbers(head).max(usual_numbers(head, Separator::Spaces));
    if spaced > most { Separator::Spaces } else { best }
}

/// How many numbers the first rows usually hold after their first cell.
pub fn usual_numbers(head: &Head, separator: Separator) -> usize {
    let rows = Sheet::sample(head, separator);
    if 2 * rows.iter().filter(|row| row.width() > 1).count() <= rows.len() {
        return 0;
    }
    let mut counts: Vec<usize> = rows.iter().map(numbers_in).collect();
    counts.sort_unstable();
    // Not the median, which in a very short table is the title's or the header's.
    counts.get(counts.len() * 3 / 4).copied().unwrap_or(0)
}

/// Whether most of the first rows have one shape, with at least so many numbers, however many lines their labels take.
pub fn gives_a_table(head: &Head, separator: Separator, least: usize) -> bool {
    let rows = Sheet::sample(head, separator);
    let Some(middle) = rows.get(rows.len() / 2) else { return false };
    let numbers = numbers_in(middle);
    let alike = rows.iter().filter(|row| row.width() == middle.width() && numbers_in(row) == numbers);
    numbers >= least && 2 * alike.count() > rows.len().max(2)
}

/// How many numbers a row holds, leaving the first cell for the label unless that is a list.
fn numbers_in(row: &Row) -> usize {
    let starts_with_list = cell::numbers_in(row.cell(0)) > 1;
    row.cells().skip(usize::from(!starts_with_list)).map(cell::numbers_in).sum()
}
