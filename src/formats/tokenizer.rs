//! A vocabulary in JSON: a Hugging Face `tokenizer.json`, a map from token to id, or a list of words.

use serde::Deserialize;
use serde_json::Value;

use super::labels::{Labels, mismatch};
use crate::error::{Error, Result};
use crate::model::{Scheme, Vocabulary};

/// The parts of `tokenizer.json` that name and spell tokens.
#[derive(Deserialize)]
struct Tokenizer {
    model: TokenModel,
    #[serde(default)]
    added_tokens: Vec<Added>,
    #[serde(default)]
    decoder: Value,
    #[serde(default)]
    pre_tokenizer: Value,
}

#[derive(Deserialize)]
struct TokenModel {
    vocab: Value,
}

#[derive(Deserialize)]
struct Added {
    id: usize,
    content: String,
}

/// The tokens for a matrix of so many rows. Each one's row is its id.
pub(super) fn read(json: &[u8], rows: usize) -> Result<Labels> {
    let wrong = |found: usize| {
        mismatch(found, rows).hint("name the matrix's own vocabulary with --vocab, or another tensor with --member")
    };
    let (vocab, added, scheme) = match serde_json::from_slice::<Tokenizer>(json) {
        Ok(tokenizer) => {
            let scheme = declared(&tokenizer.decoder).or_else(|| declared(&tokenizer.pre_tokenizer));
            (tokenizer.model.vocab, tokenizer.added_tokens, scheme)
        }
        Err(_) => (serde_json::from_slice(json).map_err(super::bad_json)?, Vec::new(), None),
    };
    let tokens = with_ids(vocab).ok_or_else(|| {
        Error::new("this JSON is not a vocabulary")
            .hint("it should be a list of words, a map from word to id, or a tokenizer.json")
    })?;
    let mut slots: Vec<Option<String>> = vec![None; rows];
    let count = tokens.len();
    for (id, token) in tokens {
        *slots.get_mut(id).ok_or_else(|| wrong(count.max(id.saturating_add(1))))? = Some(token);
    }
    for token in added.into_iter().filter(|token| token.id < rows) {
        slots[token.id] = Some(token.content);
    }
    let used = slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let labels = Labels::of_tokens(slots[..used].iter().map(|token| token.as_deref().map(str::as_bytes)), rows, scheme);
    let scheme =
        scheme.or_else(|| Some(scheme_of(&labels.words.iter().collect())).filter(|scheme| scheme.is_tokenizer()));
    // Only a tokenizer's table is padded, and then by a little.
    if used < rows && (scheme.is_none() || rows - used > (rows / 8).max(256).min(used)) {
        return Err(wrong(used));
    }
    Ok(Labels { scheme, ..labels })
}

/// The entries of a map from token to id or back, or of a list of tokens or of `[token, score]` pairs.
fn with_ids(vocab: Value) -> Option<Vec<(usize, String)>> {
    let entry = |(key, value): (String, Value)| match value {
        Value::String(token) => Some((key.parse().ok()?, token)),
        id => Some((id.as_u64()?.try_into().ok()?, key)),
    };
    match vocab {
        Value::Object(map) => map.into_iter().map(entry).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(id, item)| Some((id, item.get(0).unwrap_or(item).as_str()?.into()))).collect()
        }
        _ => None,
    }
}

/// The scheme that a decoder or pre-tokenizer names, perhaps as one step of several.
fn declared(step: &Value) -> Option<Scheme> {
    let step = step.to_string();
    let marks = [
        ("\"ByteLevel\"", Scheme::ByteLevel),
        ("\"WordPiece\"", Scheme::WordPiece),
        ("\"Metaspace\"", Scheme::Metaspace),
        ("▁", Scheme::Metaspace),
    ];
    marks.into_iter().find(|(mark, _)| step.contains(mark)).map(|(_, scheme)| scheme)
}

/// The scheme that a vocabulary's own spellings show, for a tokenizer's table that was saved as plain words.
pub(super) fn scheme_of(words: &Vocabulary) -> Scheme {
    let sample = || words.ids().step_by(words.len() / 1000 + 1);
    let is_common =
        |mark: &str| 5 * sample().filter(|&id| words.bytes(id).starts_with(mark.as_bytes())).count() > sample().count();
    match () {
        () if is_common("Ġ") => Scheme::ByteLevel,
        () if is_common("▁") => Scheme::Metaspace,
        () if words.get(b"[UNK]").is_some() && words.get(b"##s").is_some() => Scheme::WordPiece,
        () => Scheme::Plain,
    }
}
