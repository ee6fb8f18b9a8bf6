//! Checksums of bytes that are too many to test before they are needed.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use flate2::Crc;
use rayon::prelude::*;

use super::Bytes;

/// Once one part in this many has been read, testing the whole costs little more than the reading did.
const SHARE_WORTH_TESTING: usize = 8;

/// The CRC-32 of some bytes, as in gzip, on all cores.
pub fn crc32(bytes: &[u8]) -> u32 {
    in_pieces(bytes, drop)
}

/// The same, without keeping a mapped file's pages in memory.
pub fn crc32_releasing(bytes: &Bytes) -> u32 {
    in_pieces(bytes, |piece| bytes.release(piece))
}

fn in_pieces(bytes: &[u8], after: impl Fn(Range<usize>) + Sync) -> u32 {
    const PIECE: usize = 4 << 20;
    let of_piece = |(number, piece): (usize, &[u8])| {
        let mut crc = Crc::new();
        crc.update(piece);
        after(number * PIECE..number * PIECE + piece.len());
        crc
    };
    let pieces: Vec<Crc> = bytes.par_chunks(PIECE).enumerate().map(of_piece).collect();
    let mut whole = Crc::new();
    for piece in &pieces {
        whole.combine(piece);
    }
    whole.sum()
}

/// The checksum that some bytes should have, and how much of them has been read.
pub struct Checksum {
    bytes: Bytes,
    expected: u32,
    read: AtomicUsize,
    holds: OnceLock<bool>,
}

impl Checksum {
    pub(super) fn new(bytes: Bytes, expected: u32) -> Self {
        Self { bytes, expected, read: 0.into(), holds: OnceLock::new() }
    }

    pub(super) fn count_read(&self, length: usize) {
        // From then on nothing is written, so that the threads of a scan do not contend for the counter.
        if !self.is_due() {
            self.read.fetch_add(length, Relaxed);
        }
    }

    /// Whether so much has been read that the checksum is to be tested.
    pub fn is_due(&self) -> bool {
        self.read.load(Relaxed) > self.bytes.len() / SHARE_WORTH_TESTING
    }

    /// Whether the bytes have the checksum. Only the first call reads them.
    pub fn holds(&self) -> bool {
        if let Some(&holds) = self.holds.get() {
            return holds;
        }
        // Not inside `get_or_init`: the sum runs on the thread pool, where another caller could be waiting.
        let holds = crc32(&self.bytes) == self.expected;
        *self.holds.get_or_init(|| holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_in_pieces_is_the_standard_one() {
        assert_eq!(crc32(b"123456789"), 0xcbf4_3926);
        let bytes: Vec<u8> = b"seven b".repeat(1_300_000);
        let mut plain = Crc::new();
        plain.update(&bytes);
        assert_eq!(crc32(&bytes), plain.sum());
    }

    #[test]
    fn a_checksum_falls_due_when_much_is_read() {
        let (bytes, checksum) = Bytes::new(vec![1; 800]).with_checksum(0);
        assert_eq!((bytes.len(), bytes.part(0..50).len(), checksum.is_due()), (800, 50, false));
        assert_eq!((bytes.iter().count(), checksum.is_due(), checksum.holds()), (800, true, false));
    }
}
