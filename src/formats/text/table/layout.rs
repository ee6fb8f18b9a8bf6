//! Which rows of a table are its title and header, and which columns its labels and numbers.

use std::ops::Range;

use hashbrown::HashSet;

use super::cell::{self, DecimalMark, Kind};
use super::header::{is_header, is_title, kind_of};
use crate::error::{Error, Result};
use crate::formats::collection::headings::is_no_dimension;
use crate::formats::collection::vector_column::{self, Candidate};
use crate::formats::options::ReadOptions;
use crate::formats::reading::Reading;
use crate::formats::text::number;
use crate::input::Head;
use crate::input::sheet::{self, LABEL_NAMES, Row, Separator, Sheet, TITLE_LINES};
use crate::model::find_column;
use crate::text;

/// Whether a row or column of totals might be called this.
pub fn is_total_name(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    name.is_empty() || ["total", "sum", "all", "count", "σ"].iter().any(|known| name.contains(known))
}

/// Where a row's numbers are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// One in each of these columns.
    Columns(Range<usize>),
    /// All in this column.
    List(usize),
}

/// How to read a table, as its first rows show.
pub struct SheetLayout {
    pub separator: Separator,
    /// The rows of title and header.
    skip: usize,
    /// The columns' names, if it has a header.
    pub header: Vec<Vec<u8>>,
    /// The column of labels, if it has one.
    pub label: Option<usize>,
    pub values: Values,
    pub mark: DecimalMark,
    /// The number of columns.
    pub width: usize,
    kinds: Vec<Kind>,
    /// Whether every value is a whole number.
    all_whole: bool,
    /// Whether the first column alone is whole numbers.
    pub starts_with_ids: bool,
}

impl SheetLayout {
    /// The layout of a table. The options may name some of its columns.
    pub fn of(head: &Head, separator: Separator, options: &ReadOptions) -> Result<Self> {
        let sample = Sheet::sample(head, separator);
        let titles = sample.windows(2).take(TITLE_LINES).take_while(|pair| is_title(&pair[0], &pair[1])).count();
        let [first, rest @ ..] = &sample[titles..] else { return Err(no_numbers()) };
        let has_header = is_header(first, rest);
        let data = &sample[titles + usize::from(has_header)..];
        let mut width = number::commonest(data.iter().map(Row::width)).ok_or_else(no_numbers)?;
        let mut header: Vec<Vec<u8>> = Vec::new();
        if has_header {
            header.extend(first.cells().take(first.width()).map(|name| name.trim_ascii().into()));
            // R, and people who type a table, leave out the corner.
            if first.cells().len() + 1 == width && !header[0].is_empty() {
                header.insert(0, Vec::new());
            }
            width = width.max(header.len());
            header.resize(width, Vec::new());
        }
        let kinds: Vec<Kind> = (0..width).map(|column| kind_of(column, data)).collect();
        let name = |column: usize| match header.get(column).filter(|name| !name.is_empty()) {
            Some(name) => text::from_bytes(name).into_owned(),
            None => format!("column{}", column + 1),
        };
        let names: Vec<String> = (0..width).map(name).collect();
        let wanted = [&options.text, &options.member, &options.id].into_iter().flatten();
        let chosen: Vec<usize> =
            wanted.filter_map(|name| find(name, &names)).filter(|&column| kinds[column] != Kind::List).collect();
        let label = chosen.first().copied().or_else(|| label_column(&header, &kinds));
        let values = match named_values(&names, &kinds, data, options)? {
            Some(values) => values,
            None => {
                let others: Vec<usize> = chosen.into_iter().chain(label).collect();
                Values::Columns(number_columns(&header, &kinds, &others).ok_or_else(no_numbers)?)
            }
        };
        let columns = if let Values::Columns(columns) = &values { columns.clone() } else { 0..0 };
        let cells = || {
            data.iter().flat_map(|row| row.cells().take(columns.end).skip(columns.start).map(move |cell| (row, cell)))
        };
        let mark = DecimalMark::of(cells(), separator)?;
        let all_whole = !columns.is_empty()
            && cells()
                .filter_map(|(_, cell)| mark.number(cell))
                .all(|value| value.fract() == 0.0 || !value.is_finite());
        let starts_with_ids = !all_whole && starts_with_ids(data, mark);
        Ok(Self {
            kinds,
            starts_with_ids,
            separator,
            skip: titles + usize::from(has_header),
            header,
            label,
            values,
            mark,
            width,
            all_whole,
        })
    }

    /// Whether it is whole numbers under the names of contexts.
    pub fn holds_counts(&self) -> bool {
        let Values::Columns(columns) = &self.values else { return false };
        let is_dimension =
            |name: &Vec<u8>| name == b"0" || name.to_ascii_lowercase().starts_with(b"dim") && stem(name).is_some();
        self.all_whole && self.label.is_some() && self.header.get(columns.start).is_some_and(|name| !is_dimension(name))
    }

    /// The columns of a table of counts: those after the labels, or else before, that are not remarks.
    pub fn count_columns(&self, label: usize) -> Vec<usize> {
        let holds_counts = |&column: &usize| match self.kinds[column] {
            Kind::Empty => self.header.get(column).is_some_and(|name| !name.is_empty()),
            kind => kind == Kind::Number,
        };
        let after: Vec<usize> = (label + 1..self.width).filter(holds_counts).collect();
        if after.is_empty() { (0..label).filter(holds_counts).collect() } else { after }
    }

    /// Takes a first column of whole numbers out of the vectors, for a table that has no labels. Says whether it can.
    pub fn take_ids_as_labels(&mut self) -> bool {
        let Values::Columns(columns) = &mut self.values else { return false };
        let has_ids = self.starts_with_ids && columns.len() > 1;
        if has_ids {
            columns.start = columns.start.max(1);
        }
        has_ids
    }

    /// The columns that hold no part of the vectors.
    pub fn other_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|column| match &self.values {
            Values::Columns(columns) => !columns.contains(column),
            Values::List(list) => column != list,
        })
    }

    /// Whether it says anything of its rows besides their vectors and a data frame's index.
    pub fn names_rows(&self) -> bool {
        let is_named = |column: usize| self.header.get(column).is_some_and(|name| !name.is_empty());
        self.label.is_some() || self.other_columns().any(is_named)
    }

    /// The rows below the header.
    pub fn rows(&self, reading: &Reading) -> Result<impl Iterator<Item = Result<Row>> + use<>> {
        Ok(Sheet::new(reading.text()?, reading.head, self.separator).skip(self.skip))
    }

    /// The word in a cell. A CSV file is for spreadsheets, and so may guard one that looks like a formula.
    pub fn word<'a>(&self, cell: &'a [u8]) -> &'a [u8] {
        if self.separator.is_csv() { sheet::unguard(cell) } else { cell }
    }

    /// A column as a note names it.
    pub fn column_name(&self, column: usize) -> String {
        self.header
            .get(column)
            .filter(|name| !name.is_empty())
            .map_or_else(|| (column + 1).to_string(), |name| number::excerpt(name))
    }
}

/// Whether the first column is whole numbers. NumPy and pandas write ids as `7.0` where they stand beside fractions,
/// and then it takes several that differ to show that they are no dimension.
fn starts_with_ids(rows: &[Row], mark: DecimalMark) -> bool {
    const ENOUGH: usize = 4;
    let id = |row: &Row| mark.number(row.cell(0)).filter(|id| *id >= 0.0 && id.fract() == 0.0).map(f64::to_bits);
    let ids: Option<HashSet<u64>> = rows.iter().map(id).collect();
    rows.iter().all(|row| row.cell(0).trim_ascii().iter().all(u8::is_ascii_digit))
        || ids.is_some_and(|ids| ids.len() == rows.len().max(ENOUGH))
}

fn no_numbers() -> Error {
    Error::new("the table has no rows of numbers")
        .hint("each row needs a label, then its numbers; for prose, use --as text")
}

/// The column that a user names, or numbers.
fn find(name: &str, names: &[String]) -> Option<usize> {
    let names = || names.iter().map(String::as_str);
    find_column(name, names()).or_else(|| find_column(&format!("column{name}"), names()))
}

fn named(header: &[Vec<u8>], name: &str) -> Option<usize> {
    header.iter().position(|other| other.eq_ignore_ascii_case(name.as_bytes()))
}

/// The column that is named as labels are, or else the first of text.
fn label_column(header: &[Vec<u8>], kinds: &[Kind]) -> Option<usize> {
    let first_text = kinds.iter().position(|&kind| kind == Kind::Text);
    // "word" or "name" may also be a context, at the head of a column of counts.
    let is_label = |&column: &usize| match kinds[column] {
        Kind::Number => first_text.is_none() && column <= 1,
        kind => kind == Kind::Text,
    };
    let by_name = LABEL_NAMES.iter().filter_map(|name| named(header, name)).find(is_label);
    // Numbers can be labels too: beside a list, or under the empty corner of a table with named columns.
    let is_set_apart =
        kinds.contains(&Kind::List) || matches!(header, [corner, next, ..] if corner.is_empty() && next != b"0");
    by_name.or(first_text).or_else(|| kinds.iter().position(|&kind| kind == Kind::Number).filter(|_| is_set_apart))
}

/// The column that holds a whole vector in each cell, if there is one, or the columns that `--vector` spans.
fn named_values(names: &[String], kinds: &[Kind], rows: &[Row], options: &ReadOptions) -> Result<Option<Values>> {
    if let Some(span) = options.vector().map(|wanted| vector_column::span(wanted, names)).transpose()?.flatten() {
        return Ok(Some(Values::Columns(span)));
    }
    let candidate = |column: usize| {
        let cells = || rows.iter().map(|row| row.cell(column));
        let length = cells().map(cell::numbers_in).max().unwrap_or(0);
        Candidate { name: names[column].clone(), has_fractions: cells().any(|cell| cell.contains(&b'.')), length }
    };
    let lists: Vec<Candidate> = (0..kinds.len()).filter(|&column| kinds[column] == Kind::List).map(candidate).collect();
    let chosen = vector_column::choose(&lists, names, options)?;
    Ok(names.iter().position(|name| Some(name) == chosen.as_ref()).map(Values::List))
}

/// The columns of numbers that are the vectors, which are none of some others.
fn number_columns(header: &[Vec<u8>], kinds: &[Kind], others: &[usize]) -> Option<Range<usize>> {
    let is_named = |column: usize| header.get(column).is_some_and(|name| !name.is_empty());
    let is_value = |column: usize| {
        let is_index = !header.is_empty() && !is_named(column) && column == 0;
        !others.contains(&column)
            && !is_index
            && (kinds[column] == Kind::Number || (kinds[column] == Kind::Empty && is_named(column)))
    };
    vector_run(header, &(0..kinds.len()).filter(|&column| is_value(column)).collect::<Vec<_>>())
}

/// The longest run among some columns. If most are numbered alike (`d0`, `d1`), it is only those; and if not, it
/// leaves out the likes of `id` and `cluster` at its ends.
pub fn vector_run(header: &[Vec<u8>], columns: &[usize]) -> Option<Range<usize>> {
    let mut run = columns.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len())?;
    let stem_of = |column: &usize| header.get(*column).and_then(|name| stem(name));
    let alike =
        run.chunk_by(|a, b| stem_of(a).is_some() && stem_of(a) == stem_of(b)).max_by_key(|alike| alike.len())?;
    if alike.len() > 1 && 2 * alike.len() > run.len() {
        run = alike;
    }
    let is_other = |column: &usize| header.get(*column).is_some_and(|name| is_no_dimension(&text::from_bytes(name)));
    let first = run.iter().find(|column| !is_other(column)).unwrap_or(&run[0]);
    let last = run.iter().rfind(|column| !is_other(column)).unwrap_or(&run[run.len() - 1]);
    Some(*first..last + 1)
}

/// A name without the digits that end it, if some do.
fn stem(name: &[u8]) -> Option<&[u8]> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &name[..name.len() - digits])
}
