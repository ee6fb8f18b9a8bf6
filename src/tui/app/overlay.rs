//! What takes the keys from the pane for a moment: the help, a record, a line to type, a menu or a question.

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::question::Question;
use super::record::{self, RecordSheet};
use super::{App, TerminalRequest, completion};
use crate::error::Result;
use crate::model::Term;
use crate::query::line::LessonArgs;
use crate::text;
use crate::tui::keys::{self, Hint, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::widgets::{self, Cursor, Field};
use crate::workspace::Origin;

/// The last item of the menu of models.
pub(super) const OPEN_A_FILE: &str = "open a file…";

/// What has the keys.
pub enum Overlay {
    Help(Cursor),
    Record(Box<RecordSheet>),
    Prompt(Prompt),
    Menu(Menu),
    Question(Question),
}

/// A line being typed in place of the footer.
pub struct Prompt {
    /// What a view is asking for, or `None` for a command.
    pub asks_for: Option<&'static str>,
    pub field: Field,
    /// What might come next, or what the command does.
    pub guidance: String,
    /// How many lines back in the history it is.
    recalled: usize,
}

impl Prompt {
    /// The `:` line.
    pub fn command(text: &str) -> Self {
        let mut field = Field::default().with(text);
        field.resume();
        Self { asks_for: None, field, guidance: String::new(), recalled: 0 }
    }

    /// A line that a view has asked for.
    pub fn for_view(asks_for: &'static str, text: &str) -> Self {
        let mut prompt = Self { asks_for: Some(asks_for), ..Self::command(text) };
        prompt.field.start();
        prompt
    }

    fn edit(&mut self, key: KeyEvent, name: &str, history: &[String]) {
        match name {
            "tab" => self.field.complete(),
            "↑" | "↓" if self.asks_for.is_none() => {
                self.recalled =
                    if name == "↑" { history.len().min(self.recalled + 1) } else { self.recalled.saturating_sub(1) };
                self.field.set(history.get(history.len() - self.recalled).map_or("", String::as_str));
            }
            _ => drop(self.field.press(key)),
        }
    }

    /// Works out the completion and the guidance for what has been typed.
    pub fn suggest(&mut self, session: &Session, themes: impl FnOnce() -> Vec<String>) {
        match (self.asks_for, session.model()) {
            (None, _) => {
                let suggestion = completion::suggest(self.field.text(), session, themes);
                self.field.offer(suggestion.completion);
                self.guidance = suggestion.guidance;
            }
            (Some(_), Some(model)) => self.field.offer_word(model),
            (Some(_), None) => {}
        }
    }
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

/// Values to choose from, each with a remark.
pub struct Menu {
    pub purpose: Purpose,
    pub title: &'static str,
    items: Vec<(String, String)>,
    cursor: Cursor,
}

impl Menu {
    /// A menu with its first item selected.
    pub fn new(title: &'static str, items: Vec<(String, String)>, purpose: Purpose) -> Self {
        Self { purpose, title, items, cursor: Cursor::default() }
    }

    /// This menu with another item selected.
    #[must_use]
    pub fn at(mut self, item: usize) -> Self {
        self.cursor.step(Motion::To(item), self.items.len());
        self
    }

    /// Draws it in the middle of an area.
    pub fn draw(&mut self, screen: &mut Screen, area: Rect) {
        let shown: Vec<_> =
            self.items.iter().map(|(value, remark)| (text::escape(value), text::escape(remark))).collect();
        let value_width = shown.iter().map(|(value, _)| text::width(value)).max().unwrap_or(0).min(60);
        let remark_width = shown.iter().map(|(_, remark)| text::width(remark)).max().unwrap_or(0).min(60);
        let width = area.width.min((value_width + remark_width + 8).max(30) as u16);
        let height = (shown.len() + 2).min(area.height.into()) as u16;
        let area = Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 3, width, height };
        screen.clear(area);
        screen.targets.clear();
        let inner = screen.panel(area, self.title);
        widgets::list(screen, inner, &mut self.cursor, shown.len(), |screen, item, is_selected| {
            let (value, remark) = &shown[item];
            let style = if is_selected { screen.theme.selected } else { Style::new() };
            let value = Span::styled(format!(" {} ", text::pad(value, value_width)), style);
            Line::from_iter([value, Span::styled(format!(" {remark}"), screen.theme.faint)])
        });
    }
}

impl Overlay {
    /// Whether what is queued has to wait for the user's reply.
    pub fn holds_up_tasks(&self) -> bool {
        matches!(
            self,
            Self::Menu(Menu { purpose: Purpose::Member(_), .. })
                | Self::Question(Question::Allow { .. } | Question::Read { .. })
        )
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
            Self::Prompt(_) => &[],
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
            (Overlay::Prompt(prompt), "enter", _) => return self.enter(prompt),
            (Overlay::Prompt(prompt), "backspace", _) if prompt.field.text().is_empty() => return Ok(()),
            (Overlay::Prompt(prompt), ..) => prompt.edit(key, name, &self.history),
            (Overlay::Help(cursor), _, Some(step)) => super::help::scroll(cursor, step),
            (Overlay::Menu(menu), _, Some(step)) => menu.cursor.step(step, menu.items.len()),
            (Overlay::Menu(_), "enter", _) => return self.choose(overlay),
            (Overlay::Help(_), ..) | (Overlay::Menu(_), "q", _) | (Overlay::Question(_), "n" | "N", _) => return Ok(()),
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
            Some(Overlay::Menu(menu)) => {
                menu.cursor.step(step, menu.items.len());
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
        let Overlay::Menu(Menu { purpose, items, cursor, .. }) = menu else { return Ok(()) };
        let Some((value, _)) = cursor.of(&items) else { return Ok(()) };
        match purpose {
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
