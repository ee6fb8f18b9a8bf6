//! Telling a table's title and header from its rows, by what the columns below them hold.

use super::cell::{self, Kind};
use crate::formats::collection::vector_column;
use crate::input::sheet::{Row, is_label_name};

/// Whether a row is too short or too empty to belong to the table that the next row starts.
pub(super) fn is_title(row: &Row, next: &Row) -> bool {
    let filled = |row: &Row| row.cells().filter(|cell| cell::kind(cell) != Kind::Empty).count();
    let numbers = |row: &Row| row.cells().filter(|cell| cell::numbers_in(cell) > 0).count();
    (row.width() == 1 && next.width() > 1)
        || (numbers(next) == 0 && numbers(row) <= 1 && next.width() > row.width())
        || (numbers(row) == 0 && 2 * filled(row) + 1 < filled(next))
}

/// Whether a row names the columns of the rows below it.
pub(super) fn is_header(row: &Row, rest: &[Row]) -> bool {
    let is_numeric = |kind| matches!(kind, Kind::Number | Kind::List);
    let columns: Vec<usize> = (1..row.width()).filter(|&column| is_numeric(kind_of(column, rest))).collect();
    let names = columns.iter().filter(|&&column| cell::kind(row.cell(column)) == Kind::Text).count();
    // Numbers head the columns of a data frame (0, 1, 2) and of a table by years.
    let numbers: Option<Vec<u64>> =
        columns.iter().map(|&column| str::from_utf8(row.cell(column)).ok()?.trim().parse().ok()).collect();
    let corner = row.cell(0).trim_ascii();
    let is_corner = corner.is_empty() || is_label_name(corner);
    let is_numbered = numbers.is_some_and(|numbers| {
        let counts_up = numbers.len() > 2
            && numbers[0] == 0
            && numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1));
        !numbers.is_empty() && numbers.is_sorted_by(|a, b| a < b) && (is_corner || counts_up)
    });
    let has_no_numbers = row.cells().all(|cell| !is_numeric(cell::kind(cell)));
    has_no_numbers
        || 2 * names > columns.len()
        || numbers_its_fractions(row, rest)
        || is_numbered
        || (corner.is_empty() && names > 0)
}

/// Whether a row's only numbers count up from 0 or 1, as a data frame's columns do, above fractions.
fn numbers_its_fractions(row: &Row, rest: &[Row]) -> bool {
    let columns: Vec<usize> = (0..row.width()).filter(|&column| cell::kind(row.cell(column)) == Kind::Number).collect();
    let counts_from = |first: usize| {
        (first..).zip(&columns).all(|(number, &column)| row.cell(column).trim_ascii() == number.to_string().as_bytes())
    };
    let has_fraction =
        |&column: &usize| rest.iter().any(|below| below.cell(column).iter().any(|byte| b".,".contains(byte)));
    // A lone word before them may be a row that happens to be 0, 1, 2.
    let is_like_a_row = columns.first() == Some(&1) && columns.len() + 1 == row.width();
    columns.len() > 1 && !is_like_a_row && (counts_from(0) || counts_from(1)) && columns.iter().all(has_fraction)
}

/// What most of a column's filled cells hold.
pub(super) fn kind_of(column: usize, rows: &[Row]) -> Kind {
    let kinds: Vec<Kind> =
        rows.iter().map(|row| cell::kind(row.cell(column))).filter(|&kind| kind != Kind::Empty).collect();
    // Rows with no vector may say so in words, and be the most.
    if kinds.contains(&Kind::List) {
        let is_list_or_none =
            |cell: &[u8]| vector_column::is_absent(cell) || cell == b"[]" || cell::kind(cell) == Kind::List;
        if rows.iter().all(|row| is_list_or_none(row.cell(column))) {
            return Kind::List;
        }
    }
    let count = |kind: &Kind| kinds.iter().filter(|&other| other == kind).count();
    let commonest = [Kind::Text, Kind::Number, Kind::List].into_iter().max_by_key(count);
    commonest.filter(|_| !kinds.is_empty()).unwrap_or(Kind::Empty)
}
