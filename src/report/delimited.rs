//! A report's rows as TSV, for scripts, and as CSV, for spreadsheets.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::{Report, Value};
use crate::input::sheet;
use crate::text;

pub fn tsv(out: &mut impl Write, report: &Report, with_header: bool) -> io::Result<()> {
    records(report, with_header).try_for_each(|record| {
        let fields: Vec<_> = record.iter().map(|value| escape(&value.exact(), |_| false)).collect();
        writeln!(out, "{}", fields.join("\t"))
    })
}

pub fn for_spreadsheet(out: &mut impl Write, report: &Report, with_header: bool, separator: &str) -> io::Result<()> {
    let field = |value: &Value| {
        let field = escape(&value.exact(), |c| separator == "," && matches!(c, '\t' | '\n'));
        let is_text = !value.is_numeric() && !matches!(value, Value::Vector(_));
        if is_text && sheet::needs_guard(field.as_bytes()) { format!("'{field}") } else { field }
    };
    // Where the list separator is a semicolon, an unquoted one would start a cell, which could be a formula.
    let quoted = |field: String| {
        if field.contains([',', ';', '"', '\t', '\n']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
    };
    records(report, with_header).try_for_each(|record| {
        writeln!(out, "{}", record.iter().map(field).map(quoted).collect::<Vec<_>>().join(separator))
    })
}

/// The header and rows, with the headline fields as last columns. A report with no columns is one row: its
/// headline fields, or else its whole summary.
fn records<'a>(report: &'a Report, with_header: bool) -> impl Iterator<Item = Vec<Value>> + 'a {
    let all_summary = report.columns.is_empty() && report.headlines.is_empty();
    let carried = report.summary.iter().filter(|(name, _)| all_summary || report.headlines.contains(name));
    let (names, values): (Vec<&str>, Vec<Value>) = carried.cloned().unzip();
    let header = report.columns.iter().map(String::as_str).chain(names).map(Value::from).collect();
    let lone_row = (report.is_empty() && !values.is_empty()).then(|| vec![Value::Null; report.columns.len()]);
    let rows = report.rows().chain(lone_row).map(move |row| [row, values.clone()].concat());
    with_header.then_some(header).into_iter().chain(rows)
}

/// Spells out control characters other than those that are `allowed`, and the marks that reorder a line.
fn escape(field: &str, allowed: impl Fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for c in field.chars() {
        if (c.is_control() && !allowed(c)) || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(escaped, "{}", text::escape(c.encode_utf8(&mut [0; 4])));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
