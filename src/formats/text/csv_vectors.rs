//! A vector in each row of a CSV or TSV file: spread over columns, or printed as a list in one.
//!
//! What names it is in other columns or, as the projector has it, in another file.

use std::ops::ControlFlow;
use std::path::Path;

use rayon::prelude::*;

use super::fields::FieldSeparator;
use super::number;
use super::table::{SheetLayout, Values, is_total_name, separator};
use crate::error::{Error, Result};
use crate::formats::collection::delimited::{self, TextColumns};
use crate::formats::collection::gather::{Gathered, VectorPlace};
use crate::formats::collection::{vector_column, write};
use crate::formats::errors::no_words;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Holds, Sniff, Writer};
use crate::formats::vocab::file::{self, VOCABULARY_SUFFIX};
use crate::input::Head;
use crate::input::sheet::{self, Row, Separator};
use crate::text;

pub const SPEC: FormatSpec = FormatSpec {
    name: "csv",
    title: "CSV",
    extensions: &["csv", "tsv"],
    sniff: &[Sniff::Table(has_cells)],
    read: Some(read),
    write: Some(Writer { extensions: &["csv"], holds: Holds::Table(write::lines::write_csv) }),
};

/// The title of a table whose labels are in another file.
pub const PROJECTOR_TITLE: &str = "projector TSV";

/// Rows whose numbers are parsed together, on all cores.
const BATCH: usize = 256;

/// Whether a table is anything but words and numbers between plain spaces, which is GloVe's format.
fn has_cells(head: &Head, separator: Separator) -> bool {
    separator != Separator::Spaces
        || sheet::quotes_row_names(head)
        || separator::usual_numbers(head, separator) > FieldSeparator::most_numbers(head)
}

/// What the file of labels may be called, given the name of the file of numbers. firth writes the first.
pub fn metadata_names(tensor: &str) -> Vec<String> {
    let stem = Path::new(tensor).file_stem().and_then(|stem| stem.to_str()).unwrap_or(tensor);
    let stem = stem.trim_end_matches(".tsv").trim_end_matches("_tensor");
    let own = ["_metadata.tsv", VOCABULARY_SUFFIX].map(|suffix| format!("{stem}{suffix}"));
    own.into_iter().chain(["metadata.tsv", "meta.tsv", "labels.tsv", "vocab.txt"].map(String::from)).collect()
}

pub fn read(reading: &Reading) -> Result<Loaded> {
    let &Reading { source, options, job, head, .. } = reading;
    let mut layout = SheetLayout::of(head, separator::of(head), options)?;
    // One column of numbers among several others is a price or a rating.
    if matches!(&layout.values, Values::Columns(columns) if columns.len() == 1) && layout.header.len() > 2 {
        let names: Vec<_> = layout.header.iter().map(|name| text::from_bytes(name)).collect();
        return Err(vector_column::none_among(names.iter().map(|name| &**name)));
    }
    let has_ids = layout.starts_with_ids && options.meta.is_some() && options.vocab.is_none();
    let is_named_here = layout.label.is_some() || (layout.names_rows() && options.vocab.is_none());
    let names = metadata_names(&source.file_name());
    let vocabulary = if is_named_here || has_ids { None } else { file::find(source, &names, options, job)? };
    if is_named_here || (vocabulary.is_none() && layout.take_ids_as_labels()) {
        return read_labelled(reading, &layout);
    }
    if vocabulary.is_none() && !file::needs_no_words(options) {
        return Err(no_words());
    }
    let mut vectors = Gathered::default();
    each_row(reading, &layout, |_, vector| {
        if vector.is_empty() {
            return Err(Error::new("the row has no vector").hint("remove it, and its line in the file of labels"));
        }
        vectors.push(vector).map(ControlFlow::Continue)
    })?;
    let matrix = vectors.into_matrix()?;
    let labels = file::labels(vocabulary, source, matrix.rows, options, job)?;
    matrix.with_labels(labels, PROJECTOR_TITLE, options, job)
}

fn read_labelled(reading: &Reading, layout: &SheetLayout) -> Result<Loaded> {
    let mut columns = TextColumns::new(layout.other_columns(), layout.separator);
    let mut vectors = Gathered::default();
    let mut sums = Vec::new();
    let mut notes = Vec::new();
    each_row(reading, layout, |row, vector| {
        let label = row.cell(layout.label.unwrap_or(0));
        if !sums.is_empty() && !vector.is_empty() && is_total(label, vector, &sums) {
            notes.push(format!("left out the row {}, which holds totals", number::excerpt(label)));
            return Ok(ControlFlow::Continue(()));
        }
        sums.resize(sums.len().max(vector.len()), 0.0);
        for (sum, &value) in sums.iter_mut().zip(vector) {
            *sum += f64::from(value);
        }
        vectors.push(vector)?;
        columns.push(row);
        Ok(if vectors.len() < reading.options.wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let mut table = columns.finish(&layout.header, reading.source);
    delimited::leave_out_vectors(&mut table);
    table.notes.extend(notes);
    let place = match &layout.values {
        Values::List(column) => VectorPlace {
            shown: format!("column {}", layout.column_name(*column)),
            name: layout.header.get(*column).and_then(|name| str::from_utf8(name).ok()).filter(|name| !name.is_empty()),
        },
        Values::Columns(columns) => {
            let [first, last] = [columns.start, columns.end - 1].map(|column| layout.column_name(column));
            VectorPlace { shown: format!("columns {first} to {last}"), name: None }
        }
    };
    vectors.finish(table, place, SPEC.title, reading.options)
}

/// Whether a row is named as a spreadsheet's total, and does hold the sums of the rows above.
fn is_total(label: &[u8], vector: &[f32], sums: &[f64]) -> bool {
    let agrees = |(&value, sum): (&f32, &f64)| (f64::from(value) - sum).abs() <= 1e-4 * (1.0 + sum.abs());
    is_total_name(label) && vector.iter().zip(sums).all(agrees)
}

/// Gives each row and its vector to `accept`, for as long as that wants more. A row with no vector has an empty one.
fn each_row(
    reading: &Reading,
    layout: &SheetLayout,
    mut accept: impl FnMut(&Row, &[f32]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut sheet = layout.rows(reading)?;
    loop {
        let batch = sheet.by_ref().take(BATCH).collect::<Result<Vec<Row>>>()?;
        if batch.is_empty() {
            return Ok(());
        }
        let vectors: Vec<_> = batch.par_iter().map(|row| vector(layout, row)).collect();
        for (row, vector) in batch.iter().zip(vectors) {
            let flow = vector.and_then(|vector| accept(row, &vector));
            if flow.map_err(|error| error.at_line(reading.source, row.line))?.is_break() {
                return Ok(());
            }
        }
    }
}

fn vector(layout: &SheetLayout, row: &Row) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    let surplus = row.width().saturating_sub(layout.width);
    // A spreadsheet and R write a missing number so. A NaN is a number, which the health check finds.
    let is_missing = |column: usize| column < row.cells().len() && matches!(row.cell(column).trim_ascii(), b"" | b"NA");
    match &layout.values {
        Values::List(_) if surplus > 0 => return Err(delimited::too_many_cells(row.width(), layout.width)),
        Values::List(column) => vector_column::read_text(row.cell(*column), &mut values)?,
        Values::Columns(columns) if columns.clone().all(is_missing) => {}
        Values::Columns(columns) => {
            let missing = columns.end.saturating_sub(row.width());
            if surplus + missing > 0 {
                return Err(number::wrong_length(columns.len(), (columns.len() + surplus).saturating_sub(missing)));
            }
            values.reserve(columns.len());
            for cell in columns.clone().map(|column| row.cell(column)) {
                values.push(layout.mark.read(cell)? as f32);
            }
        }
    }
    Ok(values)
}
