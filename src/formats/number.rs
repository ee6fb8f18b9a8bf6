//! Numbers as programs print them.

use crate::error::Error;
use crate::text;

/// A field as a number. `nan` and `inf` count: a model may hold them, and its health check finds them.
pub(super) fn parse(field: &[u8]) -> Option<f32> {
    parse_start(field).filter(|&(_, length)| length == field.len()).map(|(value, _)| value)
}

/// The number that `bytes` start with, and its length.
#[inline]
pub(super) fn parse_start(bytes: &[u8]) -> Option<(f32, usize)> {
    fast_float2::parse_partial(bytes).ok()
}

/// Whether a field is a number written in digits.
pub(super) fn is_numeral(field: &[u8]) -> bool {
    field.iter().any(u8::is_ascii_digit) && parse(field).is_some()
}

/// Part of a file, short enough to stand in a message.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    format!("\"{}\"", text::truncate(&text::escape(&text::from_bytes(&bytes[..bytes.len().min(200)])), 40))
}

pub(super) fn not_a_number(field: &[u8]) -> Error {
    let error = Error::new(format!("{} is not a number", excerpt(field)));
    if field.contains(&b',') {
        error.hint("write decimals with a point, and no mark between thousands")
    } else {
        error.hint("mend or remove that line")
    }
}

pub(super) fn wrong_length(expected: usize, found: usize) -> Error {
    Error::new(format!("expected {}, found {}", text::plural(expected, "number"), text::thousands(found)))
        .hint("every vector needs the same length: mend or remove that line")
}

/// The value that occurs most often, the largest of those that tie.
pub(super) fn commonest(values: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut values: Vec<usize> = values.into_iter().collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
