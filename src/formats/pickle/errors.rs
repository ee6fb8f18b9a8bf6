//! What is wrong with a pickle that cannot be read.

use crate::error::Error;

pub(super) fn damaged(how: &str) -> Error {
    Error::new(format!("the pickle is damaged: {how}")).hint("download or copy it again")
}

pub(super) fn past_limit(what: String) -> Error {
    Error::new(format!("the pickle {what}, which is the limit")).hint("no model is like this, so do not trust the file")
}
