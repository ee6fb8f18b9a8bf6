//! Files that are mapped into memory, and noticing when another program writes over one.
//!
//! A map shows a file as it is now, so work on one is checked afterwards, and thrown away if the file has changed.

use std::fs::File;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use memmap2::Mmap;

use super::fault::Guard;
use crate::error::Result;
use crate::stamp::Stamp;

/// The maps of files that have names, and that other programs can therefore write to.
static WATCHED: Mutex<Vec<Weak<MappedFile>>> = Mutex::new(Vec::new());

/// A read-only map of a whole file.
pub(super) struct MappedFile {
    /// Declared before `map`, so that it is dropped while the addresses are still ours.
    watch: Option<Watch>,
    map: Mmap,
}

struct Watch {
    file: File,
    stamp: Stamp,
    guard: Guard,
    /// Whether the addresses now show a private copy of the file.
    is_detached: AtomicBool,
}

impl Watch {
    fn has_changed(&self) -> bool {
        if self.is_detached.load(SeqCst) {
            return false;
        }
        let Ok(metadata) = self.file.metadata() else { return true };
        let now = Stamp::new(self.stamp.path(), &metadata);
        // A file that was renamed, deleted or replaced by another is still whole behind its map.
        let is_in_place = || Stamp::of(now.path()).is_some_and(|named| named.is_same_file(&now));
        self.guard.has_faulted() || !now.is_same_version(&self.stamp) || (now != self.stamp && is_in_place())
    }
}

#[expect(unsafe_code)]
impl MappedFile {
    /// Maps a temporary file that has no name.
    pub fn nameless(file: &File) -> io::Result<Arc<Self>> {
        // SAFETY: the map is read-only, and no other program can open the file.
        Ok(Arc::new(Self { watch: None, map: unsafe { Mmap::map(file) }? }))
    }

    /// Maps the file that was opened at `path`, and watches it.
    pub fn watched(file: File, path: &Path) -> io::Result<Arc<Self>> {
        let stamp = Stamp::new(path, &file.metadata()?);
        // SAFETY: another program can change these bytes, which no map can prevent. They are only read as plain
        // numbers with checked indexes, the guard keeps every address readable, and `checked` discards the result.
        let map = unsafe { Mmap::map(&file) }?;
        let watch = Watch { file, stamp, guard: Guard::over(&map)?, is_detached: false.into() };
        let mapped = Arc::new(Self { watch: Some(watch), map });
        let mut all = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&mapped));
        Ok(mapped)
    }

    /// Lets the system take back the memory behind some of the bytes.
    #[cfg(unix)]
    pub fn release(&self, start: usize, length: usize) {
        // SAFETY: the map is shared and read-only, so touching these pages again reads the same bytes.
        let _ = unsafe { self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) };
    }

    /// Puts a nameless copy of the file at the same addresses.
    #[cfg(unix)]
    fn detach(&self) -> Result<()> {
        use std::io::Write;
        use std::os::fd::AsRawFd;

        let Some(watch) = self.watch.as_ref().filter(|watch| !watch.is_detached.load(SeqCst)) else { return Ok(()) };
        let mut copy = tempfile::tempfile()?;
        let written = copy.write_all(&self.map);
        if watch.has_changed() {
            return Err(watch.stamp.changed());
        }
        written?;
        let address = self.map.as_ptr().cast_mut().cast();
        let flags = libc::MAP_SHARED | libc::MAP_FIXED;
        // SAFETY: this replaces our own map in one step, with one of the same length and the same bytes.
        let placed = unsafe { libc::mmap(address, self.map.len(), libc::PROT_READ, flags, copy.as_raw_fd(), 0) };
        if placed == libc::MAP_FAILED {
            return Err(io::Error::last_os_error().into());
        }
        watch.is_detached.store(true, SeqCst);
        Ok(())
    }

    /// Windows refuses to replace or shorten a file that is mapped.
    #[cfg(not(unix))]
    fn detach(&self) -> Result<()> {
        Ok(())
    }

    fn is_among(&self, files: &[Stamp]) -> bool {
        self.watch.as_ref().is_some_and(|watch| files.contains(&watch.stamp))
    }

    /// The file as it was mapped, if it is no longer so.
    fn changed(&self) -> Option<&Stamp> {
        self.watch.as_ref().filter(|watch| watch.has_changed()).map(|watch| &watch.stamp)
    }
}

impl AsRef<[u8]> for MappedFile {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

fn watched() -> Vec<Arc<MappedFile>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(Weak::upgrade).collect()
}

/// Whether any file has changed under its map, which would explain a panic.
pub fn any_file_changed() -> bool {
    watched().iter().any(|map| map.changed().is_some())
}

/// Fails if one of these files has changed under its map. One that was copied into memory cannot.
pub fn check_unchanged(files: &[Stamp]) -> Result<()> {
    let changed = watched().iter().find_map(|map| map.changed().filter(|_| map.is_among(files)).map(Stamp::changed));
    changed.map_or(Ok(()), Err)
}

/// Makes the maps of these files proof against any later change, by copying the files to the temporary folder.
pub fn detach(files: &[Stamp]) -> Result<()> {
    watched().iter().filter(|map| map.is_among(files)).try_for_each(|map| map.detach())
}

/// Does work that reads mapped files, and then a check. A failed check outranks the work's answer, error or panic,
/// since bytes that change can cause any of them.
pub fn checked<T>(work: impl FnOnce() -> Result<T>, check: impl FnOnce() -> Result<()>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    check()?;
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;

    use super::*;

    const SIZE: usize = 1 << 18;

    fn mapped(path: &Path) -> (Arc<MappedFile>, [Stamp; 1]) {
        fs::write(path, [7; SIZE]).unwrap();
        (MappedFile::watched(File::open(path).unwrap(), path).unwrap(), [Stamp::of(path).unwrap()])
    }

    #[test]
    fn a_file_cut_short_under_a_reader_gives_an_error_and_no_crash() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let (file, stamps) = mapped(&path);
        let read = || {
            fs::write(&path, "short")?;
            assert_eq!(std::hint::black_box(&file.map)[SIZE - 1], 7, "this panics, as a bad index would");
            Ok(())
        };
        assert!(checked(read, || check_unchanged(&stamps)).unwrap_err().to_string().contains("has changed"));
    }

    #[test]
    fn a_file_that_was_replaced_or_detached_keeps_its_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["a", "b"].map(|name| folder.path().join(name));
        let (replaced, replaced_stamps) = mapped(&first);
        let (detached, detached_stamps) = mapped(&second);
        detach(&detached_stamps).unwrap();
        fs::write(&second, "short").unwrap();
        fs::rename(&second, &first).unwrap();
        assert!(replaced.map[..] == [7; SIZE] && detached.map[..] == [7; SIZE]);
        assert_eq!(check_unchanged(&[replaced_stamps, detached_stamps].concat()), Ok(()));
    }
}
