//! An array that grows on disk and not in memory.

use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;

use bytemuck::Pod;

use super::{Buffer, Bytes};

/// Numbers that are appended, in large pieces, to a temporary file that has no name.
pub struct Spool<T> {
    file: File,
    item: PhantomData<T>,
}

impl<T: Pod> Spool<T> {
    /// An empty spool in the system's folder for temporary files.
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, item: PhantomData })
    }

    /// Adds numbers at the end.
    pub fn extend(&mut self, values: &[T]) -> io::Result<()> {
        self.file.write_all(bytemuck::cast_slice(values))
    }

    /// All the numbers, mapped.
    pub fn finish(self) -> io::Result<Buffer<T>> {
        Buffer::from_bytes(Bytes::map(&self.file)?).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}
