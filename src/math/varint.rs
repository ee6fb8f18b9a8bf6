//! Whole numbers in as few bytes as they need (unsigned LEB128): seven bits a byte, the lowest first.

/// Adds a number to the end of some bytes.
#[inline]
pub fn put(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Takes a number off the front of some bytes.
#[inline]
pub fn take(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_leb128() {
        let mut bytes = Vec::new();
        for value in [624_485, 0, u64::MAX] {
            put(&mut bytes, value);
        }
        assert_eq!(bytes[..4], [0xe5, 0x8e, 0x26, 0]);
        let rest = &mut &bytes[..];
        assert_eq!([take(rest), take(rest), take(rest), take(rest)], [Some(624_485), Some(0), Some(u64::MAX), None]);
    }
}
