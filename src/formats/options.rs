//! What a user may say about a file, and which of those options had an effect.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::Encoding;

use super::format::Format;
use crate::error::{Error, Result};

/// What a user may say about a file, where its content does not say enough.
///
/// A reader takes an option through the method of the same name, which records that it had an effect.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, in place of the one that the content suggests.
    pub format: Option<Format>,
    /// The file of words that goes with a bare matrix.
    pub vocab: Option<PathBuf>,
    /// Which of several tables to read: a file in an archive, a tensor, an array or a column.
    pub member: Option<String>,
    /// The column of a table that holds the rows' ids, or `row` for their numbers.
    pub id: Option<String>,
    /// The column that holds their texts.
    pub text: Option<String>,
    /// The column that holds their vectors, or `FIRST..LAST` for a column for each dimension.
    pub vector: Option<String>,
    /// A table whose columns [`join_meta`](super::join_meta) adds to a model. A bare matrix then needs no words.
    pub meta: Option<PathBuf>,
    /// Read only this many words.
    pub first: Option<usize>,
    /// The encoding of text that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// Ask the hub for a model's newest commit, even if an earlier one is in the cache.
    pub refresh: bool,
    /// Clones share this record, since an option that stands before several models need only apply to one.
    pub used: Arc<UsedOptions>,
}

/// Which options a reader has taken. `first` is not here, since it applies to every model.
#[derive(Debug, Default)]
pub struct UsedOptions {
    format: AtomicBool,
    vocab: AtomicBool,
    member: AtomicBool,
    id: AtomicBool,
    text: AtomicBool,
    vector: AtomicBool,
    meta: AtomicBool,
    encoding: AtomicBool,
    refresh: AtomicBool,
}

impl ReadOptions {
    /// Takes the format.
    pub fn format(&self) -> Option<Format> {
        self.used.format.store(true, Ordering::Relaxed);
        self.format
    }

    /// Takes the format if it is the one that a file has to be read in anyway.
    pub(super) fn confirm_format(&self, format: Format) {
        if self.format == Some(format) {
            self.format();
        }
    }

    /// Takes the file of words.
    pub fn vocab(&self) -> Option<&Path> {
        self.used.vocab.store(true, Ordering::Relaxed);
        self.vocab.as_deref()
    }

    /// Takes the name of the table.
    pub fn member(&self) -> Option<&str> {
        self.used.member.store(true, Ordering::Relaxed);
        self.member.as_deref()
    }

    /// These options for what is inside a part of a file or folder, without `--member` if that named the part.
    pub(super) fn after_choosing(&self, part: &str) -> Self {
        if self.member.as_deref() != Some(part) {
            return self.clone();
        }
        self.member();
        Self { member: None, ..self.clone() }
    }

    /// Takes the name of the ids.
    pub fn id(&self) -> Option<&str> {
        self.used.id.store(true, Ordering::Relaxed);
        self.id.as_deref()
    }

    /// Takes the name of the texts.
    pub fn text(&self) -> Option<&str> {
        self.used.text.store(true, Ordering::Relaxed);
        self.text.as_deref()
    }

    /// Takes the name of the vectors.
    pub fn vector(&self) -> Option<&str> {
        self.used.vector.store(true, Ordering::Relaxed);
        self.vector.as_deref()
    }

    /// Takes the table that is joined.
    pub fn meta(&self) -> Option<&Path> {
        self.used.meta.store(true, Ordering::Relaxed);
        self.meta.as_deref()
    }

    /// Takes the encoding.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.used.encoding.store(true, Ordering::Relaxed);
        self.encoding
    }

    /// Takes whether to refresh.
    pub fn refresh(&self) -> bool {
        self.used.refresh.store(true, Ordering::Relaxed);
        self.refresh
    }

    /// Reads one model with a member of its own in place of `--member`. It is an error if that has no effect.
    pub fn for_member<T>(&self, member: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let was_used = self.used.member.swap(false, Ordering::Relaxed);
        let model = read(&Self { member: Some(member.into()), ..self.clone() });
        let is_used = self.used.member.swap(was_used, Ordering::Relaxed);
        if model.is_ok() && !is_used {
            return Err(Error::new(format!("#{member} has no effect, since that model is only one table"))
                .hint("it chooses a file in a zip, a tensor or a column; leave it out"));
        }
        model
    }

    /// The files that these options name.
    pub fn files(&self) -> Vec<PathBuf> {
        self.vocab.iter().chain(&self.meta).cloned().collect()
    }

    /// The most rows to read.
    pub(super) fn wanted(&self) -> usize {
        self.first.unwrap_or(usize::MAX).max(1)
    }

    /// Fails if an option was given and no reader has taken it. Call it once every model is open.
    pub fn check_used(&self) -> Result<()> {
        let check = |name: &str, is_given: bool, is_used: &AtomicBool, purpose: &str| {
            if is_given && !is_used.load(Ordering::Relaxed) {
                return Err(Error::new(format!("{name} has no effect here")).hint(format!("{purpose}; leave it out")));
            }
            Ok(())
        };
        let used = &self.used;
        check("--as", self.format.is_some(), &used.format, "it names the format of a model's file")?;
        check("--vocab", self.vocab.is_some(), &used.vocab, "it gives words to a matrix that has none")?;
        check("--member", self.member.is_some(), &used.member, "it chooses a file in a zip, a tensor or a column")?;
        check("--meta", self.meta.is_some(), &used.meta, "a table for a tokenizer needs a column called token")?;
        check("--id", self.id.is_some(), &used.id, "it names a table's column of ids")?;
        check("--text", self.text.is_some(), &used.text, "it names a table's column of texts")?;
        check("--vector", self.vector.is_some(), &used.vector, "it names a table's column of vectors")?;
        check("--refresh", self.refresh, &used.refresh, "it is for a model on the hub")?;
        check("--encoding", self.encoding.is_some(), &used.encoding, "it is for a file of text")
    }
}
