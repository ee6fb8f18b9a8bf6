//! A line being typed, with a list of what may come next: the `:` palette, or a line that a view has asked for.
//!
//! Taking an offer only ever changes the line. What runs is the line as it stands on screen.

mod completion;
mod draw;
mod picker;
#[cfg(test)]
mod tests;

pub use completion::GRAMMAR;
use completion::{Sources, Stage, Suggestion};
use crossterm::event::{KeyCode, KeyEvent};
use picker::Picker;

use super::App;
use super::input::EVERYWHERE;
use super::offers::{self, Kind, Offer, Offers};
use super::overlay::Overlay;
use crate::tui::keys::{Binding, Hint, Motion, bind};
use crate::tui::widgets::Field;

/// A line being typed.
#[derive(Default)]
pub struct Prompt {
    /// What a view is asking for, or `None` for a command.
    pub asks_for: Option<&'static str>,
    pub field: Field,
    /// How many lines back in the history it is.
    recalled: usize,
    /// The line that the suggestion is for.
    suggested_for: Option<String>,
    /// Its offers have gone to the list.
    suggestion: Suggestion,
    offers: Offers,
    picker: Picker,
    /// Whether the cursor stays in the list when that changes, as it does on going into a folder.
    is_browsing: bool,
}

impl Prompt {
    /// The `:` line.
    pub fn command(text: &str) -> Box<Self> {
        let mut field = Field::new("a command, or what you want to do").with(text);
        field.resume();
        Box::new(Self { field, ..Self::default() })
    }

    /// A line that a view has asked for.
    pub fn for_view(asks_for: &'static str, text: &str) -> Box<Self> {
        let mut field = Field::default().with(text);
        field.start();
        Box::new(Self { asks_for: Some(asks_for), field, ..Self::default() })
    }

    /// The offer that Enter would take. With none, Enter is for the line.
    pub fn chosen(&self) -> Option<&Offer> {
        let is_typed =
            |offer: &Offer| matches!(self.suggestion.stage, Stage::Named(command) if command.get_name() == offer.name);
        self.offers.selected().filter(|offer| !is_typed(offer))
    }

    /// Takes any key but an Enter that is for the line.
    pub fn press(&mut self, key: KeyEvent, name: &str, history: &[String]) {
        let selected = self.offers.selected().cloned();
        let is_in_history = self.recalled > 0 || (selected.is_none() && self.field.text().is_empty());
        let up = self.offers.iter().find(|offer| offer.name == picker::UP).cloned();
        match (name, offers::motion(name), selected, up) {
            (_, Some(Motion::Up), ..) if is_in_history => self.recall(self.recalled + 1, history),
            (_, Some(Motion::Down), ..) if self.recalled > 0 => self.recall(self.recalled - 1, history),
            (_, Some(step), ..) => self.step(step),
            ("shift-tab", ..) => self.step(Motion::Up),
            ("enter", _, Some(offer), _) => self.take(&offer, true),
            ("tab", _, Some(offer), _) => self.take(&offer, false),
            ("tab", ..) => self.complete(),
            ("→", _, Some(offer), _) if offer.kind == Kind::Folder => self.take(&offer, false),
            ("←", _, Some(_), Some(up)) => self.take(&up, false),
            _ => {
                if self.field.press(key) {
                    self.recalled = 0;
                }
            }
        }
    }

    /// Takes a click on a row, or the wheel.
    pub fn point(&mut self, step: Motion) {
        match step {
            Motion::To(row) if !self.offers.has_offer_at(row) => {}
            Motion::To(_) => {
                self.offers.step(step);
                if let Some(offer) = self.offers.selected().cloned() {
                    self.take(&offer, true);
                }
            }
            _ => self.step(step),
        }
    }

    fn step(&mut self, step: Motion) {
        match step {
            Motion::Up | Motion::PageUp if self.offers.is_at_top() => self.offers.deselect(),
            _ => self.offers.step(step),
        }
    }

    fn recall(&mut self, back: usize, history: &[String]) {
        if self.asks_for.is_none() {
            self.recalled = back.min(history.len());
            self.field.set(history.get(history.len() - self.recalled).map_or("", String::as_str));
        }
    }

    /// Takes the best match or the completion. Where no word has been begun, it goes into the list.
    fn complete(&mut self) {
        let best = self.offers.iter().next().filter(|_| self.suggestion.is_narrowed).cloned();
        let line = self.field.text();
        match best {
            Some(best) => self.take(&best, false),
            None if !self.offers.is_empty()
                && (line.is_empty() || line.trim_end_matches('"').ends_with([' ', '/'])) =>
            {
                self.offers.step(Motion::First);
            }
            None => self.field.complete(),
        }
    }

    /// Puts an offer on the line. With `goes_on`, a space follows it, unless it is a folder to go into.
    fn take(&mut self, offer: &Offer, goes_on: bool) {
        let Some(value) = &offer.value else { return self.offers.deselect() };
        let kept = self.field.text().get(..self.suggestion.kept).unwrap_or_default();
        let before = if kept.is_empty() || kept.ends_with(' ') { "" } else { " " };
        let is_folder = offer.kind == Kind::Folder;
        let after = if (goes_on && !is_folder) || offer.kind == Kind::ThisFolder { " " } else { "" };
        let line = format!("{kept}{before}{value}{after}");
        self.is_browsing = is_folder && self.offers.selected().is_some();
        self.field.set(&line);
        self.field.resume();
        if is_folder && value.ends_with('"') {
            // What is typed next belongs inside the quotes.
            self.field.press(KeyCode::Left.into());
        }
        (self.recalled, self.suggested_for) = (0, None);
    }

    /// Works out the offers and the completion for what has been typed.
    fn suggest(&mut self, sources: &Sources) {
        let line = self.field.text();
        if self.suggested_for.as_deref() != Some(line) {
            self.suggestion = match self.asks_for {
                None => completion::for_command(line, sources, &mut self.picker),
                Some(_) => completion::for_view(line, &mut self.picker),
            };
            self.suggested_for = Some(line.into());
            self.offers = Offers::new(std::mem::take(&mut self.suggestion.offers));
            let is_searching = self.asks_for.is_none() && !matches!(self.suggestion.stage, Stage::Arguments(_));
            if std::mem::take(&mut self.is_browsing) || (is_searching && self.suggestion.is_narrowed) {
                self.offers.step(Motion::First);
            }
        }
        match sources.session.model().filter(|_| self.asks_for.is_some() && self.offers.is_empty()) {
            Some(model) => self.field.offer_word(model),
            None => self.field.offer(self.suggestion.completion.clone().filter(|_| self.offers.is_at_top())),
        }
    }

    /// The keys that work just now. A view's line stands in place of the footer, so it has none.
    pub fn hints(&self) -> Vec<Hint> {
        let hints: &[(&str, &str)] = match (self.chosen(), self.suggestion.stage) {
            _ if self.asks_for.is_some() => return Vec::new(),
            (Some(Offer { kind: Kind::Folder, .. }), _) => &[("↑↓", "move"), ("enter", "go in"), ("←", "go up")],
            (Some(_), _) => &[("↑↓", "move"), ("enter", "choose"), ("tab", "complete")],
            _ if self.recalled > 0 => &[("enter", "run"), ("↑↓", "history")],
            _ if self.field.text().is_empty() => &[("↓", "choose"), ("↑", "history")],
            (None, Stage::Arguments(_)) => &[("enter", "run"), ("↓", "choose"), ("tab", "complete"), ("-", "options")],
            (None, _) => &[("enter", "run"), ("space", "arguments"), ("↓", "choose")],
        };
        hints.iter().chain(&[("esc", "close")]).map(|&(keys, label)| bind(keys, (), label, "")).collect()
    }
}

impl App {
    /// Brings the offers up to date, if a line is being typed.
    pub(super) fn suggest(&mut self) {
        if let Some(Overlay::Prompt(prompt)) = &mut self.overlay {
            let own = self.deck.shown().hints(&self.session).1.into_iter().filter(|(_, is_offered)| *is_offered);
            let keys: Vec<Hint> = own.map(|(hint, _)| hint).chain(EVERYWHERE.iter().map(Binding::hint)).collect();
            prompt.suggest(&Sources { session: &self.session, look: &self.look, keys: &keys });
        }
    }
}
