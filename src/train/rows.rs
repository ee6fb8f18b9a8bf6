//! A matrix of weights, laid out for SIMD.

use std::cell::Cell;

use bytemuck::Pod;
use fastrand::Rng;
use memmap2::MmapMut;

use crate::buffer::Bytes;
use crate::error::Result;
use crate::memory;
use crate::model::Vectors;

/// The numbers in a cache line, which is also the widest SIMD register.
pub(super) const LINE: usize = 16;

/// A row as SIMD registers. They are cells because one step can meet a row twice: a word may repeat in its window.
pub(super) type Row<'a, V> = &'a [Cell<V>];

/// How many rows ahead of their use rows are prefetched.
pub(super) const AHEAD: usize = 4;

/// Asks for a row to be brought into the cache, on the processors for which that can be asked.
#[inline(always)]
pub(super) fn prefetch<T>(row: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for line in row.chunks(LINE * size_of::<f32>() / size_of::<T>()) {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.as_ptr().cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = row;
}

/// Rows of f32, each padded with zeros to whole cache lines. Rows that are never touched take no memory.
pub(super) struct Rows {
    map: MmapMut,
    rows: usize,
    dimensions: usize,
    stride: usize,
}

impl Rows {
    /// Fails, with `advice`, if there is no room for so many rows.
    pub fn need_room(rows: usize, dimensions: usize, advice: &str) -> Result<()> {
        memory::need(rows.saturating_mul(4 * dimensions.next_multiple_of(LINE)), "training these vectors", advice)
    }

    pub fn zeros(rows: usize, dimensions: usize) -> Result<Self> {
        let stride = dimensions.next_multiple_of(LINE);
        let map = MmapMut::map_anon(rows.saturating_mul(4 * stride))?;
        // Rows are visited at random, so small pages would miss the TLB at almost every one. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, rows, dimensions, stride })
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// How many numbers a row has, with its padding.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Every row with its padding, end to end.
    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.map)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.map)
    }

    /// A row, without its padding.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.stride..][..self.dimensions]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let Self { stride, dimensions, .. } = *self;
        &mut self.values_mut()[row * stride..][..dimensions]
    }

    /// The rows as registers of type `V`, to be read.
    #[inline(always)]
    pub fn registers<V: Pod>(&self) -> Registers<'_, V> {
        let (stride, width) = self.shape_in::<V>();
        Registers { all: bytemuck::cast_slice(&self.map), stride, width }
    }

    /// The rows as registers of type `V`, to be trained.
    #[inline(always)]
    pub fn cells<V: Pod>(&mut self) -> Registers<'_, Cell<V>> {
        let (stride, width) = self.shape_in::<V>();
        let all: &mut [V] = bytemuck::cast_slice_mut(&mut self.map);
        Registers { all: Cell::from_mut(all).as_slice_of_cells(), stride, width }
    }

    /// How many registers lie between rows, and how many hold a row's numbers.
    #[inline(always)]
    fn shape_in<V>(&self) -> (usize, usize) {
        let lanes = size_of::<V>() / size_of::<f32>();
        (self.stride / lanes, self.dimensions.div_ceil(lanes))
    }

    /// Sets a row at random, between −`bound` and `bound`.
    pub fn scatter(&mut self, row: usize, bound: f32, random: &mut Rng) {
        self.row_mut(row).fill_with(|| (2.0 * random.f32() - 1.0) * bound);
    }

    pub fn to_vectors(&self) -> Vectors {
        let mut values = Vec::with_capacity(self.rows * self.dimensions);
        for row in 0..self.rows {
            values.extend_from_slice(self.row(row));
        }
        Vectors::new(values, self.dimensions)
    }

    /// The rows from `first` on, without their padding. They are moved up in place, not copied.
    pub fn into_bytes(self, first: usize) -> Option<Bytes> {
        let Self { mut map, rows, dimensions, stride } = self;
        for row in first..rows {
            map.copy_within(4 * row * stride..4 * (row * stride + dimensions), 4 * (row - first) * dimensions);
        }
        Bytes::new(map).slice(0..4 * (rows - first) * dimensions)
    }
}

/// A view of [`Rows`] in which a row is a slice of SIMD registers.
pub(super) struct Registers<'a, T> {
    all: &'a [T],
    stride: usize,
    width: usize,
}

impl<'a, T> Registers<'a, T> {
    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [T] {
        &self.all[row * self.stride..][..self.width]
    }

    pub fn len(&self) -> usize {
        self.all.len() / self.stride
    }

    /// How many registers a row has.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }
}
