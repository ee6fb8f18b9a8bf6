//! The words of a bare matrix, which come from a file of their own. No layout is standard, so several are read.

use std::io::{Read, Write};
use std::sync::Arc;

use super::{Loaded, ReadOptions, label_lines, limits, npy, refusal, tokenizer};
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
                _ => label_lines::read(&text, rows)?,
            };
            labels.exactly(rows).map(Self::told_apart)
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

    /// These labels, each with its row's number if most are repeats, as where they name the classes of the rows.
    fn told_apart(mut self) -> Self {
        if 2 * self.words.iter().collect::<hashbrown::HashSet<_>>().len() < self.words.len() {
            (0..).zip(&mut self.words).for_each(|(row, word)| word.extend(format!("#{row}").bytes()));
            self.notes.push("most labels are repeated, so each has # and its row's number after it".into());
        }
        self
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

/// Writes one word a line.
pub(super) fn write(words: &Vocabulary, out: &mut dyn Write) -> Result<()> {
    Ok(words.ids().try_for_each(|id| out.write_all(words.bytes(id)).and_then(|()| writeln!(out)))?)
}
