//! The files inside a zip archive, each a source of its own.

use std::fmt::{self, Display};
use std::io::{self, BufReader, Read, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use ::zip::result::ZipError;
use ::zip::{CompressionMethod, ZipArchive};
use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;

use super::meter::{self, Meter};
use super::{Source, Stream, buffered};
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};

/// A file in a zip archive.
pub struct ZipMember {
    archive: Source,
    name: String,
    /// Where its stored bytes lie in the archive.
    range: Range<u64>,
    method: CompressionMethod,
    encrypted: bool,
    checksum: u32,
    /// The number of entries in the archive.
    entries: usize,
}

impl ZipMember {
    /// Its path inside the archive.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name without any folder.
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Its content as a part of the archive's own bytes, if it is stored as it is. The checksum is not tested.
    pub fn within(&self, archive: &Bytes) -> Option<Bytes> {
        let range = self.range.start.try_into().ok()?..self.range.end.try_into().ok()?;
        archive.slice(range).filter(|_| self.method == CompressionMethod::Stored && !self.encrypted)
    }

    pub(super) fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Its share of what the archive may unpack to, however small it is.
    pub(super) fn allowance(&self) -> u64 {
        meter::ALLOWANCE / self.entries as u64
    }

    pub(super) fn beside(&self, name: &str) -> Option<Source> {
        let folder = self.name.strip_suffix(self.file_name())?;
        let wanted = format!("{folder}{name}");
        members(&self.archive).ok()??.into_iter().find(|member| member.name == wanted).map(Source::Member)
    }

    /// The zip crate's own reader borrows its archive, and so cannot be a [`Stream`].
    pub(super) fn open(&self, meter: &Meter) -> Result<Stream> {
        let mut archive = self.archive.stored()?;
        archive.seek(SeekFrom::Start(self.range.start))?;
        let stored = meter.count(archive.take(self.size()));
        let content: Box<dyn Read + Send> = match self.method {
            _ if self.encrypted => return Err(Error::new("it has a password").hint("unzip it first")),
            CompressionMethod::Stored => Box::new(stored),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(stored)),
            _ => return Err(Error::new("it is compressed by a method that firth lacks").hint("unzip it first")),
        };
        Ok(buffered(Checked { reader: CrcReader::new(content), expected: self.checksum }))
    }
}

impl Display for ZipMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.archive, self.name)
    }
}

/// The files in a source, if it is a zip archive. Folders and hidden files are left out.
pub fn members(source: &Source) -> Result<Option<Vec<Arc<ZipMember>>>> {
    if matches!(source, Source::Member(_)) {
        return Ok(None);
    }
    let mut stored = source.stored()?;
    let mut magic = Vec::new();
    (&mut stored).take(4).read_to_end(&mut magic).at(source)?;
    if magic != b"PK\x03\x04" && magic != b"PK\x05\x06" {
        return Ok(None);
    }
    let damaged = |error: ZipError| {
        Error::new(format!("the zip archive is damaged or cut short ({error})"))
            .at(source)
            .hint("download or copy it again")
    };
    let mut archive = ZipArchive::new(BufReader::new(stored)).map_err(damaged)?;
    let mut members = Vec::new();
    let entries = archive.len();
    let mut torch_folder = String::new();
    for index in 0..entries {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = file.name().map_err(damaged)?.into_owned();
        // PyTorch names its one folder after the file, which is often hidden until it has been written.
        if index == 0 {
            torch_folder = name.strip_suffix("/data.pkl").unwrap_or_default().into();
        }
        let inner_name = name.strip_prefix(&torch_folder).unwrap_or(&name);
        let is_hidden = inner_name.split('/').any(|part| part == "__MACOSX" || (part.starts_with('.') && part != "."));
        if let Some(start) = file.data_start().filter(|_| file.is_file() && !is_hidden) {
            let range = start..start.saturating_add(file.compressed_size());
            let method = file.compression();
            let encrypted = file.encrypted();
            let checksum = file.crc32();
            members.push(Arc::new(ZipMember {
                archive: source.clone(),
                name,
                range,
                method,
                encrypted,
                checksum,
                entries,
            }));
        }
    }
    // Entries that share their bytes would multiply what the archive unpacks to.
    if members.iter().map(|member| member.size()).fold(0, u64::saturating_add) > source.size()? {
        return Err(damaged(ZipError::InvalidArchive("its files overlap".into())));
    }
    Ok(Some(members))
}

/// A reader that fails at its end unless what it read has the expected checksum.
struct Checked<R> {
    reader: CrcReader<R>,
    expected: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reader.read(buffer)? {
            0 if !buffer.is_empty() && self.reader.crc().sum() != self.expected => {
                Err(Error::new("it is damaged: its checksum is wrong").hint("download or copy it again").into())
            }
            read => Ok(read),
        }
    }
}
