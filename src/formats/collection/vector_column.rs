//! Which column of a table holds the vectors, and reading one that is written as text or bytes.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

use super::headings;
use crate::error::{Error, Result};
use crate::formats::errors::choice;
use crate::formats::options::ReadOptions;
use crate::formats::text::number::excerpt;
use crate::formats::text::table::cell::read_list;
use crate::model::{find_column, unknown_column};
use crate::text;

/// The most numbers in a list that is a value like any other, such as a place or a box. A longer list of fractions
/// is a vector.
pub const SHORT_LIST: usize = 16;

/// A column that could hold the vectors.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub name: String,
    pub has_fractions: bool,
    /// The most numbers in one of its first cells.
    pub length: usize,
}

impl Candidate {
    /// Whether it is vectors, whichever column is taken.
    pub fn is_long(&self) -> bool {
        self.has_fractions && self.length > SHORT_LIST
    }
}

/// The name of the column of vectors: the one that `--vector` or `--member` names, or else the only likely one.
pub fn choose(candidates: &[Candidate], names: &[String], options: &ReadOptions) -> Result<Option<String>> {
    let listed = || candidates.iter().map(|candidate| candidate.name.as_str());
    if let Some(wanted) = options.vector() {
        let wanted = &dotted(wanted);
        if let Some(place) = find_column(wanted, listed()) {
            return Ok(Some(candidates[place].name.clone()));
        }
        let Some(place) = find_column(wanted, names.iter().map(String::as_str)) else {
            return Err(unknown_column(wanted, names.iter().map(String::as_str)));
        };
        let hint = match listed().collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => "no column holds lists of numbers".into(),
            choices => format!("--vector can name {choices}"),
        };
        return Err(Error::new(format!("the column `{}` holds no vectors", names[place])).hint(hint));
    }
    if let Some(place) = options.member.as_deref().and_then(|member| find_column(member, listed())) {
        return Ok(Some(candidates[place].name.clone()));
    }
    let mut likely: Vec<&Candidate> = candidates.iter().collect();
    let tests: [fn(&&Candidate) -> bool; 2] = [
        |candidate| candidate.is_long() || headings::may_be_vector(&candidate.name),
        |candidate| candidate.has_fractions,
    ];
    for test in tests {
        if likely.iter().any(test) {
            likely.retain(test);
        }
    }
    match likely[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.name.clone())),
        _ => Err(several(likely.iter().map(|candidate| candidate.name.clone()).collect())),
    }
}

/// The error for a table with more than one column of vectors.
pub fn several(names: Vec<String>) -> Error {
    let hint = format!("choose one with --vector: {}", text::truncate(&names.join(", "), 300));
    choice("column of vectors", names, None).hint(hint)
}

pub fn none_among<'a>(names: impl IntoIterator<Item = &'a str>) -> Error {
    let names = names.into_iter().collect::<Vec<_>>().join(", ");
    Error::new("no column of this table holds vectors").hint(format!(
        "its columns are {}\nto make vectors of its texts: firth ENCODER embed FILE -o FILE.firth",
        text::truncate(&names, 300)
    ))
}

/// A path with any `[0]` written `.0`.
pub fn dotted(path: &str) -> String {
    let mut parts = path.split('[');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |path, part| match part.split_once(']') {
        Some((index, rest)) if index.parse::<usize>().is_ok() => format!("{path}.{index}{rest}"),
        _ => format!("{path}[{part}"),
    })
}

/// The columns that `--vector FIRST..LAST` names, if it is written so.
pub fn span(wanted: &str, names: &[String]) -> Result<Option<Range<usize>>> {
    let Some((first, last)) = wanted.split_once("..").filter(|_| !names.iter().any(|name| name == wanted)) else {
        return Ok(None);
    };
    let names = || names.iter().map(String::as_str);
    let find = |name| find_column(name, names()).ok_or_else(|| unknown_column(name, names()));
    let (first, last) = (find(first)?, find(last)?);
    Ok(Some(first.min(last)..first.max(last) + 1))
}

/// Whether a cell says that there is no vector, as data frames and databases write that.
pub fn is_absent(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    ["", "-", "nan", "na", "n/a", "<na>", "none", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Appends the numbers of a vector that is text: a printed list, or base64 as embedding APIs send it.
pub fn read_text(cell: &[u8], values: &mut Vec<f32>) -> Result<()> {
    let cell = cell.trim_ascii();
    if is_absent(cell) {
        Ok(())
    } else if cell.iter().any(|byte| b"[({,;. ".contains(byte)) {
        read_list(cell, values)
    } else {
        let neither = |_| {
            Error::new(format!("{} is neither a list of numbers nor base64", excerpt(cell)))
                .hint("mend or remove that row")
        };
        read_bytes(&BASE64.decode(cell).map_err(neither)?, values)
    }
}

/// Appends the numbers of a vector that is little-endian f32s.
pub fn read_bytes(bytes: &[u8], values: &mut Vec<f32>) -> Result<()> {
    let (numbers, []) = bytes.as_chunks() else {
        let error = Error::new(format!(
            "the vector has {}, which is no whole number of f32s",
            text::plural(bytes.len(), "byte")
        ));
        return Err(error.hint("save the vectors as lists of numbers"));
    };
    values.extend(numbers.iter().copied().map(f32::from_le_bytes));
    Ok(())
}

/// The length of the vector that `read` decodes, if its numbers are of a size that a vector's have. Other bytes,
/// such as a hash, a picture or numbers of another width, soon give one that is huge or tiny.
pub fn likely_length(read: impl FnOnce(&mut Vec<f32>) -> Result<()>) -> Option<usize> {
    let mut values = Vec::new();
    read(&mut values).ok()?;
    let is_likely = |value: &f32| *value == 0.0 || (1e-12..1e4).contains(&value.abs());
    (values.len() > 1 && 50 * values.iter().filter(|value| !is_likely(value)).count() < values.len())
        .then_some(values.len())
}
