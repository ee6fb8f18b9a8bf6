//! One value of an Arrow array, as a cell or as a vector.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, Date64Type, Float16Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type,
    TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType, TimestampSecondType, UInt8Type,
    UInt16Type, UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrayRef, downcast_dictionary_array};
use arrow_cast::display::array_value_to_string;
use arrow_schema::{DataType, TimeUnit};
use serde_json::Value;

use crate::error::Result;
use crate::formats::collection::vector_column;
use crate::model::Cell;

pub fn cell(array: &dyn Array, row: usize) -> Cell<'_> {
    if array.is_null(row) {
        return Cell::Missing;
    }
    if let Some(text) = text(array, row) {
        return text.into();
    }
    let printed = || array_value_to_string(array, row).unwrap_or_default();
    match array.data_type() {
        DataType::Null => Cell::Missing,
        DataType::Boolean => Cell::Flag(array.as_boolean().value(row)),
        DataType::Int8 => Cell::Whole(array.as_primitive::<Int8Type>().value(row).into()),
        DataType::Int16 => Cell::Whole(array.as_primitive::<Int16Type>().value(row).into()),
        DataType::Int32 => Cell::Whole(array.as_primitive::<Int32Type>().value(row).into()),
        DataType::Int64 => Cell::Whole(array.as_primitive::<Int64Type>().value(row)),
        DataType::UInt8 => Cell::Whole(array.as_primitive::<UInt8Type>().value(row).into()),
        DataType::UInt16 => Cell::Whole(array.as_primitive::<UInt16Type>().value(row).into()),
        DataType::UInt32 => Cell::Whole(array.as_primitive::<UInt32Type>().value(row).into()),
        DataType::UInt64 => {
            let number = array.as_primitive::<UInt64Type>().value(row);
            i64::try_from(number).map_or_else(|_| Cell::Text(number.to_string().into()), Cell::Whole)
        }
        DataType::Float16 => single(array.as_primitive::<Float16Type>().value(row).into()),
        DataType::Float32 => single(array.as_primitive::<Float32Type>().value(row)),
        DataType::Float64 => double(array.as_primitive::<Float64Type>().value(row)),
        DataType::Decimal32(_, 0)
        | DataType::Decimal64(_, 0)
        | DataType::Decimal128(_, 0)
        | DataType::Decimal256(_, 0) => printed().parse().map_or_else(|_| Cell::Text(printed().into()), Cell::Whole),
        kind if kind.is_numeric() => printed().parse().map_or(Cell::Missing, Cell::Number),
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => array.key(row).map_or(Cell::Missing, |key| cell(array.values(), key)),
            _ => Cell::Missing
        ),
        kind if kind.is_nested() => Cell::Text(json(array, row).to_string().into()),
        _ => {
            let known = date(array, row).or_else(|| binary(array, row).map(spell));
            Cell::Text(known.unwrap_or_else(printed).into())
        }
    }
}

/// The number that an f32 was meant as, so that 0.1 is shown and compared as 0.1.
fn single(number: f32) -> Cell<'static> {
    double(number.to_string().parse().unwrap_or(f64::NAN))
}

/// A data frame has NaN where a number is missing.
fn double(number: f64) -> Cell<'static> {
    if number.is_nan() { Cell::Missing } else { Cell::Number(number) }
}

pub fn text(array: &dyn Array, row: usize) -> Option<&str> {
    match array.data_type() {
        DataType::Utf8 => Some(array.as_string::<i32>().value(row)),
        DataType::LargeUtf8 => Some(array.as_string::<i64>().value(row)),
        DataType::Utf8View => Some(array.as_string_view().value(row)),
        _ => None,
    }
}

pub fn binary(array: &dyn Array, row: usize) -> Option<&[u8]> {
    match array.data_type() {
        DataType::Binary => Some(array.as_binary::<i32>().value(row)),
        DataType::LargeBinary => Some(array.as_binary::<i64>().value(row)),
        DataType::BinaryView => Some(array.as_binary_view().value(row)),
        DataType::FixedSizeBinary(_) => Some(array.as_fixed_size_binary().value(row)),
        _ => None,
    }
}

/// Bytes as the text that they are, or else in hexadecimal, with a UUID's hyphens if there are 16.
fn spell(bytes: &[u8]) -> String {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        return text.into();
    }
    let hyphen = |at: usize| if bytes.len() == 16 && [4, 6, 8, 10].contains(&at) { "-" } else { "" };
    bytes.iter().enumerate().map(|(at, byte)| format!("{}{byte:02x}", hyphen(at))).collect()
}

/// A date or a moment in ISO 8601. One that has a time zone is given in UTC.
fn date(array: &dyn Array, row: usize) -> Option<String> {
    let (unit, zone) = match array.data_type() {
        DataType::Date32 => return Some(array.as_primitive::<Date32Type>().value_as_date(row)?.to_string()),
        DataType::Date64 => return Some(array.as_primitive::<Date64Type>().value_as_date(row)?.to_string()),
        DataType::Timestamp(unit, zone) => (unit, zone),
        _ => return None,
    };
    let moment = match unit {
        TimeUnit::Second => array.as_primitive::<TimestampSecondType>().value_as_datetime(row),
        TimeUnit::Millisecond => array.as_primitive::<TimestampMillisecondType>().value_as_datetime(row),
        TimeUnit::Microsecond => array.as_primitive::<TimestampMicrosecondType>().value_as_datetime(row),
        TimeUnit::Nanosecond => array.as_primitive::<TimestampNanosecondType>().value_as_datetime(row),
    }?;
    Some(format!("{}T{}{}", moment.date(), moment.time(), if zone.is_some() { "Z" } else { "" }))
}

pub fn list(array: &dyn Array, row: usize) -> Option<ArrayRef> {
    match array.data_type() {
        DataType::List(_) => Some(array.as_list::<i32>().value(row)),
        DataType::LargeList(_) => Some(array.as_list::<i64>().value(row)),
        DataType::FixedSizeList(..) => Some(array.as_fixed_size_list().value(row)),
        DataType::ListView(_) => Some(array.as_list_view::<i32>().value(row)),
        DataType::LargeListView(_) => Some(array.as_list_view::<i64>().value(row)),
        _ => None,
    }
}

fn json(array: &dyn Array, row: usize) -> Value {
    if array.is_null(row) {
        Value::Null
    } else if let Some(items) = list(array, row) {
        (0..items.len()).map(|item| json(&items, item)).collect()
    } else if let Some(fields) = array.as_struct_opt() {
        fields.column_names().into_iter().zip(fields.columns()).map(|(name, field)| (name, json(field, row))).collect()
    } else if let Some(map) = array.as_map_opt() {
        let entries = map.value(row);
        let entry = |at| (cell(entries.column(0), at).to_string(), json(entries.column(1), at));
        (0..entries.len()).map(entry).collect()
    } else if array.data_type().is_nested() && !matches!(array.data_type(), DataType::Dictionary(..)) {
        array_value_to_string(array, row).ok().into()
    } else {
        match cell(array, row) {
            Cell::Missing => Value::Null,
            Cell::Flag(flag) => flag.into(),
            Cell::Whole(number) => number.into(),
            Cell::Number(number) => number.into(),
            Cell::Text(text) => text.into(),
        }
    }
}

/// Appends a row's vector: a list of numbers, or text or bytes that stand for one. A list of nulls is no vector.
pub fn read_vector(array: &dyn Array, row: usize, values: &mut Vec<f32>) -> Result<()> {
    if let Some(items) = list(array, row) {
        if items.logical_null_count() < items.len() {
            read_numbers(&items, values);
        }
        Ok(())
    } else if let Some(bytes) = binary(array, row) {
        vector_column::read_bytes(bytes, values)
    } else {
        vector_column::read_text(cell(array, row).to_string().as_bytes(), values)
    }
}

fn read_numbers(items: &dyn Array, values: &mut Vec<f32>) {
    match items.data_type() {
        DataType::Float32 if items.null_count() == 0 => {
            values.extend_from_slice(items.as_primitive::<Float32Type>().values())
        }
        DataType::Float64 if items.null_count() == 0 => {
            values.extend(items.as_primitive::<Float64Type>().values().iter().map(|&value| value as f32));
        }
        _ => values.extend((0..items.len()).map(|item| number(items, item))),
    }
}

/// A number of a vector, which is NaN if it is null.
pub fn number(array: &dyn Array, row: usize) -> f32 {
    match array.data_type() {
        _ if array.is_null(row) => f32::NAN,
        DataType::Float16 => array.as_primitive::<Float16Type>().value(row).into(),
        DataType::Float32 => array.as_primitive::<Float32Type>().value(row),
        _ => cell(array, row).number().map_or(f32::NAN, |number| number as f32),
    }
}
