//! The list in a menu or the palette: names with remarks, under headings, narrowed by what is typed.

use std::path::PathBuf;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use super::fuzzy::{Match, Pattern};
use crate::text;
use crate::tui::keys::{self, Motion};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor};

/// The most cells of a remark that are kept.
const MAX_REMARK: usize = 400;
/// The width of a file's size, as in `999.9 MB`.
const SIZE: usize = 8;
/// Below this height, a list keeps every row for itself.
const ROOM_FOR_A_FOOT: u16 = 9;

/// What is offered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Word,
    /// A folder to go into.
    Folder,
    /// The folder that is being looked at, to be taken as it is.
    ThisFolder,
    /// Its size is looked up only when it is in sight.
    File(PathBuf),
}

/// One thing to choose. All but its value is escaped.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    /// What choosing it gives, or `None` if it is only there to be read.
    pub value: Option<String>,
    pub name: String,
    pub remark: String,
    /// The key that does the same.
    pub key: String,
    /// The heading that it stands under, if it has one.
    pub group: &'static str,
    pub kind: Kind,
    pub found: Match,
}

impl Offer {
    /// A value that is its own name.
    pub fn new(value: &str, remark: &str) -> Self {
        let remark = text::truncate(&text::escape(remark), MAX_REMARK).into_owned();
        Self { value: Some(value.into()), name: text::escape(value).into(), remark, ..Self::default() }
    }

    /// This offer under a heading.
    #[must_use]
    pub fn under(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    /// The key stands at the end of the column of names, after a gap.
    fn key_width(&self) -> usize {
        if self.key.is_empty() { 0 } else { text::width(&self.key) + 2 }
    }

    fn line(&self, columns: Columns, is_selected: bool, theme: &Theme) -> Line<'static> {
        let (style, matched) = match self.kind {
            _ if is_selected => (theme.selected, theme.selected.underlined()),
            Kind::Folder | Kind::ThisFolder => (theme.accent, theme.matched),
            _ => (Style::new(), theme.matched),
        };
        let mut spans = vec![Span::raw(" ")];
        let name_width = columns.name_of(self).saturating_sub(self.key_width());
        spans.extend(widgets::fit(lit(&self.name, &self.found.in_name, style, matched), name_width));
        spans.extend([Span::styled(text::pad_start(&self.key, self.key_width()), theme.key), "  ".into()]);
        if let Kind::File(path) = &self.kind {
            let size = path.metadata().map(|file| text::size(file.len())).unwrap_or_default();
            spans.push(Span::styled(text::pad_start(&size, SIZE) + " ", theme.faint));
        }
        let style = if is_selected { Style::new() } else { theme.faint };
        spans.extend(lit(&self.remark, &self.found.in_remark, style, theme.matched));
        spans.into()
    }
}

/// The offers that match some text, the best first and with no headings. With no text, all of them as they are.
pub fn matching(offers: impl IntoIterator<Item = Offer>, typed: &str) -> Vec<Offer> {
    if typed.trim().is_empty() {
        return offers.into_iter().collect();
    }
    let pattern = Pattern::new(typed);
    let find = |offer: Offer| Some(Offer { found: pattern.find(&offer.name, &offer.remark)?, group: "", ..offer });
    let mut found: Vec<Offer> = offers.into_iter().filter_map(find).collect();
    found.sort_by_key(|offer| offer.found.rank);
    found
}

/// Text in one style, with the characters at some places in another.
fn lit(text: &str, places: &[usize], style: Style, matched: Style) -> Vec<Span<'static>> {
    let mut spans: Vec<Span> = Vec::new();
    let mut place = 0;
    for grapheme in text.graphemes(true) {
        let style = if places.contains(&place) { matched } else { style };
        place += grapheme.chars().count();
        match spans.last_mut().filter(|span| span.style == style) {
            Some(span) => span.content.to_mut().push_str(grapheme),
            None => spans.push(Span::styled(grapheme.to_owned(), style)),
        }
    }
    spans
}

/// The widths of a list's columns. Files and folders have one of their own, as they need no room for remarks.
#[derive(Clone, Copy, Default)]
struct Columns {
    name: usize,
    file: usize,
    remark: usize,
}

impl Columns {
    fn of(offers: &[Offer]) -> Self {
        let mut widest = Self::default();
        for offer in offers {
            let name = if offer.kind == Kind::Word { &mut widest.name } else { &mut widest.file };
            *name = (text::width(&offer.name) + offer.key_width()).max(*name);
            widest.remark = widest.remark.max(text::width(&offer.remark));
        }
        widest
    }

    fn width(self) -> usize {
        (self.name + self.remark).max(self.file + SIZE) + 3
    }

    /// These columns, with the names cut to fit a width. They give up at most half of it to the remarks.
    fn within(self, width: usize) -> Self {
        let room = width.saturating_sub(3);
        let name = self.name.min(room.saturating_sub(self.remark).max(room / 2));
        Self { name, file: self.file.min(width.saturating_sub(SIZE + 4)), remark: room - name }
    }

    fn name_of(self, offer: &Offer) -> usize {
        if offer.kind == Kind::Word { self.name } else { self.file }
    }
}

enum Row {
    Heading(&'static str),
    Offer(Offer),
}

/// Offers under their headings, of which one may be selected.
#[derive(Default)]
pub struct Offers {
    rows: Vec<Row>,
    widest: Columns,
    cursor: Cursor,
    has_selection: bool,
}

impl Offers {
    /// A list with nothing selected.
    pub fn new(offers: Vec<Offer>) -> Self {
        let mut list = Self { widest: Columns::of(&offers), ..Self::default() };
        let mut group = "";
        for offer in offers {
            if std::mem::replace(&mut group, offer.group) != offer.group && !group.is_empty() {
                list.rows.push(Row::Heading(group));
            }
            list.rows.push(Row::Offer(offer));
        }
        list
    }

    fn at(&self, row: usize) -> Option<&Offer> {
        match self.rows.get(row)? {
            Row::Offer(offer) => Some(offer),
            Row::Heading(_) => None,
        }
    }

    /// Every offer, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Offer> {
        (0..self.rows.len()).filter_map(|row| self.at(row))
    }

    /// Whether there is nothing to choose.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The offer under the cursor, if the cursor is in the list.
    pub fn selected(&self) -> Option<&Offer> {
        self.at(self.cursor.at(self.rows.len())).filter(|_| self.has_selection)
    }

    /// Whether a click on a row would be on an offer.
    pub fn has_offer_at(&self, row: usize) -> bool {
        self.at(row).is_some()
    }

    /// Whether no offer stands above the selected one.
    pub fn is_at_top(&self) -> bool {
        (0..self.cursor.at(self.rows.len())).all(|row| self.at(row).is_none())
    }

    /// Takes the cursor out of the list.
    pub fn deselect(&mut self) {
        self.has_selection = false;
        self.cursor.step(Motion::First, self.rows.len());
    }

    /// Moves the cursor, over any heading. From outside the list, a step down is to its first offer.
    pub fn step(&mut self, step: Motion) {
        let len = self.rows.len();
        let was_outside = !std::mem::replace(&mut self.has_selection, len > 0);
        self.cursor.step(if was_outside && step == Motion::Down { Motion::First } else { step }, len);
        let row = self.cursor.at(len);
        if self.at(row).is_none() {
            self.cursor.step(if step == Motion::Up && row > 0 { Motion::Up } else { Motion::Down }, len);
        }
    }

    /// The width at which nothing is cut.
    pub fn width(&self) -> usize {
        self.widest.width()
    }

    /// How many rows it takes at a width, with its foot.
    pub fn height(&self, width: u16, guidance: &str) -> usize {
        self.rows.len() + self.foot_height(width.into(), guidance)
    }

    /// The foot has a rule, and room for the guidance or for the longest row that is cut. With nothing to say, it goes.
    fn foot_height(&self, width: usize, guidance: &str) -> usize {
        let is_cut = self.width() > width && (self.has_selection || !guidance.is_empty());
        let longest = text::width(guidance).max(if is_cut { self.width() } else { 0 });
        if longest == 0 { 0 } else { 1 + longest.div_ceil(width.max(1)).min(3) }
    }

    /// Draws it inside a panel. Under it stands the selected offer in full if any is cut, or else some guidance.
    /// Gives how many offers lie below those in sight.
    pub fn draw(&mut self, screen: &mut Screen, mut area: Rect, guidance: &str) -> usize {
        let theme = screen.theme;
        let (len, width) = (self.rows.len(), usize::from(area.width));
        let foot_height = self.foot_height(width, guidance);
        if foot_height > 0 && (area.height >= ROOM_FOR_A_FOOT || len + foot_height <= area.height.into()) {
            let mut foot = widgets::take_bottom(&mut area, foot_height);
            let spans = match self.selected().filter(|_| self.width() > width) {
                Some(offer) => {
                    vec![Span::styled(format!("{}  ", offer.name), theme.title), offer.remark.clone().into()]
                }
                None => vec![Span::raw(guidance.to_owned())],
            };
            screen.write(&mut foot, [Span::styled("─".repeat(width), theme.faint)]);
            let mut lines = widgets::wrap(spans, width);
            if lines.len() > foot.height.into() {
                lines.truncate(foot.height.into());
                lines.last_mut().into_iter().for_each(|line| line.push_span("…"));
            }
            screen.write(&mut foot, lines);
        }
        // The heading of a group comes into sight with its first offer.
        let row = self.cursor.at(len);
        if row > 0 && self.at(row - 1).is_none() {
            self.cursor.step(Motion::Up, len);
            self.cursor.scroll(len, area.height.into());
            self.cursor.step(Motion::To(row), len);
        }
        let in_sight = self.cursor.scroll(len, area.height.into());
        let columns = self.widest.within(width);
        let mut cursor = if self.has_selection { self.cursor } else { self.cursor.hidden() };
        widgets::list(screen, area, &mut cursor, len, |_, row, is_selected| match &self.rows[row] {
            Row::Heading(group) => heading(group, width, theme),
            Row::Offer(offer) => offer.line(columns, is_selected, theme),
        });
        (in_sight.end..len).filter(|&row| self.has_offer_at(row)).count()
    }
}

/// A heading, with a rule to the end of its line.
pub fn heading(title: &str, width: usize, theme: &Theme) -> Line<'static> {
    let rule = "─".repeat(width.saturating_sub(text::width(title) + 1));
    Line::from_iter([Span::styled(format!("{title} "), theme.title), Span::styled(rule, theme.faint)])
}

/// What a panel's border says of the offers below those in sight.
pub fn more(below: usize) -> String {
    if below == 0 { String::new() } else { format!("↓ {} more", text::thousands(below)) }
}

/// The motion of a key that keeps its meaning while letters are text.
pub fn motion(key: &str) -> Option<Motion> {
    keys::find(keys::MOTIONS, key).filter(|_| super::input::works_while_typing(key))
}
