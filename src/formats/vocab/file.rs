//! Finding, reading and writing the file that holds a matrix's words. No layout is standard, so several are read.

use std::io::{Read, Write};

use super::labels::Labels;
use super::scheme::scheme_of;
use super::{label_lines, tiktoken, tokenizer};
use crate::error::{At, Error, Result};
use crate::formats::collection::matrix_rows;
use crate::formats::errors::no_words;
use crate::formats::options::ReadOptions;
use crate::formats::pickle::{self, Pickle};
use crate::formats::tensor::array::{self, Array};
use crate::formats::{limits, refusal};
use crate::input::{Head, Source, sheet};
use crate::job::Job;
use crate::model::{Records, Vocabulary};
use crate::stamp;

/// What firth adds to a matrix's name for the file of its words.
pub const VOCABULARY_SUFFIX: &str = ".vocab.txt";

/// What a matrix's rows stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    /// Words, unless their spellings show a tokenizer.
    Words,
    /// A checkpoint's tokens, whose rows are their ids.
    Tokens,
}

/// The file that `--vocab` names, or else the first of some names that lies beside the matrix.
pub fn find(matrix: &Source, names: &[String], options: &ReadOptions, job: &Job) -> Result<Option<Source>> {
    if let Some(path) = options.vocab() {
        return Source::named(path, job).map(Some);
    }
    let is_meta =
        |source: &Source| source.path().zip(options.meta.as_ref()).is_some_and(|(a, b)| stamp::is_same_file(a, b));
    let beside = names.iter().filter(|&name| *name != matrix.file_name()).find_map(|name| matrix.beside(name));
    Ok(beside.filter(|words| !is_meta(words)))
}

/// Whether a matrix's rows may go by their numbers: `--id row` asks for that, and `--meta` is going to name them.
pub fn needs_no_words(options: &ReadOptions) -> bool {
    options.meta.is_some() || options.id.as_deref() == Some(Records::ROW)
}

/// The rows' numbers, for a matrix that has no file of words, if it needs none.
pub fn without_words(matrix: &Source, rows: usize, options: &ReadOptions) -> Result<Labels> {
    if !needs_no_words(options) {
        return Err(no_words());
    }
    options.id();
    matrix_rows::numbered(rows, matrix)
}

/// The words in a file that was [found](find), or else the rows' [numbers](without_words).
pub fn labels(found: Option<Source>, matrix: &Source, rows: usize, options: &ReadOptions, job: &Job) -> Result<Labels> {
    match found {
        Some(words) => read(&words, RowKind::Words, rows, options, job),
        None => without_words(matrix, rows, options),
    }
}

/// The words in a file, for a matrix of so many rows.
pub fn read(source: &Source, kind: RowKind, rows: usize, options: &ReadOptions, job: &Job) -> Result<Labels> {
    let mut labels = parse(source, kind, rows, options, job).at(source)?;
    if options.vocab.is_none() && labels.scheme.is_none() {
        labels.notes.insert(0, format!("took the words from {source}"));
    }
    Ok(labels)
}

fn parse(source: &Source, kind: RowKind, rows: usize, options: &ReadOptions, job: &Job) -> Result<Labels> {
    if kind == RowKind::Words
        && !pickle::has_signature(&Head::of(source, None)?.bytes)
        && let Some(labels) = matrix_rows::of_table(source, rows, options, job)?
    {
        return Ok(labels);
    }
    let mut text = Vec::new();
    source.open_text(options.encoding(), job)?.take(limits::VOCABULARY_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > limits::VOCABULARY_BYTES {
        return Err(Error::new("this is too large to be a vocabulary").hint("name the right file with --vocab"));
    }
    let name = source.file_name().to_lowercase();
    // A tokenizer.json has its added tokens inside it.
    let has_added_beside = kind == RowKind::Tokens && name != "tokenizer.json";
    let added = if has_added_beside { tokenizer::added_beside(source, job)? } else { Vec::new() };

    let mut labels = if pickle::has_signature(&text) {
        pickled(source, rows, job)?
    } else if text.starts_with(array::MAGIC) {
        Labels::from(pickle::strings_of(&Array::open(source)?, job)?)
    } else if tiktoken::has_signature(&text) {
        return tiktoken::read(&text, source, added, rows);
    } else if name.ends_with(".model") {
        return Err(match kind {
            RowKind::Tokens => refusal::sentencepiece_checkpoint(),
            RowKind::Words => refusal::sentencepiece(),
        });
    } else if name.ends_with(".json") || refusal::is_json(&text) {
        return tokenizer::read(&text, added, rows);
    } else {
        label_lines::read(&text, rows)?
    };
    if name.ends_with(".csv") {
        labels.words = labels.words.iter().map(|word| sheet::unguard(word).into()).collect();
    }
    // A tokenizer's table may be padded, or lack its last few tokens.
    let may_differ = kind == RowKind::Tokens
        && labels.words.len() != rows
        && scheme_of(&labels.words.iter().collect()).is_tokenizer();
    if may_differ || added.iter().any(|token| (labels.words.len()..rows).contains(&token.id)) {
        return tokenizer::place(tokenizer::numbered(labels.words), added, rows, None);
    }
    let labels = labels.exactly(rows)?.keeping_ids(kind == RowKind::Tokens);
    if kind == RowKind::Tokens { Ok(labels) } else { matrix_rows::of_labels(labels, source) }
}

/// The list in a pickle that has a word for each row, or else its longest.
fn pickled(source: &Source, rows: usize, job: &Job) -> Result<Labels> {
    let pickle = Pickle::read(&source.unpacked(job)?, 0, job)?;
    let lists = pickle::word_lists(&pickle, job)?;
    let longest = || Some(lists.iter().max_by_key(|list| list.words.len())?.words.clone().into());
    let mut labels = Labels::among(&lists, rows).or_else(longest).ok_or_else(|| {
        Error::new("this pickle is not a vocabulary").hint("it should be a list of words, or a map from word to row")
    })?;
    labels.notes.extend(pickle.note_of_skipped());
    Ok(labels)
}

/// A file with one word a line is taken for a table if its first word has a tab.
pub fn tab_fault(word: &[u8]) -> Option<&'static str> {
    word.contains(&b'\t').then_some("has a tab")
}

/// Writes one word a line.
pub fn write(words: &Vocabulary, out: &mut dyn Write) -> Result<()> {
    for id in words.ids() {
        out.write_all(words.bytes(id))?;
        writeln!(out)?;
    }
    Ok(())
}
