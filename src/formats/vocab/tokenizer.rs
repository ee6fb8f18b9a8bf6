//! A tokenizer's vocabulary: a Hugging Face `tokenizer.json`, a map from token to id, or a list of words; and the
//! tokens that were added to it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::labels::{Labels, mismatch};
use super::scheme::{scheme_of, word_end_scheme};
use crate::error::{At, Error, Result};
use crate::formats::errors::bad_json;
use crate::formats::limits;
use crate::formats::text::number::excerpt;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Scheme, Vocabulary};
use crate::text;

/// A token's id and its stored spelling.
pub struct Token {
    pub id: usize,
    pub spelling: Vec<u8>,
}

impl Token {
    pub fn new(id: usize, spelling: impl Into<Vec<u8>>) -> Self {
        Self { id, spelling: spelling.into() }
    }
}

/// Words as tokens whose ids are their places.
pub fn numbered(words: Vec<Vec<u8>>) -> Vec<Token> {
    words.into_iter().enumerate().map(|(id, word)| Token::new(id, word)).collect()
}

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

/// The tokens for a matrix of so many rows, from JSON and from those that were `added` to it.
pub fn read(json: &[u8], mut added: Vec<Token>, rows: usize) -> Result<Labels> {
    let (vocab, scheme) = match serde_json::from_slice::<Tokenizer>(json) {
        Ok(tokenizer) => {
            added.extend(tokenizer.added_tokens.into_iter().map(|token| Token::new(token.id, token.content)));
            (tokenizer.model.vocab, declared(&tokenizer.decoder).or_else(|| declared(&tokenizer.pre_tokenizer)))
        }
        Err(_) => (serde_json::from_slice(json).map_err(bad_json)?, None),
    };
    let tokens = with_ids(vocab).ok_or_else(|| {
        Error::new("this JSON is not a vocabulary")
            .hint("it should be a list of words, a map from word to id, or a tokenizer.json")
    })?;
    place(tokens, added, rows, scheme)
}

/// Gives each token the row of its id. `scheme` is the one that the file declares.
pub fn place(tokens: Vec<Token>, added: Vec<Token>, rows: usize, scheme: Option<Scheme>) -> Result<Labels> {
    let wrong = |found: usize| {
        mismatch(found, rows).hint("name the matrix's own vocabulary with --vocab, or another tensor with --member")
    };
    let mut slots: Vec<Option<Vec<u8>>> = vec![None; rows];
    // A table may lack a tokenizer's last few, as BART's for summaries lacks `<mask>`. More would mean another tokenizer.
    let most = rows + (rows / 1000).min(16);
    if let Some(last) = tokens.iter().map(|token| token.id).max().filter(|&last| last >= most) {
        return Err(wrong(tokens.len().max(last.saturating_add(1))));
    }
    let words_lack_rows = tokens.iter().any(|token| token.id >= rows);
    let mut rowless = BTreeMap::new();
    for Token { id, spelling } in tokens.into_iter().chain(added) {
        match slots.get_mut(id) {
            Some(slot) => *slot = Some(spelling),
            None => _ = rowless.insert(id, spelling),
        }
    }
    let used = slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let mut labels = Labels::of_tokens(slots[..used].iter().map(Option::as_deref), rows, scheme);
    let words: Vocabulary = labels.words.iter().collect();
    let shown = Some(scheme_of(&words)).filter(|scheme| scheme.is_tokenizer());
    let scheme = word_end_scheme(&words).or(scheme).or(shown);
    // Only a tokenizer's table is padded, and then by a little.
    if used < rows && (scheme.is_none() || rows - used > (rows / 8).max(256).min(used)) {
        return Err(wrong(used));
    }
    if let Some((&id, spelling)) = rowless.first_key_value() {
        if scheme.is_none() && words_lack_rows {
            return Err(wrong(rows + rowless.len()));
        }
        let count = text::plural(rowless.len(), "token");
        labels
            .notes
            .push(format!("left out {count} that the table has no row for, from {} at {id}", excerpt(spelling)));
    }
    Ok(Labels { scheme, ..labels })
}

/// The tokens that Hugging Face keeps beside a checkpoint's vocabulary, and not in it.
pub fn added_beside(vocabulary: &Source, job: &Job) -> Result<Vec<Token>> {
    #[derive(Deserialize)]
    struct Config {
        #[serde(default)]
        added_tokens_decoder: BTreeMap<usize, Content>,
    }
    #[derive(Deserialize)]
    struct Content {
        content: String,
    }
    let text = |file: &Source| file.whole_text("tokenizer's file", limits::VOCABULARY_BYTES, job);
    let mut added = Vec::new();
    if let Some(file) = vocabulary.beside("added_tokens.json") {
        let ids: BTreeMap<String, usize> = serde_json::from_str(&text(&file)?).map_err(bad_json).at(&file)?;
        added.extend(ids.into_iter().map(|(token, id)| Token::new(id, token)));
    }
    if let Some(file) = vocabulary.beside("tokenizer_config.json") {
        let config: Config = serde_json::from_str(&text(&file)?).map_err(bad_json).at(&file)?;
        added.extend(config.added_tokens_decoder.into_iter().map(|(id, token)| Token::new(id, token.content)));
    }
    Ok(added)
}

/// The entries of a map from token to id or back, or of a list of tokens or of `[token, score]` pairs.
fn with_ids(vocab: Value) -> Option<Vec<Token>> {
    let entry = |(key, value): (String, Value)| match value {
        Value::String(token) => Some(Token::new(key.parse().ok()?, token)),
        id => Some(Token::new(id.as_u64()?.try_into().ok()?, key)),
    };
    match vocab {
        Value::Object(map) => map.into_iter().map(entry).collect(),
        Value::Array(list) => list
            .iter()
            .enumerate()
            .map(|(id, item)| Some(Token::new(id, item.get(0).unwrap_or(item).as_str()?)))
            .collect(),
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
