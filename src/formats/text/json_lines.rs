//! JSON Lines: an object on each line, with a label in one field and a vector in another.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::{Map, Value};

use super::blocks::{self, Fault};
use super::number;
use crate::error::{Error, Result};
use crate::formats::errors::choice;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::input::sheet::{LABEL_NAMES, TITLE_LINES};

pub const SPEC: FormatSpec = FormatSpec {
    name: "jsonl",
    title: "JSON Lines",
    extensions: &["jsonl"],
    sniff: &[Sniff::Signature(|head| head.lines().take(TITLE_LINES).any(|(_, line)| is_row(line)))],
    read: Some(read),
    write: None,
};

/// The names of the fields that are read.
struct Fields {
    label: String,
    vector: String,
}

type Object = Map<String, Value>;

fn object(line: &[u8]) -> Result<Object> {
    // Python writes NaN and Infinity bare, which JSON forbids. Strings are matched only to be stepped over.
    static BARE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?-u)"(?:[^"\\]|\\.)*"|NaN|-?Infinity"#).ok());
    serde_json::from_slice(line)
        .or_else(|error| serde_json::from_slice(&BARE.as_ref().ok_or(error)?.replace_all(line, as_json)))
        .map_err(|error| {
            Error::new(format!("the line is not a JSON object, at column {}", error.column()))
                .hint("mend or remove that line")
        })
}

/// A string as it is, and a bare value as JSON can say it. No f32 is as large as 1e300, so that becomes infinite.
fn as_json(found: &Captures) -> Vec<u8> {
    match &found[0] {
        b"NaN" => b"null".into(),
        b"Infinity" => b"1e300".into(),
        b"-Infinity" => b"-1e300".into(),
        string => string.into(),
    }
}

fn is_vector(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| !items.is_empty() && items.iter().all(|item| item.is_number() || item.is_null()))
}

/// Whether a line is an object with a label and a vector.
fn is_row(line: &[u8]) -> bool {
    object(line).is_ok_and(|row| {
        row.values().any(is_vector) && row.values().any(|value| value.is_string() || value.is_number())
    })
}

/// The fields of the label and the vector. `member` may name either.
fn fields(row: &Object, member: Option<&str>) -> Result<Fields> {
    let having =
        |test: fn(&Value) -> bool| row.iter().filter(move |(_, value)| test(value)).map(|(name, _)| name.clone());
    if let Some(member) = member.filter(|&member| !row.contains_key(member)) {
        return Err(choice("field", row.keys().cloned().collect(), Some(member)));
    }
    let is_member = |name: &String| Some(name.as_str()) == member;
    let mut vectors: Vec<String> = having(is_vector).collect();
    if vectors.iter().any(is_member) {
        vectors.retain(is_member);
    }
    let likeliness =
        |name: &String| LABEL_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known)).unwrap_or(usize::MAX);
    let labels = having(Value::is_string).chain(having(Value::is_number));
    let label = labels.min_by_key(|name| (!is_member(name), !row[name].is_string(), likeliness(name)));
    match (label, &vectors[..]) {
        (Some(label), [vector]) => Ok(Fields { label, vector: vector.clone() }),
        (Some(_), [_, ..]) => Err(choice("field", vectors, None)),
        _ => Err(Error::new("the first line has no label, or no list of numbers")
            .hint(r#"each line should be like {"word": "cat", "vector": [0.1, 0.2]}"#)),
    }
}

fn read(reading: &Reading) -> Result<Loaded> {
    blocks::check_line_ends(reading.head)?;
    let (line, first) = reading.head.lines().next().unwrap_or((1, b""));
    let first = object(first).map_err(|error| error.at_line(reading.source, line))?;
    let Fields { label, vector } = fields(&first, reading.options.member())?;
    let dimensions = first[&vector].as_array().map_or(0, Vec::len);
    let mut rows = Rows::new(dimensions, reading.options)?;
    let missing = |what: &str, field: &str| {
        Error::new(format!("there is no {what} in the field {field}")).hint("mend or remove that line")
    };
    let parse = |line: &[u8], words: &mut Vec<u8>, values: &mut Vec<f32>| {
        let row = object(line)?;
        let items = row
            .get(&vector)
            .filter(|value| is_vector(value))
            .and_then(Value::as_array)
            .ok_or_else(|| missing("list of numbers", &vector))?;
        if items.len() != dimensions {
            return Err(number::wrong_length(dimensions, items.len()));
        }
        match row.get(&label) {
            Some(Value::String(word)) => words.extend_from_slice(word.as_bytes()),
            Some(Value::Number(id)) => words.extend_from_slice(id.to_string().as_bytes()),
            _ => return Err(missing("label", &label)),
        }
        values.extend(items.iter().map(|item| item.as_f64().map_or(f32::NAN, |value| value as f32)));
        Ok(())
    };
    match blocks::read_lines(reading, 0, &mut rows, parse) {
        Err(Fault { unfinished: Some(line), .. }) => Err(rows.cut_short(None).at_line(reading.source, line)),
        Err(fault) => Err(fault.error),
        Ok(_) => rows
            .finish(SPEC.title, vec![format!("read labels from the field \"{label}\" and vectors from \"{vector}\"")]),
    }
}
