//! A path, standard input or built-in bytes, as a decompressed and decoded stream.

mod head;
mod meter;
pub mod sheet;
pub mod zip;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::head::{Head, SNIFFED_BYTES, is_binary};
use self::meter::Meter;
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::job::{Job, Unit};
use crate::text;

/// A buffered stream of bytes.
pub type Stream = Box<dyn BufRead + Send>;

/// What messages call the place of nameless temporary files.
pub(crate) const SPOOL: &str = "the temporary folder ($TMPDIR)";

/// The most bytes in a line of a vector file or a table. A corpus has no such limit.
pub const LINE_BYTES: usize = 16 << 20;

const BUFFER: usize = 1 << 16;
const NOT_UTF8: &str = "this is not UTF-8 text";

/// The most memory that an xz header may ask for. `xz -9` asks for 65 MiB.
const XZ_MEMORY_KIB: u32 = 1 << 20;

/// Something that can be read from its start any number of times.
#[derive(Clone)]
pub enum Source {
    /// A regular file.
    File(PathBuf),
    /// Bytes with no path: a built-in text, or a pipe that has been read to its end.
    Held {
        /// What messages call it.
        name: String,
        /// The content, perhaps compressed.
        bytes: Bytes,
    },
    /// A file in a zip archive.
    Member(Arc<zip::ZipMember>),
}

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

impl Source {
    /// What the user named: a file, a pipe, or `-` for standard input.
    ///
    /// A pipe is copied to a nameless temporary file, so that it can be read twice without filling memory.
    pub fn named(path: &Path, job: &Job) -> Result<Self> {
        static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
        if is_stdin(path) {
            if STDIN_TAKEN.swap(true, Ordering::Relaxed) {
                return Err(Error::new("standard input can be read only once").hint("give one of them as a file"));
            }
            return Self::piped("standard input", io::stdin(), job);
        }
        let metadata = path.metadata().at(path.display())?;
        if metadata.is_dir() {
            Err(Error::new("this is a folder, where a file is needed").at(path.display()))
        } else if metadata.is_file() {
            job.reads(path)?;
            Ok(Self::File(path.into()))
        } else {
            Self::piped(&path.display().to_string(), File::open(path).at(path.display())?, job)
        }
    }

    /// Bytes in memory, under a name for messages.
    pub fn held(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::Held { name: name.into(), bytes: Bytes::new(bytes) }
    }

    fn piped(name: &str, pipe: impl Read + Send + 'static, job: &Job) -> Result<Self> {
        job.begin(format!("reading {name}"), None, Unit::Bytes);
        Ok(Self::Held { name: name.into(), bytes: spool(Meter::new(job).count(pipe)).at(name)? })
    }

    /// The path, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// The name without any folder.
    pub fn file_name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            Self::Held { name, .. } => name.clone(),
            Self::Member(member) => member.file_name().into(),
        }
    }

    /// The file of this name in the same folder, if there is one.
    pub fn beside(&self, name: &str) -> Option<Self> {
        match self {
            Self::File(path) => Some(path.with_file_name(name)).filter(|path| path.is_file()).map(Self::File),
            Self::Held { .. } => None,
            Self::Member(member) => member.beside(name),
        }
    }

    /// The size as stored, before any decompression.
    pub fn size(&self) -> Result<u64> {
        match self {
            Self::File(path) => Ok(path.metadata().at(self)?.len()),
            Self::Held { bytes, .. } => Ok(bytes.len() as u64),
            Self::Member(member) => Ok(member.size()),
        }
    }

    /// The content, mapped into memory: in place, or from a nameless temporary file if it is compressed.
    pub fn unpacked(&self, job: &Job) -> Result<Bytes> {
        let stored = match self {
            Self::File(path) => Some(job.reads(path).and_then(|()| Bytes::of_file(path).at(self))?),
            Self::Held { bytes, .. } => Some(bytes.clone()),
            Self::Member(_) => None,
        };
        match stored.filter(|stored| Compression::of(stored).is_none()) {
            Some(plain) => Ok(plain),
            None => {
                job.begin(format!("unpacking {self}"), Some(self.size()?), Unit::Bytes);
                spool(self.open(job)?).at(self)
            }
        }
    }

    /// The content, decompressed. Reading advances `job` by the stored bytes, and fails once it is cancelled.
    pub fn open(&self, job: &Job) -> Result<Stream> {
        if let Some(path) = self.path() {
            job.reads(path)?;
        }
        let meter = Meter::new(job);
        if let Self::Member(member) = self {
            let content = decompress(member.open(&meter).at(self)?).at(self)?;
            return Ok(meter.limit(content, member.allowance()));
        }
        let mut stored = meter.count(self.stored()?);
        if Compression::of(stored.fill_buf().at(self)?).is_none() {
            return Ok(stored);
        }
        Ok(meter.limit(decompress(stored).at(self)?, meter::ALLOWANCE))
    }

    fn stored(&self) -> Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path).at(self)?),
            Self::Held { bytes, .. } => Box::new(Cursor::new(bytes.clone())),
            Self::Member(_) => Box::new(Cursor::new(self.unpacked(&Job::default())?)),
        })
    }

    /// The content as [`open`](Self::open) gives it, turned into UTF-8 if a byte-order mark or `encoding` says
    /// what it is. Other bytes pass through unchanged, so the stream may still hold invalid UTF-8.
    pub fn open_text(&self, encoding: Option<&'static Encoding>, job: &Job) -> Result<Stream> {
        Ok(decode(self.open(job)?, encoding))
    }

    /// The whole of a small text of at most `most` bytes, with every line ending in `\n`. `what` names its kind.
    pub fn whole_text(&self, what: &str, most: u64, job: &Job) -> Result<String> {
        self.whole_text_in(None, what, most, job)
    }

    /// The same for a list or benchmark, which is in the [job's encoding](Job::encoding) if it is not UTF-8. That
    /// encoding may have been named for a corpus or a model in the same command.
    pub fn published_text(&self, what: &str, most: u64, job: &Job) -> Result<String> {
        match self.whole_text(what, most, job) {
            Err(_) if job.encoding().is_some() => self.whole_text_in(job.encoding(), what, most, job),
            Err(error) if error.headline().ends_with(NOT_UTF8) => Err(error
                .hint(format!("save the {what} as UTF-8, or start firth with its encoding: --encoding windows-1252"))),
            text => text,
        }
    }

    fn whole_text_in(&self, encoding: Option<&'static Encoding>, what: &str, most: u64, job: &Job) -> Result<String> {
        let mut bytes = Vec::new();
        self.open_text(encoding, job)?.take(most + 1).read_to_end(&mut bytes).at(self)?;
        if bytes.len() as u64 > most || bytes.contains(&0) {
            let error = Error::new(format!("this is not a {what}: it is binary, or over {}", text::size(most)));
            return Err(error.at(self).hint("save it as CSV or plain text, with one item a line"));
        }
        end_lines_with_feeds(&mut bytes);
        String::from_utf8(bytes).map_err(|error| {
            let line = 1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
            Error::new(NOT_UTF8).at_line(self, line as u64).hint(format!("save the {what} as UTF-8"))
        })
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Held { name, .. } => f.write_str(name),
            Self::Member(member) => member.fmt(f),
        }
    }
}

/// Whether a path is `-`, which stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether a file is named as a compressed one is. Reading goes by the content alone.
pub fn is_named_as_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["gz", "bz2", "xz", "zst"].iter().any(|known| own == *known))
}

/// The error for a line that is longer than [`LINE_BYTES`].
pub(crate) fn line_too_long() -> Error {
    Error::new(format!("a line is longer than the limit of {} MiB", LINE_BYTES >> 20))
        .hint("look for missing line ends or an unclosed quote; for prose, use --as text")
}

/// Whether a file's name is that of a README or a licence, which describes the data beside it and is no part of it.
pub fn is_readme(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    ["readme", "license", "licence"].iter().any(|start| name.starts_with(start))
}

/// Turns a stream into UTF-8, as [`Source::open_text`] describes.
pub fn decode(stream: Stream, encoding: Option<&'static Encoding>) -> Stream {
    let mut builder = DecodeReaderBytesBuilder::new();
    // Passing UTF-8 through would leave a named encoding in force after a UTF-8 mark.
    builder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(encoding.is_none());
    buffered(builder.build(stream))
}

/// Turns each CRLF, and each lone carriage return, into a line feed.
fn end_lines_with_feeds(text: &mut Vec<u8>) {
    let mut follows_return = false;
    text.retain_mut(|byte| {
        let ends_crlf = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !ends_crlf
    });
}

/// Copies a stream to a nameless temporary file, and maps that.
fn spool(mut stream: Stream) -> Result<Bytes> {
    let mut file = tempfile::tempfile().at(SPOOL)?;
    io::copy(&mut stream, &mut file).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull => Error::new("the temporary folder is full").hint("set TMPDIR to a larger one"),
        _ => error.into(),
    })?;
    Ok(Bytes::map(&file)?)
}

fn buffered(reader: impl Read + Send + 'static) -> Stream {
    Box::new(BufReader::with_capacity(BUFFER, reader))
}

enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// Unwraps every stream of a compressed file, known by its first bytes.
fn decompress(mut stream: Stream) -> io::Result<Stream> {
    Ok(match Compression::of(stream.fill_buf()?) {
        Some(Compression::Gzip) => buffered(flate2::bufread::MultiGzDecoder::new(stream)),
        Some(Compression::Bzip2) => buffered(bzip2::bufread::MultiBzDecoder::new(stream)),
        Some(Compression::Xz) => buffered(lzma_rust2::XzReader::new_mem_limit(stream, true, XZ_MEMORY_KIB)),
        Some(Compression::Zstd) => buffered(zstd::Decoder::with_buffer(stream)?),
        None => stream,
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn text_of(bytes: Vec<u8>) -> Vec<u8> {
        let mut text = Vec::new();
        Source::held("test", bytes).open_text(None, &Job::default()).unwrap().read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn every_stream_of_a_compressed_file_is_read() {
        let gzip = |text: &str| {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(text.as_bytes()).unwrap();
            encoder.finish().unwrap()
        };
        let zstd = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
        assert_eq!(text_of([gzip("one "), gzip("two")].concat()), b"one two");
        assert_eq!(text_of([zstd("one "), zstd("two")].concat()), b"one two");
    }

    #[test]
    fn a_byte_order_mark_decides_and_other_bytes_pass() {
        assert_eq!(text_of(b"\xff\xfea\0\xe9\0".into()), "aé".as_bytes());
        assert_eq!(text_of(b"\xef\xbb\xbfa\xe9".into()), b"a\xe9");
    }

    #[test]
    fn a_byte_order_mark_wins_over_a_named_encoding() {
        for bytes in [&b"\xef\xbb\xbfa\xc3\xa9"[..], b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9", b"a\xe9"] {
            let stream = decode(Box::new(bytes), Some(encoding_rs::WINDOWS_1252));
            assert_eq!(io::read_to_string(stream).unwrap(), "aé");
        }
    }

    #[test]
    fn unpacking_is_limited_by_the_ratio_and_not_by_the_size() {
        let unpack = |frame: &[u8], times: usize| {
            let source = Source::held("test", zstd::encode_all(frame, 1).unwrap().repeat(times));
            io::copy(&mut source.open(&Job::default()).unwrap(), &mut io::sink()).map_err(Error::from)
        };
        let mut mebibyte = vec![0; 1 << 20];
        assert_eq!(unpack(&mebibyte, 60), Ok(60 << 20));
        assert!(unpack(&mebibyte, 100_000).unwrap_err().headline().contains("200 times its size"));
        fastrand::Rng::with_seed(1).fill(&mut mebibyte[..20_000]);
        assert_eq!(unpack(&mebibyte, 200), Ok(200 << 20));
    }
}
