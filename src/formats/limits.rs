//! The sizes beyond which input is refused. Each is well above anything real.

use crate::error::{Error, Result};
pub use crate::input::LINE_BYTES;
use crate::text;

/// The most numbers in a vector.
pub const DIMENSIONS: usize = 65_536;

/// The most bytes in a word or label.
pub const WORD_BYTES: usize = 1 << 20;

/// The most bytes in the file of words that goes with a bare matrix.
pub const VOCABULARY_BYTES: u64 = 1 << 30;

/// The most characters in an n-gram of a model with subwords.
pub const NGRAM_CHARACTERS: u32 = 64;

/// The most fields of a table in JSON that become columns.
pub const FIELDS: usize = 1000;

/// The most words in a model.
pub const WORDS: usize = 1 << 31;

/// The most tensors in a file. Real models have a few thousand.
pub const TENSORS: usize = 1 << 18;

/// How deeply a pickle's containers may nest.
pub const PICKLE_DEPTH: usize = 10_000;

/// The most values of a pickle that may be waiting for their container, as all the items of a tuple do.
pub const PICKLE_PENDING: usize = 1 << 22;

/// The most classes and functions that a pickle may name.
pub const PICKLE_NAMES: usize = 1 << 16;

/// A file's number of dimensions, if it is within the limit.
pub(super) fn dimensions(claimed: u64) -> Result<usize> {
    match usize::try_from(claimed) {
        Ok(dimensions @ 1..=DIMENSIONS) => Ok(dimensions),
        _ => Err(Error::new(format!(
            "the vectors have {} dimensions, and firth reads 1 to {}",
            text::thousands(claimed),
            text::thousands(DIMENSIONS)
        ))
        .hint("check that the file has one row for each word, not one column")),
    }
}

pub(super) fn word_too_long() -> Error {
    Error::new(format!("a word is longer than the limit of {} MiB", WORD_BYTES >> 20))
        .hint("the file is probably damaged, or in another format: name it with --as")
}
