//! The start of a file, from which its kind and layout are told.

use std::io::{BufRead, Cursor, Read};

use encoding_rs::Encoding;

use super::{LINE_BYTES, Source, decode};
use crate::error::Result;
use crate::job::Job;

const LEAST_BYTES: usize = 1 << 16;
const LEAST_LINE_ENDS: usize = 32;

/// How many bytes at the start of a file decide whether it is text.
pub const SNIFFED_BYTES: usize = 8192;

/// Whether decoded content is something other than text. A stray control character does not make it so.
pub fn is_binary(content: &[u8]) -> bool {
    let start = &content[..content.len().min(SNIFFED_BYTES)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    start.starts_with(b"%PDF-") || (start.contains(&0) && 100 * controls > start.len())
}

/// The start of a file's content: at least 64 kB and a few whole lines, if it has them.
pub struct Head {
    /// As stored, after any decompression.
    pub bytes: Vec<u8>,
    /// The same as UTF-8, without a last line that the head cuts off.
    pub text: Vec<u8>,
}

impl Head {
    /// Reads the start of a source. `encoding` is for text with no byte-order mark.
    pub fn of(source: &Source, encoding: Option<&'static Encoding>) -> Result<Self> {
        let mut stream = source.open(&Job::default())?;
        let mut bytes = Vec::new();
        let mut is_whole = false;
        while !is_whole && !is_enough(&bytes) {
            let step = bytes.len().max(LEAST_BYTES);
            let read = (&mut stream).take(step as u64).read_to_end(&mut bytes)?;
            is_whole = read < step || stream.fill_buf()?.is_empty();
        }
        let mut text = Vec::new();
        decode(Box::new(Cursor::new(bytes.clone())), encoding).read_to_end(&mut text)?;
        if !is_whole && let Some(end) = memchr::memrchr2(b'\n', b'\r', &text) {
            text.truncate(end + 1);
        }
        Ok(Self { bytes, text })
    }

    /// The byte that ends a line: a line feed, or the lone carriage return that some Mac spreadsheets still write.
    pub fn line_end(&self) -> u8 {
        let text = self.text.trim_ascii_end();
        // Such a file may still have a line feed inside a cell.
        let feeds = memchr::memchr_iter(b'\n', text).count();
        let lone_returns = memchr::memchr_iter(b'\r', text).filter(|&at| !b"\r\n".contains(&text[at + 1])).count();
        // The first line must end so too, since the floats after word2vec's header may hold more of either byte.
        let first_is_return = memchr::memchr2(b'\n', b'\r', text).is_some_and(|at| text[at] == b'\r');
        if first_is_return && lone_returns > feeds { b'\r' } else { b'\n' }
    }

    /// The first hundred lines that are not blank, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let end = self.line_end();
        let lines = self.text.split(move |&byte| byte == end).map(<[u8]>::trim_ascii_end);
        (1..).zip(lines).filter(|(_, line)| !line.is_empty()).take(100)
    }
}

fn is_enough(bytes: &[u8]) -> bool {
    bytes.len() >= LEAST_BYTES && (bytes.len() >= LINE_BYTES / 4 || row_ends(bytes).nth(LEAST_LINE_ENDS - 1).is_some())
}

/// The line ends that are outside a table's quoted cells, since one cell may have more lines than the head needs.
fn row_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    memchr::memchr3_iter(b'\n', b'\r', b'"', bytes).filter(move |&at| {
        if bytes[at] != b'"' {
            return !is_quoted;
        }
        let starts_cell = at == 0 || b",;\t\n".contains(&bytes[at - 1]);
        let is_doubled = at > 0 && bytes[at - 1] == b'"';
        is_quoted = !is_quoted && (is_doubled || (starts_cell && bytes.get(at + 1) != Some(&b' ')));
        false
    })
}
