//! Copying to the clipboard of the machine that the user sits at, wherever firth runs.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::clipboard::CopyToClipboard;

use crate::error::{At, Result};

/// The most that is copied: in base 64 it is the 100,000 bytes that the stingier terminals take.
pub const MAX_BYTES: usize = 74_000;

/// Sends text to the terminal's clipboard by OSC 52.
pub fn copy(text: String) -> Result<()> {
    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(&text)).at("the terminal")?;
    // By default tmux ignores a program's OSC 52, but passes on what is loaded into its own buffer.
    if std::env::var_os("TMUX").is_some() {
        std::thread::spawn(move || load_into_tmux(&text));
    }
    Ok(())
}

fn load_into_tmux(text: &str) -> io::Result<()> {
    let mut tmux = Command::new("tmux");
    tmux.args(["load-buffer", "-w", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut tmux = tmux.spawn()?;
    let written = tmux.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
    tmux.wait().and(written)
}
