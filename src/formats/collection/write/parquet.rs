//! Writing Parquet, in row groups small enough to be read on many cores.

use std::io::Write;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, FixedSizeListArray, Float32Array, Float64Array, Int64Array, LargeStringArray, RecordBatch,
};
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::schema::types::ColumnPath;

use super::Output;
use crate::error::{Error, Result};
use crate::formats::collection::table::Declared;
use crate::job::Job;
use crate::model::{Cell, Column, ColumnKind, WordId};

/// How many numbers of vectors a row group has.
const GROUP_NUMBERS: usize = 1 << 22;

/// What the format calls a list's items.
const ITEM: &str = "element";

pub fn write(table: &Output, out: &mut dyn Write, job: &Job) -> Result<Vec<String>> {
    let failed = |error: &dyn std::fmt::Display| Error::new(format!("the Parquet file cannot be written: {error}"));
    let vectors = table.vectors;
    let item = Arc::new(Field::new(ITEM, DataType::Float32, true));
    let length = vectors.dimensions() as i32;
    let fields =
        table.columns.iter().map(|column| Field::new(column.name(), array(column, 0..0).data_type().clone(), true));
    let vector = Field::new(&table.vector_name, DataType::FixedSizeList(item.clone(), length), true);
    let declared = serde_json::to_string(&table.declared).map_err(|error| failed(&error))?;
    let schema =
        Arc::new(Schema::new_with_metadata(fields.chain([vector]).collect::<Vec<_>>(), [(Declared::KEY, declared)]));

    // Vectors seldom repeat and do not compress.
    let numbers = ColumnPath::new(vec![table.vector_name.clone(), "list".into(), ITEM.into()]);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_column_compression(numbers.clone(), Compression::UNCOMPRESSED)
        .set_column_dictionary_enabled(numbers.clone(), false)
        .set_column_statistics_enabled(numbers, EnabledStatistics::None)
        .build();
    // The writer must own what it writes to, so each row group passes through a buffer.
    let mut writer =
        ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties)).map_err(|error| failed(&error))?;
    let step = GROUP_NUMBERS / vectors.dimensions();
    for start in (0..vectors.len()).step_by(step) {
        let rows = start..vectors.len().min(start + step);
        let values = Arc::new(Float32Array::from(vectors.rows(rows.clone()).into_owned()));
        let mut arrays: Vec<ArrayRef> = table.columns.iter().map(|column| array(column, rows.clone())).collect();
        arrays.push(Arc::new(FixedSizeListArray::new(item.clone(), length, values, None)));
        let batch = RecordBatch::try_new(schema.clone(), arrays).map_err(|error| failed(&error))?;
        writer.write(&batch).and_then(|()| writer.flush()).map_err(|error| failed(&error))?;
        out.write_all(&mem::take(writer.inner_mut()))?;
        job.advance(rows.len() as u64)?;
    }
    out.write_all(&writer.into_inner().map_err(|error| failed(&error))?)?;
    Ok(Vec::new())
}

fn array(column: &Column, rows: Range<usize>) -> ArrayRef {
    let cells = rows.map(|row| column.cell(WordId::from_row(row)));
    match column.kind() {
        ColumnKind::Flag => Arc::new(BooleanArray::from_iter(
            cells.map(|cell| if let Cell::Flag(flag) = cell { Some(flag) } else { None }),
        )),
        ColumnKind::Whole => Arc::new(Int64Array::from_iter(
            cells.map(|cell| if let Cell::Whole(number) = cell { Some(number) } else { None }),
        )),
        ColumnKind::Number => Arc::new(Float64Array::from_iter(cells.map(|cell| cell.number()))),
        ColumnKind::Text => Arc::new(LargeStringArray::from_iter(
            cells.map(|cell| if let Cell::Text(text) = cell { Some(text) } else { None }),
        )),
    }
}
