//! Tables of documents: CSV, TSV and JSON Lines, with a text in each row.

mod columns;
mod delimited;
mod json_lines;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::sync::Arc;

use self::columns::{Chosen, Sample};
pub use self::delimited::Dialect;
use super::{Line, Lines, Remark, TableRow, Text, TextLayout, lines, markup};
use crate::corpus::fixed_regex::FixedRegex;
use crate::corpus::years;
use crate::error::Result;
use crate::input::{Head, Source, Stream};
use crate::model::{Cleaning, Design, RowChoice, Rows};

/// The cells of a row that are wanted.
struct Record {
    line: u64,
    /// The cells of the text columns, with a blank line between.
    text: Vec<u8>,
    id: Option<String>,
    group: Option<String>,
}

type Records = Box<dyn Iterator<Item = Result<Record>> + Send>;

impl Record {
    /// The record of a row, given the cell that each column has there.
    fn new(line: u64, chosen: &Chosen, cell: impl Fn(usize) -> Vec<u8>) -> Self {
        let name = |column: Option<usize>| {
            let name = String::from_utf8_lossy(&cell(column?)).split_whitespace().collect::<Vec<_>>().join(" ");
            (!name.is_empty()).then_some(name)
        };
        let text = chosen.text.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(&b"\n\n"[..]);
        Self { line, text, id: name(chosen.id), group: name(chosen.group) }
    }
}

/// A file that is laid out as a table.
pub(super) struct Table {
    format: Format,
    sample: Sample,
}

enum Format {
    Delimited(delimited::Dialect),
    JsonLines,
}

impl Table {
    /// The table in a file with this start and this extension, if it is one.
    pub fn of(head: &Head, extension: &str, design: &Design) -> Option<Self> {
        if let Some(sample) = json_lines::sample(head) {
            return Some(Self { format: Format::JsonLines, sample });
        }
        let (dialect, sample) = delimited::sample(head, extension, &design.text)?;
        Some(Self { format: Format::Delimited(dialect), sample })
    }

    /// The text of the rows that the design chooses, or a remark on why there is none.
    pub fn read<'a>(self, stream: Stream, head: &Head, design: &'a Design) -> Text<'a> {
        let chosen = match self.sample.choose(design) {
            Ok(chosen) => chosen,
            Err(error) => return Text::unreadable(error),
        };
        let names: Vec<&str> = chosen.text.iter().map(|&column| self.sample.names[column].as_str()).collect();
        let remark = Some(Remark::TextColumns(names.join(",")));
        let records = match self.format {
            Format::Delimited(dialect) => dialect.records(stream, head, chosen),
            Format::JsonLines => json_lines::records(stream, self.sample.names, chosen),
        };
        let is_wanted = |(record, _): &(Result<Record>, u64)| match (record, &design.rows) {
            (Ok(record), Some(choice)) => admits(choice, record.group.as_deref().unwrap_or_default()),
            _ => true,
        };
        let lines = records.zip(1..).filter(is_wanted).flat_map(|(record, number)| {
            record
                .and_then(|record| paragraphs(record, number, design))
                .unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
        });
        Text { layout: TextLayout::Prose, lines: Box::new(lines), remark }
    }
}

/// Whether a file is a table with a column that is plainly prose, whatever numbers stand beside it.
pub fn holds_documents(source: &Source) -> bool {
    let Ok(head) = Head::of(source, None) else { return false };
    let table = Table::of(&head, &super::extension(source), &Design::default());
    table.is_some_and(|table| table.sample.wordiest().is_some())
}

fn admits(choice: &RowChoice, cell: &str) -> bool {
    match &choice.rows {
        Rows::All => true,
        Rows::Group(name) => name.to_lowercase() == cell.to_lowercase(),
        Rows::Years { first, last } => years::of_date(cell).is_some_and(|year| (*first..=*last).contains(&year)),
    }
}

/// A cell is read as a small file is: it may be wrapped, or hold HTML.
fn paragraphs(record: Record, number: u64, design: &Design) -> Result<Lines<'static>> {
    static HTML: FixedRegex =
        FixedRegex::new(r"(?i-u)</[a-z][a-z0-9]*>|<br\s*/?>|&(amp|quot|lt|gt|nbsp|#x?[0-9a-f]+);");
    let Record { line, mut text, id, group } = record;
    let is_empty = text.trim_ascii().is_empty();
    let is_html = design.does(Cleaning::Markup) && memchr::memchr2(b'<', b'&', &text).is_some() && HTML.is_match(&text);
    text.truncate(text.trim_ascii_end().len());
    text.push(b'\n');
    let stream = Box::new(Cursor::new(text));
    let lines = if is_html { markup::lines(stream, markup::Language::HtmlInText) } else { lines::split(stream) };
    let row = Arc::new(TableRow { number, id, group, is_empty });
    Ok(Box::new(super::prose(lines, design)?.map(move |paragraph| {
        let mut paragraph = Line { number: line, joints: Vec::new(), row: Some(row.clone()), ..paragraph? };
        paragraph.cleaned.add(Cleaning::Tables);
        Ok(paragraph)
    })))
}
