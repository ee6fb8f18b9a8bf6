//! Vectors that are made a row at a time, and kept on disk as they come.

use std::io;

use super::{QuantisedRows, Rounding, Storage, Vectors};
use crate::buffer::Spool;
use crate::math::kernels::TILE;

/// How many rows are gathered before they are written. They are whole tiles of codes.
const BLOCK: usize = 64 * TILE;

/// Vectors that are still growing. A row costs 12 bytes of memory, and saving them needs no more, since their norms
/// and codes are found on the way.
pub struct SpooledVectors {
    dimensions: usize,
    block: Vec<f32>,
    values: Spool<f32>,
    tiles: Spool<i8>,
    roundings: Vec<Rounding>,
    inverse_norms: Vec<f32>,
}

impl SpooledVectors {
    /// No rows yet, of a length that is not 0.
    pub fn new(dimensions: usize) -> io::Result<Self> {
        Ok(Self {
            dimensions,
            block: Vec::new(),
            values: Spool::new()?,
            tiles: Spool::new()?,
            roundings: Vec::new(),
            inverse_norms: Vec::new(),
        })
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = f32>) -> io::Result<()> {
        self.block.extend(row);
        if self.block.len() < BLOCK * self.dimensions { Ok(()) } else { self.write_block() }
    }

    fn write_block(&mut self) -> io::Result<()> {
        self.values.extend(&self.block)?;
        let block = Vectors::new(std::mem::take(&mut self.block), self.dimensions);
        let (tiles, roundings) = block.build_codes().ok_or(io::ErrorKind::OutOfMemory)?.parts();
        self.roundings.extend_from_slice(roundings);
        self.inverse_norms.extend_from_slice(block.inverse_norms());
        self.tiles.extend(tiles)
    }

    /// The vectors, mapped.
    pub fn finish(mut self) -> io::Result<Vectors> {
        self.write_block()?;
        let storage = Storage::F32(self.values.finish()?);
        let vectors = Vectors::from_parts(storage, self.dimensions, self.inverse_norms.into());
        let vectors = vectors.ok_or(io::ErrorKind::UnexpectedEof)?;
        let codes = QuantisedRows::from_parts(self.tiles.finish()?, self.roundings.into(), &vectors);
        Ok(match codes.filter(|_| vectors.is_large()) {
            Some(codes) => vectors.with_codes(codes),
            None => vectors,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_the_vectors_that_would_have_been_made_at_once() {
        for (rows, dimensions) in [(0, 3), (5, 3), (BLOCK, 2), (2 * BLOCK + 7, 2047)] {
            let mut random = fastrand::Rng::with_seed(1);
            let values: Vec<f32> = (0..rows * dimensions).map(|_| random.f32() - 0.5).collect();
            let mut spooled = SpooledVectors::new(dimensions).unwrap();
            values.chunks(dimensions).for_each(|row| spooled.push(row.iter().copied()).unwrap());
            let parts = |vectors: Vectors| {
                let Storage::F32(values) = vectors.storage() else { panic!("not f32") };
                let (tiles, roundings) = vectors.build_codes().unwrap().parts();
                [values.as_bytes(), vectors.inverse_norms().as_bytes(), tiles.as_bytes(), roundings.as_bytes()]
                    .map(Vec::from)
            };
            assert!(parts(spooled.finish().unwrap()) == parts(Vectors::new(values, dimensions)), "{rows} rows");
        }
    }
}
