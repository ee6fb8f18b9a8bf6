//! A label and a vector in each row of a CSV or TSV file: spread over columns, or printed as a list in one.

use rayon::prelude::*;

use super::rows::Rows;
use super::sheet::{Mark, Plan, Row, Separator, Values};
use super::{Format, Loaded, Reading, number};
use crate::error::{Error, Result};

/// Rows whose numbers are parsed together, on all cores.
const BATCH: usize = 256;

pub(super) fn read(reading: &Reading) -> Result<Loaded> {
    let plan = Plan::of(reading.head, Separator::of(reading.head), reading.options.member.as_deref())?;
    let label = plan.label.ok_or_else(|| {
        Error::new("the table has no column of labels").hint("put each row's word in the first column")
    })?;
    let mut sheet = plan.rows(reading)?;
    let mut table: Option<(Rows, usize)> = None;
    'file: loop {
        let batch = sheet.by_ref().take(BATCH).collect::<Result<Vec<Row>>>()?;
        if batch.is_empty() {
            break;
        }
        let vectors: Vec<_> = batch.par_iter().map(|row| vector(&plan, row)).collect();
        for (row, vector) in batch.iter().zip(vectors) {
            let at_row = |error: Error| error.at_line(reading.source, row.line);
            let vector = vector.map_err(at_row)?;
            let (rows, dimensions) = match &mut table {
                Some(table) => table,
                None => table.insert((Rows::new(vector.len(), reading.options).map_err(at_row)?, vector.len())),
            };
            if vector.len() != *dimensions {
                return Err(at_row(number::wrong_length(*dimensions, vector.len())));
            }
            rows.push(row.cell(label), vector).map_err(at_row)?;
            if rows.is_full() {
                break 'file;
            }
        }
    }
    let place = match &plan.values {
        Values::List(column) => format!("column {}", plan.column_name(*column)),
        Values::Columns(columns) => {
            format!("columns {} to {}", plan.column_name(columns.start), plan.column_name(columns.end - 1))
        }
    };
    let note = format!("read labels from column {} and vectors from {place}", plan.column_name(label));
    let (rows, _) = table.ok_or_else(|| Error::new("the table has no rows"))?;
    rows.finish(Format::Csv, vec![note])
}

fn vector(plan: &Plan, row: &Row) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    match &plan.values {
        Values::List(column) => Mark::list(row.cell(*column), &mut values)?,
        Values::Columns(columns) => {
            if row.width() > plan.width || row.width() < columns.end {
                let found = (columns.len() + row.width()).saturating_sub(if row.width() > plan.width {
                    plan.width
                } else {
                    columns.end
                });
                return Err(number::wrong_length(columns.len(), found));
            }
            for cell in columns.clone().map(|column| row.cell(column)) {
                values.push(plan.mark.number(cell).ok_or_else(|| number::not_a_number(cell))? as f32);
            }
        }
    }
    Ok(values)
}
