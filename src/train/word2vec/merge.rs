//! The end of a round: combining what the shards learnt.
//!
//! Every shard began from the same rows. Where their changes to a row have nothing in common, they add up, as they
//! would have one after another. But where each made the same correction, as happens to frequent words, the sum would
//! make it many times over and diverge. So the sum is scaled by a multiple of Σ|dₖ|² / |Σ dₖ|², to at most 1. That ratio
//! is 1 for changes at right angles, and turns the sum of equal ones into their mean.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::train::rows::{AHEAD, Rows, prefetch};

/// The end of a chain of moves.
const END: u32 = u32::MAX;

/// What one shard has made of some rows of a matrix.
pub(super) struct Changes {
    pub rows: Rows,
    /// Whether those are differences to be added. Otherwise they are the rows as the shard left them.
    pub are_differences: bool,
    /// Which row of the matrix each belongs to. A difference may belong to several.
    pub moves: Vec<Move>,
}

impl Changes {
    /// Becomes a copy of some rows of a matrix, ready to be trained.
    #[inline(always)]
    pub fn copy_in<S: Simd>(&mut self, matrix: &Rows, rows: impl Iterator<Item = u32>) {
        self.moves.clear();
        self.moves.extend((0..).zip(rows).map(|(own, row)| Move { own, row }));
        let originals = matrix.registers::<S::f32s>();
        let copies = self.rows.cells::<S::f32s>();
        for (at, one) in self.moves.iter().enumerate() {
            if let Some(later) = self.moves.get(at + AHEAD) {
                prefetch(originals.row(later.row as usize));
            }
            for (copy, &original) in copies.row(at).iter().zip(originals.row(one.row as usize)) {
                copy.set(original);
            }
        }
    }
}

/// A row of some [`Changes`], and a row of the matrix that it changes.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub own: u32,
    pub row: u32,
}

/// Merges changes into one matrix.
pub(super) struct Merger {
    /// For each row, the last link in the chain of its moves. Between rounds they are all [`END`].
    chains: Vec<u32>,
    /// How many times over a correction is made if every change agrees on it.
    overshoot: f32,
}

impl Merger {
    pub fn new(rows: usize, overshoot: f32) -> Self {
        Self { chains: vec![END; rows], overshoot }
    }

    /// Applies the shards' changes. A row takes its own in a fixed order, whichever band it falls in.
    pub fn merge(&mut self, shards: &[&Changes], matrix: &mut Rows) {
        let stride = matrix.stride();
        let mut values = matrix.values_mut();
        let mut chains = &mut self.chains[..];
        let mut bands = Vec::new();
        for first in band_starts(&shards[0].moves).into_iter().rev() {
            let (lower_values, upper_values) = values.split_at_mut(first as usize * stride);
            let (lower_chains, upper_chains) = chains.split_at_mut(first as usize);
            bands.push(Band {
                shards,
                first,
                stride,
                overshoot: self.overshoot,
                values: upper_values,
                chains: upper_chains,
            });
            values = lower_values;
            chains = lower_chains;
        }
        bands.into_par_iter().for_each(|band| Arch::new().dispatch(band));
    }
}

/// Where a band starts for each thread, such that they have about as many moves each, to judge by a sample.
fn band_starts(moves: &[Move]) -> Vec<u32> {
    let bands = rayon::current_num_threads();
    let mut sample: Vec<u32> = moves.iter().step_by(moves.len() / 256 + 1).map(|one| one.row).collect();
    sample.sort_unstable();
    let later = (1..bands).filter_map(|band| sample.get(band * sample.len() / bands).copied());
    std::iter::once(0).chain(later).collect()
}

/// A run of rows that one thread looks after.
struct Band<'a> {
    shards: &'a [&'a Changes],
    first: u32,
    stride: usize,
    overshoot: f32,
    values: &'a mut [f32],
    chains: &'a mut [u32],
}

/// A move in a band.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The row, counted from the band's first.
    row: u32,
    shard: u32,
    own: u32,
    /// The link with the same row that came before this one.
    earlier: u32,
}

impl Band<'_> {
    /// The moves that fall in this band, chained by row.
    fn links(&mut self) -> Vec<Link> {
        let is_own = |one: &&Move| (one.row.wrapping_sub(self.first) as usize) < self.chains.len();
        let count: usize = self.shards.iter().map(|shard| shard.moves.iter().filter(is_own).count()).sum();
        let mut links = vec![Link::default(); count + 1];
        let mut length = 0;
        for (shard, changes) in (0..).zip(self.shards) {
            for one in &changes.moves {
                // Another band's move is written too, and then written over, which is quicker than a branch.
                let row = one.row.wrapping_sub(self.first);
                links[length] = Link { row, shard, own: one.own, earlier: END };
                length += usize::from((row as usize) < self.chains.len());
            }
        }
        links.truncate(length);
        for (at, link) in (0..).zip(&mut links) {
            link.earlier = std::mem::replace(&mut self.chains[link.row as usize], at);
        }
        links
    }
}

impl WithSimd for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let links = self.links();
        let changes: Vec<_> = self.shards.iter().map(|shard| shard.rows.registers::<S::f32s>()).collect();
        let width = changes[0].width();
        let stride = self.stride * size_of::<f32>() / size_of::<S::f32s>();
        let values: &mut [S::f32s] = bytemuck::cast_slice_mut(self.values);
        let zero = simd.splat_f32s(0.0);
        // A shard's row plus this multiple of the matrix's is a difference.
        let less = simd.splat_f32s(if self.shards[0].are_differences { 0.0 } else { -1.0 });
        let mut sum = vec![zero; width];

        // The rows in the order of their first moves, which is the order in which the shards hold them.
        let firsts: Vec<u32> = links.iter().filter(|link| link.earlier == END).map(|link| link.row).collect();
        let changed = |link: Link| &changes[link.shard as usize].row(link.own as usize)[..width];
        for (at, &first) in firsts.iter().enumerate() {
            if let Some(&later) = firsts.get(at + AHEAD) {
                prefetch(&values[later as usize * stride..][..width]);
                let mut next = self.chains[later as usize];
                while let Some(&link) = links.get(next as usize) {
                    prefetch(changed(link));
                    next = link.earlier;
                }
            }
            let row = &mut values[first as usize * stride..][..width];
            let mut link = links[std::mem::replace(&mut self.chains[first as usize], END) as usize];
            if link.earlier == END {
                for (value, &changed) in row.iter_mut().zip(changed(link)) {
                    *value = simd.add_f32s(*value, simd.mul_add_e_f32s(less, *value, changed));
                }
                continue;
            }
            let mut squares = zero;
            loop {
                let mut own_squares = zero;
                for ((sum, &value), &changed) in sum.iter_mut().zip(&*row).zip(changed(link)) {
                    let difference = simd.mul_add_e_f32s(less, value, changed);
                    *sum = simd.add_f32s(*sum, difference);
                    own_squares = simd.mul_add_e_f32s(difference, difference, own_squares);
                }
                squares = simd.add_f32s(squares, own_squares);
                let Some(&earlier) = links.get(link.earlier as usize) else { break };
                link = earlier;
            }
            let mut square_of_sum = zero;
            for &sum in &sum {
                square_of_sum = simd.mul_add_e_f32s(sum, sum, square_of_sum);
            }
            // With no change at all this is 0 / 0, which `min` turns into 1.
            let scale = (self.overshoot * simd.reduce_sum_f32s(squares) / simd.reduce_sum_f32s(square_of_sum)).min(1.0);
            for (value, sum) in row.iter_mut().zip(&mut sum) {
                *value = simd.mul_add_e_f32s(simd.splat_f32s(scale), std::mem::replace(sum, zero), *value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matrix(rows: &[[f32; 2]]) -> Rows {
        let mut matrix = Rows::zeros(rows.len(), 2).unwrap();
        for (row, values) in rows.iter().enumerate() {
            matrix.row_mut(row).copy_from_slice(values);
        }
        matrix
    }

    #[test]
    fn changes_that_differ_add_up_and_those_that_agree_are_damped() {
        for are_differences in [true, false] {
            let shard = |differences: &[[f32; 2]]| {
                let base = if are_differences { 0.0 } else { 1.0 };
                let rows: Vec<_> = differences.iter().map(|row| row.map(|value| base + value)).collect();
                let moves = (0..rows.len() as u32).map(|row| Move { own: row, row }).collect();
                Changes { rows: matrix(&rows), are_differences, moves }
            };
            let one = shard(&[[2.0, 0.0], [2.0, 0.0], [2.0, 0.0], [0.0, 0.0], [0.0, 5.0]]);
            let other = shard(&[[0.0, 3.0], [2.0, 0.0], [-1.0, 0.0], [0.0, 0.0]]);
            let mut network = matrix(&[[1.0; 2]; 6]);
            Merger::new(6, 1.5).merge(&[&one, &other], &mut network);
            let expected = [[3.0, 4.0], [4.0, 1.0], [2.0, 1.0], [1.0, 1.0], [1.0, 6.0], [1.0, 1.0]];
            assert_eq!([0, 1, 2, 3, 4, 5].map(|row| network.row(row)), expected);
        }
    }
}
