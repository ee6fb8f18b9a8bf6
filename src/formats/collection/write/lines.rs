//! Tables in text: JSON Lines, CSV, and the projector's file of metadata.

use std::io::{self, Write};

use super::Output;
use crate::error::Result;
use crate::formats::text::blocks;
use crate::input::sheet::needs_guard;
use crate::job::Job;
use crate::model::{Cell, WordId};
use crate::text;

/// JSON has no infinity. No f32 is as large as this, so it reads back as one.
const BEYOND_F32: &str = "1e39";

pub fn write_json(table: &Output, out: &mut dyn Write, job: &Job) -> Result<Vec<String>> {
    let key = |name: &str| format!("{}:", serde_json::Value::from(name));
    let keys: Vec<String> = table.columns.iter().map(|column| key(column.name())).collect();
    let vector_key = key(&table.vector_name);
    blocks::write_lines(table.vectors, out, job, |id, line| {
        line.push(b'{');
        for (key, column) in keys.iter().zip(&table.columns) {
            line.extend_from_slice(key.as_bytes());
            match column.cell(id) {
                Cell::Missing => line.extend_from_slice(b"null"),
                Cell::Text(text) => serde_json::to_writer(&mut *line, &text)?,
                Cell::Number(number) => serde_json::to_writer(&mut *line, &number)?,
                other => write!(line, "{other}")?,
            }
            line.push(b',');
        }
        line.extend_from_slice(vector_key.as_bytes());
        write_list(&table.vectors.row(id), line, |value, line| match value {
            f32::INFINITY => write!(line, "{BEYOND_F32}"),
            f32::NEG_INFINITY => write!(line, "-{BEYOND_F32}"),
            _ => Ok(serde_json::to_writer(line, &value)?),
        })?;
        line.write_all(b"}")
    })?;
    Ok(Vec::from_iter(table.note_on_reading()))
}

pub fn write_csv(table: &Output, out: &mut dyn Write, job: &Job) -> Result<Vec<String>> {
    let mut header = Vec::new();
    for name in table.columns.iter().map(|column| column.name()).chain([table.vector_name.as_str()]) {
        write_csv_text(name, &mut header)?;
        header.push(b',');
    }
    header.pop();
    out.write_all(&header)?;
    writeln!(out)?;
    blocks::write_lines(table.vectors, out, job, |id, line| {
        for column in &table.columns {
            match column.cell(id) {
                Cell::Text(text) => write_csv_text(&text, line)?,
                // With its point, so that a column of round numbers keeps its type.
                Cell::Number(number) => write!(line, "{number:?}")?,
                other => write!(line, "{other}")?,
            }
            line.push(b',');
        }
        line.push(b'"');
        write_list(&table.vectors.row(id), line, |value, line| write!(line, "{value:?}"))?;
        line.write_all(b"\"")
    })?;
    Ok(Vec::from_iter(table.note_on_reading()))
}

/// A text in quotes, with an apostrophe if a spreadsheet would take it for a formula.
fn write_csv_text(text: &str, line: &mut Vec<u8>) -> io::Result<()> {
    let guard = if needs_guard(text.as_bytes()) { "'" } else { "" };
    write!(line, "\"{guard}{}\"", text.replace('"', "\"\""))
}

fn write_list(
    vector: &[f32],
    line: &mut Vec<u8>,
    number: impl Fn(f32, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    let mut before = b'[';
    for &value in vector {
        line.push(before);
        number(value, line)?;
        before = b',';
    }
    line.write_all(b"]")
}

/// Writes the projector's metadata, which has no quoting.
pub fn write_metadata(table: &Output, out: &mut dyn Write) -> Result<Vec<String>> {
    const BREAKS: [char; 3] = ['\t', '\n', '\r'];
    let mut changed = 0;
    let mut write_row = |cells: Vec<String>| {
        changed += cells.iter().filter(|cell| cell.contains(BREAKS)).count();
        writeln!(out, "{}", cells.iter().map(|cell| cell.replace(BREAKS, " ")).collect::<Vec<_>>().join("\t"))
    };
    write_row(table.columns.iter().map(|column| column.name().into()).collect())?;
    for id in (0..table.vectors.len()).map(WordId::from_row) {
        write_row(table.columns.iter().map(|column| column.cell(id).to_string()).collect())?;
    }
    let changed = (changed > 0).then(|| {
        format!(
            "the projector has no tabs or line ends in a cell, so {} got spaces for them",
            text::plural(changed, "cell")
        )
    });
    Ok(changed.into_iter().chain(table.note_on_reading()).collect())
}
