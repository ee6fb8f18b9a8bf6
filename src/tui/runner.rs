//! Running queries off the thread that reads keys.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::events::{Event, JobEvent, TicketId};
use crate::error::{Error, Result};
use crate::job::{Job, Progress};
use crate::model::Vocabulary;
use crate::query::{Context, Outcome};
use crate::workspace::Workspace;

/// Where a run takes place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The worker for the query of the view in sight.
    Main,
    /// The worker for the detail of its selected row.
    Detail,
    /// A thread of its own, on the pool for long jobs.
    Long,
}

/// A run in progress. Dropping it cancels the run.
pub struct Ticket {
    pub id: TicketId,
    pub lane: Lane,
    pub progress: Option<Progress>,
    job: Job,
}

impl Ticket {
    /// Asks the run to stop, while still waiting to hear how it ended.
    pub fn cancel(&self) {
        self.job.cancel();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancel();
    }
}

type Work = Box<dyn FnOnce() + Send>;

/// Slows a run's frames to the speed at which they can be followed.
#[derive(Default)]
struct Pace {
    /// When the frame on screen has been there for long enough.
    next_frame: Mutex<Option<Instant>>,
}

impl Pace {
    /// Waits until the last frame has had its time, and gives the next one `time`.
    fn wait_for_next_frame(&self, time: Duration) {
        let mut next_frame = self.next_frame.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(due) = next_frame.filter(|_| !cfg!(test)) {
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        *next_frame = Some(Instant::now() + time);
    }
}

/// The workers.
pub struct Runner {
    events: Sender<Event>,
    main: Sender<Work>,
    detail: Sender<Work>,
    long: Vec<JoinHandle<()>>,
    issued: u64,
}

impl Runner {
    /// Starts the workers. They have a thread pool of their own, so that typing never queues behind a long job.
    pub fn new(events: Sender<Event>) -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok().map(Arc::new);
        let worker = || {
            let (sender, queue) = mpsc::channel::<Work>();
            let pool = pool.clone();
            thread::spawn(move || {
                for work in queue {
                    match &pool {
                        Some(pool) => pool.install(work),
                        None => work(),
                    }
                }
            });
            sender
        };
        Self { events, main: worker(), detail: worker(), long: Vec::new(), issued: 0 }
    }

    /// The way to the event loop, for a thread that is no run.
    pub fn events(&self) -> Sender<Event> {
        self.events.clone()
    }

    /// The id that the next run will have. Ids only rise.
    pub fn next_id(&self) -> TicketId {
        TicketId(self.issued + 1)
    }

    /// Starts a run on a snapshot of the workspace. If its ticket is dropped before its turn, it is skipped.
    pub fn start(
        &mut self,
        lane: Lane,
        workspace: &Workspace,
        force: bool,
        run: impl FnOnce(&Context) -> Result<Outcome> + Send + 'static,
    ) -> Ticket {
        self.issued += 1;
        let id = TicketId(self.issued);
        let events = self.events.clone();
        let tell = move |update| drop(events.send(Event::Job(id, update)));
        let tell_progress = tell.clone();
        let tell_partial = tell.clone();
        let job = Job::observed(move |progress| tell_progress(JobEvent::Progress(progress)));
        job.set_shows_coverage();
        let pace = Pace::default();
        let mut cx = Context::new(workspace.clone(), job.clone()).watched_by(move |answer, time| {
            pace.wait_for_next_frame(time);
            tell_partial(JobEvent::Partial(answer));
        });
        cx.force = force;
        let work = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| cx.job.check().and_then(|()| run(&cx))));
            tell(JobEvent::Done(outcome.unwrap_or_else(|panic| Err(internal_error(&*panic)))));
        };
        match lane {
            Lane::Main => drop(self.main.send(Box::new(work))),
            Lane::Detail => drop(self.detail.send(Box::new(work))),
            Lane::Long => {
                self.long.retain(|thread| !thread.is_finished());
                self.long.push(thread::spawn(|| {
                    // Keys come before training. Only on Linux is this the thread's own, and its children's.
                    #[cfg(target_os = "linux")]
                    let _ = rustix::process::nice(10);
                    work();
                }));
            }
        }
        Ticket { id, lane, progress: None, job }
    }

    /// Builds a vocabulary's indexes for searching and for variants, so that no keystroke waits for them.
    pub fn index(&self, words: Arc<Vocabulary>) {
        let events = self.events.clone();
        thread::spawn(move || {
            if !words.is_collection() {
                words.sketches();
            }
            words.find_folded("");
            events.send(Event::Indexed).ok();
        });
    }

    /// Gives cancelled long jobs a moment to remove their unfinished files.
    pub fn wind_down(self) {
        let deadline = Instant::now() + Duration::from_secs(1);
        while Instant::now() < deadline && !self.long.iter().all(JoinHandle::is_finished) {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

/// How the message of a caught panic begins.
pub const INTERNAL_ERROR: &str = "internal error";

fn internal_error(panic: &(dyn std::any::Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::new(format!("{INTERNAL_ERROR}: {}", message.unwrap_or("a job panicked"))).hint("this is a fault in firth")
}
