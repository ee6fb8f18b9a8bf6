//! A report aligned for reading.

use super::{Report, Value};
use crate::text;

/// The widest that a column other than the last may be.
const WIDEST: usize = 60;

/// The narrowest that a collection's text is cut to.
const NARROWEST: usize = 16;

/// The spaces between columns.
const GAP: &str = "  ";

/// The whole report: its summary, then its rows.
pub fn lines<'a>(report: &'a Report, width: usize) -> impl Iterator<Item = String> + 'a {
    let mut head = summary(report, width);
    let has_body = report.layout.is_some() || !report.is_empty();
    head.extend((has_body && !head.is_empty()).then(String::new));
    head.extend(report.layout.iter().flat_map(|layout| layout(width)));
    let fit = || Columns::fitting(report.columns(), report.rows()).within(width);
    let columns = (report.layout.is_none() && has_body).then(fit);
    let rows = columns.into_iter().flat_map(move |columns| {
        let header = columns.header();
        [header].into_iter().chain(report.rows().map(move |row| columns.line(&row)))
    });
    head.into_iter().chain(rows)
}

/// The summary as aligned names and values, wrapped to a width. Empty fields are left out.
pub fn summary(report: &Report, width: usize) -> Vec<String> {
    let mut fields = Vec::new();
    for (name, value) in report.summary() {
        match value {
            Value::Record(inner) => fields.extend(inner.iter().map(|(name, value)| (name.as_str(), value))),
            _ => fields.push((name, value)),
        }
    }
    let shown = |(name, value): (&str, &Value)| (field_name(name, value), value.shown());
    let fields: Vec<_> = fields.into_iter().filter(|field| *field.1 != Value::Null).map(shown).collect();
    let indent = fields.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0) + 2;
    let wrap = |(name, value): &(String, String)| {
        let first = text::pad(name, indent);
        let rest = " ".repeat(indent);
        let options = textwrap::Options::new(width.max(indent + 20)).initial_indent(&first).subsequent_indent(&rest);
        textwrap::wrap(value, options).into_iter().map(String::from).collect::<Vec<_>>()
    };
    fields.iter().filter(|(_, value)| !value.is_empty()).flat_map(wrap).collect()
}

/// The name of a summary's field as people read it, escaped. That of a tally is a column's, and stays as it is typed.
pub fn field_name(name: &str, value: &Value) -> String {
    let name = text::escape(name);
    if matches!(value, Value::Tally(_)) { name.into() } else { name.replace('_', " ") }
}

/// The width and alignment of each column.
pub struct Columns(Vec<Column>);

struct Column {
    name: String,
    width: usize,
    numeric: bool,
    /// The width of its widest cell, if it has a collection's text, which is cut to fit.
    prose: Option<usize>,
}

impl Columns {
    /// Columns wide enough for these rows.
    pub fn fitting(names: &[String], rows: impl Iterator<Item = Vec<Value>>) -> Self {
        let column = |name: &String| {
            let name = text::escape(name).into_owned();
            Column { width: text::width(&name), name, numeric: false, prose: None }
        };
        let mut columns: Vec<Column> = names.iter().map(column).collect();
        for row in rows {
            let is_of_collection = row.iter().any(|value| matches!(value, Value::Word(label) if label.is_row()));
            for (column, value) in columns.iter_mut().zip(row).filter(|(_, value)| !matches!(value, Value::Vector(_))) {
                let width = text::width(&value.shown());
                // An id is of no use unless it is whole.
                let is_id = column.name == "id" || column.name.ends_with("_id");
                column.width = column.width.max(if is_id { width } else { width.min(WIDEST) });
                column.numeric |= value.is_numeric();
                if is_of_collection && !value.is_numeric() && !is_id {
                    column.prose = column.prose.max(Some(width.max(column.width)));
                }
            }
        }
        Self(columns)
    }

    /// These columns, with a collection's texts sharing what the rest leave of a width.
    #[must_use]
    pub fn within(mut self, width: usize) -> Self {
        let gaps = GAP.len() * self.0.len().saturating_sub(1);
        let (mut prose, fixed): (Vec<_>, Vec<_>) = self.0.iter_mut().partition(|column| column.prose.is_some());
        let mut room = width.saturating_sub(gaps + fixed.iter().map(|column| column.width).sum::<usize>());
        prose.sort_by_key(|column| column.prose);
        for (left, column) in (1..=prose.len()).rev().zip(prose) {
            column.width = column.prose.unwrap_or_default().min((room / left).max(NARROWEST));
            room = room.saturating_sub(column.width);
        }
        self
    }

    /// The names of the columns.
    pub fn header(&self) -> String {
        self.join(self.0.iter().map(|column| column.name.clone()))
    }

    /// A row.
    pub fn line(&self, row: &[Value]) -> String {
        self.join(row.iter().map(Value::shown))
    }

    fn join(&self, cells: impl Iterator<Item = String>) -> String {
        let align = |(place, (column, cell)): (usize, (&Column, String))| {
            if column.numeric {
                text::pad_start(&cell, column.width)
            } else if place + 1 == self.0.len() && column.prose.is_none() {
                cell
            } else {
                text::pad(&cell, column.width)
            }
        };
        self.0.iter().zip(cells).enumerate().map(align).collect::<Vec<_>>().join(GAP).trim_end().into()
    }
}

/// Rows under a header, aligned, for a report's own layout.
pub fn grid(header: &[String], rows: &[Vec<Value>]) -> Vec<String> {
    let columns = Columns::fitting(header, rows.iter().cloned());
    [columns.header()].into_iter().chain(rows.iter().map(|row| columns.line(row))).collect()
}
