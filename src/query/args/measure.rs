//! The option that chooses between the cosine and the dot product.

use clap::Args;
use serde::Serialize;

use super::one_of;
use crate::analysis::ranking::Measure;
use crate::error::{Error, Result};
use crate::model::Space;

/// What nearness is measured by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Args)]
pub struct MeasureArgs {
    /// Rank by the cosine, or by the dot product of the vectors as stored, as recommenders do
    #[arg(long, default_value = "cosine", ignore_case = true, value_parser = one_of(&[Measure::Cosine, Measure::Dot]))]
    pub measure: Measure,
}

impl MeasureArgs {
    /// The measure, if a space has it.
    pub fn measure_in(self, space: &Space) -> Result<Measure> {
        if self.measure == Measure::Dot && space.dense().is_some_and(|vectors| vectors.run_count() > 1) {
            return Err(Error::new(
                "an ensemble keeps only the directions of its runs' vectors, so it has no dot product",
            )
            .hint("leave out --measure"));
        }
        Ok(self.measure)
    }
}
