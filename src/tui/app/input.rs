//! Keys, pastes and the mouse: where each goes, and the keys that work everywhere.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::overlay::{Overlay, Prompt};
use super::player::Turn;
use super::{App, TerminalRequest};
use crate::error::Result;
use crate::query::models::columns::ColumnsArgs;
use crate::tui::keys::{self, Binding, Motion, Pointer, bind};
use crate::tui::marks::Marks;
use crate::tui::panes::{self, PANES};
use crate::tui::screen::ClickTarget;
use crate::tui::widgets::{Cursor, Field};

/// How long a key waits for the answer that it is about.
const PATIENCE: Duration = Duration::from_millis(if cfg!(test) { 60_000 } else { 500 });

/// What the keys that work everywhere do, in the order of the help screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    NextPane,
    PreviousPane,
    Pane,
    Type,
    Follow,
    Back,
    Forward,
    Mark,
    Unmark,
    Record,
    Columns,
    Unfilter,
    Explain,
    Return,
    NextStep,
    PreviousStep,
    ThisStep,
    Command,
    Models,
    CopyRows,
    CopyCommand,
    Help,
    Quit,
    Interrupt,
    Suspend,
    Repaint,
}

/// The keys that work in every pane, in the footer's order.
pub const EVERYWHERE: &[Binding<Action>] = &[
    bind(">", Action::NextStep, "next", "the lesson's next step"),
    bind("<", Action::PreviousStep, "previous", "the lesson's previous step"),
    bind("esc", Action::Return, "back", "back to the view that led here"),
    bind("R", Action::Unfilter, "clear filter", "take the filter away"),
    bind("i", Action::Record, "record", "the selected row's whole record"),
    bind("V", Action::Columns, "columns", "count the columns' values, and filter by them").like("columns"),
    bind("enter", Action::Follow, "follow", "put the selected word in focus").like("focus"),
    bind("H", Action::Explain, "explain", "how to read the figure under the cursor"),
    bind("/", Action::Type, "type", "type in the pane's field; → completes"),
    bind("space", Action::Mark, "mark", "mark the word, for Tables, Bias and Map").like("mark"),
    bind("tab", Action::NextPane, "pane", "next pane"),
    bind(":", Action::Command, "command", "find any command by its name or purpose"),
    bind("M", Action::Models, "models", "switch or open a model").like("open"),
    bind("y", Action::CopyRows, "copy", "copy the rows"),
    bind("Y", Action::CopyCommand, "", "copy the shell command for this view"),
    bind("shift-tab", Action::PreviousPane, "", "previous pane"),
    bind("1 2 3 4 5 6 7 8 9", Action::Pane, "", "a pane by its number"),
    bind("[", Action::Back, "", "back along the trail"),
    bind("]", Action::Forward, "", "forward along the trail"),
    bind("U", Action::Unmark, "", "take every mark away; :mark lists them"),
    bind("ctrl-r", Action::ThisStep, "", "back to the lesson's step"),
    bind("ctrl-c", Action::Interrupt, "", "cancel the running job, or quit"),
    bind("ctrl-z", Action::Suspend, "", "suspend"),
    bind("ctrl-l", Action::Repaint, "", "redraw the screen"),
    bind("q", Action::Quit, "quit", "quit").like("quit"),
    bind("? f1", Action::Help, "help", "this help"),
];

/// How many of those the footer shows before a view's own keys.
pub const BEFORE_A_VIEWS_OWN: usize = 6;

/// The keys that keep their meaning while letters are text.
const WHILE_TYPING: &str = "↑ ↓ ctrl-p ctrl-n pgup pgdn tab shift-tab f1 ctrl-r ctrl-t";
/// The keys that act at once, whatever is open or waiting.
const URGENT: &str = "ctrl-c ctrl-z ctrl-l";

/// Whether a key keeps its meaning while letters are text.
pub fn works_while_typing(key: &str) -> bool {
    is_among(WHILE_TYPING, key)
}

fn is_among(keys: &str, key: &str) -> bool {
    keys.split(' ').any(|name| name == key)
}

impl App {
    /// Acts on input now, or as soon as the answer that it is about has come: Enter straight after typing must
    /// follow a word of the new list. Text never waits unless a key before it does.
    pub(super) fn take_input(&mut self, input: Event) {
        match &input {
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if is_among(URGENT, &keys::name(*key)) => {
                self.backlog = None;
                self.dispatch(input);
            }
            Event::Key(_) | Event::Paste(_) | Event::Mouse(_) => {
                self.backlog.get_or_insert_with(|| ([].into(), Instant::now() + PATIENCE)).0.push_back(input);
            }
            Event::Resize(..) | Event::FocusGained | Event::FocusLost => {}
        }
    }

    pub(super) fn work_off_backlog(&mut self) {
        while let Some((mut inputs, deadline)) = self.backlog.take()
            && let Some(input) = inputs.front()
        {
            if Instant::now() < deadline && self.must_wait(input) {
                self.backlog = Some((inputs, deadline));
                return;
            }
            if let Some(input) = inputs.pop_front() {
                self.dispatch(input);
            }
            self.backlog = Some((inputs, deadline));
            self.sync();
        }
    }

    fn must_wait(&mut self, input: &Event) -> bool {
        let is_text = match input {
            Event::Key(key) => !is_among(WHILE_TYPING, &keys::name(*key)) && !is_among("enter esc", &keys::name(*key)),
            other => matches!(other, Event::Paste(_)),
        };
        let is_imminent = |ticket: &crate::tui::runner::Ticket| ticket.progress.is_none();
        let slot = self.deck.shown().main();
        let answer_is_imminent =
            (!slot.is_long() && slot.ticket.as_ref().is_some_and(is_imminent)) || self.tasks.tickets().any(is_imminent);
        answer_is_imminent && self.overlay.is_none() && !(is_text && self.typing_field().is_some())
    }

    fn dispatch(&mut self, input: Event) {
        let outcome = match input {
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => self.click(mouse),
            Event::Paste(text) => {
                self.paste(&text);
                Ok(())
            }
            _ => Ok(()),
        };
        self.attempt(outcome);
        self.suggest();
    }

    pub(super) fn typing_field(&mut self) -> Option<&mut Field> {
        self.deck.shown_mut().field().filter(|field| field.is_typing())
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        let name = keys::name(key);
        self.message = None;
        // Over a slow link Esc and the key after it can arrive together, which reads as Alt with that key.
        if key.modifiers == KeyModifiers::ALT && !is_among("alt-b alt-f alt-d alt-backspace alt-← alt-→", &name) {
            self.press(crossterm::event::KeyCode::Esc.into())?;
            return self.press(key.code.into());
        }
        if self.overlay.is_some() && !is_among("ctrl-z ctrl-l", &name) {
            return self.press_in_overlay(key, &name);
        }
        if let Some(outcome) = self.press_in_lesson(key, &name) {
            return outcome;
        }
        if name == "enter" && self.deck.shown_mut().take_correction(&mut self.session) {
            return Ok(());
        }
        let is_playing = self.player.is_some();
        if let Some(field) = self.typing_field().filter(|_| !is_among(WHILE_TYPING, &name) && !is_among(URGENT, &name))
        {
            if is_among("enter esc", &name) {
                self.leave_field(name == "enter");
            } else if field.text().is_empty() && is_among(if is_playing { ": ? < >" } else { ": ?" }, &name) {
                // In an empty field, `:` and `?` open the command line and the help. In quotes they can still be
                // searched for.
                return self.press_everywhere(&name);
            } else {
                let changed = field.press(key);
                self.edited(changed);
            }
            return Ok(());
        }
        if let Some(step) = keys::find(keys::MOTIONS, &name) {
            self.deck.shown_mut().step(step);
            return Ok(());
        }
        match self.deck.shown_mut().press(&name, &mut self.session) {
            Some(reply) => self.obey(reply?),
            None => self.press_everywhere(&name),
        }
    }

    pub(super) fn press_everywhere(&mut self, key: &str) -> Result<()> {
        let Some(action) = keys::find(EVERYWHERE, key) else { return Ok(()) };
        let pane = self.deck.pane();
        let selected = self.deck.shown().selected();
        match action {
            Action::NextPane => self.show_pane((pane + 1) % PANES.len()),
            Action::PreviousPane => self.show_pane((pane + PANES.len() - 1) % PANES.len()),
            Action::Pane => self.show_pane(key.parse::<usize>().map_or(pane, |number| number - 1)),
            Action::Type => self.start_typing(),
            Action::Follow => {
                if let Some(word) = selected {
                    self.session.follow(word);
                }
            }
            Action::Back => self.session.back(),
            Action::Forward => self.session.forward(),
            Action::Mark => {
                if let Some(word) = selected {
                    self.session.marked.toggle(word);
                }
            }
            Action::Unmark => self.set_marks(Marks::default()),
            Action::Record => self.open_record(),
            Action::Columns if self.session.records().is_none() => {}
            Action::Columns => self.run_query(ColumnsArgs::default().into(), false, true)?,
            Action::Unfilter => self.clear_filters(),
            Action::Explain => self.is_explaining = !self.is_explaining,
            Action::Return => self.deck.go_back(),
            Action::NextStep => self.turn(Turn::Forward)?,
            Action::PreviousStep => self.turn(Turn::Back)?,
            Action::ThisStep => self.turn(Turn::Again)?,
            Action::Command => self.overlay = Some(Overlay::Prompt(Prompt::command(""))),
            Action::Models => self.choose_model(),
            Action::CopyRows => self.copy_rows()?,
            Action::CopyCommand => self.copy_command()?,
            Action::Help => self.overlay = Some(Overlay::Help(Cursor::default())),
            Action::Quit => self.ask_to_quit(),
            Action::Interrupt => self.interrupt(),
            Action::Suspend => self.terminal_requests.push(TerminalRequest::Suspend),
            Action::Repaint => self.terminal_requests.push(TerminalRequest::Repaint),
        }
        Ok(())
    }

    fn show_pane(&mut self, pane: usize) {
        self.leave_for_pane();
        self.leave_field(false);
        match panes::opening(pane, &self.session).filter(|_| !self.deck.has_opened(pane)) {
            Some(query) => {
                let shown = self.deck.show(&query, &mut self.session, false);
                self.attempt(shown);
            }
            None => self.deck.show_pane(pane),
        }
    }

    /// Types in the view's field, or in Search if it has none.
    fn start_typing(&mut self) {
        if self.deck.shown_mut().field().is_none() {
            self.deck.show_pane(0);
            self.sync();
        }
        if let Some(field) = self.deck.shown_mut().field() {
            field.start();
        }
    }

    /// Stops typing. What was typed takes effect, and with `always` so does an empty field.
    fn leave_field(&mut self, always: bool) {
        if self.typing_field().is_some_and(|field| always || !field.text().is_empty()) {
            self.deck.shown_mut().commit(&mut self.session);
        }
        if let Some(field) = self.typing_field() {
            field.stop();
        }
    }

    fn edited(&mut self, changed: bool) {
        let view = self.deck.shown_mut();
        let model = self.session.model();
        if let Some((field, model)) = view.field().zip(model) {
            field.offer_word(model);
        }
        if changed {
            view.typed();
        }
    }

    /// Pasted text is only ever text: it goes into a field, never to the keys.
    fn paste(&mut self, text: &str) {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => prompt.field.paste(text),
            Some(Overlay::Menu(menu)) => menu.paste(text),
            Some(_) => {}
            None => {
                if let Some(field) = self.answer_field() {
                    return field.paste(text);
                }
                self.leave_for_pane();
                if self.typing_field().is_none() {
                    self.start_typing();
                }
                if let Some(field) = self.typing_field() {
                    field.paste(text);
                }
                self.edited(true);
            }
        }
    }

    fn click(&mut self, mouse: MouseEvent) -> Result<()> {
        if let Some(pointer) = Pointer::of(mouse.kind).filter(|_| self.overlay.is_none())
            && self.deck.shown_mut().point(pointer, (mouse.column, mouse.row).into(), &mut self.session)
        {
            return Ok(());
        }
        let under = self.targets.iter().rfind(|(cells, _)| cells.contains((mouse.column, mouse.row).into()));
        let step = match (mouse.kind, under.map(|(_, target)| *target)) {
            (MouseEventKind::ScrollUp, _) => Motion::Up,
            (MouseEventKind::ScrollDown, _) => Motion::Down,
            (MouseEventKind::Down(MouseButton::Left), Some(ClickTarget::Item(item))) => Motion::To(item),
            (MouseEventKind::Down(MouseButton::Left), Some(target)) if self.overlay.is_none() => {
                match target {
                    ClickTarget::Pane(pane) => self.show_pane(pane),
                    _ => self.start_typing(),
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        if self.overlay.is_some() {
            return self.click_in_overlay(step);
        }
        let view = self.deck.shown_mut();
        let before = view.selected();
        view.step(step);
        if let Some(word) =
            view.selected().filter(|word| matches!(step, Motion::To(_)) && before.as_ref() == Some(word))
        {
            self.session.follow(word);
        }
        Ok(())
    }
}
