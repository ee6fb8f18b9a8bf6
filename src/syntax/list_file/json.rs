//! A list in JSON.

use std::path::Path;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::input::sheet;
use crate::model::Term;
use crate::syntax::list::{self, Pair};
use crate::text;

/// Whether a file is named as JSON, or starts as JSON or a Python list does and not with a token such as `[CLS]`.
pub fn recognises(path: &Path, content: &str) -> bool {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return true;
    }
    let content = content.trim_start();
    let inside = content.trim_start_matches(|c: char| matches!(c, '[' | '{') || c.is_whitespace());
    // A list of punctuation may start with brackets and quotes too, each on its own line.
    let opens_a_string = inside.starts_with(['"', '\'']) && !inside[1..].starts_with('\n');
    content.starts_with(['[', '{'])
        && (opens_a_string || serde_json::from_str::<serde::de::IgnoredAny>(content).is_ok())
}

/// The words of `["a", "b"]`, `[["a", 0.5], ...]`, `[{"word": "a"}, ...]` or `{"a": 0.5, ...}`.
pub fn words(content: &str) -> Result<Vec<Term>> {
    let word = |item: &Value| match &texts(item)[..] {
        [word] => Ok(Term::bare(word)),
        _ => Err(unexpected("one word", item).hint(r#"write the list as ["pilot", "dancer"]"#)),
    };
    items(content)?.iter().map(word).collect()
}

/// The pairs of `[["she", "he"], ...]`, `["she:he", ...]` or `{"she": "he", ...}`.
pub fn pairs(content: &str) -> Result<Vec<Pair>> {
    let pair = |item: &Value| match &texts(item)[..] {
        [first, second] => Ok(Pair(Term::bare(first), Term::bare(second))),
        [written] if written.contains(':') => list::pair(written),
        _ => Err(unexpected("a pair", item).hint(r#"write the list as [["she", "he"], ["aunt", "uncle"]]"#)),
    };
    items(content)?.iter().map(pair).collect()
}

fn unexpected(wanted: &str, item: &Value) -> Error {
    Error::new(format!("expected {wanted}, found {}", text::truncate(&item.to_string(), 50)))
}

/// The items of an array, of an object's only array, or an object's entries as arrays.
fn items(content: &str) -> Result<Vec<Value>> {
    let whole = serde_json::from_str(content).map_err(|error| {
        Error::new(format!("this is not valid JSON: {error}"))
            .hint("JSON has double quotes, no comments, and no comma before a ]")
    })?;
    let fields = match whole {
        Value::Object(fields) => fields,
        Value::Array(items) => return Ok(items),
        other => return Ok(vec![other]),
    };
    let lists: Vec<&str> = fields.iter().filter(|(_, value)| is_list(value)).map(|(name, _)| name.as_str()).collect();
    match lists[..] {
        [] => Ok(fields.into_iter().map(|(name, value)| Value::Array(vec![name.into(), value])).collect()),
        [only] => Ok(fields[only].as_array().cloned().unwrap_or_default()),
        _ => {
            let message = format!("this file holds several lists: {}", text::truncate(&lists.join(", "), 60));
            Err(Error::new(message).hint("put the one that you want in a file of its own"))
        }
    }
}

/// Whether a value is an array of something other than ratings.
fn is_list(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.iter().all(Value::is_number))
}

/// An item's words. Numbers beside them are passed over, and of named fields only a `word`, if there is one.
fn texts(item: &Value) -> Vec<String> {
    let strings = |values: Vec<&Value>| values.into_iter().filter_map(Value::as_str).map(String::from).collect();
    match item {
        Value::String(word) => vec![word.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Array(cells) => strings(cells.iter().collect()),
        Value::Object(fields) => match sheet::LABEL_NAMES.iter().find_map(|name| fields.get(*name)) {
            Some(word) => strings(vec![word]),
            None => strings(fields.values().collect()),
        },
        Value::Null | Value::Bool(_) => Vec::new(),
    }
}
