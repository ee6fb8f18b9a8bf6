//! A pickle's numbers, and the escaped strings of protocol 0, which was Python 2's default.

use std::str::FromStr;

use super::errors::damaged;
use super::opcode::{BINFLOAT, BININT, BININT1, BININT2, FLOAT, LONG1, LONG4};
use super::parsed::Value;
use crate::error::Result;
use crate::formats::cursor::Cursor;

/// The number that follows an instruction. A whole number of more than 64 bits is `None`: no reader wants one.
pub(super) fn number(opcode: u8, cursor: &mut Cursor) -> Result<Value> {
    Ok(match opcode {
        BININT => Value::Integer(cursor.value::<i32>()?.into()),
        BININT1 => Value::Integer(cursor.value::<u8>()?.into()),
        BININT2 => Value::Integer(cursor.value::<u16>()?.into()),
        BINFLOAT => Value::Float(f64::from_be_bytes(cursor.value()?)),
        FLOAT => Value::Float(parsed(cursor.until(b'\n')?).ok_or_else(|| damaged("a number is misspelt"))?),
        LONG1 | LONG4 => {
            let length = if opcode == LONG1 { cursor.value::<u8>()?.into() } else { cursor.value::<u32>()?.into() };
            signed(cursor.bytes(length)?).map_or(Value::None, Value::Integer)
        }
        _ => {
            let digits = cursor.until(b'\n')?;
            parsed(digits.strip_suffix(b"L").unwrap_or(digits)).map_or(Value::None, Value::Integer)
        }
    })
}

/// A little-endian number in two's complement, of up to eight bytes.
pub(super) fn signed(bytes: &[u8]) -> Option<i64> {
    let is_negative = bytes.last().is_some_and(|&last| last >= 0x80);
    let mut whole = [if is_negative { 0xff } else { 0 }; 8];
    whole.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(i64::from_le_bytes(whole))
}

pub(super) fn parsed<T: FromStr>(line: &[u8]) -> Option<T> {
    str::from_utf8(line).ok()?.trim().parse().ok()
}

/// The bytes of a string as Python 2's `repr` writes it.
pub(super) fn quoted(line: &[u8]) -> Vec<u8> {
    let mut rest = match line.trim_ascii_end() {
        [b'\'', inner @ .., b'\''] | [b'"', inner @ .., b'"'] => inner,
        bare => bare,
    };
    let mut bytes = Vec::new();
    while let Some(&first) = rest.first() {
        let (byte, length) = match rest {
            [b'\\', b'x', digits @ ..] if let Some(code) = hexadecimal(digits, 2) => (code as u8, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped, ..] => (*escaped, 2),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// Python's `raw-unicode-escape` as UTF-8. It is Latin-1, with `\uXXXX` or `\UXXXXXXXX` for anything else.
pub(super) fn unicode(mut rest: &[u8]) -> Vec<u8> {
    let mut text = String::new();
    while let Some(&first) = rest.first() {
        let (code, length) = match rest {
            [b'\\', b'u', digits @ ..] if let Some(code) = hexadecimal(digits, 4) => (code, 6),
            [b'\\', b'U', digits @ ..] if let Some(code) = hexadecimal(digits, 8) => (code, 10),
            _ => (first.into(), 1),
        };
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        rest = &rest[length..];
    }
    text.into_bytes()
}

fn hexadecimal(digits: &[u8], count: usize) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits.get(..count)?).ok()?, 16).ok()
}
