//! The years in a file's name or a table's cell.

use std::io::Read;

use super::fixed_regex::FixedRegex;
use crate::error::{At, Result};
use crate::input::Source;
use crate::job::Job;

/// The words of a written date, or their first three letters.
const DATE_WORDS: &str =
    "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun t z utc gmt am pm st nd rd th c ca q";

/// The different years from 1000 to 2099 that stand alone in a name, or open a date such as `19990131`.
pub(super) fn in_name(name: &str) -> Vec<u32> {
    static DATE: FixedRegex =
        FixedRegex::new("^(1[0-9]|20)[0-9]{2}((0[1-9]|1[0-2])([0-3][0-9]([0-9]{4}|[0-9]{6})?)?)?$");
    let mut years = Vec::new();
    for digits in name.split(|c: char| !c.is_ascii_digit()).filter(|digits| DATE.is_match(digits.as_bytes())) {
        years.extend(digits[..4].parse::<u32>().ok().filter(|year| !years.contains(year)));
    }
    years
}

/// The year of a cell that holds a year or a date, and nothing else.
pub(super) fn of_date(cell: &str) -> Option<u32> {
    let is_of_a_date = |word: &str| {
        let start: String = word.to_lowercase().chars().take(3).collect();
        word.is_empty() || DATE_WORDS.split(' ').any(|known| known == start)
    };
    // The first of two is the year only before a time of day, which may end in a zone such as +1000.
    let years = in_name(cell);
    let is_one_year = years.len() == 1 || cell.contains(':');
    years.first().copied().filter(|_| is_one_year && cell.split(|c: char| !c.is_alphabetic()).all(is_of_a_date))
}

/// A file's number in Project Gutenberg's catalogue, if its name or its front matter gives one.
pub(super) fn catalogue_number(source: &Source) -> Result<Option<u32>> {
    static IN_NAME: FixedRegex = FixedRegex::new(r"(?i-u)^(?:pg([0-9]+)|([0-9]+)-[0h]\.)");
    static IN_TEXT: FixedRegex = FixedRegex::new(r"(?i-u)\[e-?(?:book|text) #([0-9]+)\]");
    let number = |found: regex::bytes::Captures| {
        let digits = found.iter().skip(1).flatten().next()?;
        str::from_utf8(digits.as_bytes()).ok()?.parse().ok()
    };
    if let Some(found) = IN_NAME.captures(source.file_name().as_bytes()) {
        return Ok(number(found));
    }
    let mut start = Vec::new();
    source.open_text(None, &Job::default())?.take(1 << 14).read_to_end(&mut start).at(source)?;
    Ok(IN_TEXT.captures(&start).and_then(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_has_a_year_only_if_it_is_a_date() {
        for date in ["1901", "1901.0", "19010304", "4/3/1901", "March 4th, 1901", "1901-03-04T10:00+1000", "c. 1901"] {
            assert_eq!(of_date(date), Some(1901), "{date}");
        }
        for other in ["", "Labour 1997", "1861-1865", "12345", "n.d."] {
            assert_eq!(of_date(other), None, "{other}");
        }
    }
}
