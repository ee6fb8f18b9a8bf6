//! The outside of a native file: a header, a table of named sections, and the sections.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use bincode::config::{self, Config};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::buffer::{Buffer, Bytes, Checksum, crc32, crc32_releasing};
use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::errors::{cut_short, is_not};
use crate::job::Job;
use crate::model::Backing;

/// Like PNG's, it is not text and shows whether line ends were converted.
pub const MAGIC: &[u8; 8] = b"\x89FIRTH\r\n";

/// What is written. Every earlier version is read too.
const VERSION: u32 = 2;

/// Sections start at multiples of this.
const ALIGNMENT: usize = 64;

/// The largest section whose checksum is tested on opening. A larger one is tested once much of it is read.
const CHECKED: usize = 8 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    sections: u32,
    table_checksum: u32,
    reserved: [u32; 11],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    name: [u8; 32],
    offset: u64,
    length: u64,
    checksum: u32,
    reserved: [u32; 3],
}

fn encoding() -> impl Config {
    config::standard().with_fixed_int_encoding().with_limit::<{ 64 << 20 }>()
}

/// The error for a section that is missing or does not agree with the rest.
pub(super) fn damaged(section: &str) -> Error {
    Backing::damaged(section)
}

/// The sections of a file that is about to be written.
#[derive(Default)]
pub struct Sections(Vec<(String, Bytes)>);

impl Sections {
    pub(super) fn raw(&mut self, name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) {
        self.0.push((name.into(), Bytes::new(bytes)));
    }

    pub(super) fn array<T: Pod + Send + Sync>(&mut self, name: impl Into<String>, array: &Buffer<T>) {
        self.0.push((name.into(), array.to_bytes()));
    }

    pub(super) fn record(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        let bytes = bincode::serde::encode_to_vec(value, encoding()).map_err(|error| Error::new(error.to_string()))?;
        self.raw(name, bytes);
        Ok(())
    }

    /// The bytes in all the sections.
    pub fn size(&self) -> u64 {
        self.0.iter().map(|(_, bytes)| bytes.len() as u64).sum()
    }

    pub fn write(&self, out: &mut dyn Write, job: &Job) -> Result<()> {
        let checksums: Vec<u32> = self.0.par_iter().map(|(_, bytes)| crc32_releasing(bytes)).collect();
        let mut table = Vec::new();
        let mut offset = size_of::<Header>() + self.0.len() * size_of::<Entry>();
        for ((name, bytes), checksum) in self.0.iter().zip(checksums) {
            let mut entry = Entry { offset: offset as u64, length: bytes.len() as u64, checksum, ..Entry::zeroed() };
            entry.name[..name.len()].copy_from_slice(name.as_bytes());
            table.extend_from_slice(bytemuck::bytes_of(&entry));
            offset += bytes.len().next_multiple_of(ALIGNMENT);
        }
        let sections = self.0.len() as u32;
        let table_checksum = crc32(&table);
        let header = Header { magic: *MAGIC, version: VERSION, sections, table_checksum, ..Header::zeroed() };
        out.write_all(bytemuck::bytes_of(&header))?;
        out.write_all(&table)?;
        for (_, bytes) in &self.0 {
            let mut written = 0;
            for piece in bytes.chunks(4 << 20) {
                out.write_all(piece)?;
                bytes.release(written..written + piece.len());
                written += piece.len();
                job.advance(piece.len() as u64)?;
            }
            out.write_all(&[0; ALIGNMENT][..bytes.len().next_multiple_of(ALIGNMENT) - bytes.len()])?;
        }
        Ok(())
    }
}

/// The sections of a file that is being read, by name, with their checksums.
pub(super) struct Container(BTreeMap<Vec<u8>, (Bytes, Arc<Checksum>)>);

impl Container {
    pub fn open(file: Bytes) -> Result<Self> {
        if !file.starts_with(MAGIC) {
            return Err(is_not("a .firth file"));
        }
        let mut cursor = Cursor::new(&file);
        let header: Header = cursor.value()?;
        if !(1..=VERSION).contains(&header.version) {
            return Err(Error::new(format!(
                "the file is in version {} of the format, and this firth reads up to version {VERSION}",
                header.version
            ))
            .hint("install a newer firth"));
        }
        let table = cursor.bytes(u64::from(header.sections) * size_of::<Entry>() as u64)?;
        if crc32(table) != header.table_checksum {
            return Err(damaged("first"));
        }
        let section = |entry: &[u8]| {
            let entry: Entry = bytemuck::pod_read_unaligned(entry);
            let range =
                usize::try_from(entry.offset).ok()?..usize::try_from(entry.offset.checked_add(entry.length)?).ok()?;
            let name = entry.name.into_iter().take_while(|&byte| byte != 0).collect();
            Some((name, file.slice(range)?.with_checksum(entry.checksum)))
        };
        table.chunks_exact(size_of::<Entry>()).map(section).collect::<Option<_>>().map(Self).ok_or_else(cut_short)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name.as_bytes())
    }

    pub fn bytes(&self, name: &str) -> Result<Bytes> {
        match self.0.get(name.as_bytes()) {
            Some((bytes, checksum)) if bytes.len() > CHECKED || checksum.holds() => Ok(bytes.clone()),
            _ => Err(damaged(name)),
        }
    }

    /// The checksums that opening does not test, by the names of their sections.
    pub fn untested(&self) -> Vec<(String, Arc<Checksum>)> {
        let large = self.0.iter().filter(|(_, (bytes, _))| bytes.len() > CHECKED);
        large.map(|(name, (_, checksum))| (String::from_utf8_lossy(name).into(), checksum.clone())).collect()
    }

    pub fn array<T: Pod>(&self, name: &str) -> Result<Buffer<T>> {
        Buffer::from_bytes(self.bytes(name)?).ok_or_else(|| damaged(name))
    }

    /// A record. Bytes after it are fields from a later firth.
    pub fn record<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let decoded = bincode::serde::decode_from_slice(&self.bytes(name)?, encoding());
        decoded.map(|(value, _)| value).map_err(|_| damaged(name))
    }
}
