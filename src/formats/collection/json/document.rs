//! One JSON document that holds a table: a map from word to vector, a list or map of objects, or a list for each
//! column. Any of these may be a field of an outer object.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::de::IgnoredAny;

use super::lines;
use super::objects::{LONGEST_PATH, Objects, Plan, Survey};
use super::value::{Json, Object};
use crate::error::{Error, Result};
use crate::formats::collection::table::{Places, Table};
use crate::formats::errors::{bad_json, choice};
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::refusal;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::input::Head;
use crate::memory;

pub const SPEC: FormatSpec = FormatSpec {
    name: "json",
    title: "JSON",
    extensions: &[],
    sniff: &[Sniff::Signature(may_have_vectors)],
    read: Some(read),
    write: None,
};

/// How many rows show a table's fields.
const SAMPLE: usize = 200;

/// Whether a file starts a JSON value, and no second one follows.
pub fn is_document(head: &Head) -> bool {
    let mut values = serde_json::Deserializer::from_slice(&head.text).into_iter::<IgnoredAny>();
    let starts_rows =
        || head.lines().take(2).filter(|(_, line)| line.starts_with(b"{") && line.ends_with(b"}")).count() == 2;
    match values.next() {
        Some(Ok(_)) => refusal::is_json(&head.text) && values.next().is_none(),
        // The error may be only a bare NaN, which Python writes.
        Some(Err(error)) => {
            let before_nan = memchr::memmem::find(&head.text, b"NaN").filter(|_| !error.is_eof());
            refusal::is_json(&head.text[..before_nan.unwrap_or(head.text.len())]) && !starts_rows()
        }
        None => false,
    }
}

/// Whether a document starts with a list of numbers, a list of strings that vectors may follow, or a field for one.
fn may_have_vectors(head: &Head) -> bool {
    static SIGN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r#"(?-u)[:\[]\s*\[\s*-?[0-9][0-9.eE+-]*\s*,\s*-?[0-9]|"(embeddings?|vectors?)"\s*:|"(ids|words)"\s*:\s*\["#,
        )
        .ok()
    });
    is_document(head) && SIGN.as_ref().is_some_and(|sign| sign.is_match(&head.text))
}

/// The ways in which a value holds rows.
#[derive(Clone, Copy)]
enum Shape {
    /// `[{…}, {…}]`, or `[[0.1, 0.2], …]`.
    List,
    /// `{"cat": [0.1, 0.2], …}`
    Vectors,
    /// `{"a": {…}, "b": {…}}`
    Objects,
    /// `{"ids": […], "embeddings": [[…], …]}`, as Chroma gives it. pandas has a map in place of each list.
    Columns,
    /// `{"q1": "text", …}`
    Texts,
}

fn is_vector(value: &Json) -> bool {
    matches!(value, Json::Numbers(numbers) if !numbers.is_empty())
}

/// The number of vectors in a list or map that is mostly vectors.
fn vectors_in(value: &Json) -> Option<usize> {
    let (vectors, others): (Vec<&Json>, Vec<&Json>) = match value {
        Json::List(items) => items.iter().partition(|item| is_vector(item)),
        Json::Object(fields) => fields.iter().map(|(_, value)| value).partition(|value| is_vector(value)),
        _ => return None,
    };
    let others = others.iter().filter(|other| ***other != Json::Null).count();
    (vectors.len() > others.max(1)).then_some(vectors.len())
}

fn length(value: &Json) -> Option<usize> {
    match value {
        Json::Numbers(numbers) => Some(numbers.len()),
        Json::List(items) => Some(items.len()),
        Json::Object(fields) => Some(fields.len()),
        _ => None,
    }
}

fn shape(value: &Json) -> Option<Shape> {
    let is_object = |value: &Json| matches!(value, Json::Object(_));
    let fields = match value {
        Json::List(items) if items.iter().all(is_object) || vectors_in(value).is_some() => return Some(Shape::List),
        Json::Object(fields) if !fields.is_empty() => fields,
        _ => return None,
    };
    let values = || fields.iter().map(|(_, value)| value);
    let are_objects = values().all(is_object);
    let matrix = values().find(|value| vectors_in(value).is_some());
    if let Some(matrix) = matrix.filter(|matrix| !is_object(matrix) || are_objects) {
        let is_beside = |value: &Json| length(value) == length(matrix) && vectors_in(value).is_none();
        if !is_object(matrix) || values().any(is_beside) {
            return Some(Shape::Columns);
        }
    }
    if vectors_in(value).is_some() {
        Some(Shape::Vectors)
    } else if are_objects && fields.len() > matrix.and_then(length).unwrap_or(1) {
        Some(Shape::Objects)
    } else {
        values().all(|value| matches!(value, Json::Text(_))).then_some(Shape::Texts)
    }
}

fn rows(value: Json, shape: Shape) -> Vec<Object> {
    let fields = match value {
        Json::Object(fields) => fields,
        list => {
            let row = |item| if let Json::Object(fields) = item { fields } else { vec![("vector".into(), item)] };
            return list.into_items().into_iter().map(row).collect();
        }
    };
    let row = |(key, value): (String, Json)| match value {
        Json::Object(mut fields) if matches!(shape, Shape::Objects) => {
            let name = if fields.iter().any(|(name, _)| name == "id") { "key" } else { "id" };
            fields.insert(0, (name.into(), Json::Text(key)));
            fields
        }
        text if matches!(shape, Shape::Texts) => vec![("id".into(), Json::Text(key)), ("text".into(), text)],
        vector if is_vector(&vector) => vec![("word".into(), Json::Text(key)), ("vector".into(), vector)],
        _ => vec![("word".into(), Json::Text(key))],
    };
    if matches!(shape, Shape::Columns) { transposed(fields) } else { fields.into_iter().map(row).collect() }
}

/// The rows of those columns that are as long as the vectors'.
fn transposed(columns: Object) -> Vec<Object> {
    let count = columns.iter().find(|(_, column)| vectors_in(column).is_some()).and_then(|(_, column)| length(column));
    let mut rows = vec![Object::new(); count.unwrap_or(0)];
    for (name, column) in columns.into_iter().filter(|(_, column)| length(column) == count) {
        let cells = match column {
            Json::Object(cells) => cells.into_iter().map(|(_, cell)| cell).collect(),
            list => list.into_items(),
        };
        for (row, cell) in rows.iter_mut().zip(cells) {
            row.push((name.clone(), cell));
        }
    }
    rows
}

/// Adds the tables in a value, each with its path.
fn find_tables(path: String, value: Json, tables: &mut Vec<(String, Vec<Object>)>) {
    match (shape(&value), value) {
        (Some(shape), value) => tables.push((path, rows(value, shape))),
        (None, Json::Object(fields)) if path.len() <= LONGEST_PATH => {
            for (name, value) in fields {
                find_tables(if path.is_empty() { name } else { format!("{path}.{name}") }, value, tables);
            }
        }
        _ => {}
    }
}

fn parse(reading: &Reading) -> Result<Json> {
    let mut text = Vec::new();
    memory::need(reading.source.size()? as usize * 2, "a JSON document", "save it as JSON Lines or Parquet")?;
    reading.text()?.read_to_end(&mut text)?;
    Json::parse(&text).map_err(bad_json)
}

fn survey(rows: &[Object], options: &ReadOptions) -> Survey {
    Survey::of(rows.iter().take(SAMPLE), options.vector.as_deref())
}

fn read(reading: &Reading) -> Result<Loaded> {
    let mut tables = Vec::new();
    find_tables(String::new(), parse(reading)?, &mut tables);
    tables.retain(|(_, rows)| !survey(rows, reading.options).candidates.is_empty());
    // JSON Lines with one row is also a document.
    if tables.is_empty() && lines::has_vectors(reading.head) {
        return lines::read(reading);
    }
    if tables.is_empty() {
        return Err(Error::new("this JSON holds no vectors").hint(refusal::JSON_SHAPES));
    }
    let (path, mut rows) = choose(tables, reading.options)?;
    let options = &reading.options.after_choosing(&path);
    rows.truncate(options.wanted());
    let plan = survey(&rows, options).plan_with_vectors(options)?;
    let (objects, places) = gather(reading, rows, &plan)?;
    let mut loaded = objects.into_model(&plan, places, SPEC.title, options)?;
    if !path.is_empty() {
        loaded.notes.insert(0, format!("took the rows from the field {path}"));
    }
    Ok(loaded)
}

/// Reads the fields that are not vectors, of the document's longest table.
pub fn read_table(reading: &Reading) -> Result<Table> {
    let mut tables = Vec::new();
    find_tables(String::new(), parse(reading)?, &mut tables);
    let (_, rows) = tables.into_iter().max_by_key(|(_, rows)| rows.len()).ok_or_else(|| {
        Error::new("this JSON holds no table").hint("save a list of objects, or an object on each line")
    })?;
    let plan = Survey::of(rows.iter().take(SAMPLE), None).plan(None, reading.options);
    let (objects, places) = gather(reading, rows, &plan)?;
    Ok(objects.into_table(&plan, places)?.0)
}

fn choose(mut tables: Vec<(String, Vec<Object>)>, options: &ReadOptions) -> Result<(String, Vec<Object>)> {
    let wanted = options.member.as_deref();
    match tables.iter().position(|(path, _)| Some(path.as_str()) == wanted) {
        Some(place) => Ok(tables.swap_remove(place)),
        None if tables.len() == 1 => Ok(tables.swap_remove(0)),
        None => Err(choice("field", tables.into_iter().map(|(path, _)| path).collect(), wanted)),
    }
}

fn gather(reading: &Reading, rows: Vec<Object>, plan: &Plan) -> Result<(Objects, Places)> {
    let places = Places::Files(vec![(reading.source.to_string(), rows.len())]);
    let mut objects = Objects::default();
    for (number, row) in rows.into_iter().enumerate() {
        plan.row(row).and_then(|row| objects.push(row)).map_err(|error| error.at(places.of(number)))?;
    }
    Ok((objects, places))
}
