//! Taking the terminal over, and giving it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::{Buffer, CellDiffOption, CellWidth};

use super::look::Look;
use crate::error::{At, Result};

/// Presses, drags and the wheel. crossterm's own command also asks for every movement, which floods a slow link.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1002l\x1b[?1000l";

/// Whether the terminal is in the explorer's modes.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal, for as long as the explorer has it.
pub struct Terminal {
    /// Never dropped: ratatui's `Drop` prints if it cannot show the cursor, which panics on a dead terminal.
    screen: std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    mouse: bool,
    tails: Tails,
}

impl Terminal {
    /// Enters raw mode and the alternate screen.
    pub fn take_over(look: &Look) -> Result<Self> {
        // Under NO_COLOR crossterm drops bold and reverse too, and the theme has no colours then anyway
        // (https://github.com/crossterm-rs/crossterm/issues/1069).
        crossterm::style::force_color_output(true);
        let explorer = thread::current().id();
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // The event loop survives a panic from bytes that changed under it.
            if thread::current().id() == explorer
                && !crate::buffer::any_file_changed()
                && !crate::formats::is_decoding()
            {
                restore();
            }
            // A worker's panic is caught and shown as an error, and must not scribble on the screen.
            if !TAKEN.load(Ordering::SeqCst) {
                usual_hook(panic);
            }
        }));
        let screen = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())));
        let terminal = Self {
            screen: std::mem::ManuallyDrop::new(screen.at("the terminal")?),
            mouse: look.mouse,
            tails: Tails::default(),
        };
        terminal.enter().at("the terminal")?;
        Ok(terminal)
    }

    fn enter(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            EnableBracketedPaste,
            Print(if self.mouse { MOUSE_ON } else { "" })
        )
    }

    /// Draws a frame, writing only what has changed.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        let whole = |frame: &mut Frame| {
            draw(frame);
            self.tails.overwrite(frame.buffer_mut());
        };
        self.screen.draw(whole).map(drop).at("the terminal")
    }

    /// Sets the terminal up again, and makes the next frame a whole one.
    pub fn repaint(&mut self) -> Result<()> {
        // crossterm believes that raw mode is still on after a stop, when the shell has turned it off.
        terminal::disable_raw_mode().and_then(|()| self.enter()).at("the terminal")?;
        // Not `clear`, which asks where the cursor is (https://github.com/ratatui/ratatui/issues/2691).
        self.screen.size().and_then(|size| self.screen.resize(size.into())).at("the terminal")
    }

    /// Gives the terminal to the shell until the process is continued.
    pub fn suspend(&mut self) -> Result<()> {
        restore();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::STOP).map_err(io::Error::from)?;
        self.repaint()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// The cells that the last frame's wide graphemes covered after their first.
///
/// ratatui expects them to go blank when the first is overwritten, as they do behind a Chinese character. A
/// Devanagari syllable is several characters with a cell each, and the others would stay on screen.
#[derive(Default)]
struct Tails(Vec<usize>);

impl Tails {
    /// Has the old tails written anew in a frame, and notes the frame's own.
    fn overwrite(&mut self, frame: &mut Buffer) {
        for place in self.0.drain(..) {
            if let Some(cell) = frame.content.get_mut(place) {
                cell.set_diff_option(CellDiffOption::AlwaysUpdate);
            }
        }
        for (place, cell) in frame.content.iter().enumerate() {
            self.0.extend(place + 1..place + usize::from(cell.cell_width()));
        }
    }
}

/// Undoes every mode. Errors are ignored, since the terminal may be gone.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let modes_off = (Print(MOUSE_OFF), DisableBracketedPaste);
        execute!(io::stdout(), modes_off.0, modes_off.1, ResetColor, LeaveAlternateScreen, cursor::Show).ok();
        terminal::disable_raw_mode().ok();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    const IN_A_TERMINAL: &str = "FIRTH_TEST_PANIC";

    #[test]
    fn every_cell_of_a_devanagari_syllable_is_wiped() {
        let mut frames = [Buffer::with_lines(["कि "]), Buffer::with_lines(["a  "])];
        let mut tails = Tails::default();
        for frame in &mut frames {
            tails.overwrite(frame);
        }
        let written: Vec<_> = frames[0].diff(&frames[1]).iter().map(|&(x, _, cell)| (x, cell.symbol())).collect();
        assert_eq!(written, [(0, "a"), (1, " ")]);
    }

    /// The test runs itself again inside a pseudo-terminal, and there it panics.
    #[test]
    fn a_panic_gives_the_terminal_back_before_its_message() {
        if std::env::var_os(IN_A_TERMINAL).is_some() {
            let _terminal = Terminal::take_over(&Look::default()).unwrap();
            thread::spawn(|| panic!("in a worker")).join().ok();
            panic!("on purpose");
        }
        let pair = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        command.env(IN_A_TERMINAL, "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        let mut written = Vec::new();
        drop(pair.slave);
        pair.master.try_clone_reader().unwrap().read_to_end(&mut written).ok();
        assert!(!child.wait().unwrap().success());
        let written = String::from_utf8_lossy(&written);
        let (during, after) = written.split_once("\x1b[?1049l").unwrap();
        assert!(!during.contains("in a worker") && after.contains("on purpose"), "{written:?}");
        assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
