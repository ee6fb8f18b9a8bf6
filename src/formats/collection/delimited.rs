//! The columns of a CSV or TSV file, whose types are told from their text.

use super::headings;
use super::table::{Field, Headings, INDEX, Places, Table, bytes, only_counts_rows};
use super::vector_column::{self, SHORT_LIST};
use crate::corpus::Dialect;
use crate::error::{Error, Result};
use crate::formats::reading::Reading;
use crate::input::Source;
use crate::input::sheet::{self, Row, Separator, Sheet};
use crate::model::{Cell, Cells, Column, ColumnBuilder, TextsBuilder, WordId};
use crate::text;

/// Some columns of a delimited file, as its rows arrive.
pub struct TextColumns {
    /// Each column's place in a row, and its cells.
    columns: Vec<(usize, TextsBuilder)>,
    lines: Vec<u64>,
    separator: Separator,
}

impl TextColumns {
    pub fn new(places: impl IntoIterator<Item = usize>, separator: Separator) -> Self {
        let columns = places.into_iter().map(|place| (place, TextsBuilder::default())).collect();
        Self { columns, lines: Vec::new(), separator }
    }

    pub fn push(&mut self, row: &Row) {
        self.push_cells(row.line, |place| row.cell(place));
    }

    fn push_cells<'a>(&mut self, line: u64, cell: impl Fn(usize) -> &'a [u8]) {
        for (place, texts) in &mut self.columns {
            texts.push(unguard(cell(*place), self.separator));
        }
        self.lines.push(line);
    }

    /// The table, under a header that may be empty. A column with no name is left out if it says nothing.
    pub fn finish(self, header: &[Vec<u8>], source: &Source) -> Table {
        let is_alone = self.columns.len() == 1;
        let mut fields = Vec::new();
        for (place, texts) in self.columns {
            let heading = header.get(place).map_or(&[][..], |heading| unguard(heading.trim_ascii(), self.separator));
            let is_index = place == 0 && !header.is_empty() && matches!(heading, b"" | b"Unnamed: 0");
            let mut texts = texts.finish();
            // A space after each separator is how the table was typed.
            if header.get(place).is_some_and(|heading| heading.starts_with(b" ")) {
                texts = (0..texts.len()).map(|row| texts.bytes(row).trim_ascii_start()).collect();
            }
            let missing: Vec<u8> = (0..texts.len()).map(|row| texts.bytes(row).is_empty().into()).collect();
            if heading.is_empty() && !is_alone && !missing.contains(&0) {
                continue;
            }
            let name = match heading {
                _ if is_index => INDEX.into(),
                b"" => format!("column{}", place + 1),
                heading => text::from_bytes(heading).into_owned(),
            };
            let missing = missing.contains(&1).then(|| missing.into());
            let spelt = Column::new(name, Cells::Texts(texts), missing).expect("it has a flag for each text");
            let field = match typed(&spelt, self.separator) {
                Some(column) => Field { column, spelt: Some(spelt) },
                None => spelt.into(),
            };
            if is_alone || !(is_index && only_counts_rows(&field.column)) {
                fields.push(field);
            }
        }
        let headings = if header.is_empty() { Headings::None } else { Headings::Columns };
        Table::new(fields, self.lines.len(), Places::Lines(source.to_string(), self.lines), headings)
    }
}

/// A CSV file is for spreadsheets, and so may guard a text that looks like a formula.
fn unguard(cell: &[u8], separator: Separator) -> &[u8] {
    if separator.is_csv() { sheet::unguard(cell) } else { cell }
}

/// A column of numbers or of flags, if every cell is one.
fn typed(spelt: &Column, separator: Separator) -> Option<Column> {
    let mut column = ColumnBuilder::new(spelt.name());
    for row in (0..spelt.len()).map(WordId::from_row) {
        column.push(&value(bytes(spelt, row).trim_ascii(), separator)?);
    }
    Some(column.finish()).filter(|column| !matches!(column.cells(), Cells::Texts(_)))
}

/// A cell that is not text. A code such as `007` or `+44` is text, and so is a whole number too long to keep.
fn value(cell: &[u8], separator: Separator) -> Option<Cell<'static>> {
    let cell = str::from_utf8(cell).ok().filter(|cell| cell.len() < 64)?;
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    match digits.as_bytes() {
        _ if vector_column::is_absent(cell.as_bytes()) => Some(Cell::Missing),
        _ if cell.eq_ignore_ascii_case("true") => Some(Cell::Flag(true)),
        _ if cell.eq_ignore_ascii_case("false") => Some(Cell::Flag(false)),
        [b'0', b'0'..=b'9', ..] => None,
        digits if digits.iter().all(u8::is_ascii_digit) => cell.parse().ok().map(Cell::Whole),
        [b'0'..=b'9' | b'.', ..] | b"inf" if separator == Separator::Semicolon => {
            cell.replace(',', ".").parse().ok().map(Cell::Number)
        }
        [b'0'..=b'9' | b'.', ..] | b"inf" => cell.parse().ok().map(Cell::Number),
        _ => None,
    }
}

/// Reads a table that need not have vectors. `rows` is how many it should have, which shows whether a first line
/// that could be either is a header.
pub fn read(reading: &Reading, rows: Option<usize>) -> Result<Table> {
    let options = reading.options;
    let usual = headings::TEXT.into_iter().chain(headings::WORD).chain(headings::ID).map(String::from);
    let wanted: Vec<String> = options.text.iter().chain(&options.id).cloned().chain(usual).collect();
    let empty = || Error::new("the table has no rows").hint("check that it was written to its end");
    let mut dialect = Dialect::of(reading.head, &wanted).ok_or_else(empty)?;
    // A cell that only happens to be such a name must not make titles of the whole rows above it.
    let sheet = Sheet::with_quoting(reading.text()?, reading.head, dialect.separator, dialect.is_quoted);
    let mut titles = sheet.take(dialect.rows_above.saturating_sub(1)).flatten();
    if let Some(first) = titles.position(|row| row.width() >= dialect.width) {
        dialect.rows_above = if dialect.width > 1 { first + 1 } else { 0 };
    }
    let table = read_as(reading, &dialect)?;
    if dialect.rows_above == 0 && rows.is_some_and(|rows| table.len() == rows + 1) {
        dialect.rows_above = 1;
        return read_as(reading, &dialect);
    }
    Ok(table)
}

fn read_as(reading: &Reading, dialect: &Dialect) -> Result<Table> {
    let &Dialect { separator, is_quoted, width, rows_above } = dialect;
    let mut sheet = Sheet::with_quoting(reading.text()?, reading.head, separator, is_quoted);
    let mut columns = TextColumns::new(0..width, separator);
    let mut header: Vec<Vec<u8>> = Vec::new();
    if let Some(row) = rows_above.checked_sub(1).and_then(|titles| sheet.nth(titles)).transpose()? {
        if rows_above == 1 && is_data(&row) {
            columns.push(&row);
        } else {
            header = row.cells().map(Vec::from).collect();
        }
    }
    // Separators in an unquoted text do no harm if nothing comes after it.
    let last = width - 1;
    let ends_in_text =
        last == 0 || header.get(last).is_some_and(|name| headings::is_among(&text::from_bytes(name), &headings::TEXT));
    for row in sheet {
        let row = row?;
        if row.width() <= width {
            columns.push(&row);
        } else if ends_in_text {
            let text = row.cells().take(row.width()).skip(last).collect::<Vec<_>>().join(&separator.byte());
            columns.push_cells(row.line, |place| if place == last { &text } else { row.cell(place) });
        } else {
            return Err(too_many_cells(row.width(), width).at_line(reading.source, row.line));
        }
    }
    let mut table = columns.finish(&header, reading.source);
    leave_out_vectors(&mut table);
    Ok(table)
}

/// Whether a row that could be a header starts with an id, such as `q1`, and names no usual column.
fn is_data(row: &Row) -> bool {
    let is_usual = |cell: &[u8]| {
        let name = text::from_bytes(cell);
        headings::may_be_id(&name) || headings::is_among(&name, &headings::TEXT)
    };
    row.cell(0).last().is_some_and(u8::is_ascii_digit) && row.cell(1).contains(&b' ') && !row.cells().any(is_usual)
}

pub fn too_many_cells(found: usize, width: usize) -> Error {
    Error::new(format!("the row has {found} cells, and the table has {width}"))
        .hint("put double quotes round each text that holds the separator")
}

/// Takes out the columns that are printed vectors.
pub fn leave_out_vectors(table: &mut Table) {
    let is_long = |cell: &String| {
        let length = || vector_column::likely_length(|values| vector_column::read_text(cell.as_bytes(), values));
        cell.starts_with('[') && cell.contains('.') && length().is_some_and(|length| length > SHORT_LIST)
    };
    let vectors = (0..table.fields.len()).filter(|&place| table.sample(place).first().is_some_and(is_long));
    let names: Vec<String> = vectors.map(|place| table.name(place).into()).collect();
    table.fields.retain(|field| !names.iter().any(|name| name == field.column.name()));
    table.note_left_out(&names, "of other vectors");
}
