//! A line of text being typed, with readline keys and a completion shown ahead of the cursor.

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use tui_input::Input;
use tui_input::backend::crossterm::to_input_request;

use crate::analysis::words::search;
use crate::model::{Model, Term};
use crate::text;
use crate::tui::screen::{ClickTarget, Screen};

/// The most characters in a field.
const MAX_CHARACTERS: usize = 10_000;

/// A line of text, which is either being typed or at rest.
#[derive(Clone, Debug, Default)]
pub struct Field {
    input: Input,
    /// What it shows while it is empty.
    pub placeholder: &'static str,
    mode: Mode,
    /// What → would add.
    completion: String,
    /// Whether the last word is only the start of one, so that the completion is what is meant.
    half_typed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Resting,
    /// All the text is selected: a letter replaces it, and any other key starts editing it.
    Replacing,
    Editing,
}

impl Field {
    /// An empty field at rest, which shows what belongs in it.
    pub fn new(placeholder: &'static str) -> Self {
        Self { placeholder, ..Self::default() }
    }

    /// This field with some text.
    #[must_use]
    pub fn with(mut self, text: &str) -> Self {
        self.set(text);
        self
    }

    /// Replaces the text.
    pub fn set(&mut self, text: &str) {
        self.input = Input::new(text::typeable(text));
        (self.completion, self.half_typed) = Default::default();
    }

    /// The text as typed.
    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// The text, with a half-typed last word completed.
    pub fn meaning(&self) -> String {
        format!("{}{}", self.text(), if self.half_typed { &self.completion } else { "" })
    }

    /// Whether keys go to it.
    pub fn is_typing(&self) -> bool {
        self.mode != Mode::Resting
    }

    /// Starts typing over the text.
    pub fn start(&mut self) {
        self.mode = if self.text().is_empty() { Mode::Editing } else { Mode::Replacing };
    }

    /// Starts typing after the text.
    pub fn resume(&mut self) {
        self.mode = Mode::Editing;
    }

    /// Stops typing.
    pub fn stop(&mut self) {
        self.mode = Mode::Resting;
        (self.completion, self.half_typed) = Default::default();
    }

    /// Takes a key, and gives whether the text changed.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        let before = self.text().to_owned();
        if key.code == KeyCode::Right && !self.completion.is_empty() {
            self.complete();
        } else if let Some(request) = to_input_request(&Event::Key(key)) {
            use tui_input::InputRequest::{DeletePrevChar, InsertChar};
            match request {
                InsertChar(letter) => self.paste(&letter.to_string()),
                DeletePrevChar if self.mode == Mode::Replacing => self.input.reset(),
                request => drop(self.input.handle(request)),
            }
            self.mode = Mode::Editing;
        }
        self.text() != before
    }

    /// Inserts text at the cursor. Line ends and tabs become spaces, so a paste can never run a command.
    pub fn paste(&mut self, pasted: &str) {
        if std::mem::replace(&mut self.mode, Mode::Editing) == Mode::Replacing {
            self.input.reset();
        }
        let mut letters: Vec<char> = self.text().chars().collect();
        let pasted = pasted.trim_end_matches(['\r', '\n']).replace("\r\n", " ").replace(['\r', '\n', '\t'], " ");
        // The space is a base for a combining mark, which belongs to the letter before it.
        let pasted = text::typeable(&format!(" {pasted}")).split_off(1);
        let added: Vec<char> = pasted.chars().take(MAX_CHARACTERS.saturating_sub(letters.len())).collect();
        let at = self.input.cursor();
        letters.splice(at..at, added.iter().copied());
        self.input = Input::new(letters.into_iter().collect()).with_cursor(at + added.len());
    }

    /// Adds the completion to the text.
    pub fn complete(&mut self) {
        let whole = format!("{}{}", self.text(), self.completion);
        self.set(&whole);
    }

    /// Offers a completion, if the cursor is at the end.
    pub fn offer(&mut self, completion: Option<String>) {
        let at_end = self.mode == Mode::Editing && self.input.cursor() == self.text().chars().count();
        self.completion = completion.filter(|_| at_end).map(|rest| text::typeable(&rest)).unwrap_or_default();
        self.half_typed = false;
    }

    /// Offers to complete the last word from a model's vocabulary.
    pub fn offer_word(&mut self, model: &Model) {
        let last = self.text().rsplit(|c: char| c.is_whitespace() || ",:+*(".contains(c)).next().unwrap_or_default();
        let last = Term::bare(last);
        let is_in_quotes = self.text().matches('"').count() % 2 == 1;
        let is_whole = model.subwords.is_some() || model.words.find_at_once(&last).is_some();
        self.offer(
            (!last.text.is_empty() && !is_in_quotes).then(|| search::completion(&model.words, &last.text)).flatten(),
        );
        self.half_typed = !is_whole;
    }

    /// The cells that it takes after a prompt of one letter.
    pub fn width(&self) -> usize {
        3 + text::width(self.text()) + text::width(self.ahead())
    }

    /// What is shown faintly after the text.
    fn ahead(&self) -> &str {
        if self.text().is_empty() { self.placeholder } else { &self.completion }
    }

    /// Draws it in one row, after a prompt.
    pub fn draw(&self, screen: &mut Screen, area: Rect, prompt: &str) {
        let theme = screen.theme;
        let prompt = Span::styled(format!(" {prompt} "), if self.is_typing() { theme.key } else { theme.faint });
        let room = usize::from(area.width).saturating_sub(prompt.width() + 2);
        let cursor = self.text().char_indices().nth(self.input.cursor()).map_or(self.text().len(), |(at, _)| at);
        let (before, after) = self.text().split_at(if self.is_typing() { cursor } else { 0 });
        let before = text::truncate_start(before, room);
        if self.is_typing() && !area.is_empty() {
            let column = (prompt.width() + text::width(&before)).min(usize::from(area.width) - 1);
            screen.cursor = Some(Position::new(area.x + column as u16, area.y));
        }
        let style = if self.mode == Mode::Replacing { theme.selected } else { theme.title };
        let ahead = self.ahead();
        let spans = [prompt, Span::styled(before, style), Span::styled(after, style), Span::styled(ahead, theme.faint)];
        screen.put(area, 0, Line::from_iter(spans));
        screen.targets.push((area, ClickTarget::Field));
    }
}
