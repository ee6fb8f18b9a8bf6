//! A batch's columns with its structs opened, so that a field inside another is a column named `outer.inner`.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Fields};

/// A column that is no struct.
pub struct Leaf {
    pub array: ArrayRef,
    /// The rows in which it or a struct round it is null.
    nulls: Option<NullBuffer>,
}

impl Leaf {
    pub fn has_value(&self, row: usize) -> bool {
        self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))
    }
}

pub fn leaves(batch: &RecordBatch) -> Vec<Leaf> {
    fn add(array: &ArrayRef, outer: Option<&NullBuffer>, leaves: &mut Vec<Leaf>) {
        let nulls = NullBuffer::union(outer, array.nulls());
        match array.as_struct_opt() {
            Some(fields) => fields.columns().iter().for_each(|field| add(field, nulls.as_ref(), leaves)),
            None => leaves.push(Leaf { array: array.clone(), nulls }),
        }
    }
    let mut leaves = Vec::new();
    batch.columns().iter().for_each(|column| add(column, None, &mut leaves));
    leaves
}

/// The name and type of each leaf, in the same order.
pub fn leaf_fields(fields: &Fields) -> Vec<(String, DataType)> {
    let mut leaves = Vec::new();
    for field in fields {
        match field.data_type() {
            DataType::Struct(inner) => {
                leaves.extend(
                    leaf_fields(inner).into_iter().map(|(name, kind)| (format!("{}.{name}", field.name()), kind)),
                );
            }
            kind => leaves.push((field.name().clone(), kind.clone())),
        }
    }
    leaves
}

/// The type of a list's items.
pub fn item_type(kind: &DataType) -> Option<&DataType> {
    match kind {
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::FixedSizeList(item, _)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::Map(item, _) => Some(item.data_type()),
        _ => None,
    }
}
