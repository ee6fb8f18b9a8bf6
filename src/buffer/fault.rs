//! Surviving SIGBUS, which a program gets when it reads a map past the end of a file that has been shortened.
//!
//! The handler puts zeros in the place of the whole map and marks it, and the read goes on.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// The most maps that are guarded at once. The table is fixed because a signal handler can take no lock.
const MOST_MAPS: usize = 4096;

static SLOTS: [Slot; MOST_MAPS] = [const { Slot::free() }; MOST_MAPS];

struct Slot {
    /// The map's address, or 0 if the slot is free.
    start: AtomicUsize,
    /// Set after `start` and cleared before it.
    length: AtomicUsize,
    has_faulted: AtomicBool,
}

impl Slot {
    const fn free() -> Self {
        Self { start: AtomicUsize::new(0), length: AtomicUsize::new(0), has_faulted: AtomicBool::new(false) }
    }
}

/// Keeps a map readable whatever happens to its file. It must be dropped before the map is.
pub(super) struct Guard(&'static Slot);

impl Guard {
    pub fn over(map: &memmap2::Mmap) -> io::Result<Self> {
        #[cfg(unix)]
        handler::install();
        let take = |slot: &&Slot| slot.start.compare_exchange(0, map.as_ptr().addr(), SeqCst, SeqCst).is_ok();
        let slot = SLOTS.iter().find(take);
        let slot = slot.ok_or_else(|| io::Error::other(format!("{MOST_MAPS} large files are open already")))?;
        slot.has_faulted.store(false, SeqCst);
        slot.length.store(map.len(), SeqCst);
        Ok(Self(slot))
    }

    /// Whether the map has been replaced by zeros.
    pub fn has_faulted(&self) -> bool {
        self.0.has_faulted.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.length.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

#[cfg(unix)]
#[expect(unsafe_code)]
mod handler {
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use libc::{c_int, c_void, siginfo_t};

    use super::{SLOTS, SeqCst};

    /// What SIGBUS did before, and still does for any other address.
    static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

    pub fn install() {
        // SAFETY: zeros are a valid `sigaction`, and the handler uses only atomics and plain system calls.
        PREVIOUS.get_or_init(|| unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            let mut previous = mem::zeroed();
            action.sa_sigaction = on_fault as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        });
    }

    extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
        // SAFETY: with SA_SIGINFO the system passes a valid record.
        let address = unsafe { (*info).si_addr() }.addr();
        if !cover_with_zeros(address)
            && let Some(previous) = PREVIOUS.get()
        {
            // SAFETY: the action is one that the system gave. The read is tried again on return, and meets it.
            unsafe { libc::sigaction(signal, previous, ptr::null_mut()) };
        }
    }

    /// Replaces the guarded map that holds an address, if there is one.
    fn cover_with_zeros(address: usize) -> bool {
        SLOTS.iter().any(|slot| {
            let start = slot.start.load(SeqCst);
            let length = slot.length.load(SeqCst);
            // The slot may have passed to another map between the two loads.
            if address.wrapping_sub(start) >= length || slot.start.load(SeqCst) != start {
                return false;
            }
            slot.has_faulted.store(true, SeqCst);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
            // SAFETY: the range is exactly a map of ours, which the interrupted read keeps alive.
            unsafe { libc::mmap(start as *mut c_void, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
        })
    }
}
