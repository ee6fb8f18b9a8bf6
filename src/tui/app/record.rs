//! The whole record of the selected row, which lies over the pane and scrolls.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::overlay::Overlay;
use super::{App, TerminalRequest};
use crate::analysis::words::search::Pattern;
use crate::error::{Error, Result};
use crate::model::{Cell, Label};
use crate::query::words::search::SearchAnswer;
use crate::report::Value;
use crate::text;
use crate::tui::clipboard;
use crate::tui::keys::{self, Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::widgets::record;

/// What the keys do while a record is open, besides scrolling.
#[derive(Clone, Copy)]
pub enum Action {
    Previous,
    Next,
    Follow,
    Mark,
    Copy,
    Close,
}

/// Those keys.
pub const KEYS: &[Binding<Action>] = &[
    bind("← h", Action::Previous, "previous row", ""),
    bind("→ l", Action::Next, "next", ""),
    bind("enter", Action::Follow, "follow", ""),
    bind("space", Action::Mark, "mark", ""),
    bind("y", Action::Copy, "copy", ""),
    bind("esc i q", Action::Close, "close", ""),
];

/// A row's record, read out of its model.
pub struct RecordSheet {
    label: Label,
    /// Its id and its columns, the text among them.
    values: Vec<(String, Value)>,
    /// What the search that found it looks for.
    pattern: Option<Pattern>,
    /// Its lines, with the width that they were wrapped to.
    lines: Option<(u16, Vec<Line<'static>>)>,
    /// The first line in sight, or `None` until that has been chosen to show the hit.
    top: Option<usize>,
    /// How many lines were last in sight.
    page: usize,
}

impl RecordSheet {
    /// Moves the lines in sight.
    pub fn scroll(&mut self, step: Motion) {
        let top = self.top.unwrap_or(0);
        self.top = Some(match step {
            Motion::Up => top.saturating_sub(1),
            Motion::Down => top.saturating_add(1),
            Motion::PageUp => top.saturating_sub(self.page),
            Motion::PageDown => top.saturating_add(self.page),
            Motion::First => 0,
            Motion::Last => usize::MAX,
            Motion::Left | Motion::Right | Motion::To(_) => top,
        });
    }

    /// Draws it over an area.
    pub fn draw(&mut self, screen: &mut Screen, panel: Rect) {
        screen.clear(panel);
        screen.targets.clear();
        let theme = screen.theme;
        let mut area = record::panel(screen, panel, &self.label);
        self.lines.take_if(|(width, _)| *width != area.width);
        let wrap = || (area.width, record::in_full(&self.label, self.pattern.as_ref(), area.width.into(), theme));
        let (_, lines) = self.lines.get_or_insert_with(wrap);
        self.page = area.height.into();
        let top = self.top.unwrap_or_else(|| {
            let is_lit = |line: &Line| line.spans.iter().any(|span| span.style == theme.matched);
            let first_hit = lines.iter().position(is_lit).filter(|&line| line >= self.page);
            first_hit.map_or(0, |line| line - self.page / 3)
        });
        let top = *self.top.insert(top.min(lines.len().saturating_sub(self.page)));
        if lines.len() > self.page {
            let [first, last, all] = [top + 1, top + self.page, lines.len()].map(text::thousands);
            screen.caption(panel, &format!("lines {first}–{last} of {all}"));
        }
        screen.write(&mut area, lines[top..].iter().cloned());
    }

    fn json(&self) -> Result<String> {
        let json = serde_json::to_string(&Value::Record(self.values.clone())).map_err(std::io::Error::from)?;
        if json.len() > clipboard::MAX_BYTES {
            return Err(Error::new("this record is too long for a terminal's clipboard")
                .hint("mark it, and then :mark and :export FILE.json"));
        }
        Ok(json)
    }
}

impl App {
    /// Opens the record of the selected row, if it has one.
    pub(super) fn open_record(&mut self) -> Result<()> {
        let view = self.deck.shown();
        let (Some(term), Some(model)) = (view.selected(), self.session.model()) else { return Ok(()) };
        let Some(records) = model.words.records() else { return Ok(()) };
        model.check_unchanged()?;
        let elsewhere = || Error::new(format!("`{term}` is not in the current model")).hint("M switches models");
        let id = self.session.find(&term).ok_or_else(elsewhere)?;
        let key = Cell::Text(text::from_bytes(model.words.bytes(id)));
        let columns = records.columns().iter().filter(|column| column.name() != records.id_name());
        let cells =
            [(records.id_name(), key)].into_iter().chain(columns.map(|column| (column.name(), column.cell(id))));
        let search = view.main().outcome.as_ref().and_then(|outcome| outcome.answer.downcast::<SearchAnswer>());
        self.overlay = Some(Overlay::Record(Box::new(RecordSheet {
            label: model.words.label(id),
            values: cells.map(|(name, cell)| (name.into(), cell.into())).collect(),
            pattern: search.map(|search| search.pattern.clone()),
            lines: None,
            top: None,
            page: 0,
        })));
        Ok(())
    }

    pub(super) fn press_in_record(&mut self, mut sheet: Box<RecordSheet>, key: &str) -> Result<()> {
        let mut outcome = Ok(());
        match (keys::find(KEYS, key), keys::find(keys::MOTIONS, key)) {
            (Some(action @ (Action::Previous | Action::Next)), _) => {
                self.deck.shown_mut().step(if matches!(action, Action::Next) { Motion::Down } else { Motion::Up });
                return self.open_record();
            }
            (Some(Action::Follow), _) => {
                self.session.follow(sheet.label.term);
                return Ok(());
            }
            (Some(Action::Close), _) => return Ok(()),
            (Some(Action::Mark), _) => self.session.marked.toggle(sheet.label.term.clone()),
            (Some(Action::Copy), _) => {
                outcome = sheet.json().map(|json| {
                    self.terminal_requests.push(TerminalRequest::Copy(json));
                    self.say("copied the record as JSON");
                });
            }
            (None, Some(step)) => sheet.scroll(step),
            (None, None) => {}
        }
        self.overlay = Some(Overlay::Record(sheet));
        outcome
    }
}
