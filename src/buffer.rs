//! Arrays that are either owned or borrowed in place from a mapped file or the binary.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;

/// Immutable bytes that are cheap to clone and to slice.
#[derive(Clone)]
pub struct Bytes {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
}

impl Bytes {
    /// Takes over anything that holds bytes, such as a `Vec<u8>` or a `&'static [u8]`.
    pub fn new(owner: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { range: 0..owner.as_ref().len(), owner: Arc::new(owner) }
    }

    /// Maps a file into memory.
    #[expect(unsafe_code)]
    pub fn map(file: &File) -> io::Result<Self> {
        // SAFETY: the map is read-only, and firth replaces files by renaming, never by writing in place.
        // Another program that shortens the file meanwhile can still end this one with SIGBUS.
        Ok(Self::new(unsafe { memmap2::Mmap::map(file) }?))
    }

    /// A part of these bytes, or `None` if the range is not inside them.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range.clone())?;
        let start = self.range.start;
        Some(Self { owner: Arc::clone(&self.owner), range: start + range.start..start + range.end })
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// An immutable array of plain numbers.
#[derive(Clone)]
pub struct Buffer<T: Pod>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Owned(Arc<Vec<T>>),
    /// Of the right alignment and length for `T`.
    Borrowed(Bytes),
}

impl<T: Pod> Buffer<T> {
    /// Reads bytes as numbers: in place if they are aligned, else from a copy. `None` if some are left over.
    pub fn from_bytes(bytes: Bytes) -> Option<Self> {
        if bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok() {
            return Some(Self(Storage::Borrowed(bytes)));
        }
        bytes.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(&bytes).into())
    }

    /// The numbers as bytes, for writing.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

// Files hold little-endian numbers, and buffers use them where they lie.
const _: () = assert!(cfg!(target_endian = "little"), "firth needs a little-endian machine");

impl<T: Pod> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Storage::Owned(Arc::new(values)))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Owned(values) => values,
            Storage::Borrowed(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_at_any_alignment() {
        for offset in 0..4 {
            let bytes = Bytes::new([vec![0; offset], 1.5f32.to_le_bytes().into()].concat());
            let numbers = Buffer::<f32>::from_bytes(bytes.slice(offset..offset + 4).unwrap()).unwrap();
            assert_eq!(*numbers, [1.5]);
        }
    }

    #[test]
    fn ragged_and_outlying_ranges_are_refused() {
        let bytes = Bytes::new(vec![0u8; 6]);
        assert!(bytes.slice(2..7).is_none());
        assert!(Buffer::<f32>::from_bytes(bytes).is_none());
    }
}
