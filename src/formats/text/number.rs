//! Numbers as programs print them.

use crate::error::Error;
use crate::text;

/// A field as a number. `nan` and `inf` count: a model may hold them, and its health check finds them.
pub fn parse(field: &[u8]) -> Option<f32> {
    parse_start(field).filter(|&(_, length)| length == field.len()).map(|(value, _)| value)
}

/// The number that `bytes` start with, and its length.
#[inline]
pub fn parse_start(bytes: &[u8]) -> Option<(f32, usize)> {
    bytes.first_chunk().and_then(small_decimal).or_else(|| fast_float2::parse_partial(bytes).ok())
}

/// A number like `-0.123456`, with one digit before the point and up to 14 after: nearly all of any vector file.
///
/// It reads the digits eight at a time (Lemire 2021), with no branch that depends on how many there are. On
/// GloVe's text it takes 0.6 of the time of `fast_float2` alone, and parsing is most of the work of opening one.
#[inline]
fn small_decimal(bytes: &[u8; 19]) -> Option<(f32, usize)> {
    const EACH_BYTE: u128 = u128::MAX / 255;
    let sign = usize::from(bytes[0] == b'-');
    let whole = bytes[sign].wrapping_sub(b'0');
    let point = bytes[sign + 1];
    let digits = u128::from_le_bytes(*bytes[sign + 2..].first_chunk()?) ^ (0x30 * EACH_BYTE);
    let places = ((digits.wrapping_add(0x76 * EACH_BYTE) | digits) & (0x80 * EACH_BYTE)).trailing_zeros() as usize / 8;
    if whole > 9 || point != b'.' || places > 14 || bytes[sign + 2 + places].eq_ignore_ascii_case(&b'e') {
        return None;
    }
    let digits = digits & ((1 << (8 * places)) - 1);
    let first_nine = u64::from(whole) * 100_000_000 + eight_digits(digits as u64);
    let value = (first_nine * 1_000_000 + eight_digits(((digits >> 64) as u64) << 16)) as i64 as f64 * 1e-14;
    // That is within two units of its last place, which decide the nearest f32 only when it is this close to a tie.
    let is_near_tie = (value.to_bits() & 0x1fff_ffff).abs_diff(0x1000_0000) <= 4;
    (!is_near_tie).then(|| (f32::from_bits((value as f32).to_bits() | (sign as u32) << 31), sign + 2 + places))
}

/// The number whose digits are these bytes, the lowest byte first.
#[inline]
fn eight_digits(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}

/// Whether a field is a number written in digits.
pub fn is_numeral(field: &[u8]) -> bool {
    field.iter().any(u8::is_ascii_digit) && parse(field).is_some()
}

/// Part of a file, short enough to stand in a message.
pub fn excerpt(bytes: &[u8]) -> String {
    format!("\"{}\"", text::truncate(&text::escape(&text::from_bytes(&bytes[..bytes.len().min(200)])), 40))
}

pub fn not_a_number(field: &[u8]) -> Error {
    let error = Error::new(format!("{} is not a number", excerpt(field)));
    if field.contains(&b',') {
        error.hint("write decimals with a point, and no mark between thousands")
    } else {
        error.hint("mend or remove that line")
    }
}

pub fn wrong_length(expected: usize, found: usize) -> Error {
    Error::new(format!("expected {}, found {}", text::plural(expected, "number"), text::thousands(found)))
        .hint("every vector needs the same length: mend or remove that line")
}

/// The value that occurs most often, the largest of those that tie.
pub fn commonest(values: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut values: Vec<usize> = values.into_iter().collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_as_the_standard_library_rounds_them() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..100_000 {
            // Half of these lie as near to a tie between two f32s as their digits allow.
            let low = (random.f32() - 0.5) * [0.01, 2.0, 30.0][random.usize(..3)];
            let value = if random.bool() { f64::from(low) } else { f64::from(low).midpoint(low.next_up().into()) };
            let text = format!("{value:.*}{}", random.usize(..17), ["", "", "e-3", "E2"][random.usize(..4)]);
            let found = parse_start(format!("{text} 0.123456 0.123456 1").as_bytes());
            let expected = text.parse::<f32>().unwrap().to_bits();
            assert_eq!(found.map(|(value, length)| (value.to_bits(), length)), Some((expected, text.len())), "{text}");
        }
    }
}
