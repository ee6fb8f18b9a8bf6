//! Turning what the `parquet` and `arrow` crates make of a damaged file, an error or a panic, into our own error.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use crate::error::{Error, Result};
use crate::text;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread is going to be reported as a damaged file, so that a hook should keep quiet.
pub fn is_decoding() -> bool {
    IS_DECODING.get()
}

/// Runs a decoder, which may panic where a file's offsets and lengths disagree.
pub fn contained<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_decoding = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    outcome.unwrap_or_else(|_| Err(damaged("its parts do not fit together")))
}

pub fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the file is damaged: {}", text::truncate(&cause.to_string(), 160)))
        .hint("download or save it again")
}
