//! What pandas makes of a data frame's index.

use arrow_schema::Schema;
use serde::Deserialize;

/// The name of the column for an index that had none.
pub const UNNAMED_INDEX: &str = "__index_level_0__";

/// An index of evenly spaced whole numbers, which is written as no column, but only described in the metadata.
#[derive(Deserialize)]
pub struct RangeIndex {
    pub name: String,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The index of a file, if it is such and has a name.
    pub fn of(schema: &Schema) -> Option<Self> {
        let metadata: serde_json::Value = serde_json::from_str(schema.metadata().get("pandas")?).ok()?;
        Self::deserialize(metadata.get("index_columns")?.get(0)?).ok()
    }

    /// Whether it is still true of a file of so many rows. pyarrow keeps the description when it drops rows.
    pub fn fits(&self, rows: usize) -> bool {
        let span = i128::from(self.stop) - i128::from(self.start);
        span.signum() == self.step.signum().into()
            && self.step != 0
            && span.unsigned_abs().div_ceil(self.step.unsigned_abs().into()) == rows as u128
    }

    pub fn at(&self, row: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}
