//! tiktoken's vocabulary, which Llama 3 and Qwen ship: on each line a token's bytes in base64, a space and its id.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::labels::Labels;
use super::tokenizer::{self, Token};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::model::Scheme;
use crate::text;

/// Whether text starts as every such file does, with a token of one byte.
pub fn has_signature(text: &[u8]) -> bool {
    matches!(text, [_, _, b'=', b'=', b' ', b'0'..=b'9', ..])
}

/// The tokens for a matrix of so many rows.
pub fn read(text: &[u8], source: &Source, added: Vec<Token>, rows: usize) -> Result<Labels> {
    let mut tokens = Vec::new();
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        if !line.trim_ascii().is_empty() {
            let damaged = || Error::new("expected a token in base64 and its id").hint("download or copy it again");
            tokens.push(token(line).ok_or_else(|| damaged().at_line(source, number))?);
        }
    }
    let mut labels = tokenizer::place(tokens, added, rows, Some(Scheme::ByteLevel))?;
    // The special tokens are named only in the model's code, so the last rows need not be padding.
    let unnamed = labels.words.len()..rows;
    if !unnamed.is_empty() {
        let count = text::plural(unnamed.len(), "row");
        labels.notes = vec![format!("{source} has no special tokens, so the {count} after its last are named by id")];
        labels.words.extend(unnamed.map(|id| format!("<id:{id}>").into_bytes()));
    }
    Ok(labels)
}

fn token(line: &[u8]) -> Option<Token> {
    let (base64, id) = str::from_utf8(line).ok()?.trim().split_once(' ')?;
    let bytes = STANDARD_NO_PAD.decode(base64.trim_end_matches('=')).ok()?;
    Some(Token::new(id.parse().ok()?, Scheme::ByteLevel.encode(&bytes)))
}
