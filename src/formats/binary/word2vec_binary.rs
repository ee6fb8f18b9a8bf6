//! word2vec's binary format: `ROWS DIMENSIONS` on a line, then each word, a space and its f32s.
//!
//! The C tool ends each record with a line feed and gensim does not. The floats' own bytes may be spaces or line feeds.

use std::io::{BufRead, Read, Write};

use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Holds, Sniff, VectorWriter, Writer};
use crate::formats::text::fields::{self, AfterSizeLine, SizeLine};
use crate::formats::text::{number, shape};
use crate::input::{Head, is_binary};
use crate::job::Job;
use crate::model::{Vectors, Vocabulary};
use crate::text;

pub const SPEC: FormatSpec = FormatSpec {
    name: "word2vec",
    title: "word2vec binary",
    extensions: &["bin"],
    sniff: &[Sniff::Lines(fits)],
    read: Some(read),
    write: Some(Writer {
        extensions: &["bin"],
        holds: Holds::Vectors(VectorWriter { write, words_file: None, word_fault: fields::space_fault }),
    }),
};

/// Whether a size line is followed by something that is not text. A few floats may happen to hold no NUL.
fn fits(head: &Head) -> bool {
    fields::after_size_line(head) == Some(AfterSizeLine::Other)
        && (is_binary(&head.text) || (str::from_utf8(&head.text).is_err() && !shape::is_tabular(head)))
}

/// A record whose vector looks wrong. It is reported only if the word after it is garbled too.
struct Suspect {
    record: usize,
    word: Vec<u8>,
}

fn read(reading: &Reading) -> Result<Loaded> {
    let mut stream = reading.bytes()?;
    let mut word = Vec::new();
    (&mut stream).take(100).read_until(b'\n', &mut word)?;
    let SizeLine { rows: promised, dimensions } = SizeLine::parse(&word).ok_or_else(|| {
        Error::new("the first line is not the numbers of rows and dimensions")
            .hint("leave out --as to detect the format")
    })?;
    let dimensions = limits::dimensions(dimensions)?;
    let mut rows = Rows::new(dimensions, reading.options)?;
    let mut vector = vec![0.0f32; dimensions];
    let mut suspect: Option<Suspect> = None;
    while !rows.is_full() {
        word.clear();
        (&mut stream).take(limits::WORD_BYTES as u64 + 2).read_until(b' ', &mut word)?;
        let start = word.iter().position(|&byte| byte != b'\n').unwrap_or(word.len());
        let key = match word[start..].strip_suffix(b" ") {
            Some(key) => Some(key),
            None if word.len() > limits::WORD_BYTES => return Err(limits::word_too_long()),
            None if word.trim_ascii().is_empty() => break,
            None => None,
        };
        if let Some(suspect) = suspect.take().filter(|_| key.is_none_or(is_garbled)) {
            return Err(word_with_space(&suspect));
        }
        let filled = stream.read_exact(bytemuck::cast_slice_mut(&mut vector));
        let key = match (key, filled) {
            (_, Err(error)) if error.kind() != std::io::ErrorKind::UnexpectedEof => return Err(error.into()),
            (Some(key), Ok(())) => key,
            _ => return Err(rows.cut_short(Some(promised))),
        };
        if opens_with_text(&vector) {
            suspect = Some(Suspect { record: rows.seen() + 1, word: key.into() });
        }
        rows.push(key, &vector)?;
    }
    let notes = rows.against_header(Some(promised)).into_iter().collect();
    rows.finish(SPEC.title, notes)
}

/// Whether a vector looks like the rest of a word followed by numbers read out of step.
fn opens_with_text(vector: &[f32]) -> bool {
    let mut text = bytemuck::cast_slice::<_, u8>(vector).iter().take(64).take_while(|byte| !byte.is_ascii_control());
    text.any(|&byte| byte == b' ') && vector.iter().any(|&value| value != 0.0 && !(1e-12..1e6).contains(&value.abs()))
}

/// Whether a word starts with what must be the end of the vector before it.
fn is_garbled(word: &[u8]) -> bool {
    str::from_utf8(word).is_err() || word.iter().any(|byte| byte.is_ascii_control() || b"<=>?".contains(byte))
}

fn word_with_space(suspect: &Suspect) -> Error {
    let record = text::thousands(suspect.record);
    let word = number::excerpt(&suspect.word);
    Error::new(format!("record {record} ({word}) is garbled: the likely cause is a word with a space in it"))
        .hint("this format cannot hold one: save the model again as text, with binary=False in gensim")
}

/// Writes the records as the C tool does, which every reader accepts.
fn write(words: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    writeln!(out, "{} {}", words.len(), vectors.dimensions())?;
    for id in words.ids() {
        for piece in [words.bytes(id), b" ", bytemuck::cast_slice(&vectors.row(id)), b"\n"] {
            out.write_all(piece)?;
        }
        if id.row() % 1024 == 1023 {
            job.advance(1024)?;
        }
    }
    Ok(())
}
