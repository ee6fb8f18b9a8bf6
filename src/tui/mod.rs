//! The explorer: the terminal, the event loop, and the panes.

mod app;
mod asides;
mod clipboard;
mod events;
mod explanation;
mod field_error;
mod filter;
mod host;
mod keys;
mod look;
mod marks;
mod panes;
mod query_state;
mod remembered;
mod runner;
mod screen;
mod session;
mod terminal;
#[cfg(test)]
mod testing;
mod view;
mod widgets;

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use app::check_lesson;
use app::{App, TerminalRequest};
use events::Event;
use look::Look;
pub use look::LookArgs;
use remembered::{Resumed, Store};
use terminal::Terminal;

use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::query::line::CommandLine;
use crate::workspace::{Follower, ModelSpec};

/// How long a frame waits for an answer that is on its way, so that a quick one costs no second frame.
const FRAME_PATIENCE: Duration = Duration::from_millis(5);

/// What the explorer starts on.
#[derive(Default)]
pub struct Launch {
    /// The models to open; with none, the samples.
    pub models: Vec<ModelSpec>,
    /// How to read them.
    pub reading: ReadOptions,
    /// The columns of a collection to show in the lists.
    pub fields: Vec<String>,
    /// A run whose checkpoints are opened after them, as they come.
    pub follower: Option<Follower>,
    /// A command to run once they are open.
    pub line: Option<CommandLine>,
    /// Where the history is kept, if it is.
    pub store: Option<Store>,
    /// An earlier run to bring back, in place of the models.
    pub resumed: Option<Resumed>,
}

/// Runs the explorer until it is left, and gives the exit status. With `resume` it starts as an earlier run was left.
pub fn run(mut launch: Launch, look: &LookArgs, resume: bool) -> Result<u8> {
    let look = Look::new(look, |name| std::env::var(name).ok())?;
    launch.store = Store::usual().filter(|_| look.remember);
    if resume {
        let is_off = || Error::new("--resume needs the explorer's memory, which is off").hint("add --remember on");
        launch.resumed = Some(launch.store.as_ref().ok_or_else(is_off)?.resume()?);
    }
    let (sender, events) = mpsc::channel();
    events::watch_signals(sender.clone())?;
    let mut terminal = Terminal::take_over(&look)?;
    events::watch_terminal(sender.clone());
    let mut app = App::new(launch, look, sender);
    let status = event_loop(&mut app, &mut terminal, &events);
    let remembered = events::despite_signals(|| app.remember(!matches!(status, Ok(0))));
    drop(terminal);
    app.shut_down();
    if let Err(error) = remembered {
        // The terminal may be gone.
        writeln!(io::stderr(), "note: this run is not remembered: {}", error.headline()).ok();
    }
    status
}

/// Does some work, or gives `None` if it panics while a mapped file has changed, which can put an index out of range.
fn unless_a_file_changed<T>(work: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(done) => Some(done),
        Err(_) if crate::buffer::any_file_changed() => None,
        Err(panic) => panic::resume_unwind(panic),
    }
}

/// Draws, waits for something to happen, takes all that has happened, and draws again. Idle, it only waits.
fn event_loop(app: &mut App, terminal: &mut Terminal, events: &Receiver<Event>) -> Result<u8> {
    loop {
        for request in app.take_terminal_requests() {
            match request {
                TerminalRequest::Exit(status) => return Ok(status),
                TerminalRequest::Suspend => terminal.suspend()?,
                TerminalRequest::Repaint => terminal.repaint()?,
                TerminalRequest::Copy(text) => {
                    clipboard::copy(text)?;
                    if clipboard::may_be_in_screen() {
                        terminal.repaint()?;
                    }
                }
            }
        }
        let drawn = unless_a_file_changed(|| terminal.draw(|frame| app.draw(frame))).transpose()?;
        if drawn.is_none() {
            // Handling an event makes each view check its model, and drop an answer that came from the changed file.
            unless_a_file_changed(|| app.handle(Event::Timeout));
            terminal.repaint()?;
            unless_a_file_changed(|| terminal.draw(|frame| app.draw(frame))).transpose()?;
        }
        let first = match app.deadline() {
            Some(deadline) => events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        };
        unless_a_file_changed(|| app.handle(first.unwrap_or(Event::Timeout)));
        let frame_due = Instant::now() + FRAME_PATIENCE;
        while let Some(patience) = frame_due.checked_duration_since(Instant::now())
            && let Ok(event) = events.recv_timeout(if app.awaits_answer() { patience } else { Duration::ZERO })
        {
            unless_a_file_changed(|| app.handle(event));
        }
    }
}
