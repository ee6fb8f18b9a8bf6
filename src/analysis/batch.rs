//! The cosines of many words with many others at once, in single precision.

use ndarray::{Array1, Array2, Axis};

use crate::model::{Space, WordId};

/// Some words' rows at unit length. A row with no direction is zero.
pub enum Batch {
    /// Dense vectors, one a row.
    Dense(Array2<f32>),
    /// Weighted counts.
    Sparse {
        /// The number of words.
        words: usize,
        /// The cells that are not zero, by context and then by word.
        cells: Vec<ContextValue>,
    },
}

/// A word's value in one context.
#[derive(Clone, Copy)]
pub struct ContextValue {
    context: WordId,
    word: u32,
    value: f32,
}

impl Batch {
    /// Gathers these words' rows.
    pub fn new(space: &Space, ids: &[WordId]) -> Self {
        if let Some(vectors) = space.dense() {
            return Self::Dense(vectors.unit_rows(ids));
        }
        let mut cells = Vec::new();
        if let Some(rows) = space.weighted() {
            for (word, &id) in (0..).zip(ids).filter(|&(_, &id)| space.has_cosine(id)) {
                let row = rows.cells(id).filter(|&(_, value)| value != 0.0);
                cells.extend(row.map(|(context, value)| ContextValue {
                    context,
                    word,
                    value: (value / rows.norm(id)) as f32,
                }));
            }
        }
        cells.sort_by_key(|cell| cell.context);
        Self::Sparse { words: ids.len(), cells }
    }

    /// The most memory that gathering these words' rows takes.
    pub fn bytes(space: &Space, ids: &[WordId]) -> usize {
        if let Some(vectors) = space.dense() {
            return ids.len() * vectors.dimensions() * size_of::<f32>();
        }
        let cells: usize = space.weighted().map_or(0, |rows| ids.iter().map(|&id| rows.cells(id).count()).sum());
        // Room for twice the list: once while it grows, and later once more to sort it.
        2 * cells * size_of::<ContextValue>()
    }

    /// Each of these words' mean cosine with the words of another batch from the same space.
    pub fn mean_cosines(&self, other: &Self) -> Array1<f32> {
        let mean = |matrix: &Array2<f32>, axis| matrix.sum_axis(Axis(axis)) / matrix.len_of(Axis(axis)).max(1) as f32;
        match (self, other) {
            (Self::Dense(rows), Self::Dense(others)) => rows.dot(&mean(others, 0)),
            _ => mean(&self.cosines(other), 1),
        }
    }

    /// A row for each of these words, of its cosine with each word of another batch from the same space.
    pub fn cosines(&self, other: &Self) -> Array2<f32> {
        match (self, other) {
            (Self::Dense(rows), Self::Dense(columns)) => {
                let mut cosines = Array2::zeros((rows.nrows(), columns.nrows()));
                ndarray::linalg::general_mat_mul(1.0, rows, &columns.t(), 0.0, &mut cosines);
                cosines
            }
            (Self::Sparse { words: height, cells }, Self::Sparse { words: width, cells: others }) => {
                let mut cosines = Array2::zeros((*height, *width));
                let mut others = &others[..];
                for column in cells.chunk_by(|a, b| a.context == b.context) {
                    others = &others[others.partition_point(|other| other.context < column[0].context)..];
                    let matching = &others[..others.partition_point(|other| other.context == column[0].context)];
                    for cell in column {
                        let mut row = cosines.row_mut(cell.word as usize);
                        for other in matching.iter() {
                            row[other.word as usize] += cell.value * other.value;
                        }
                    }
                }
                cosines
            }
            _ => unreachable!("both batches come from one space"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::math::sparse::SparseRows;
    use crate::model::{Counts, Model, Provenance, Vectors, Vocabulary};

    #[test]
    fn both_kinds_of_space_give_their_exact_cosines() {
        let mut random = fastrand::Rng::with_seed(5);
        let words = Arc::new((0..20).map(|row| row.to_string()).collect::<Vocabulary>());
        let values: Vec<f32> =
            (0..400).map(|cell| if cell < 20 { 0.0 } else { random.u8(..4).pow(3).into() }).collect();
        let cells = SparseRows::from_rows(values.chunks(20).map(|row| (0..).zip(row.iter().map(|&v| v.into()))), 20);
        let counted = Model::new(words.clone(), Provenance::default()).with_counts(Counts::new(words.clone(), cells));
        for model in [counted.clone(), counted.with_vectors(Vectors::new(values, 20))] {
            let space = Space::of(&Arc::new(model)).unwrap();
            let ids = words.ids().collect::<Vec<_>>();
            let exact = space.cosines_among(&ids).mapv(|cosine| if cosine.is_nan() { 0.0 } else { cosine as f32 });
            let fast = Batch::new(&space, &ids[..3]).cosines(&Batch::new(&space, &ids));
            assert!(fast.indexed_iter().all(|(cell, cosine)| (cosine - exact[cell]).abs() < 1e-6));
        }
    }
}
