//! Everything that can wake the explorer, and the threads that watch for it.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;

use crate::error::Result;
use crate::job::Progress;
use crate::query::{Answer, Outcome};
use crate::workspace::Arrival;

/// The exit status after a hang-up: 128 and the number of SIGHUP.
const HUNG_UP: u8 = 129;

/// Held while something is being done that a signal must not cut short.
static LAST_WORK: Mutex<()> = Mutex::new(());

/// Tells one run from another, so that a stale answer finds no ticket and is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TicketId(pub(super) u64);

/// News of a run.
pub enum JobEvent {
    /// How far it has come.
    Progress(Progress),
    /// Its answer so far.
    Partial(Arc<dyn Answer>),
    /// Its end.
    Done(Result<Outcome>),
}

/// Something that has happened.
pub enum Event {
    /// A key, a paste, the mouse or a resize.
    Terminal(crossterm::event::Event),
    /// News of a job.
    Job(TicketId, JobEvent),
    /// News of a run that is being followed.
    Followed(Arrival),
    /// The process must end now, with this status.
    Terminate(u8),
    /// The process is asked to stop until it is continued.
    Suspend,
    /// The process goes on after a stop, with the terminal in an unknown state.
    Continued,
    /// A model's variant spellings have been indexed, so more words may be known.
    Indexed,
    /// The app's deadline has passed.
    Timeout,
}

/// Starts the threads that read the terminal and notice its end. They are never joined: after a hang-up,
/// crossterm's reader does not return (<https://github.com/crossterm-rs/crossterm/issues/793>).
pub fn watch_terminal(sender: Sender<Event>) {
    #[cfg(unix)]
    watch_for_hang_up(sender.clone());
    thread::spawn(move || {
        while let Ok(event) = crossterm::event::read() {
            if sender.send(Event::Terminal(event)).is_err() {
                return;
            }
        }
        sender.send(Event::Terminate(HUNG_UP)).ok();
    });
}

/// SIGHUP does not always come. Polling for no events sleeps until the terminal hangs up.
#[cfg(unix)]
fn watch_for_hang_up(sender: Sender<Event>) {
    use rustix::event::{PollFd, PollFlags, poll};
    thread::spawn(move || {
        let out = std::io::stdout();
        let mut watched = [PollFd::new(&out, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
            sender.send(Event::Terminate(HUNG_UP)).ok();
        }
    });
}

/// Does some work to its end, even if a signal has asked for the process to end.
pub fn despite_signals<T>(work: impl FnOnce() -> T) -> T {
    let _working = LAST_WORK.lock();
    work()
}

/// Starts the thread that turns signals into events.
#[cfg(unix)]
pub fn watch_signals(sender: Sender<Event>) -> Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    /// How long the main thread has to end the process, should it be stuck writing to a stalled link.
    const GRACE: std::time::Duration = std::time::Duration::from_millis(1500);
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => sender.send(Event::Suspend).ok(),
                SIGCONT => sender.send(Event::Continued).ok(),
                fatal => {
                    sender.send(Event::Terminate(128 + fatal as u8)).ok();
                    thread::sleep(GRACE);
                    despite_signals(|| signal_hook::low_level::exit(128 + fatal))
                }
            };
        }
    });
    Ok(())
}

/// Other systems have no such signals.
#[cfg(not(unix))]
pub fn watch_signals(_: Sender<Event>) -> Result<()> {
    Ok(())
}
