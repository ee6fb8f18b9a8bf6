//! The whole record of the selected row, which lies over the pane and scrolls.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::overlay::Overlay;
use super::{App, TerminalRequest};
use crate::analysis::words::search::Pattern;
use crate::error::{Error, Result};
use crate::model::{Label, Record};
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

/// A row's record, and the part of it that is in sight.
pub struct RecordSheet {
    label: Label,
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
        let mut fields: Vec<(&str, Value)> = Vec::new();
        if let Some(Record { key, row, records }) = self.label.record.as_deref() {
            fields.push((records.id_name(), key.as_str().into()));
            let columns = records.columns().iter().filter(|column| column.name() != records.id_name());
            fields.extend(columns.map(|column| (column.name(), column.cell(*row).into())));
        }
        let json = serde_json::to_string(&Value::record(fields)).map_err(std::io::Error::from)?;
        if json.len() > clipboard::MAX_BYTES {
            return Err(Error::new("this record is too long for a terminal's clipboard")
                .hint("mark it, and then :mark and :export FILE.json"));
        }
        Ok(json)
    }
}

impl App {
    /// Opens the record of the selected row, if it has one.
    pub(super) fn open_record(&mut self) {
        let view = self.deck.shown();
        let search = view.main().outcome.as_ref().and_then(|outcome| outcome.answer.downcast::<SearchAnswer>());
        let pattern = search.map(|search| search.pattern.clone());
        let sheet = |label| RecordSheet { label, pattern, lines: None, top: None, page: 0 };
        self.overlay = view.selected_row(&self.session).map(|label| Overlay::Record(sheet(label).into()));
    }

    pub(super) fn press_in_record(&mut self, mut sheet: Box<RecordSheet>, key: &str) -> Result<()> {
        let mut outcome = Ok(());
        match (keys::find(KEYS, key), keys::find(keys::MOTIONS, key)) {
            (Some(action @ (Action::Previous | Action::Next)), _) => {
                self.deck.shown_mut().step(if matches!(action, Action::Next) { Motion::Down } else { Motion::Up });
                self.open_record();
                return Ok(());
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
