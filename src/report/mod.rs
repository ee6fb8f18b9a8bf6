//! An answer as a summary and rows, and the printers that write it as a table, TSV, CSV, JSON, Markdown or LaTeX.

mod delimited;
mod json;
mod markup;
mod records;
pub mod table;
mod value;

use std::io::{self, Write};

use serde::Serialize;
pub use value::Value;

use crate::plot::grid::Grid;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum OutputFormat {
    /// Aligned for reading
    Table,
    /// Tab-separated, with a header
    Tsv,
    /// Comma-separated, safe to open in a spreadsheet
    Csv,
    /// One line with the summary, the rows and the notes
    Json,
    /// A table for a Markdown document
    #[value(alias = "md")]
    Markdown,
    /// A table for a LaTeX document
    #[value(alias = "tex")]
    Latex,
    /// TSV for pasting into a spreadsheet, where a word that begins like a formula stays text.
    #[value(skip)]
    Cells,
}

impl OutputFormat {
    /// Whether it has a place for a title.
    pub fn takes_title(self) -> bool {
        matches!(self, Self::Markdown | Self::Latex)
    }
}

type Row<'a> = Box<dyn Fn(usize) -> Vec<Value> + 'a>;
type Layout<'a> = Box<dyn Fn(usize) -> Vec<String> + 'a>;

/// A summary and rows. Rows are made only as they are written, so a report on a whole vocabulary costs nothing.
pub struct Report<'a> {
    summary: Vec<(&'static str, Value)>,
    /// The summary's fields that are the answer itself.
    headlines: Vec<&'static str>,
    columns: Vec<String>,
    len: usize,
    row: Row<'a>,
    layout: Option<Layout<'a>>,
    grid: Option<Box<dyn Fn() -> Grid + 'a>>,
}

impl Default for Report<'_> {
    /// A report with no rows, which is all summary.
    fn default() -> Self {
        Self::numbered([""; 0], 0, |_| Vec::new())
    }
}

impl<'a> Report<'a> {
    /// A report with a row for each item.
    pub fn of<T, const N: usize>(columns: [&str; N], items: &'a [T], row: impl Fn(&'a T) -> [Value; N] + 'a) -> Self {
        Self::numbered(columns, items.len(), move |place| row(&items[place]).into())
    }

    /// A report with `len` rows, each made from its number, with a value for each column.
    pub fn numbered(
        columns: impl IntoIterator<Item = impl Into<String>>,
        len: usize,
        row: impl Fn(usize) -> Vec<Value> + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { summary: Vec::new(), headlines: Vec::new(), columns, len, row: Box::new(row), layout: None, grid: None }
    }

    /// Adds a last column if there are values for it, one for each row.
    #[must_use]
    pub fn with_column<T: Clone + Into<Value> + 'a>(mut self, name: &str, values: Option<Vec<T>>) -> Self {
        let Some(values) = values else { return self };
        self.columns.push(name.into());
        let earlier = self.row;
        let row = move |place: usize| {
            let mut row = earlier(place);
            row.push(values[place].clone().into());
            row
        };
        Self { row: Box::new(row), ..self }
    }

    /// Adds a field to the summary.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.summary.push((name, value.into()));
        self
    }

    /// Adds fields to the summary.
    #[must_use]
    pub fn with_all(mut self, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        self.summary.extend(fields);
        self
    }

    /// Adds a summary field that is the answer itself. TSV and CSV have no summary, so there it is a last column.
    #[must_use]
    pub fn with_headline(self, name: &'static str, value: impl Into<Value>) -> Self {
        self.with(name, value).headlining(name)
    }

    /// Adds a [headline](Self::with_headline) that only some answers have.
    #[must_use]
    pub fn with_headline_if(self, name: &'static str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with_headline(name, value),
            None => self,
        }
    }

    /// Makes a field that the summary has a [headline](Self::with_headline).
    #[must_use]
    pub fn headlining(mut self, name: &'static str) -> Self {
        self.headlines.push(name);
        self
    }

    /// Gives the table format lines to print in place of the rows, such as a grid or a picture, for a width in
    /// cells. They must be escaped.
    #[must_use]
    pub fn with_layout(self, layout: impl Fn(usize) -> Vec<String> + 'a) -> Self {
        Self { layout: Some(Box::new(layout)), ..self }
    }

    /// Gives Markdown and LaTeX a grid to set in place of the rows.
    #[must_use]
    pub(crate) fn with_grid(self, grid: impl Fn() -> Grid + 'a) -> Self {
        Self { grid: Some(Box::new(grid)), ..self }
    }

    /// This report with at most so many rows.
    #[must_use]
    pub fn first(self, rows: usize) -> Self {
        Self { len: self.len.min(rows), ..self }
    }

    /// Whether it has a [layout](Self::with_layout) of its own.
    pub fn has_layout(&self) -> bool {
        self.layout.is_some()
    }

    /// The summary's fields, in order.
    pub fn summary(&self) -> &[(&'static str, Value)] {
        &self.summary
    }

    /// The names of the rows' fields.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A row, by a number below [`len`](Self::len).
    pub fn row(&self, place: usize) -> Vec<Value> {
        (self.row)(place)
    }

    /// Every row.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Value>> {
        (0..self.len).map(&self.row)
    }
}

/// Writes one report after another in one format.
pub struct Printer<W> {
    out: W,
    format: OutputFormat,
    width: usize,
    title: Option<String>,
    printed: usize,
}

impl<W: Write> Printer<W> {
    /// A printer whose tables are for a terminal `width` cells wide.
    pub fn new(out: W, format: OutputFormat, width: usize) -> Self {
        Self { out, format, width, title: None, printed: 0 }
    }

    /// This printer with a title for its tables, in a format that [takes one](OutputFormat::takes_title).
    #[must_use]
    pub fn titled(self, title: Option<String>) -> Self {
        Self { title, ..self }
    }

    /// Writes a report, and flushes. Only JSON holds the notes. TSV and CSV have one header, before the first.
    pub fn print(&mut self, report: &Report, notes: &[String]) -> io::Result<()> {
        let first = self.printed == 0;
        self.printed += 1;
        if !first && matches!(self.format, OutputFormat::Table | OutputFormat::Markdown | OutputFormat::Latex) {
            writeln!(self.out)?;
        }
        match self.format {
            OutputFormat::Table => table::lines(report, self.width).try_for_each(|line| writeln!(self.out, "{line}")),
            OutputFormat::Markdown => markup::markdown(&mut self.out, report, self.title.as_deref()),
            OutputFormat::Latex => markup::latex(&mut self.out, report, self.title.as_deref()),
            OutputFormat::Tsv => delimited::tsv(&mut self.out, report, first),
            OutputFormat::Csv => delimited::for_spreadsheet(&mut self.out, report, first, ","),
            OutputFormat::Cells => delimited::for_spreadsheet(&mut self.out, report, first, "\t"),
            OutputFormat::Json => json::write(&mut self.out, report, notes),
        }?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Label, Term};

    fn printed(format: OutputFormat) -> String {
        let rows = [("=SUM(A1)", -0.5), ("a\tb\x1b[2J\n", f64::NEG_INFINITY), ("霧, \"猫\"", 12.25)];
        let report = Report::of(["word", "value"], &rows, |&(word, value)| {
            [Label::from(&Term::bare(word)).into(), value.into()]
        });
        let mut out = Vec::new();
        let report = report.with("base", 2usize).with_headline("total", Value::Count(11_716.0));
        Printer::new(&mut out, format, 80).print(&report, &["a note".into()]).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn hostile_words_stay_text_in_every_format() {
        insta::assert_snapshot!(
            [OutputFormat::Table, OutputFormat::Tsv, OutputFormat::Csv, OutputFormat::Json].map(printed).join("\n")
        );
    }
}
