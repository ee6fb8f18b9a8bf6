//! A checkpoint's tensors by name, checked for their shapes and made into the parts of a network.

use std::path::Path;

use rayon::prelude::*;

use super::kernels::Norm;
use super::packed::Packed;
use crate::error::{Error, Result};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::tensor::named::Tensors;
use crate::formats::tensor::weights;
use crate::input::Source;
use crate::job::Job;

pub struct Weights {
    tensors: Tensors,
    /// What stands before every name, where the network was saved under a head for some task.
    prefix: String,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { tensors: weights::tensors(&Source::File(path.into()), &Job::default())?, prefix: String::new() })
    }

    /// The weights of the network that has a tensor of this name.
    pub fn around(self, name: &str) -> Self {
        let prefix = self.tensors.names().find_map(|full| full.strip_suffix(name)).unwrap_or_default().into();
        Self { prefix, ..self }
    }

    /// A matrix, which must have so many rows and columns if they are given, and else at least one.
    pub fn matrix(&self, name: &str, rows: Option<usize>, columns: Option<usize>) -> Result<Matrix> {
        self.tensor(name, &[rows, columns])
    }

    /// A list of so many numbers.
    pub fn list(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        let column = self.tensor(name, &[Some(length)])?;
        let mut values = vec![0.0; length];
        for (row, value) in values.chunks_mut(1).enumerate() {
            column.read_row(row, value);
        }
        Ok(values)
    }

    fn tensor(&self, name: &str, shape: &[Option<usize>]) -> Result<Matrix> {
        // The first BERT checkpoints kept TensorFlow's names.
        let old_name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let stored = |name: &str| {
            let name = format!("{}{name}", self.prefix);
            self.tensors.get(self.tensors.aliases.get(&name).unwrap_or(&name))
        };
        let tensor = stored(name).or_else(|| stored(&old_name));
        let tensor = tensor.ok_or_else(|| misfit(format!("there is no tensor {name}")))?;
        let fits = |(&found, wanted): (&u64, &Option<usize>)| wanted.map_or(found > 0, |wanted| found == wanted as u64);
        if tensor.shape.len() != shape.len() || !tensor.shape.iter().zip(shape).all(fits) {
            return Err(misfit(format!("the shape of {name} is {:?}", tensor.shape)));
        }
        let matrix = tensor.matrix(&Job::default()).map_err(|error| misfit(error.at(name).headline()))?;
        match matrix.element() {
            Element::F16 | Element::Bf16 | Element::F32 | Element::F64 => Ok(matrix),
            _ => Err(misfit(format!("{name} is not of floating-point numbers"))),
        }
    }

    pub fn norm(&self, name: &str, width: usize, epsilon: f32) -> Result<Norm> {
        let part = |part: &str| self.list(&format!("{name}.{part}"), width);
        Ok(Norm { gain: part("weight")?, bias: part("bias")?, epsilon })
    }

    /// Some linear layers as one, with their outputs end to end. Each has a row of weights for each output.
    pub fn linear(&self, names: &[&str], inputs: usize, outputs: Option<usize>) -> Result<Packed> {
        let mut matrices = Vec::new();
        let mut bias = Vec::new();
        for name in names {
            let matrix = self.matrix(&format!("{name}.weight"), outputs, Some(inputs))?;
            bias.extend(self.list(&format!("{name}.bias"), matrix.rows)?);
            matrices.push(matrix);
        }
        let mut packed = pack(&matrices);
        packed.set_bias(&bias);
        Ok(packed)
    }

    /// A linear layer that has a row of weights for each input, as GPT-2's have.
    pub fn transposed_linear(&self, name: &str, inputs: usize, outputs: Option<usize>) -> Result<Packed> {
        let matrix = self.matrix(&format!("{name}.weight"), Some(inputs), outputs)?;
        let mut packed = Packed::zeros(inputs, matrix.dimensions);
        packed.set_bias(&self.list(&format!("{name}.bias"), matrix.dimensions)?);
        for_each_row(&matrix, |input, weights| packed.set_input(input, weights));
        Ok(packed)
    }

    /// So many layers, loaded side by side. The error is that of the first that fails.
    pub fn layers<T: Send>(&self, count: usize, layer: impl Fn(usize) -> Result<T> + Send + Sync) -> Result<Vec<T>> {
        // A layer has several tensors, so with a count that is absurd one of these is sure to fail.
        let tried = count.min(self.tensors.names().count());
        (0..tried).into_par_iter().map(layer).collect::<Vec<_>>().into_iter().collect()
    }
}

/// The rows of some matrices of one width, each as the weights of an output. The bias is zero.
pub fn pack(matrices: &[Matrix]) -> Packed {
    let mut packed = Packed::zeros(matrices[0].dimensions, matrices.iter().map(|matrix| matrix.rows).sum());
    let mut first = 0;
    for matrix in matrices {
        for_each_row(matrix, |row, weights| packed.set_output(first + row, weights));
        first += matrix.rows;
    }
    packed
}

/// Shows `each` the rows of a matrix that will not be read again.
fn for_each_row(matrix: &Matrix, mut each: impl FnMut(usize, &[f32])) {
    let mut values = vec![0.0; matrix.dimensions];
    for row in 0..matrix.rows {
        matrix.read_row(row, &mut values);
        each(row, &values);
    }
    matrix.release(0..matrix.rows);
}

pub fn misfit(cause: String) -> Error {
    Error::new(format!("the weights are not those of the network in config.json: {cause}"))
        .hint("use a checkpoint as Python's transformers saves it, not quantised")
}
