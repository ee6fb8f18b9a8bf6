//! The words of a bare matrix, which come from a file of their own. No layout is standard, so several are read.

use std::io::{Read, Write};
use std::sync::Arc;

use super::sheet::is_label_name;
use super::{Loaded, ReadOptions, limits, npy, number, refusal, tokenizer};
use crate::error::{At, Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::{Scheme, Vocabulary};
use crate::text;

/// A word for each of a matrix's first rows.
#[derive(Default)]
pub(super) struct Labels {
    pub words: Vec<Vec<u8>>,
    pub frequencies: Option<Vec<u64>>,
    /// The spelling convention, if the file declares it.
    pub scheme: Option<Scheme>,
    pub notes: Vec<String>,
}

impl Labels {
    /// The file that `--vocab` names, or else the first of some names that lies beside the matrix.
    pub fn find(matrix: &Source, names: &[String], options: &ReadOptions, job: &Job) -> Result<Option<Source>> {
        match &options.vocab {
            Some(path) => Source::named(path, job).map(Some),
            None => Ok(names.iter().filter(|&name| *name != matrix.file_name()).find_map(|name| matrix.beside(name))),
        }
    }

    /// The words in a file, for a matrix of so many rows.
    pub fn read(source: &Source, rows: usize, options: &ReadOptions, job: &Job) -> Result<Self> {
        let read = || {
            let mut text = Vec::new();
            source.open_text(options.encoding, job)?.take(limits::VOCABULARY_BYTES + 1).read_to_end(&mut text)?;
            if text.len() as u64 > limits::VOCABULARY_BYTES {
                return Err(Error::new("this is too large to be a vocabulary").hint("name the right file with --vocab"));
            }
            let labels = match &text[..] {
                [0x80, 2..=5, ..] => return Err(refusal::pickle()),
                _ if text.starts_with(npy::MAGIC) => Self::from(npy::strings(source, job)?),
                _ if source.file_name().ends_with(".model") => return Err(refusal::sentencepiece()),
                _ if source.file_name().ends_with(".json") || refusal::is_json(&text) => {
                    return tokenizer::read(&text, rows);
                }
                _ => from_lines(&text, rows),
            };
            labels.exactly(rows)
        };
        let mut labels = read().at(source)?;
        if options.vocab.is_none() && labels.scheme.is_none() {
            labels.notes.insert(0, format!("took the words from {source}"));
        }
        Ok(labels)
    }

    /// A tokenizer's tokens in the order of their ids, for a table of so many rows, of which any others are padding.
    pub fn of_tokens<'a>(tokens: impl Iterator<Item = Option<&'a [u8]>>, rows: usize, scheme: Option<Scheme>) -> Self {
        let mut seen = hashbrown::HashSet::new();
        // A gap or a repeat gets a name of its own, since dropping its row would shift the ids after it.
        let words = tokens.enumerate().map(|(id, token)| match token {
            Some(token) if seen.insert(token) => token.into(),
            other => [other.unwrap_or_default(), format!("<id:{id}>").as_bytes()].concat(),
        });
        let words: Vec<Vec<u8>> = words.collect();
        let padding = Some(rows - words.len()).filter(|&rows| rows > 0);
        let note =
            padding.map(|rows| format!("left out {} of padding after the last token", text::plural(rows, "row")));
        Self { words, frequencies: None, scheme, notes: note.into_iter().collect() }
    }

    /// These labels, if there is one for each row.
    pub fn exactly(self, rows: usize) -> Result<Self> {
        if self.words.len() == rows {
            return Ok(self);
        }
        let hint = match self.words.iter().filter(|word| word.trim_ascii().is_empty()).count() {
            0 => "it needs one word for each row, in order, with no title; name another file with --vocab".into(),
            blank => format!("an empty line counts as a word, and it has {blank}: remove any that stand for no row"),
        };
        Err(mismatch(self.words.len(), rows).hint(hint))
    }

    /// Adds what the labels know to a model made from them.
    pub fn describe(mut self, Loaded { mut model, notes }: Loaded) -> Loaded {
        let mut words = Arc::unwrap_or_clone(model.words);
        if let Some(all) = self.frequencies {
            let mut frequencies = vec![0; words.len()];
            for (id, count) in
                self.words.iter().zip(all).rev().filter_map(|(word, count)| Some((words.get(word)?, count)))
            {
                frequencies[id.row()] = count;
            }
            words = words.with_frequencies(frequencies);
        }
        let scheme = self.scheme.unwrap_or_else(|| tokenizer::scheme_of(&words));
        model.words = Arc::new(words.with_scheme(scheme));
        self.notes.extend(notes);
        Loaded { model, notes: self.notes }
    }
}

impl From<Vec<Vec<u8>>> for Labels {
    fn from(words: Vec<Vec<u8>>) -> Self {
        Self { words, ..Self::default() }
    }
}

pub(super) fn mismatch(words: usize, rows: usize) -> Error {
    Error::new(format!("it has {}, but the matrix has {}", text::plural(words, "word"), text::plural(rows, "row")))
}

/// One word a line, `word count` lines, or a table. A blank line is a word, since skipping it would shift the rest.
fn from_lines(text: &[u8], rows: usize) -> Labels {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.strip_suffix(&[end]).unwrap_or(text).split(|&byte| byte == end);
    let mut lines: Vec<&[u8]> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    // A space after every word is how the list was typed or printed.
    if lines.iter().all(|line| line.is_empty() || line.ends_with(b" ")) {
        lines.iter_mut().for_each(|line| *line = line.trim_ascii_end());
    }
    let first = lines.first().copied().unwrap_or_default();
    let names_label =
        |separator: &u8| first.contains(separator) && first.split(|byte| byte == separator).any(is_label_name);
    // "word" may be a header or the first word: only the number of lines can tell.
    let may_have_header = is_label_name(first) || first.contains(&b'\t') || b",;".iter().any(names_label);
    let filled = lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1);
    lines.truncate(filled.max(rows));
    let has_header = may_have_header && lines.len() == rows + 1;
    let mut cells: Vec<Vec<Vec<u8>>> = match b",;".iter().find(|separator| has_header && names_label(separator)) {
        Some(&separator) => {
            let mut builder = csv::ReaderBuilder::new();
            let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text);
            reader.into_byte_records().flatten().map(|record| record.iter().map(Vec::from).collect()).collect()
        }
        None if first.contains(&b'\t') => {
            lines.iter().map(|line| line.split(|&byte| byte == b'\t').map(Vec::from).collect()).collect()
        }
        None => return with_counts(&lines[usize::from(has_header)..]),
    };
    let header = if has_header && !cells.is_empty() { cells.remove(0) } else { Vec::new() };
    let is_text =
        |&column: &usize| cells.iter().any(|row| row.get(column).is_some_and(|cell| number::parse(cell).is_none()));
    let column = header.iter().position(|name| is_label_name(name)).or_else(|| (0..cells.first()?.len()).find(is_text));
    cells.iter().map(|row| row.get(column.unwrap_or(0)).cloned().unwrap_or_default()).collect::<Vec<_>>().into()
}

/// Lines as words, less a count at the end of each if all have one and the counts fall, as GloVe and word2vec write.
fn with_counts(lines: &[&[u8]]) -> Labels {
    let split = |line: &&[u8]| {
        let space = memchr::memrchr(b' ', line)?;
        Some((line[..space].to_vec(), str::from_utf8(&line[space + 1..]).ok()?.parse::<u64>().ok()?))
    };
    let counted = lines.iter().map(split).collect::<Option<(Vec<_>, Vec<_>)>>();
    // word2vec puts </s> first whatever its count.
    match counted.filter(|(_, counts)| counts.iter().skip(usize::from(counts.len() > 2)).is_sorted_by(|a, b| a >= b)) {
        Some((words, counts)) => Labels { words, frequencies: Some(counts), ..Labels::default() },
        None => lines.iter().map(|line| line.to_vec()).collect::<Vec<_>>().into(),
    }
}

/// Writes one word a line.
pub(super) fn write(words: &Vocabulary, out: &mut dyn Write) -> Result<()> {
    Ok(words.ids().try_for_each(|id| out.write_all(words.bytes(id)).and_then(|()| writeln!(out)))?)
}
