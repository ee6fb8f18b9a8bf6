//! The words of a bare matrix, which come from a file of their own. No layout is standard, so several are read.

use std::io::{Read, Write};
use std::sync::Arc;

use super::{label_lines, tiktoken, tokenizer};
use crate::error::{At, Error, Result};
use crate::formats::tensor::npy;
use crate::formats::text::number::excerpt;
use crate::formats::{Loaded, ReadOptions, limits, refusal};
use crate::input::{Source, sheet};
use crate::job::Job;
use crate::model::{Scheme, Vocabulary};
use crate::text;

/// A word for each of a matrix's first rows.
#[derive(Default)]
pub struct Labels {
    pub words: Vec<Vec<u8>>,
    pub frequencies: Option<Vec<u64>>,
    /// The spelling convention, if the file declares it.
    pub scheme: Option<Scheme>,
    pub notes: Vec<String>,
}

/// What a matrix's rows stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    /// Words, unless their spellings show a tokenizer.
    Words,
    /// A checkpoint's tokens, whose rows are their ids.
    Tokens,
}

impl Labels {
    /// The file that `--vocab` names, or else the first of some names that lies beside the matrix.
    pub fn find(matrix: &Source, names: &[String], options: &ReadOptions, job: &Job) -> Result<Option<Source>> {
        match options.vocab() {
            Some(path) => Source::named(path, job).map(Some),
            None => Ok(names.iter().filter(|&name| *name != matrix.file_name()).find_map(|name| matrix.beside(name))),
        }
    }

    /// The words in a file, for a matrix of so many rows.
    pub fn read(source: &Source, rows: usize, options: &ReadOptions, job: &Job) -> Result<Self> {
        Self::read_for(RowKind::Words, source, rows, options, job)
    }

    /// The same for either kind of table.
    pub fn read_for(table: RowKind, source: &Source, rows: usize, options: &ReadOptions, job: &Job) -> Result<Self> {
        let read = || {
            let mut text = Vec::new();
            source.open_text(options.encoding(), job)?.take(limits::VOCABULARY_BYTES + 1).read_to_end(&mut text)?;
            if text.len() as u64 > limits::VOCABULARY_BYTES {
                return Err(Error::new("this is too large to be a vocabulary").hint("name the right file with --vocab"));
            }
            let name = source.file_name().to_lowercase();
            let added = match table {
                RowKind::Tokens if name != "tokenizer.json" => tokenizer::added_beside(source, job)?,
                _ => Vec::new(),
            };
            let mut labels = match &text[..] {
                [0x80, 2..=5, ..] => return Err(refusal::pickled_words()),
                _ if text.starts_with(npy::MAGIC) => Self::from(npy::strings(source, job)?),
                _ if tiktoken::has_signature(&text) => return tiktoken::read(&text, source, added, rows),
                _ if name.ends_with(".model") && table == RowKind::Tokens => {
                    return Err(refusal::sentencepiece_checkpoint());
                }
                _ if name.ends_with(".model") => return Err(refusal::sentencepiece()),
                _ if name.ends_with(".json") || refusal::is_json(&text) => return tokenizer::read(&text, added, rows),
                _ => label_lines::read(&text, rows)?,
            };
            if name.ends_with(".csv") {
                labels.words = labels.words.iter().map(|word| sheet::unguard(word).into()).collect();
            }
            if added.iter().any(|&(id, _)| id >= labels.words.len() && id < rows) {
                return tokenizer::place(labels.words.into_iter().enumerate().collect(), added, rows, None);
            }
            Ok(labels.exactly(rows)?.told_apart().keeping_ids(table))
        };
        let mut labels = read().at(source)?;
        if options.vocab.is_none() && labels.scheme.is_none() {
            labels.notes.insert(0, format!("took the words from {source}"));
        }
        Ok(labels)
    }

    /// A tokenizer's tokens in the order of their ids, for a table of so many rows, of which any others are padding.
    pub fn of_tokens<'a>(tokens: impl Iterator<Item = Option<&'a [u8]>>, rows: usize, scheme: Option<Scheme>) -> Self {
        let tokens: Vec<Option<&[u8]>> = tokens.collect();
        // A tokenizer gives a repeated token the last of its ids.
        let last_ids: hashbrown::HashMap<_, _> = tokens.iter().enumerate().map(|(id, token)| (token, id)).collect();
        // A gap or a repeat gets a name of its own, since dropping its row would shift the ids after it.
        let mut words = Vec::new();
        let mut renamed = Vec::new();
        for (id, slot) in tokens.iter().enumerate() {
            let mut word = slot.unwrap_or_default().to_vec();
            if slot.is_none() || last_ids[&slot] != id {
                word.extend(format!("<id:{id}>").bytes());
                renamed.extend(slot.map(|_| id));
            }
            words.push(word);
        }
        let mut notes = Vec::new();
        if let Some(&id) = renamed.first() {
            let count = text::plural(renamed.len(), "row");
            notes.push(format!("renamed {count} whose token comes again later, such as {}", excerpt(&words[id])));
        }
        if rows > words.len() {
            notes.push(format!("left out {} of padding after the last token", text::plural(rows - words.len(), "row")));
        }
        Self { words, frequencies: None, scheme, notes }
    }

    /// These labels with no repeats, if they are a tokenizer's.
    fn keeping_ids(mut self, table: RowKind) -> Self {
        let distinct: Vocabulary = self.words.iter().collect();
        let is_tokenizers = table == RowKind::Tokens || tokenizer::scheme_of(&distinct).is_tokenizer();
        if is_tokenizers && distinct.len() < self.words.len() {
            let tokens = Self::of_tokens(self.words.iter().map(|word| Some(&word[..])), self.words.len(), None);
            self.words = tokens.words;
            self.notes.extend(tokens.notes);
        }
        self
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

pub fn mismatch(words: usize, rows: usize) -> Error {
    Error::new(format!("it has {}, but the matrix has {}", text::plural(words, "word"), text::plural(rows, "row")))
}

/// Writes one word a line.
pub fn write(words: &Vocabulary, out: &mut dyn Write) -> Result<()> {
    Ok(words.ids().try_for_each(|id| out.write_all(words.bytes(id)).and_then(|()| writeln!(out)))?)
}
