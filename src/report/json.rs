//! A report as one line of JSON.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use super::{Report, Value};
use crate::text;

pub fn write(out: &mut impl Write, report: &Report, notes: &[String]) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, TerminalSafe);
    let mut answer = serializer.serialize_map(None)?;
    answer.serialize_entry("summary", &Value::record(report.summary().iter().cloned()))?;
    answer.serialize_entry("rows", &Rows(report))?;
    answer.serialize_entry("notes", notes)?;
    answer.end()?;
    writeln!(out)
}

struct Rows<'a>(&'a Report<'a>);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.rows().map(|row| Value::record(self.0.columns().iter().zip(row))))
    }
}

/// Also escapes the control and bidirectional characters that JSON allows raw. A parser reads the same strings.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        fragment.chars().try_for_each(|c| {
            if text::is_hidden(c) { write!(out, "\\u{:04x}", u32::from(c)) } else { write!(out, "{c}") }
        })
    }
}
