//! Copying to the clipboard of the machine that the user sits at, wherever firth runs.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::Command as _;
use crossterm::clipboard::CopyToClipboard;

use crate::error::{At, Result};

/// The most that is copied: in base 64 it is the 100,000 bytes that the stingier terminals take.
pub const MAX_BYTES: usize = 74_000;

/// How many bytes go through GNU screen at a time. It drops a longer string than its small buffer holds.
const SCREEN_PIECE: usize = 76;

/// Sends text to the terminal's clipboard by OSC 52.
pub fn copy(text: String) -> Result<()> {
    let mut sequence = String::new();
    CopyToClipboard::to_clipboard_from(&text).write_ansi(&mut sequence).map_err(io::Error::other)?;
    let mut terminal = io::stdout().lock();
    // Over SSH only TERM is left to tell by, and tmux may give the same one as GNU screen, so both forms are sent.
    if may_be_in_screen() {
        terminal.write_all(&through_screen(&sequence)).at("the terminal")?;
    }
    let is_in_tmux = env::var_os("TMUX").is_some();
    if env::var_os("STY").is_none() || is_in_tmux {
        terminal.write_all(sequence.as_bytes()).at("the terminal")?;
    }
    terminal.flush().at("the terminal")?;
    // By default tmux ignores a program's OSC 52, but passes on what is loaded into its own buffer.
    if is_in_tmux {
        std::thread::spawn(move || load_into_tmux(&text));
    }
    Ok(())
}

/// Whether the terminal may be GNU screen, which shows the end of a long OSC 52 as text.
pub fn may_be_in_screen() -> bool {
    let is_named_screen = env::var("TERM").is_ok_and(|term| term.starts_with("screen"));
    env::var_os("STY").is_some() || (is_named_screen && env::var_os("TMUX").is_none())
}

/// An OSC sequence as device control strings, whose content GNU screen hands to the terminal outside it.
fn through_screen(sequence: &str) -> Vec<u8> {
    // BEL ends the inner sequence, since the usual ESC \ would end screen's wrapper too.
    let sequence = sequence.replace("\x1b\\", "\x07");
    sequence.as_bytes().chunks(SCREEN_PIECE).flat_map(|piece| [b"\x1bP", piece, b"\x1b\\"].concat()).collect()
}

fn load_into_tmux(text: &str) -> io::Result<()> {
    let mut tmux = Command::new("tmux");
    tmux.args(["load-buffer", "-w", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut tmux = tmux.spawn()?;
    let written = tmux.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
    tmux.wait().and(written)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gnu_screen_gets_the_sequence_in_small_pieces() {
        let payload = "A".repeat(100);
        let sent = String::from_utf8(through_screen(&format!("\x1b]52;c;{payload}\x1b\\"))).unwrap();
        assert_eq!(sent, format!("\x1bP\x1b]52;c;{}\x1b\\\x1bP{}\x07\x1b\\", &payload[..69], &payload[69..]));
    }
}
