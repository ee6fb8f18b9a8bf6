//! Refusing a job that cannot fit, before the system ends it with no word of why.

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::error::{Error, ErrorKind, Result};
use crate::text;

/// Needs below this are not worth asking the system about.
const SLIGHT: usize = 16 << 20;

/// Fails unless `bytes` more can be had. `what` needs them, and `advice` names the settings that would shrink it.
pub fn need(bytes: usize, what: &str, advice: &str) -> Result<()> {
    // Reserving touches no page, and finds a limit on address space, such as `ulimit -v` sets.
    let fits = || {
        available().is_none_or(|free| bytes as u64 <= free)
            && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
    };
    if bytes < SLIGHT || fits() {
        return Ok(());
    }
    let size = text::size(bytes as u64);
    Err(Error::of_kind(ErrorKind::OutOfMemory, format!("not enough memory: {what} needs at least {size} more"))
        .hint(advice))
}

/// The memory that is free for use, on the machine and in the container or batch job, if the system tells.
fn available() -> Option<u64> {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let mut system = System::new_with_specifics(ram).ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let limits = system.process(pid).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    let machine = Some(system.available_memory()).filter(|&known| known > 0);
    let container = limits.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    machine.into_iter().chain(container).min()
}
