//! What a view draws on. Everything is clipped, so no size of terminal needs care.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};

use super::look::Theme;
use super::session::Session;
use super::widgets;
use crate::error::Error;
use crate::job::Progress;
use crate::query::Answer;
use crate::text;

/// Below this width, the detail beside a list is shed.
const NARROW: u16 = 64;
/// From this width, a list of texts has room for its detail beside it.
pub const WIDE: u16 = 160;
/// Below this height, the detail under a list is shed.
const SHORT: u16 = 14;

/// What a click on some cells means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClickTarget {
    /// A pane's tab.
    Pane(usize),
    /// A row, cell or point of the view or menu.
    Item(usize),
    /// The view's field.
    Field,
}

/// Why there is no model to show.
pub enum EmptyState<'a> {
    /// The run in this file or folder has not yet written one.
    Following(&'a str),
    /// One is on its way.
    Loading(Option<&'a Progress>),
    /// It could not be opened.
    Failed(&'a Error),
    /// All were closed.
    Closed,
}

/// One frame in the making. Text given to it must be escaped already, as a `Label`'s `shown` is.
pub struct Screen<'a> {
    pub theme: &'a Theme,
    pub session: &'a Session,
    /// Where the terminal's cursor goes, if it is shown.
    pub cursor: Option<Position>,
    /// What can be clicked. Later targets lie over earlier ones.
    pub targets: Vec<(Rect, ClickTarget)>,
    buffer: &'a mut Buffer,
    empty_state: EmptyState<'a>,
    detail: Result<Option<Arc<dyn Answer>>, Error>,
    asides: Vec<Result<Option<Arc<dyn Answer>>, Error>>,
}

impl<'a> Screen<'a> {
    /// A screen that draws into a buffer.
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme, session: &'a Session, empty_state: EmptyState<'a>) -> Self {
        buffer.set_style(buffer.area, theme.base);
        Self {
            theme,
            session,
            cursor: None,
            targets: Vec::new(),
            buffer,
            empty_state,
            detail: Ok(None),
            asides: Vec::new(),
        }
    }

    pub(super) fn set_detail(&mut self, detail: Result<Option<Arc<dyn Answer>>, Error>) {
        self.detail = detail;
    }

    /// The answer to the view's [detail](super::view::View::detail) query. It may be about the row before.
    pub fn detail<A: Answer>(&self) -> Option<Arc<A>> {
        let answer: Arc<dyn std::any::Any + Send + Sync> = self.detail.clone().ok()??;
        answer.downcast().ok()
    }

    pub(super) fn set_asides(&mut self, asides: Vec<Result<Option<Arc<dyn Answer>>, Error>>) {
        self.asides = asides;
    }

    /// What has come so far of one of the view's [asides](super::view::View::asides).
    pub fn aside(&self, place: usize) -> Result<Option<Arc<dyn Answer>>, Error> {
        self.asides.get(place).cloned().unwrap_or(Ok(None))
    }

    /// Why the detail query failed, if it did.
    pub fn detail_error(&self) -> Option<&Error> {
        self.detail.as_ref().err()
    }

    pub(super) fn draw_empty_state(&mut self, area: Rect) {
        match self.empty_state {
            EmptyState::Loading(progress) => widgets::waiting(self, area, progress),
            EmptyState::Failed(error) => widgets::failure(self, area, error),
            EmptyState::Following(place) => {
                let lines = [format!("Following {}", text::escape(place)), "waiting for a whole checkpoint".into()];
                widgets::invitation(self, area, &lines);
            }
            EmptyState::Closed => widgets::invitation(self, area, &["No model is open".into(), "M opens one".into()]),
        }
    }

    /// Writes a line in a row of an area, ending in `…` if it does not fit.
    pub fn put<'t>(&mut self, area: Rect, row: usize, line: impl Into<Line<'t>>) {
        let area = row_of(area, row).intersection(self.buffer.area);
        let line = line.into();
        if !area.is_empty() {
            let overflows = line.width() > area.width.into();
            let (end, _) = self.buffer.set_line(area.x, area.y, &line, area.width - u16::from(overflows));
            if overflows {
                self.buffer.set_string(end, area.y, "…", self.theme.faint);
            }
        }
    }

    /// Writes a line against the right edge of a row.
    pub fn put_right<'t>(&mut self, area: Rect, row: usize, line: impl Into<Line<'t>>) {
        let line = line.into();
        let width = area.width.min(u16::try_from(line.width()).unwrap_or(u16::MAX));
        self.put(Rect { x: area.right() - width, width, ..area }, row, line);
    }

    /// Writes lines from the top of an area, and takes their rows off it.
    pub fn write<'t>(&mut self, area: &mut Rect, lines: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        for line in lines.into_iter().take(area.height.into()) {
            self.put(widgets::take_top(area, 1), 0, line);
        }
    }

    /// Writes prose from the top of an area, wrapped, and takes its rows off it.
    pub fn write_wrapped(&mut self, area: &mut Rect, prose: &str, style: Style) {
        let lines = textwrap::wrap(prose, usize::from(area.width).max(1));
        self.write(area, lines.into_iter().map(|line| Span::styled(line, style)));
    }

    /// Draws a box with a title, and gives the area inside it, less a cell of margin at each side.
    pub fn panel(&mut self, area: Rect, title: &str) -> Rect {
        let title = text::truncate(title, usize::from(area.width).saturating_sub(4));
        self.panel_with(area, Span::styled(title, self.theme.title).into())
    }

    /// The same, with a title in several styles.
    pub fn panel_with(&mut self, area: Rect, mut title: Line) -> Rect {
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.theme.faint);
        block.render(area.intersection(self.buffer.area), self.buffer);
        if title.width() > 0 {
            title.spans.insert(0, " ".into());
            title.push_span(" ");
            let plain = Style::reset().patch(self.theme.base);
            self.put(area.inner(ratatui::layout::Margin::new(1, 0)), 0, title.style(plain));
        }
        area.inner(ratatui::layout::Margin::new(2, 1))
    }

    /// Writes a remark into the bottom border of a box.
    pub fn caption(&mut self, panel: Rect, remark: &str) {
        if !remark.is_empty() && panel.height > 1 {
            let remark = Span::styled(format!(" {remark} "), self.theme.faint);
            self.put_right(panel.inner(ratatui::layout::Margin::new(1, 0)), usize::from(panel.height) - 1, remark);
        }
    }

    /// Splits an area into a list, with this percentage of the width, and its detail if there is room.
    pub fn beside(&self, area: Rect, percent: u16) -> (Rect, Option<Rect>) {
        let width = (u32::from(area.width) * u32::from(percent) / 100) as u16;
        let detail = Rect { x: area.x + width, width: area.width - width, ..area };
        if area.width < NARROW { (area, None) } else { (Rect { width, ..area }, Some(detail)) }
    }

    /// Splits an area into a list of texts and its detail, which goes underneath unless the area is very wide.
    pub fn for_texts(&self, area: Rect) -> (Rect, Option<Rect>) {
        if area.width >= WIDE { self.beside(area, 66) } else { self.stacked(area) }
    }

    /// Splits an area into a list, and its detail underneath if there is room.
    pub fn stacked(&self, mut area: Rect) -> (Rect, Option<Rect>) {
        let rows = (usize::from(area.height) / 3 + 1).min(12);
        let detail = (area.height >= SHORT).then(|| widgets::take_bottom(&mut area, rows));
        (area, detail)
    }

    /// Blanks an area, for something that lies over the pane.
    pub fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.buffer.area);
        ratatui::widgets::Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.theme.base);
    }

    /// Takes the colours out of what has been drawn in an area, to show that it is out of date or lies behind a box.
    pub fn dim(&mut self, area: Rect) {
        let faint = self.theme.faint;
        let faint = if faint.fg.is_some() { faint } else { faint.add_modifier(ratatui::style::Modifier::DIM) };
        self.buffer.set_style(area, Style::reset().patch(self.theme.base).patch(faint));
    }

    /// Draws something whose rows cannot be clicked, such as a list beside the one that has the cursor.
    pub fn without_clicks(&mut self, draw: impl FnOnce(&mut Self)) {
        let earlier = self.targets.len();
        draw(self);
        self.targets.truncate(earlier);
    }

    /// Makes a click on these cells a [`Step::To`](super::keys::Motion::To) this item. A second click follows it.
    pub fn clickable(&mut self, cells: Rect, item: usize) {
        self.targets.push((cells, ClickTarget::Item(item)));
    }

    /// Adds to the numbers of the items after the first `earlier` targets, to tell a second list from the first.
    pub fn number_items_from(&mut self, earlier: usize, first: usize) {
        for (_, target) in &mut self.targets[earlier..] {
            if let ClickTarget::Item(item) = target {
                *item += first;
            }
        }
    }
}

/// One row of an area, or nothing if the area has no such row.
pub fn row_of(area: Rect, row: usize) -> Rect {
    match u16::try_from(row) {
        Ok(row) if row < area.height => Rect { y: area.y + row, height: 1, ..area },
        _ => Rect::default(),
    }
}

/// The rows of a finished frame as text, without what lies behind wide letters.
pub fn text_rows(frame: &Buffer) -> Vec<String> {
    let row = |cells: &[ratatui::buffer::Cell]| {
        let mut row = String::new();
        let mut cells = cells.iter().map(ratatui::buffer::Cell::symbol);
        while let Some(symbol) = cells.next() {
            row.push_str(symbol);
            cells.by_ref().take(text::width(symbol).saturating_sub(1)).for_each(drop);
        }
        row.trim_end().to_owned()
    };
    frame.content.chunks(usize::from(frame.area.width).max(1)).map(row).collect()
}
