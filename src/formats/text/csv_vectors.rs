//! A vector in each row of a CSV or TSV file: spread over columns, or printed as a list in one.
//!
//! Its label is in another column or, as the projector has it, in another file.

use std::ops::ControlFlow;
use std::path::Path;

use rayon::prelude::*;

use super::fields::FieldSeparator;
use super::number;
use super::table::{self, SheetLayout, Values, is_total_name, separator};
use crate::buffer::Pages;
use crate::error::{Error, Result};
use crate::formats::errors::no_words;
use crate::formats::limits;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::vocab::file::{self, RowKind, VOCABULARY_SUFFIX};
use crate::input::Head;
use crate::input::sheet::{Row, Separator};

pub const SPEC: FormatSpec = FormatSpec {
    name: "csv",
    title: "CSV",
    extensions: &["csv", "tsv"],
    sniff: &[Sniff::Table(has_cells)],
    read: Some(read),
    write: None,
};

/// The title of a table whose labels are in another file.
pub const PROJECTOR_TITLE: &str = "projector TSV";

/// Rows whose numbers are parsed together, on all cores.
const BATCH: usize = 256;

/// Whether a table is anything but words and numbers between plain spaces, which is GloVe's format.
fn has_cells(head: &Head, separator: Separator) -> bool {
    separator != Separator::Spaces || separator::usual_numbers(head, separator) > FieldSeparator::most_numbers(head)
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
    let mut layout = SheetLayout::of(head, separator::of(head), options.member())?;
    if let Some(label) = layout.label {
        return read_labelled(reading, &layout, label);
    }
    let Some(vocabulary) = file::find(source, &metadata_names(&source.file_name()), options, job)? else {
        let label = layout.take_ids_as_labels().ok_or_else(no_words)?;
        return read_labelled(reading, &layout, label);
    };
    let mut values = Pages::<f32>::default();
    let mut rows = 0;
    let dimensions = each_row(reading, &layout, |_, vector| {
        values.grow(vector.len())?.copy_from_slice(vector);
        rows += 1;
        Ok(ControlFlow::Continue(()))
    })?;
    let matrix = Matrix::new(&values.into(), Element::F32, rows, dimensions as u64)?;
    let labels = file::read(&vocabulary, RowKind::Words, matrix.rows, options, job)?;
    matrix.with_labels(labels, PROJECTOR_TITLE, options, job)
}

fn read_labelled(reading: &Reading, layout: &SheetLayout, label: usize) -> Result<Loaded> {
    let mut table = None;
    let mut sums = Vec::new();
    let mut notes = Vec::new();
    each_row(reading, layout, |row, vector| {
        sums.resize(vector.len(), 0.0);
        if table.is_some() && is_total(row.cell(label), vector, &sums) {
            notes.push(format!("left out the row {}, which holds totals", number::excerpt(row.cell(label))));
            return Ok(ControlFlow::Continue(()));
        }
        for (sum, &value) in sums.iter_mut().zip(vector) {
            *sum += f64::from(value);
        }
        let rows = match &mut table {
            Some(rows) => rows,
            None => table.insert(Rows::new(vector.len(), reading.options)?),
        };
        rows.push(layout.word(row.cell(label)), vector)?;
        Ok(if rows.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let place = match &layout.values {
        Values::List(column) => format!("column {}", layout.column_name(*column)),
        Values::Columns(columns) => {
            format!("columns {} to {}", layout.column_name(columns.start), layout.column_name(columns.end - 1))
        }
    };
    notes.insert(0, format!("read labels from column {} and vectors from {place}", layout.column_name(label)));
    table.ok_or_else(|| Error::new("the table has no rows"))?.finish(SPEC.title, notes)
}

/// Whether a row is named as a spreadsheet's total, and does hold the sums of the rows above.
fn is_total(label: &[u8], vector: &[f32], sums: &[f64]) -> bool {
    let agrees = |(&value, sum): (&f32, &f64)| (f64::from(value) - sum).abs() <= 1e-4 * (1.0 + sum.abs());
    is_total_name(label) && vector.iter().zip(sums).all(agrees)
}

/// Gives each row and its vector to `accept`, for as long as that wants more. Gives the vectors' length.
fn each_row(
    reading: &Reading,
    layout: &SheetLayout,
    mut accept: impl FnMut(&Row, &[f32]) -> Result<ControlFlow<()>>,
) -> Result<usize> {
    let mut sheet = layout.rows(reading)?;
    let mut dimensions = None;
    loop {
        let batch = sheet.by_ref().take(BATCH).collect::<Result<Vec<Row>>>()?;
        if batch.is_empty() {
            return Ok(dimensions.unwrap_or(0));
        }
        let vectors: Vec<_> = batch.par_iter().map(|row| vector(layout, row)).collect();
        for (row, vector) in batch.iter().zip(vectors) {
            let at_line = |error: Error| error.at_line(reading.source, row.line);
            let vector = vector.map_err(at_line)?;
            let expected = *dimensions.get_or_insert(vector.len());
            if vector.len() != expected {
                return Err(at_line(number::wrong_length(expected, vector.len())));
            }
            limits::dimensions(expected as u64).map_err(at_line)?;
            if accept(row, &vector).map_err(at_line)?.is_break() {
                return Ok(expected);
            }
        }
    }
}

fn vector(layout: &SheetLayout, row: &Row) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    match &layout.values {
        Values::List(column) => table::read_list(row.cell(*column), &mut values)?,
        Values::Columns(columns) => {
            let surplus = row.width().saturating_sub(layout.width);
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
