//! Vectors rounded to a byte a number, so that a scan reads a quarter as much and is still exact.
//!
//! A unit row is u = s·c + e, where c is its code, s its step and e what rounding lost; a query is q = t·d + f in
//! the same way. Then |u·q − st(c·d)| ≤ |e| + |f| + |e||f|, by Cauchy and Schwarz, which brackets the cosine.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::{Interval, Vectors, WordId};
use crate::buffer::{Buffer, Pages};
use crate::math::kernels::{self, TILE};

/// Covers the f32 arithmetic on the way to a bracket, each step of which is within an epsilon of at most 2.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// How one vector was rounded.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rounding {
    /// What one unit of its code stands for. NaN for a row that has no cosine.
    step: f32,
    /// At least the norm of what was lost.
    lost: f32,
}

/// Every row's code, in the tiles that [`kernels::dot_tiles`] reads.
#[derive(Clone)]
pub struct QuantisedRows {
    tiles: Buffer<i8>,
    roundings: Buffer<Rounding>,
}

/// A unit vector rounded to 16 bits, in pairs of numbers.
pub(super) struct QuantisedQuery {
    pairs: Vec<[i16; 2]>,
    rounding: Rounding,
}

impl QuantisedQuery {
    pub fn new(unit: &[f32]) -> Self {
        // A row's code has a norm of at most 127√D, so this keeps every partial sum inside an i32.
        let finest = (unit.len() as f32).sqrt() / 16e6;
        let step = (unit.iter().fold(0.0, |largest, value| value.abs().max(largest)) / 32_000.0).max(finest);
        let mut pairs = vec![[0; 2]; unit.len().div_ceil(2)];
        let mut lost = 0.0;
        for (code, value) in pairs.as_flattened_mut().iter_mut().zip(unit) {
            *code = (value / step).round() as i16;
            lost += (value - f32::from(*code) * step).powi(2);
        }
        Self { pairs, rounding: Rounding { step, lost: at_least(lost) } }
    }
}

/// A norm from its square, raised by more than summing the square in f32 could have lost.
fn at_least(square: f32) -> f32 {
    square.sqrt() * 1.01
}

fn tile_size(dimensions: usize) -> usize {
    TILE * dimensions.next_multiple_of(2)
}

impl QuantisedRows {
    /// Rounds every row, on all cores. `None` if there is no memory for it.
    pub(super) fn new(vectors: &Vectors) -> Option<Self> {
        Self::of_rows(vectors, vectors.len(), WordId::from_row)
    }

    /// The same for so many rows, of which `row` gives the one at each place.
    pub(super) fn of_rows(vectors: &Vectors, count: usize, row: impl Fn(usize) -> WordId + Sync) -> Option<Self> {
        let size = tile_size(vectors.dimensions());
        let mut tiles = Pages::<i8>::default();
        let mut roundings = vec![Rounding { step: f32::NAN, lost: 0.0 }; count];
        let all = tiles.grow(count.div_ceil(TILE) * size).ok()?;
        all.par_chunks_mut(size).zip(roundings.par_chunks_mut(TILE)).enumerate().for_each_init(
            || vec![[0; 2]; size / TILE / 2],
            |code, (number, (tile, roundings))| {
                for (lane, rounding) in roundings.iter_mut().enumerate() {
                    let id = row(number * TILE + lane);
                    if vectors.has_cosine(id) {
                        let scale = vectors.inverse_norms()[id.row()];
                        let (step, lost) = kernels::round_to_bytes(&vectors.row(id), scale, code.as_flattened_mut());
                        *rounding = Rounding { step, lost: at_least(lost) };
                        let columns = tile.as_chunks_mut::<2>().0.as_chunks_mut::<TILE>().0;
                        for (column, &pair) in columns.iter_mut().zip(&*code) {
                            column[lane] = pair;
                        }
                    }
                }
            },
        );
        Some(Self { tiles: tiles.into(), roundings: roundings.into() })
    }

    /// Codes from the arrays that [`parts`](Self::parts) gives, or `None` if they are not of these vectors' size.
    pub fn from_parts(tiles: Buffer<i8>, roundings: Buffer<Rounding>, vectors: &Vectors) -> Option<Self> {
        let size = vectors.len().div_ceil(TILE) * tile_size(vectors.dimensions());
        (roundings.len() == vectors.len() && tiles.len() == size).then_some(Self { tiles, roundings })
    }

    /// The tiles, and each row's rounding.
    pub fn parts(&self) -> (&Buffer<i8>, &Buffer<Rounding>) {
        (&self.tiles, &self.roundings)
    }

    /// Brackets the cosine of each row in a run with the query.
    pub(super) fn bounds(&self, query: &QuantisedQuery, rows: Range<usize>, out: &mut Vec<Interval>) {
        let size = TILE * 2 * query.pairs.len();
        let tiles = rows.start / TILE..rows.end.div_ceil(TILE);
        let mut dots = vec![[0; TILE]; tiles.len()];
        kernels::dot_tiles(&self.tiles[tiles.start * size..tiles.end * size], &query.pairs, &mut dots);
        let Rounding { step, lost } = query.rounding;
        let dots = dots.as_flattened()[rows.start % TILE..].iter().zip(&self.roundings[rows]);
        out.extend(dots.map(|(&dot, row)| {
            Interval::around(dot as f32 * step * row.step, row.lost * (1.0 + lost) + (lost + ROUNDING))
        }));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ndarray::Array1;

    use crate::math;
    use crate::model::{Model, Provenance, Space, Vectors, Vocabulary};

    #[test]
    fn a_bracket_is_narrow_and_always_holds_the_cosine() {
        let mut random = fastrand::Rng::with_seed(3);
        for dimensions in [1, 2, 3, 17, 100, 301, 4096, 65_536] {
            // Even, spiky, constant, tiny and huge rows, then a zero one.
            let mut value = |row: usize| match (row % 5, random.f32() - 0.5) {
                _ if row == 20 => 0.0,
                (0, even) => even,
                (1, even) => even.powi(15) + 1e-20,
                (2, _) => 1.0,
                (3, even) => even * 1e-20,
                (_, even) => even * 1e20,
            };
            let values: Vec<f32> = (0..21 * dimensions).map(|at| value(at / dimensions)).collect();
            let words: Vocabulary = (0..21).map(|row| row.to_string()).collect();
            let vectors = Vectors::new(values, dimensions);
            assert!(vectors.build_codes().is_some());
            let space = Space::of(&Arc::new(Model::new(words, Provenance::default()).with_vectors(vectors))).unwrap();
            for query in space.words().ids().take(5) {
                let unit: Array1<f64> = math::unit(space.row(query)).unwrap();
                let mut brackets = Vec::new();
                space.bounds(&space.probe(&unit), 2..21, &mut brackets);
                assert!(brackets.pop().unwrap().high.is_nan());
                for (id, bracket) in space.words().ids().skip(2).zip(brackets) {
                    let low = f64::from(bracket.low);
                    let high = f64::from(bracket.high);
                    assert!((low..=high).contains(&space.cosine(id, &unit)), "{dimensions} {id:?}");
                    assert!(high - low < 0.05, "{dimensions} {id:?}");
                }
            }
        }
    }
}
