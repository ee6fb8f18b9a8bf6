//! A matrix that many threads update at once, without locks (Hogwild: Recht et al. 2011).
#![expect(unsafe_code)]

use std::cell::Cell;

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::buffer::Bytes;
use crate::error::Result;
use crate::memory;
use crate::model::Vectors;

/// The numbers in a cache line, which is also the widest SIMD register.
pub(super) const LINE: usize = 16;

/// A row, as numbers or as SIMD registers of them. Rows may alias: a word can be drawn twice in one step.
pub(super) type Row<'a, V> = &'a [Cell<V>];

/// Rows of f32, each padded with zeros to whole cache lines.
///
/// Threads read and write rows with no synchronisation, so one may see half of another's update, or overwrite it.
/// Descent tolerates that, and there is no atomic SIMD access to do it with. Formally that is a data race, as it is
/// in word2vec's C, and it is confined to this type: rows are reached only through `Cell` and never by `&mut`; every
/// bit pattern is a valid `f32`; and no value from here is ever used as an index or a length. One thread has no race.
pub(super) struct SharedRows {
    map: MmapMut,
    start: *mut f32,
    rows: usize,
    /// How many numbers of a row are in use, and how many there are.
    used: usize,
    stride: usize,
}

// SAFETY: `start` points into `map`, which this owns and which does not move with it.
unsafe impl Send for SharedRows {}
// SAFETY: the races that sharing allows are those that the type's documentation accepts.
unsafe impl Sync for SharedRows {}

impl SharedRows {
    /// Fails, with `advice`, if there is no room for some rows of `width` numbers.
    pub fn need_room(rows: usize, width: usize, advice: &str) -> Result<()> {
        memory::need(rows.saturating_mul(4 * width.next_multiple_of(LINE)), "training these vectors", advice)
    }

    /// Rows of at least `width` zeros.
    pub fn zeros(rows: usize, width: usize) -> Result<Self> {
        let stride = width.next_multiple_of(LINE);
        let mut map = MmapMut::map_anon(rows.saturating_mul(4 * stride))?;
        // Rows are visited at random, so small pages would miss the TLB at almost every one. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { start: map.as_mut_ptr().cast(), map, rows, used: width, stride })
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    /// How many `V`s hold a row's numbers.
    #[inline(always)]
    pub fn width<V>(&self) -> usize {
        self.used.div_ceil(size_of::<V>() / 4)
    }

    /// A row, with padding to fill its last `V`, which is `f32` or a register of them.
    #[inline(always)]
    pub fn row<V: Pod>(&self, row: usize) -> Row<'_, V> {
        assert!(row < self.rows && (4 * LINE).is_multiple_of(size_of::<V>()));
        // SAFETY: the row lies inside the map, which outlives the borrow. It starts on a cache line and is whole lines
        // long, so it is aligned for `V` and holds `width` of them. `Cell<V>` has the layout of `V`, which is `Pod`.
        unsafe { std::slice::from_raw_parts(self.start.add(row * self.stride).cast(), self.width::<V>()) }
    }

    /// Asks for a row to be brought into the cache, some steps before it is needed. It is fetched for writing, or
    /// the store would have to wait for other cores to give up their copies.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        for line in self.row::<[f32; LINE]>(row) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a prefetch neither faults nor changes anything, and processors without this one ignore it.
            unsafe {
                std::arch::asm!("prefetchw [{}]", in(reg) line.as_ptr(), options(nostack, readonly, preserves_flags));
            }
            #[cfg(not(target_arch = "x86_64"))]
            std::hint::black_box(line.get()[0]);
        }
    }

    /// Sets the first `width` numbers of a row at random, between −`bound` and `bound`.
    pub fn scatter(&self, row: usize, width: usize, bound: f32, random: &mut fastrand::Rng) {
        self.row(row)[..width].iter().for_each(|value| value.set((2.0 * random.f32() - 1.0) * bound));
    }

    /// A copy of the first `width` numbers of each row.
    pub fn to_vectors(&self, width: usize) -> Vectors {
        let mut values = Vec::with_capacity(self.rows * width);
        (0..self.rows).for_each(|row| values.extend(self.row::<f32>(row)[..width].iter().map(Cell::get)));
        Vectors::new(values, width)
    }

    /// The first `width` numbers of each row from `first` on, end to end. They are moved up in place, not copied.
    pub fn into_bytes(self, first: usize, width: usize) -> Option<Bytes> {
        let Self { mut map, rows, stride, .. } = self;
        for row in first..rows {
            map.copy_within(4 * row * stride..4 * (row * stride + width), 4 * (row - first) * width);
        }
        Bytes::new(map).slice(0..4 * (rows - first) * width)
    }
}
