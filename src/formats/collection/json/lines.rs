//! JSON Lines: an object on each line.

use std::ops::ControlFlow;

use super::objects::{Objects, Plan, Survey};
use super::value::{Json, Object};
use crate::error::{Error, Result};
use crate::formats::collection::table::{Places, Table};
use crate::formats::collection::write;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows;
use crate::formats::spec::{FormatSpec, Holds, Sniff, Writer};
use crate::formats::text::blocks::{self, Fault};
use crate::input::Head;
use crate::input::sheet::TITLE_LINES;

pub const SPEC: FormatSpec = FormatSpec {
    name: "jsonl",
    title: "JSON Lines",
    extensions: &["jsonl", "ndjson"],
    sniff: &[Sniff::Signature(has_vectors)],
    read: Some(read),
    write: Some(Writer { extensions: &["jsonl"], holds: Holds::Table(write::lines::write_json) }),
};

fn object(line: &[u8]) -> Result<Object> {
    let column = match Json::parse(line) {
        Ok(Json::Object(object)) => return Ok(object),
        Ok(_) => 1,
        Err(error) => error.column(),
    };
    Err(Error::new(format!("the line is not a JSON object, at column {column}")).hint("mend or remove that line"))
}

/// Whether one of the first lines is an object, and the file is not a list that has one on each.
pub fn has_objects(head: &Head) -> bool {
    let lines = || head.lines().map(|(_, line)| line.trim_ascii_start());
    let opens_document = lines().next().is_some_and(|line| line.starts_with(b"[") || line.ends_with(b"["));
    !opens_document && lines().take(TITLE_LINES).any(|line| line.starts_with(b"{") && object(line).is_ok())
}

pub(super) fn has_vectors(head: &Head) -> bool {
    has_objects(head) && survey(head, None).shows_vectors()
}

fn survey(head: &Head, wanted: Option<&str>) -> Survey {
    let objects: Vec<Object> = head.lines().filter_map(|(_, line)| object(line).ok()).collect();
    Survey::of(&objects, wanted)
}

pub(super) fn read(reading: &Reading) -> Result<Loaded> {
    let options = reading.options;
    check_start(reading)?;
    let plan = survey(reading.head, options.vector()).plan_with_vectors(options)?;
    let (objects, places) = read_objects(reading, &plan, options.wanted())?;
    objects.into_model(&plan, places, SPEC.title, options)
}

/// Reads the fields that are not vectors.
pub fn read_table(reading: &Reading) -> Result<Table> {
    check_start(reading)?;
    let plan = survey(reading.head, None).plan(None, reading.options);
    let (objects, places) = read_objects(reading, &plan, usize::MAX)?;
    Ok(objects.into_table(&plan, places)?.0)
}

fn check_start(reading: &Reading) -> Result<()> {
    blocks::check_line_ends(reading.head)?;
    let (line, first) = reading.head.lines().next().unwrap_or((1, b""));
    object(first).map(drop).map_err(|error| error.at_line(reading.source, line))
}

/// Reads rows until so many have vectors.
fn read_objects(reading: &Reading, plan: &Plan, wanted: usize) -> Result<(Objects, Places)> {
    let mut objects = Objects::default();
    let mut lines = Vec::new();
    let accept = |_: &(), row, line| {
        objects.push(row)?;
        lines.push(line);
        Ok(if objects.vectors.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    match blocks::each_line(reading, 0, |line, _| plan.row(object(line)?), accept) {
        Err(Fault { unfinished: Some(line), .. }) => {
            Err(rows::cut_short(lines.len(), objects.vectors.len(), None).at_line(reading.source, line))
        }
        Err(fault) => Err(fault.error),
        Ok(_) => Ok((objects, Places::Lines(reading.source.to_string(), lines))),
    }
}
