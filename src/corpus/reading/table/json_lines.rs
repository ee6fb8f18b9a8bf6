//! Documents in JSON Lines. A field inside another is a column named `outer.inner`.

use hashbrown::HashMap;
use serde_json::{Map, Value};

use super::columns::{self, Chosen, Sample};
use super::{Record, Records};
use crate::corpus::reading::{Line, Lines, lines};
use crate::error::{Error, Result};
use crate::input::{Head, LINE_BYTES, Stream};
use crate::text;

type Object = Map<String, Value>;

/// Whether a line is a comment, or the fence of a block that was copied from Markdown.
fn is_aside(line: &[u8]) -> bool {
    line.starts_with(b"#") || line.starts_with(b"//") || line.starts_with(b"```")
}

/// The columns of a file whose first row is an object.
pub(super) fn sample(head: &Head) -> Option<Sample> {
    let rows = head.lines().map(|(_, line)| line).filter(|line| !is_aside(line));
    let objects: Vec<Object> = rows.map_while(|line| serde_json::from_slice(line).ok()).collect();
    let mut sample = Sample { names: Vec::new(), words: Vec::new() };
    let mut columns = HashMap::new();
    for (name, value) in objects.iter().flat_map(fields) {
        let column = *columns.entry_ref(&name).or_insert(sample.names.len());
        if column == sample.names.len() {
            sample.names.push(name);
            sample.words.push(0.0);
        }
        sample.words[column] += columns::words_in(cell(value).as_bytes()) as f64 / objects.len() as f64;
    }
    // A page of Markdown may open with an example in JSON.
    let is_prose_after = head.lines().any(|(_, line)| !is_aside(line) && !line.trim_ascii_start().starts_with(b"{"));
    let opens_with_row = head.lines().next().is_some_and(|(_, line)| !is_aside(line));
    (!objects.is_empty() && (opens_with_row || !is_prose_after)).then_some(sample)
}

/// Every field that is not itself an object, with its name.
fn fields(object: &Object) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    for (name, value) in object {
        match value {
            Value::Object(inner) => {
                found.extend(fields(inner).into_iter().map(|(inner, value)| (format!("{name}.{inner}"), value)));
            }
            _ => found.push((name.clone(), value)),
        }
    }
    found
}

/// A value as text. A list is of tokens, which make one line, or of sentences or paragraphs, which have one each.
fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null | Value::Object(_) => String::new(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(cell).collect();
            items.join(if items.iter().any(|item| item.trim().contains(' ')) { "\n\n" } else { " " })
        }
        other => other.to_string(),
    }
}

pub(super) fn records(stream: Stream, names: Vec<String>, chosen: Chosen) -> Records {
    let mut lines = lines::split(stream);
    let rows = std::iter::from_fn(move || next_row(&mut lines).transpose());
    Box::new(rows.map(move |line| {
        let line = line?;
        let object: Object = serde_json::from_slice(&line.text).map_err(|error| not_an_object(&line, &error))?;
        let fields = fields(&object);
        let value =
            |column: usize| fields.iter().find(|(name, _)| *name == names[column]).map(|(_, value)| cell(value));
        Ok(Record::new(line.number, &chosen, |column| value(column).unwrap_or_default().into_bytes()))
    }))
}

/// The next line that is not blank, whole.
fn next_row(lines: &mut Lines) -> Result<Option<Line>> {
    let is_wanted = |line: &Result<Line>| !line.as_ref().is_ok_and(|line| line.is_blank() || is_aside(&line.text));
    let Some(mut row) = lines.find(is_wanted).transpose()? else { return Ok(None) };
    while row.continues
        && let Some(part) = lines.next().transpose()?
    {
        row.text.extend(part.text);
        row.continues = part.continues;
        if row.text.len() > LINE_BYTES {
            let message = format!("the row on line {} is over {} long", row.number, text::size(LINE_BYTES as u64));
            return Err(Error::new(message).hint("JSON Lines has one document on each line"));
        }
    }
    Ok(Some(row))
}

fn not_an_object(line: &Line, error: &serde_json::Error) -> Error {
    if str::from_utf8(&line.text).is_err() {
        let error = Error::new(format!("line {} is not UTF-8", line.number));
        return error.hint("name its encoding, as in --encoding windows-1252");
    }
    Error::new(format!(
        "line {} is not a whole JSON object: it goes wrong at character {}",
        line.number,
        error.column()
    ))
    .hint("JSON Lines has one object on each line; mend or remove this one")
}
