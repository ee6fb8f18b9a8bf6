//! A sparse table that grows a batch of occurrences at a time.
//!
//! A batch is indexed by word, and each word's row is then summed by one thread, in the order of the text, in a dense
//! scratch row. So no pair is hashed, and the sums are the same on any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::memory;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::sparse::SparseRows;
use crate::model::WordId;

/// The bytes of a cell. Joining the bands into one table takes as many again.
const CELL: usize = 12;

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

    /// Moves the cells to the end of a band, in ascending columns.
    fn drain_into(&mut self, band: &mut Band) {
        for word in self.touched_words.iter_mut().enumerate().flat_map(|(at, bits)| take_bits(at, bits)) {
            for column in take_bits(word, &mut self.touched[word]) {
                band.columns.push(column as u32);
                band.values.push(std::mem::take(&mut self.sums[column]));
            }
        }
        band.ends.push(band.columns.len());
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

/// The finished cells of a run of rows.
#[derive(Default)]
struct Band {
    rows: Range<usize>,
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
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
        Self { bands: starts.map(|start| Band { rows: start..after(start), ..Band::default() }).collect(), height }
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
        let (mut places, mut next) = (vec![0; starts[self.height]], starts.clone());
        for (place, word) in occurrences {
            places[next[word.row()]] = place as u32;
            next[word.row()] += 1;
        }
        let cells = AtomicUsize::new(0);
        self.bands.par_iter_mut().try_for_each_init(
            || Row::new(width),
            |sums, band| {
                let old = std::mem::take(band);
                band.rows = old.rows.clone();
                let mut start = 0;
                for (at, row) in old.rows.clone().enumerate() {
                    let end = old.ends.get(at).copied().unwrap_or(0);
                    (start..end).for_each(|cell| sums.add(old.columns[cell], old.values[cell]));
                    start = end;
                    add_contexts(&places[starts[row]..starts[row + 1]], sums);
                    sums.drain_into(band);
                }
                band.columns.shrink_to_fit();
                band.values.shrink_to_fit();
                // Bands are small beside the table, so a table that will not fit is seen while there is still room.
                let cells = cells.fetch_add(band.columns.len(), Relaxed) + band.columns.len();
                memory::need(
                    cells * CELL,
                    "the table of counts",
                    "lower --max-words or --window, or raise --min-count",
                )?;
                job.advance((starts[old.rows.end] - starts[old.rows.start]) as u64)
            },
        )
    }

    pub fn finish(self, width: usize) -> Result<SparseRows> {
        let cells = self.bands.iter().map(|band| band.columns.len()).sum();
        let (mut starts, mut columns, mut values) = (vec![0], Vec::with_capacity(cells), Vec::with_capacity(cells));
        for band in self.bands {
            starts.extend((0..band.rows.len()).map(|at| (columns.len() + band.ends.get(at).unwrap_or(&0)) as u64));
            columns.extend(band.columns);
            values.extend(band.values);
        }
        SparseRows::from_parts(starts.into(), columns.into(), values.into(), width)
            .ok_or_else(|| Error::new("the counts do not form a table"))
    }
}
