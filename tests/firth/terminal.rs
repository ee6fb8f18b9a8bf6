//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, VECTORS};

/// How long anything may take before the test gives up. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(20);

/// firth on a terminal that the test reads and types into.
pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    /// Every byte that firth has written.
    written: Vec<u8>,
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, pixel_width: 0, pixel_height: 0 }
}

/// Runs a shell script, in which `$FIRTH` is the binary, at 80×24.
fn spawn(folder: &Folder, script: &str) -> (Box<dyn MasterPty + Send>, Box<dyn Child + Send + Sync>) {
    let pair = native_pty_system().openpty(size(80, 24)).unwrap();
    let mut command = CommandBuilder::new("/bin/sh");
    command.args(["-c", script]);
    command.cwd(folder.path(""));
    command.env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap());
    command.env("FIRTH", env!("CARGO_BIN_EXE_firth"));
    command.env("HOME", folder.path(""));
    command.env("TERM", "xterm-256color");
    let child = pair.slave.spawn_command(command).unwrap();
    (pair.master, child)
}

impl Terminal {
    /// Runs a script as [`spawn`] does, and watches the screen.
    pub fn start(folder: &Folder, script: &str) -> Self {
        let (master, child) = spawn(folder, script);
        let mut reader = master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader.read(&mut bytes).is_ok_and(|read| read > 0 && sender.send(bytes[..read].to_vec()).is_ok()) {}
        });
        let keys = master.take_writer().unwrap();
        let parser = vt100::Parser::new(cells(24), cells(80), 0);
        Self { master, keys, output, child, parser, written: Vec::new() }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let Ok(bytes) = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                panic!("never saw {what}:\n{}", self.parser.screen().contents());
            };
            self.parser.process(&bytes);
            self.written.extend(bytes);
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |terminal| terminal.parser.screen().contents().contains(text))
    }

    /// The screen, once the output has paused.
    pub fn screen(&mut self) -> &vt100::Screen {
        self.drain();
        self.parser.screen()
    }

    /// Takes output until there is a lull, and gives how much there was.
    fn drain(&mut self) -> usize {
        let before = self.written.len();
        while let Ok(bytes) = self.output.recv_timeout(Duration::from_millis(400)) {
            self.parser.process(&bytes);
            self.written.extend(bytes);
        }
        self.written.len() - before
    }

    /// Waits until every mode that the explorer sets is off again.
    #[track_caller]
    fn wait_until_restored(&mut self) -> &mut Self {
        self.wait_until("the terminal restored", |terminal| {
            let screen = terminal.parser.screen();
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
        })
    }

    fn is_cooked(&self) -> bool {
        let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        modes.contains("ICANON") && modes.contains("ECHO |")
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
        self
    }

    pub fn status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal(Signal::KILL);
        }
    }
}

fn explorer(folder: &Folder) -> Terminal {
    let mut terminal = Terminal::start(folder, "exec $FIRTH sample:tiny");
    terminal.wait_for("things to try");
    terminal
}

#[test]
fn a_word_is_followed_through_the_panes_and_the_terminal_is_given_back() {
    let folder = Folder::new();
    let mut terminal = explorer(&folder);
    assert!(!terminal.is_cooked());
    terminal.send("cofee\r\t").wait_for("nearest to coffee").send("\t").wait_for("as woman is to");
    terminal.send("\t").wait_for("PPMI = max").send("\t").wait_for("direct bias");
    terminal.send(":open missing.txt\r").wait_for("no such file").send("q").wait_until_restored();
    assert_eq!((terminal.status(), terminal.is_cooked()), (0, true));
}

#[test]
fn vectors_come_down_a_pipe_while_keys_come_from_the_terminal() {
    let folder = Folder::new().with("v.txt", VECTORS);
    let mut terminal = Terminal::start(&folder, "cat v.txt | $FIRTH - -i neighbours king");
    terminal.wait_for("nearest to king").send("\r").wait_for("nearest to man").send("q");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn a_command_that_opens_in_the_explorer_reads_its_text_in_the_encoding_that_is_named() {
    let folder = Folder::new().with("menu.txt", b"un caf\xe9 noir et un th\xe9 vert\n".repeat(9));
    let script = "$FIRTH -i train menu.txt --method svd --dim 2 --watch noir --encoding windows-1252";
    Terminal::start(&folder, script).wait_for("café");
}

#[test]
fn a_note_leaves_no_empty_progress_bar_behind() {
    let mut terminal = Terminal::start(&Folder::new(), "$FIRTH neighbours Frog -k 1");
    let screen = terminal.wait_for("frogs").screen().contents();
    assert!(screen.contains("note: took frog") && !screen.contains('─'), "{screen}");
}

#[test]
fn idle_it_writes_nothing_and_a_move_costs_under_4_kb() {
    let folder = Folder::new();
    let mut terminal = explorer(&folder);
    terminal.send("tea\r\t").wait_for("tea and coffee").drain();
    assert_eq!(terminal.drain(), 0);
    let moved = terminal
        .send("j")
        .wait_until("a move", |terminal| !terminal.parser.screen().contents().contains("tea and coffee"))
        .written
        .len();
    let settled = moved + terminal.drain();
    terminal.send("k").wait_for("tea and coffee").drain();
    assert!(terminal.written.len() - settled < 4096);
}

#[test]
fn a_paste_is_text_a_click_is_a_move_and_a_copy_goes_to_the_terminal() {
    let folder = Folder::new();
    let mut terminal = explorer(&folder);
    terminal.send("\x1b[<0;16;1M\x1b[<0;16;1m").wait_for("[Neighbours]");
    terminal.send("\x1b[200~tea\n+ coffee\n\x1b[201~").wait_for("nearest to tea + coffee");
    terminal.send("\rY").wait_for("copied: firth sample:tiny neighbours tea + coffee");
    // "firth sample:tiny " in base 64.
    assert!(String::from_utf8_lossy(&terminal.written).contains("\x1b]52;c;ZmlydGggc2FtcGxlOnRpbnkg"));
}

#[test]
fn a_resize_is_followed() {
    let folder = Folder::new();
    let mut terminal = explorer(&folder);
    terminal.resize(140, 30).wait_for(&"─".repeat(55));
}

#[test]
fn sigterm_leaves_the_terminal_usable() {
    let folder = Folder::new();
    let mut terminal = explorer(&folder);
    terminal.signal(Signal::TERM).wait_until_restored();
    assert_eq!((terminal.status(), terminal.is_cooked()), (143, true));
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, "set -m; $FIRTH sample:tiny; echo stopped; read line; fg");
    terminal.wait_for("things to try").send("tea\x1a").wait_until_restored().wait_for("stopped");
    assert!(terminal.is_cooked());
    terminal.send("\n").wait_for("[Search]").send("\t").wait_for("nearest to tea").send("q");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn a_vocabulary_of_escape_sequences_changes_nothing_in_the_terminal() {
    let folder = Folder::new()
        .with("v.txt", "a\x1b]0;owned\x07 1 0\nb\x1b[?1049l 1 1\nc\u{9b}2J\u{202e} 0 1\n霧猫e\u{301} 1 2\n");
    let mut terminal = Terminal::start(&folder, "exec $FIRTH v.txt");
    terminal.wait_for("b\\e[?1049l").send("\r \t").wait_for("nearest to a\\e]0;owned").send("Y\t").wait_for("offsets");
    terminal.send("5").wait_for("direct bias").drain();
    let written = String::from_utf8_lossy(&terminal.written);
    assert!(
        !written.contains("\x1b]0") && !written.contains("\x1b[?1049l") && !written.contains(['\u{9b}', '\u{202e}'])
    );
}

#[test]
fn a_hang_up_keeps_a_piped_model_where_only_the_user_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new().with("v.txt", VECTORS);
    let mut terminal = Terminal::start(&folder, "exec $FIRTH - -i neighbours king < v.txt");
    terminal.wait_for("nearest to king").signal(Signal::HUP);
    assert_eq!(terminal.status(), 129);
    let state = folder.path(".local/state/firth/explorer").metadata().unwrap();
    assert_eq!(state.permissions().mode() & 0o777, 0o700);
    Terminal::start(&folder, "cd /; exec $FIRTH --resume").wait_for("nearest to king").send("q").wait_for("not saved");
}

#[test]
fn with_its_memory_off_it_stores_nothing() {
    let folder = Folder::new().with(".config/firth/config.toml", "remember = false\n");
    let mut terminal = explorer(&folder);
    terminal.send(":quit\r");
    assert_eq!((terminal.status(), folder.path(".local").exists()), (0, false));
    Terminal::start(&folder, "exec $FIRTH --resume").wait_for("--remember on");
}

#[test]
fn it_exits_after_a_hang_up_with_or_without_sighup() {
    // In the second script the shell leads the session and takes the signal, so none reaches firth.
    for script in ["exec $FIRTH sample:tiny", "trap '' HUP; $FIRTH sample:tiny"] {
        let folder = Folder::new();
        let (master, mut child) = spawn(&folder, script);
        let mut output = std::io::BufReader::new(master.try_clone_reader().unwrap()).bytes();
        let mut seen = Vec::new();
        while !seen.ends_with(b"things") {
            seen.push(output.next().unwrap().unwrap());
        }
        drop((output, master));
        let (sender, ended) = mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap().exit_code()));
        assert!(matches!(ended.recv_timeout(PATIENCE), Ok(129 | 2)), "{script}");
    }
}
