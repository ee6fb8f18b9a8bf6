//! The scales that turn a checkpoint's table of 8-bit integers back into its numbers.

use super::matrix::Matrix;
use crate::error::{Error, Result};

/// The tensors that go with a quantised table. Each has one number for the table, for a row or for a group of columns.
pub struct Scales {
    scale: Matrix,
    zero_point: Option<Matrix>,
    /// What the stored scale is to be multiplied by.
    factor: f32,
}

impl Scales {
    /// The scales of the table `name`, if it has any. `names` are those of all the checkpoint's tensors.
    pub fn of(
        name: &str,
        table: &Matrix,
        names: &[&str],
        tensor: impl Fn(&str) -> Result<Option<Matrix>>,
    ) -> Result<Option<Self>> {
        let Some(module) = name.strip_suffix("weight") else { return Ok(None) };
        let mut scale = None;
        let mut factor = 1.0;
        let mut zero_point = None;
        for &other in names.iter().filter(|&&other| other != name && other.starts_with(module)) {
            let unread = |why: &str| {
                Error::new(format!("the table is quantised, and {other} {why}"))
                    .hint("open a copy of the model that is not quantised")
            };
            let fitting = || {
                let matrix = tensor(other)?.ok_or_else(|| unread("is in another shard"))?;
                let fits = [1, table.rows].contains(&matrix.rows) && table.dimensions.is_multiple_of(matrix.dimensions);
                if fits { Ok(matrix) } else { Err(unread("does not fit its shape")) }
            };
            match &other[module.len()..] {
                "weight_scale" | "scales" => scale = Some(fitting()?),
                // bitsandbytes stores each row's greatest magnitude.
                "SCB" => {
                    scale = Some(fitting()?);
                    factor = 1.0 / 127.0;
                }
                "weight_zero_point" => zero_point = Some(fitting()?),
                "weight_shape" | "weight_format" | "input_scale" | "input_zero_point" | "bias" => {}
                _ => return Err(unread("is of a method that firth does not know")),
            }
        }
        Ok(scale.map(|scale| Self { scale, zero_point, factor }))
    }

    /// Turns a row's integers into `(integer - zero point) * scale`.
    pub fn apply(&self, row: usize, values: &mut [f32]) {
        if let Some(zero_point) = &self.zero_point {
            by_group(zero_point, row, values, |value, zero| value - zero);
        }
        by_group(&self.scale, row, values, |value, scale| value * scale * self.factor);
    }
}

/// Combines each of a row's values with the number that `tensor` has for its group of columns.
fn by_group(tensor: &Matrix, row: usize, values: &mut [f32], combine: impl Fn(f32, f32) -> f32) {
    let mut numbers = vec![0.0; tensor.dimensions];
    tensor.read_row(if tensor.rows == 1 { 0 } else { row }, &mut numbers);
    for (group, &number) in values.chunks_mut(values.len() / numbers.len()).zip(&numbers) {
        for value in group {
            *value = combine(*value, number);
        }
    }
}
