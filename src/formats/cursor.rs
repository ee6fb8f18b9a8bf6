//! Taking the fields of a binary file in order. Running out of bytes is the error that the file is cut short.

use bytemuck::Pod;

use super::errors::cut_short;
use crate::error::Result;

/// A place in some bytes.
pub struct Cursor<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    /// The place after a signature, if the bytes start with it.
    pub fn after(signature: &[u8], bytes: &'a [u8]) -> Option<Self> {
        let mut cursor = Self::new(bytes);
        cursor.rest = bytes.strip_prefix(signature)?;
        Some(cursor)
    }

    /// How many bytes have been taken.
    pub fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    /// The next bytes. `count` may be whatever the file claims, since nothing is allocated.
    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count)).ok_or_else(cut_short)
    }

    /// The next number, or record of numbers, in little-endian order.
    pub fn value<T: Pod>(&mut self) -> Result<T> {
        self.bytes(size_of::<T>() as u64).map(bytemuck::pod_read_unaligned)
    }

    /// The bytes before the next `end`, which is passed over.
    pub fn until(&mut self, end: u8) -> Result<&'a [u8]> {
        let length = memchr::memchr(end, self.rest).ok_or_else(cut_short)?;
        Ok(&self.bytes(length as u64 + 1)?[..length])
    }
}
