//! Standard error: progress, notes and errors. And standard output's one quirk, the closed pipe.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::error::{At, Error, ErrorKind, Result};
use crate::job::Job;
use crate::text;

/// The steps in a full progress bar.
const STEPS: u64 = 1000;
/// How long a job has to stop by itself after Ctrl-C.
const GRACE: Duration = Duration::from_secs(3);

/// Writes to standard error, with a progress bar if that is a terminal. Failing to write there is not an error.
pub struct Console {
    bar: ProgressBar,
}

impl Default for Console {
    fn default() -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {bar:20} {wide_msg}").unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
        Self { bar: bar.with_style(style.progress_chars("━─")) }
    }
}

impl Console {
    /// A job whose progress is shown.
    pub fn job(&self) -> Job {
        let bar = self.bar.clone();
        Job::observed(move |progress| {
            bar.set_prefix(text::truncate(&text::escape(&progress.stage), 30).into_owned());
            bar.set_message(text::escape(&progress.detail()).into_owned());
            bar.set_position((progress.fraction().unwrap_or(0.0) * STEPS as f64) as u64);
        })
    }

    /// Takes the progress bar away, before anything else is printed.
    pub fn clear(&self) {
        if self.has_begun() {
            self.bar.finish_and_clear();
        }
    }

    fn has_begun(&self) -> bool {
        !self.bar.prefix().is_empty()
    }

    /// Prints notes.
    pub fn note(&self, notes: &[String]) {
        for note in notes {
            let write = || writeln!(io::stderr(), "note: {}", text::escape(note));
            // Suspending ends by drawing the bar, even one that has had no progress to show.
            let _ = if self.has_begun() { self.bar.suspend(write) } else { write() };
        }
    }

    /// Prints an error, and gives its exit status.
    pub fn fail(&self, error: &Error) -> u8 {
        self.clear();
        let _ = writeln!(io::stderr(), "firth: {error}");
        super::status_of(error)
    }
}

/// Makes Ctrl-C and a polite kill cancel a job, so that it removes its unfinished files on the way out.
pub fn cancel_on_signal(job: &Job) -> Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let job = job.clone();
    std::thread::spawn(move || {
        if signals.forever().next().is_some() {
            job.cancel();
            std::thread::sleep(GRACE);
            std::process::exit(super::status_of(&Error::of_kind(ErrorKind::Cancelled, "")).into());
        }
    });
    Ok(())
}

/// Whether output may go on. A reader that has closed the pipe has all that it wanted, which is no error.
pub fn is_open(written: io::Result<()>) -> Result<bool> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).at("standard output"),
    }
}

/// Writes to standard output, and gives the exit status for success.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<u8> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    is_open(write(&mut out).and_then(|()| out.flush())).map(|_| 0)
}
