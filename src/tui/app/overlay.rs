//! What takes the keys from the pane for a moment: the help, a record, a line to type, a menu or a question.

use crossterm::event::KeyEvent;

pub use super::menu::Menu;
pub use super::palette::Prompt;
use super::question::Question;
use super::record::{self, RecordSheet};
use super::{App, TerminalRequest};
use crate::error::Result;
use crate::model::Term;
use crate::query::line::LessonArgs;
use crate::tui::keys::{self, Hint, Motion, bind};
use crate::tui::widgets::Cursor;
use crate::workspace::Origin;

/// The last item of the menu of models.
pub(super) const OPEN_A_FILE: &str = "open a file…";

/// What has the keys.
pub enum Overlay {
    Help(Cursor),
    Record(Box<RecordSheet>),
    Prompt(Box<Prompt>),
    Menu(Box<Menu>),
    Question(Question),
}

/// What a menu's choice is for.
pub enum Purpose {
    Model,
    Theme,
    Lesson,
    /// A member of this archive.
    Member(Box<Origin>),
    /// The view in sight has asked.
    View,
}

impl Overlay {
    /// Whether what is queued has to wait for the user's reply.
    pub fn holds_up_tasks(&self) -> bool {
        match self {
            Self::Menu(menu) => matches!(menu.purpose, Purpose::Member(_)),
            other => matches!(other, Self::Question(Question::Allow { .. } | Question::Read { .. })),
        }
    }

    /// The keys that work in it, for the footer.
    pub fn hints(&self) -> Vec<Hint> {
        let hints: &[(&str, &str)] = match self {
            Self::Help(_) => &[("↑↓", "scroll"), ("esc", "close")],
            Self::Record(_) => {
                let scroll = bind("↑↓", (), "scroll", "");
                return [scroll].into_iter().chain(record::KEYS.iter().map(keys::Binding::hint)).collect();
            }
            Self::Menu(_) => &[("↑↓", "move"), ("enter", "choose"), ("esc", "close")],
            Self::Question(Question::QuitWorking | Question::Allow { .. } | Question::Read { .. }) => {
                &[("y", "yes"), ("n", "no")]
            }
            Self::Question(_) => &[("y", "yes"), ("n", "no"), ("s", "save it")],
            Self::Prompt(prompt) => return prompt.hints(),
        };
        hints.iter().map(|&(keys, label)| bind(keys, (), label, "")).collect()
    }
}

impl App {
    pub(super) fn press_in_overlay(&mut self, key: KeyEvent, name: &str) -> Result<()> {
        let Some(mut overlay) = self.overlay.take().filter(|_| name != "esc" && name != "ctrl-c") else {
            return Ok(());
        };
        if let Overlay::Record(sheet) = overlay {
            return self.press_in_record(sheet, name);
        }
        match (&mut overlay, name, keys::find(keys::MOTIONS, name)) {
            (Overlay::Prompt(prompt), "enter", _) if prompt.chosen().is_none() => return self.enter(prompt),
            (Overlay::Prompt(prompt), "backspace", _) if prompt.field.text().is_empty() => return Ok(()),
            (Overlay::Prompt(prompt), ..) => prompt.press(key, name, &self.history),
            (Overlay::Help(cursor), _, Some(step)) => super::help::scroll(cursor, step),
            (Overlay::Menu(menu), "enter", _) if menu.selected().is_some() => return self.choose(overlay),
            (Overlay::Menu(menu), ..) => menu.press(key, name),
            (Overlay::Help(_), ..) | (Overlay::Question(_), "n" | "N", _) => return Ok(()),
            (Overlay::Question(Question::QuitWorking | Question::Allow { .. } | Question::Read { .. }), "s", _) => {}
            (Overlay::Question(_), "y" | "Y" | "s", _) => return self.answer(overlay, name),
            _ => {}
        }
        self.overlay = Some(overlay);
        Ok(())
    }

    pub(super) fn click_in_overlay(&mut self, step: Motion) -> Result<()> {
        match &mut self.overlay {
            Some(Overlay::Help(cursor)) if !matches!(step, Motion::To(_)) => super::help::scroll(cursor, step),
            Some(Overlay::Record(sheet)) => sheet.scroll(step),
            Some(Overlay::Prompt(prompt)) => prompt.point(step),
            Some(Overlay::Menu(menu)) => {
                menu.step(step);
                if let Some(menu) = self.overlay.take_if(|_| matches!(step, Motion::To(_))) {
                    return self.choose(menu);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, prompt: &Prompt) -> Result<()> {
        let text = prompt.field.text().trim();
        if prompt.asks_for.is_some() {
            let reply = self.deck.shown_mut().accept(text, &mut self.session)?;
            return self.obey(reply);
        }
        if text.is_empty() {
            return Ok(());
        }
        self.history.retain(|earlier| earlier != text);
        self.history.push(text.into());
        if let Some(field) = self.typing_field() {
            field.stop();
        }
        self.run_line(text.parse()?)
    }

    fn choose(&mut self, menu: Overlay) -> Result<()> {
        let Overlay::Menu(menu) = menu else { return Ok(()) };
        let Some(value) = &menu.selected().map(String::from) else { return Ok(()) };
        match menu.purpose {
            Purpose::Model if value == OPEN_A_FILE => self.overlay = Some(Overlay::Prompt(Prompt::command("open "))),
            Purpose::Model => self.open_chosen_model(value)?,
            Purpose::Lesson => {
                self.run_lesson_command(LessonArgs { name: Some(value.into()), ..LessonArgs::default() })?
            }
            Purpose::Theme => self.look.set_theme(value.as_ref())?,
            Purpose::Member(origin) => self.open_member(*origin, value),
            Purpose::View => {
                let reply = self.deck.shown_mut().accept(value, &mut self.session)?;
                self.obey(reply)?;
            }
        }
        Ok(())
    }

    /// Acts on a yes, or on `s` for saving first.
    fn answer(&mut self, overlay: Overlay, key: &str) -> Result<()> {
        let Overlay::Question(question) = overlay else { return Ok(()) };
        match (question, key) {
            (Question::Allow { line, rest, .. }, _) => {
                self.tasks.then = rest;
                self.run_lesson_line(*line)?;
            }
            (Question::Read { file, rest }, _) => {
                self.tasks.then = rest;
                if let Some(player) = &mut self.player {
                    player.allowed.push(file);
                }
            }
            (question, "s") => {
                if let Question::QuitUnsaved(places) = question {
                    self.session.workspace.switch_to(places[0]);
                }
                let name = self.session.workspace.current().map(|entry| Term::bare(format!("{}.firth", entry.name)));
                self.overlay = name.ok().map(|name| Overlay::Prompt(Prompt::command(&format!("save {name}"))));
            }
            (Question::Close, _) => self.close_current(),
            _ => self.terminal_requests.push(TerminalRequest::Exit(0)),
        }
        Ok(())
    }
}
