//! A sparse table that grows a batch of occurrences at a time.
//!
//! A batch is indexed by word, and each word's row is then summed by one thread, in the order of the text, in a dense
//! scratch row. So no pair is hashed, and the sums are the same on any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Result;
use crate::job::Job;
use crate::math::sparse::{RowPacker, SparseRows};
use crate::memory;
use crate::model::WordId;

/// One word's row while it is being summed.
pub(super) struct Row {
    sums: Vec<f64>,
    /// A bit for each column whose sum is not 0, and a bit for each word of those bits that is not.
    touched: Vec<u64>,
    touched_words: Vec<u64>,
}

impl Row {
    fn new(width: usize) -> Self {
        let words = width.div_ceil(64);
        Self { sums: vec![0.0; width], touched: vec![0; words], touched_words: vec![0; words.div_ceil(64)] }
    }

    #[inline]
    pub fn add(&mut self, column: u32, weight: f64) {
        let column = column as usize;
        self.sums[column] += weight;
        self.touched[column / 64] |= 1 << (column % 64);
        self.touched_words[column / 4096] |= 1 << (column / 64 % 64);
    }

    /// Takes the cells out, in ascending columns.
    fn drain_into(&mut self, cells: &mut Vec<(u32, f64)>) {
        for word in self.touched_words.iter_mut().enumerate().flat_map(|(at, bits)| take_bits(at, bits)) {
            for column in take_bits(word, &mut self.touched[word]) {
                cells.push((column as u32, std::mem::take(&mut self.sums[column])));
            }
        }
    }
}

/// Clears word `at` of a bit set, and lists the members that it held.
fn take_bits(at: usize, bits: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(bits);
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        at * 64 + lowest
    })
}

/// A run of rows, with their cells so far.
struct Band {
    rows: Range<usize>,
    cells: SparseRows,
}

impl Band {
    fn empty(rows: Range<usize>) -> Self {
        Self { cells: SparseRows::from_rows(rows.clone().map(|_| []), 0), rows }
    }
}

pub(super) struct Tally {
    bands: Vec<Band>,
    height: usize,
}

impl Tally {
    /// An empty table. Early rows are those of frequent words, so early bands have fewer.
    pub fn new(height: usize) -> Self {
        let after = |start: usize| height.min(start + 1 + start / 16);
        let starts = std::iter::successors(Some(0), |&start| Some(after(start))).take_while(|&start| start < height);
        Self { bands: starts.map(|start| Band::empty(start..after(start))).collect(), height }
    }

    /// Adds a batch of `(place, word)` occurrences. `add_contexts` is given each word's places, and its row to add to.
    pub fn add(
        &mut self,
        occurrences: impl Iterator<Item = (usize, WordId)> + Clone,
        width: usize,
        job: &Job,
        add_contexts: impl Fn(&[u32], &mut Row) + Sync,
    ) -> Result<()> {
        let mut starts = vec![0; self.height + 1];
        occurrences.clone().for_each(|(_, word)| starts[word.row() + 1] += 1);
        (0..self.height).for_each(|row| starts[row + 1] += starts[row]);
        let mut places = vec![0; starts[self.height]];
        let mut next = starts.clone();
        for (place, word) in occurrences {
            places[next[word.row()]] = place as u32;
            next[word.row()] += 1;
        }
        let size = AtomicUsize::new(0);
        self.bands.par_iter_mut().try_for_each_init(
            || Row::new(width),
            |sums, band| {
                let mut packer = RowPacker::default();
                let mut cells = Vec::new();
                for (at, row) in band.rows.clone().enumerate() {
                    band.cells.row(at).for_each(|(column, sum)| sums.add(column, sum));
                    add_contexts(&places[starts[row]..starts[row + 1]], sums);
                    sums.drain_into(&mut cells);
                    packer.push(cells.drain(..));
                }
                band.cells = packer.finish(width);
                // Joining the bands takes as much again. They are small beside the table, so a table that will not
                // fit is seen while there is still room.
                let bytes = band.cells.parts().1.len();
                let so_far = size.fetch_add(bytes, Relaxed) + bytes;
                memory::need(so_far, "the table of counts", "lower --max-words or --window, or raise --min-count")?;
                job.advance((starts[band.rows.end] - starts[band.rows.start]) as u64)
            },
        )
    }

    pub fn finish(self, width: usize) -> SparseRows {
        let mut packer = RowPacker::with_capacity(self.bands.iter().map(|band| band.cells.parts().1.len()).sum());
        for band in self.bands {
            packer.append(&band.cells);
        }
        packer.finish(width)
    }
}
