//! A vector in each row of a CSV or TSV file: spread over columns, or printed as a list in one.
//!
//! Its label is in another column or, as the projector has it, in another file.

use rayon::prelude::*;

use super::table::{DecimalMark, SheetLayout, Values, is_total_name, separator};
use super::{number, projector};
use crate::buffer::Pages;
use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::formats::tensor::matrix::{Element, Matrix};
use crate::formats::tensor::npy;
use crate::formats::vocab::labels::Labels;
use crate::formats::{Format, Loaded, Reading, limits};
use crate::input::sheet::Row;

/// Rows whose numbers are parsed together, on all cores.
const BATCH: usize = 256;

pub fn read(reading: &Reading) -> Result<Loaded> {
    let &Reading { source, options, job, head } = reading;
    let mut plan = SheetLayout::of(head, separator::of(head), options.member())?;
    if let Some(label) = plan.label {
        return read_labelled(reading, &plan, label);
    }
    let Some(vocabulary) = Labels::find(source, &projector::metadata_names(&source.file_name()), options, job)? else {
        let label = plan.take_ids_as_labels().ok_or_else(npy::no_words)?;
        return read_labelled(reading, &plan, label);
    };
    let mut values = Pages::<f32>::default();
    let mut rows = 0;
    let dimensions = each_row(reading, &plan, |_, vector| {
        values.grow(vector.len())?.copy_from_slice(vector);
        rows += 1;
        Ok(true)
    })?;
    let matrix = Matrix::new(&values.into(), Element::F32, rows, dimensions as u64)?;
    let labels = Labels::read(&vocabulary, matrix.rows, options, job)?;
    matrix.with_labels(labels, Format::Projector, options, job)
}

fn read_labelled(reading: &Reading, plan: &SheetLayout, label: usize) -> Result<Loaded> {
    let mut table = None;
    let mut sums = Vec::new();
    let mut notes = Vec::new();
    each_row(reading, plan, |row, vector| {
        sums.resize(vector.len(), 0.0);
        if table.is_some() && is_total(row.cell(label), vector, &sums) {
            notes.push(format!("left out the row {}, which holds totals", number::excerpt(row.cell(label))));
            return Ok(true);
        }
        sums.iter_mut().zip(vector).for_each(|(sum, &value)| *sum += f64::from(value));
        let rows = match &mut table {
            Some(rows) => rows,
            None => table.insert(Rows::new(vector.len(), reading.options)?),
        };
        rows.push(plan.word(row.cell(label)), vector)?;
        Ok(!rows.is_full())
    })?;
    let place = match &plan.values {
        Values::List(column) => format!("column {}", plan.column_name(*column)),
        Values::Columns(columns) => {
            format!("columns {} to {}", plan.column_name(columns.start), plan.column_name(columns.end - 1))
        }
    };
    notes.insert(0, format!("read labels from column {} and vectors from {place}", plan.column_name(label)));
    table.ok_or_else(|| Error::new("the table has no rows"))?.finish(Format::Csv, notes)
}

/// Whether a row is named as a spreadsheet's total, and does hold the sums of the rows above.
fn is_total(label: &[u8], vector: &[f32], sums: &[f64]) -> bool {
    let agrees = |(&value, sum): (&f32, &f64)| (f64::from(value) - sum).abs() <= 1e-4 * (1.0 + sum.abs());
    is_total_name(label) && vector.iter().zip(sums).all(agrees)
}

/// Gives each row and its vector to `accept`, for as long as that wants more. Gives the vectors' length.
fn each_row(
    reading: &Reading,
    plan: &SheetLayout,
    mut accept: impl FnMut(&Row, &[f32]) -> Result<bool>,
) -> Result<usize> {
    let mut sheet = plan.rows(reading)?;
    let mut dimensions = None;
    loop {
        let batch = sheet.by_ref().take(BATCH).collect::<Result<Vec<Row>>>()?;
        let vectors: Vec<_> = batch.par_iter().map(|row| vector(plan, row)).collect();
        let mut wants_more = !batch.is_empty();
        for (row, vector) in batch.iter().zip(vectors) {
            let accepted = vector.and_then(|vector| match *dimensions.get_or_insert(vector.len()) {
                expected if expected != vector.len() => Err(number::wrong_length(expected, vector.len())),
                expected => limits::dimensions(expected as u64).and_then(|_| accept(row, &vector)),
            });
            wants_more = accepted.map_err(|error| error.at_line(reading.source, row.line))?;
            if !wants_more {
                break;
            }
        }
        if !wants_more {
            return Ok(dimensions.unwrap_or(0));
        }
    }
}

fn vector(plan: &SheetLayout, row: &Row) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    match &plan.values {
        Values::List(column) => DecimalMark::list(row.cell(*column), &mut values)?,
        Values::Columns(columns) => {
            let surplus = row.width().saturating_sub(plan.width);
            let missing = columns.end.saturating_sub(row.width());
            if surplus + missing > 0 {
                return Err(number::wrong_length(columns.len(), (columns.len() + surplus).saturating_sub(missing)));
            }
            values.reserve(columns.len());
            for cell in columns.clone().map(|column| row.cell(column)) {
                values.push(plan.mark.read(cell)? as f32);
            }
        }
    }
    Ok(values)
}
