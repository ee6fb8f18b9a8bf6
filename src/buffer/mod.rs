//! Arrays that are either owned or borrowed in place from a mapped file or the binary.

mod checksum;
mod fault;
mod mapped;
mod spool;

use std::fs::File;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::MmapMut;
use rayon::prelude::*;

pub use self::checksum::{Checksum, crc32, crc32_releasing};
use self::mapped::MappedFile;
pub use self::mapped::{any_file_changed, check_unchanged, checked, detach};
pub use self::spool::Spool;

/// The largest file that is copied into memory, where no other program can change it. That takes a few milliseconds.
const COPIED: usize = 8 << 20;

/// Immutable bytes that are cheap to clone and to slice.
#[derive(Clone)]
pub struct Bytes {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
    /// The owner again, if it is a mapped file.
    file: Option<Arc<MappedFile>>,
    /// A checksum that is still to be tested, and is told of every read.
    checksum: Option<Arc<Checksum>>,
}

impl Bytes {
    /// Takes over anything that holds bytes, such as a `Vec<u8>` or a `&'static [u8]`.
    pub fn new(owner: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { range: 0..owner.as_ref().len(), owner: Arc::new(owner), file: None, checksum: None }
    }

    /// The content of a file: a copy if it is small, or else a map, which [`check_unchanged`] watches.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        match usize::try_from(file.metadata()?.len()) {
            Ok(size) if size <= COPIED => {
                // Pages are aligned for any kind of number.
                let mut pages = Pages::<u8>::default();
                file.read_exact(pages.grow(size)?)?;
                Ok(pages.into())
            }
            _ => MappedFile::watched(file, path).map(Self::mapped),
        }
    }

    /// Maps a temporary file that has no name.
    pub fn map(file: &File) -> io::Result<Self> {
        MappedFile::nameless(file).map(Self::mapped)
    }

    fn mapped(file: Arc<MappedFile>) -> Self {
        Self { range: 0..(*file).as_ref().len(), owner: file.clone(), file: Some(file), checksum: None }
    }

    /// These bytes, with a checksum that falls due once much of them has been read.
    pub fn with_checksum(self, expected: u32) -> (Self, Arc<Checksum>) {
        let checksum = Arc::new(Checksum::new(self.clone(), expected));
        (Self { checksum: Some(checksum.clone()), ..self }, checksum)
    }

    /// Says that a part of a mapped file has been copied, so that it no longer counts as this program's memory.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        if let (Some(file), Some(part)) = (&self.file, self.uncounted().get(range.clone())) {
            file.release(self.range.start + range.start, part.len());
        }
    }

    /// A part of these bytes, or `None` if the range is not inside them.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.uncounted().get(range.clone())?;
        let start = self.range.start;
        Some(Self { range: start + range.start..start + range.end, ..self.clone() })
    }

    /// The number of bytes.
    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// The same as indexing, except that only this part counts as read, and not the whole.
    pub fn part(&self, range: Range<usize>) -> &[u8] {
        if let Some(checksum) = &self.checksum {
            checksum.count_read(range.len());
        }
        &self.uncounted()[range]
    }

    fn uncounted(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.part(0..self.len())
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// An immutable array of plain numbers.
#[derive(Clone)]
pub struct Buffer<T: Pod>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Owned(Arc<Vec<T>>),
    /// Of the right alignment and length for `T`.
    Borrowed(Bytes),
}

impl<T: Pod> Buffer<T> {
    /// Reads bytes as numbers: in place if they are aligned, else from a copy. `None` if some are left over.
    pub fn from_bytes(bytes: Bytes) -> Option<Self> {
        if bytemuck::try_cast_slice::<u8, T>(bytes.uncounted()).is_ok() {
            return Some(Self(Storage::Borrowed(bytes)));
        }
        bytes.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(&bytes).into())
    }

    /// How many numbers there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::Owned(values) => values.len(),
            Storage::Borrowed(bytes) => bytes.len() / size_of::<T>(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The same as indexing, except that only this part counts as read towards a [`Checksum`], and not the whole.
    pub fn part(&self, range: Range<usize>) -> &[T] {
        match &self.0 {
            Storage::Owned(values) => &values[range],
            Storage::Borrowed(bytes) => {
                bytemuck::cast_slice(bytes.part(range.start * size_of::<T>()..range.end * size_of::<T>()))
            }
        }
    }

    /// The numbers as bytes, for writing.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    /// The same without a borrow, and still knowing the file that they are mapped from.
    pub fn to_bytes(&self) -> Bytes
    where
        T: Send + Sync,
    {
        struct Raw<T>(Arc<Vec<T>>);
        impl<T: Pod> AsRef<[u8]> for Raw<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }
        match &self.0 {
            Storage::Owned(values) => Bytes::new(Raw(values.clone())),
            Storage::Borrowed(bytes) => bytes.clone(),
        }
    }
}

// Files hold little-endian numbers, and buffers use them where they lie.
const _: () = assert!(cfg!(target_endian = "little"), "firth needs a little-endian machine");

impl<T: Pod> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Storage::Owned(Arc::new(values)))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Owned(values) => values,
            Storage::Borrowed(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

/// The size of a huge page.
const HUGE: usize = 2 << 20;

/// How much of a growing array is made ready at a time.
const AHEAD: usize = 8 * HUGE;

/// A large array that is being filled. On Linux it grows without being copied, and in huge pages, which fill
/// several times as fast as a `Vec`'s.
pub struct Pages<T> {
    map: Option<MmapMut>,
    used: usize,
    item: PhantomData<T>,
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self { map: None, used: 0, item: PhantomData }
    }
}

impl<T: Pod> Pages<T> {
    /// So many zeros, which take no memory until they are overwritten.
    pub fn untouched(count: usize) -> io::Result<Self> {
        let used = count.saturating_mul(size_of::<T>());
        let mut map = MmapMut::map_anon(4096)?;
        enlarge(&mut map, used.clamp(1, isize::MAX as usize).next_multiple_of(HUGE))?;
        Ok(Self { map: Some(map), used, item: PhantomData })
    }

    /// The items so far.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.map.as_mut().map_or(&mut [], |map| bytemuck::cast_slice_mut(&mut map[..self.used]))
    }

    /// Keeps only the first items.
    pub fn truncate(&mut self, count: usize) {
        self.used = self.used.min(count.saturating_mul(size_of::<T>()));
    }

    /// Adds some zeros, and lends them to be overwritten.
    pub fn grow(&mut self, count: usize) -> io::Result<&mut [T]> {
        let end = count.saturating_mul(size_of::<T>()).saturating_add(self.used);
        let map = match &mut self.map {
            Some(map) => map,
            none => none.insert(MmapMut::map_anon(4096)?),
        };
        if end > map.len() {
            enlarge(map, end.saturating_add(end / 2).min(isize::MAX as usize).next_multiple_of(HUGE))?;
        }
        // The system clears each page at its first use, which can take longer than filling it: share that work out.
        let ahead = self.used.next_multiple_of(AHEAD).max(AHEAD)..end.next_multiple_of(AHEAD).min(map.len());
        if let Some(fresh @ [_, ..]) = map.get_mut(ahead) {
            fresh.par_chunks_mut(HUGE).for_each(|pages| pages.iter_mut().step_by(4096).for_each(|byte| *byte = 0));
        }
        let start = std::mem::replace(&mut self.used, end);
        Ok(bytemuck::cast_slice_mut(&mut map[start..end]))
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn enlarge(map: &mut MmapMut, size: usize) -> io::Result<()> {
    // SAFETY: the map is anonymous, so there is no file whose end it could pass.
    unsafe { map.remap(size, memmap2::RemapOptions::new().may_move(true)) }?;
    if size > 8 << 20 {
        let _ = map.advise(memmap2::Advice::HugePage);
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn enlarge(map: &mut MmapMut, size: usize) -> io::Result<()> {
    let old = std::mem::replace(map, MmapMut::map_anon(size)?);
    map[..old.len()].copy_from_slice(&old);
    Ok(())
}

impl<T> From<Pages<T>> for Bytes {
    fn from(pages: Pages<T>) -> Self {
        pages.map.map_or_else(|| Self::new([0; 0]), |map| Self { range: 0..pages.used, ..Self::new(map) })
    }
}

impl<T: Pod> From<Pages<T>> for Buffer<T> {
    fn from(pages: Pages<T>) -> Self {
        if pages.used == 0 { Vec::new().into() } else { Self(Storage::Borrowed(pages.into())) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_at_any_alignment() {
        for offset in 0..4 {
            let bytes = Bytes::new([vec![0; offset], 1.5f32.to_le_bytes().into()].concat());
            let numbers = Buffer::<f32>::from_bytes(bytes.slice(offset..offset + 4).unwrap()).unwrap();
            assert_eq!(*numbers, [1.5]);
        }
    }

    #[test]
    fn pages_keep_their_content_as_they_grow() {
        let mut pages = Pages::<u32>::default();
        for value in 0..5 {
            pages.grow(1 << 20).unwrap()[7] = value;
        }
        let all = Buffer::from(pages);
        assert_eq!((all.len(), all[7 + (1 << 20)], all.iter().sum::<u32>()), (5 << 20, 1, 10));
    }

    #[test]
    fn ragged_and_outlying_ranges_are_refused() {
        let bytes = Bytes::new(vec![0u8; 6]);
        assert!(bytes.slice(2..7).is_none());
        assert!(Buffer::<f32>::from_bytes(bytes).is_none());
    }
}
