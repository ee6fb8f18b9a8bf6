//! Why a model cannot embed texts.

use crate::encoder::checkpoint::MODULES;
use crate::encoder::config::SUGGESTED;
use crate::error::Error;

pub fn refusal(what: &str) -> Error {
    Error::new(format!("firth cannot embed texts with {what}"))
        .hint(format!("embed them in Python and open the vectors, or use another encoder, such as {SUGGESTED}"))
}

pub fn missing() -> Error {
    Error::new(format!("this file is missing, and the module that {MODULES} lists needs it"))
        .hint("copy or download the model's whole folder")
}
