//! The lines of a file, as texts to embed.

use std::io::{BufRead, Read};

use encoding_rs::Encoding;

use crate::error::{At, Error, Result};
use crate::formats::limits;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Vocabulary, VocabularyBuilder};
use crate::text;

/// The lines of a file that are not blank, trimmed, each once. A lone carriage return ends a line too.
pub fn read(source: &Source, encoding: Option<&'static Encoding>, job: &Job) -> Result<Vocabulary> {
    let mut stream = source.open_text(encoding, &Job::default())?;
    let mut lines = VocabularyBuilder::default();
    let mut bytes = Vec::new();
    let mut repeats = 0;
    for number in 1.. {
        job.check()?;
        bytes.clear();
        if (&mut stream).take(limits::WORD_BYTES as u64 + 1).read_until(b'\n', &mut bytes).at(source)? == 0 {
            break;
        }
        let fail = |message: &str, hint: &str| Error::new(message).at_line(source, number).hint(hint);
        if bytes.len() > limits::WORD_BYTES {
            return Err(fail("the line is longer than the limit of 1 MiB", "put one sentence on each line"));
        }
        let line = str::from_utf8(&bytes).ok().filter(|line| !line.contains('\0'));
        let line = line.ok_or_else(|| fail("this is not UTF-8 text", "name its encoding: --encoding windows-1252"))?;
        for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
            repeats += usize::from(!lines.insert(line.as_bytes()).1);
        }
    }
    if repeats > 0 {
        job.note(format!("left out {} that came earlier", text::plural(repeats, "line")));
    }
    if lines.is_empty() {
        return Err(Error::new("there are no lines to embed").at(source).hint("put one sentence on each line"));
    }
    Ok(lines.finish())
}
