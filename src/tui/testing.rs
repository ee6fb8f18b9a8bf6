//! Drives the real explorer without a terminal: keys in, screen out.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self as input, KeyCode, KeyEvent, KeyModifiers};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;

use super::app::{App, TerminalRequest};
use super::events::{Event, JobEvent};
use super::look::{Look, LookArgs};
use super::runner::INTERNAL_ERROR;
use super::{Launch, keys};
use crate::model::{Cell, ColumnBuilder, Model, Naming, Provenance, Records, Vectors, Vocabulary};
use crate::text;
use crate::workspace::Entry;

/// An explorer under test. Each step returns when every job that it started has ended.
pub struct Explorer {
    app: App,
    events: Receiver<Event>,
    terminal: Terminal<TestBackend>,
    /// The last frame. The backend keeps stale letters behind wide ones, as no terminal does.
    frame: Buffer,
}

impl Explorer {
    /// The explorer at 80×24 on some models, typing in Search.
    pub fn on(models: &[&str]) -> Self {
        Self::launch(
            Launch { models: models.iter().map(Into::into).collect(), ..Launch::default() },
            &LookArgs::default(),
        )
    }

    /// The explorer at 80×24 on the [`chunks`], typing in Search.
    pub fn on_chunks() -> Self {
        let mut explorer = Self::on(&["sample:textbook"]);
        explorer.app.session().workspace.close(0);
        explorer.add(Entry { origin: Some(Path::new("chunks.firth").into()), ..Entry::unsaved("chunks", chunks()) });
        explorer
    }

    /// The explorer at 80×24, started in any way.
    pub fn launch(launch: Launch, look: &LookArgs) -> Self {
        let (sender, events) = mpsc::channel();
        let app = App::new(launch, Look::new(look, |_| None).unwrap(), sender);
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let mut explorer = Self { app, events, terminal, frame: Buffer::default() };
        explorer.settle();
        explorer
    }

    /// Adds a model and makes it current.
    pub fn add(&mut self, entry: Entry) -> &mut Self {
        let workspace = &mut self.app.session().workspace;
        let position = workspace.add(entry);
        workspace.switch_to(position);
        self.app.handle(Event::Timeout);
        self.settle()
    }

    /// Presses keys, by their names between spaces: `"tab ↓ ↓ enter ctrl-c"`.
    pub fn press(&mut self, names: &str) -> &mut Self {
        for name in names.split(' ') {
            self.send(input::Event::Key(key(name)));
        }
        self.settle()
    }

    /// Types text, faster than any answer can come.
    pub fn type_in(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            self.send(input::Event::Key(KeyCode::Char(letter).into()));
        }
        self.settle()
    }

    /// Runs a command on the `:` line.
    pub fn run(&mut self, line: &str) -> &mut Self {
        if self.screen().contains("stop typing") {
            self.press("esc");
        }
        self.press(":").type_in(line).press("enter")
    }

    /// Clicks on the first place where some text is shown.
    pub fn click(&mut self, shown: &str) -> &mut Self {
        let (column, row) = self.place_of(shown);
        let kind = input::MouseEventKind::Down(input::MouseButton::Left);
        self.send(input::Event::Mouse(input::MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.settle()
    }

    /// Ends the run, as when the user leaves.
    pub fn quit(mut self) {
        self.app.remember(false).unwrap();
    }

    /// Ends the run, as when the connection drops.
    pub fn hang_up(mut self) {
        self.app.remember(true).unwrap();
    }

    /// Changes the terminal's size.
    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.settle()
    }

    /// Sends any input, without waiting.
    pub fn send(&mut self, input: input::Event) {
        self.app.handle(Event::Terminal(input));
    }

    /// The explorer itself, for a test that must know more than the screen shows.
    pub fn app(&self) -> &App {
        &self.app
    }

    /// Waits for every job, drawing as the real loop does. A job that panicked fails the test.
    pub fn settle(&mut self) -> &mut Self {
        loop {
            self.frame = self.terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone();
            if !self.app.is_busy() {
                return self;
            }
            let event = self.events.recv_timeout(Duration::from_secs(120)).expect("a job is stuck");
            if let Event::Job(_, JobEvent::Done(Err(error))) = &event {
                assert!(!error.headline().starts_with(INTERNAL_ERROR), "{error}");
            }
            self.app.handle(event);
        }
    }

    /// Takes events until a run that is being followed has news.
    pub fn await_arrival(&mut self) -> &mut Self {
        loop {
            let event = self.events.recv_timeout(Duration::from_secs(120)).expect("no checkpoint has come");
            let is_arrival = matches!(event, Event::Followed(_));
            self.app.handle(event);
            if is_arrival {
                return self.settle();
            }
        }
    }

    /// The current model's words.
    pub fn vocabulary(&mut self) -> std::sync::Arc<crate::model::Vocabulary> {
        self.app.session().model().unwrap().words.clone()
    }

    /// The error that is on screen, if one is.
    pub fn failure(&self) -> Option<String> {
        self.app.failure().map(crate::Error::headline)
    }

    /// What the event loop has been asked to do since the last call.
    pub fn terminal_requests(&mut self) -> Vec<TerminalRequest> {
        self.app.take_terminal_requests()
    }

    /// The text on screen, with only the tab in sight in its first row, so that a new pane changes no snapshot.
    pub fn screen(&self) -> String {
        let whole = self.whole_screen();
        let (tabs, rest) = whole.split_once('\n').unwrap_or_default();
        let shown = tabs.find('[').zip(tabs.find(']')).map_or(tabs, |(start, end)| &tabs[start..=end]);
        format!("{shown}\n{rest}")
    }

    fn whole_screen(&self) -> String {
        super::screen::text_rows(&self.frame).join("\n")
    }

    /// The text on screen that is lit as a match, in reading order.
    pub fn lit(&self) -> String {
        let matched = Look::new(&LookArgs::default(), |_| None).unwrap().theme.matched.fg;
        self.frame.content.iter().filter(|cell| Some(cell.fg) == matched).map(ratatui::buffer::Cell::symbol).collect()
    }

    /// The colour in which some text of plain letters is shown, at the last place where it is.
    pub fn colour_of_last(&self, shown: &str) -> ratatui::style::Color {
        let spells =
            |cells: &&[ratatui::buffer::Cell]| cells.iter().map(|cell| cell.symbol()).collect::<String>() == shown;
        self.frame.content.windows(shown.len()).rfind(spells).unwrap_or_else(|| panic!("`{shown}` is not on screen"))[0]
            .fg
    }

    /// Whether some text is on screen in the faint colour.
    pub fn is_faint(&self, shown: &str) -> bool {
        let faint = Look::new(&LookArgs::default(), |_| None).unwrap().theme.faint.fg;
        let cells = self.frame.content.iter().filter(|cell| Some(cell.fg) == faint);
        cells.map(ratatui::buffer::Cell::symbol).collect::<String>().contains(shown)
    }

    /// The colour of the first place where some text is shown.
    #[track_caller]
    pub fn colour_of(&self, shown: &str) -> ratatui::style::Color {
        self.frame[self.place_of(shown)].fg
    }

    /// The column and row of the first place where some text is shown.
    #[track_caller]
    fn place_of(&self, shown: &str) -> (u16, u16) {
        let screen = self.whole_screen();
        let place =
            screen.lines().zip(0..).find_map(|(line, row)| Some((text::width(&line[..line.find(shown)?]) as u16, row)));
        place.unwrap_or_else(|| panic!("`{shown}` is not on screen:\n{screen}"))
    }

    /// Fails if some text is on screen.
    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "`{text}` is on screen:\n{}", self.screen());
        self
    }

    /// Fails unless some text is on screen.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "`{text}` is not on screen:\n{}", self.screen());
        self
    }
}

/// The key with a name.
pub fn key(name: &str) -> KeyEvent {
    if let Some(rest) = name.strip_prefix("ctrl-") {
        return KeyEvent::new(key(rest).code, KeyModifiers::CONTROL);
    }
    let named = keys::NAMED.iter().find(|(known, _)| *known == name).map(|(_, code)| *code);
    named.unwrap_or_else(|| KeyCode::Char(name.parse().unwrap_or_else(|_| panic!("no key is called `{name}`")))).into()
}

/// Thirty passages about three things, with the columns `text`, `source`, `year` and `is_draft`. The first is long.
pub fn chunks() -> Model {
    const SUBJECTS: [(&str, &str); 3] = [("harbour", "wiki"), ("orchard", "news"), ("glacier", "blog")];
    let mut columns = ["text", "source", "year", "is_draft"].map(ColumnBuilder::new);
    let (mut ids, mut values) = (Vec::new(), Vec::new());
    for row in 0..30 {
        let (subject, source) = SUBJECTS[row % 5 % 3];
        let mut text = format!("The {subject} was surveyed for time no. {row}, and the report went to the council.");
        if row == 0 {
            text.extend((1..=40).map(|line| format!("\nEntry {line} of the log.")));
        }
        if row % 15 == 0 {
            text += " Only then did anyone notice the Lighthouse on the point.";
        }
        let year = if row == 29 { Cell::Missing } else { Cell::Whole(1950 + 2 * row as i64) };
        let cells = [text.as_str().into(), source.into(), year, Cell::Flag(row % 10 == 0)];
        columns.iter_mut().zip(&cells).for_each(|(column, cell)| column.push(cell));
        ids.push(format!("doc-{row}"));
        let angle = (row % 5 % 3) as f32 + row as f32 / 47.0;
        values.extend([angle.cos(), angle.sin()]);
    }
    let records = Records::new("id", Naming::Text(0), columns.map(ColumnBuilder::finish).into()).unwrap();
    let words = ids.into_iter().collect::<Vocabulary>().with_records(records);
    Model::new(words, Provenance::default()).with_vectors(Vectors::new(values, 2))
}
