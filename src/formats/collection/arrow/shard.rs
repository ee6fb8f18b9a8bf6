//! One file of a table that may have several.

use super::pandas::RangeIndex;
use crate::input::Source;
use crate::model::Cell;

#[derive(Clone)]
pub struct Shard {
    pub source: Source,
    /// The values that its folders give every row, as `lang=en/` does.
    pub partition: Vec<(String, String)>,
}

impl From<Source> for Shard {
    fn from(source: Source) -> Self {
        Self { source, partition: Vec::new() }
    }
}

impl Shard {
    pub fn partition_cell(&self, key: &str) -> Cell<'_> {
        let value = self.partition.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str());
        match value.filter(|&value| value != "__HIVE_DEFAULT_PARTITION__") {
            Some(value) => {
                let whole = value.parse::<i64>().ok().filter(|number| number.to_string() == value);
                whole.map_or(value.into(), Cell::Whole)
            }
            None => Cell::Missing,
        }
    }
}

/// How much of a shard was read.
pub struct Extent {
    pub rows: usize,
    /// The column that its metadata stands for.
    pub index: Option<RangeIndex>,
}
