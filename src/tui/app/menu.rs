//! A menu: values to choose from, narrowed by typing.

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::offers::{self, Offer, Offers};
use super::overlay::Purpose;
use crate::tui::keys::Motion;
use crate::tui::panes::lists::TYPE_OWN;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Field};

/// The least and the most that a menu is wide, where the screen has room.
const WIDTHS: (usize, usize) = (40, 124);

/// Values to choose from, each with a remark.
pub struct Menu {
    pub purpose: Purpose,
    pub title: &'static str,
    field: Field,
    items: Vec<Offer>,
    /// The items that match the field.
    matches: Offers,
    /// Its width with every item, which it keeps as they are narrowed.
    width: usize,
}

impl Menu {
    /// A menu with its first item selected.
    pub fn new(title: &'static str, items: Vec<(String, String)>, purpose: Purpose) -> Box<Self> {
        let items = items.iter().map(|(value, remark)| Offer::new(value, remark)).collect();
        let mut field = Field::new("type to narrow");
        field.resume();
        let mut menu = Self { purpose, title, field, items, matches: Offers::default(), width: 0 };
        menu.narrow();
        menu.width = (menu.matches.width() + 4).clamp(WIDTHS.0, WIDTHS.1);
        Box::new(menu)
    }

    /// This menu with another item selected.
    #[must_use]
    pub fn at(mut self: Box<Self>, item: usize) -> Box<Self> {
        self.step(Motion::To(item));
        self
    }

    /// The selected value, unless nothing matches.
    pub fn selected(&self) -> Option<&str> {
        self.matches.selected()?.value.as_deref()
    }

    /// Moves the cursor.
    pub fn step(&mut self, step: Motion) {
        self.matches.step(step);
    }

    /// Takes a key that moves or types.
    pub fn press(&mut self, key: KeyEvent, name: &str) {
        match (name, offers::motion(name)) {
            (_, Some(step)) => self.step(step),
            ("home" | "end", _) => self.step(if name == "home" { Motion::First } else { Motion::Last }),
            ("tab" | "shift-tab", _) => self.step(if name == "tab" { Motion::Down } else { Motion::Up }),
            _ => {
                if self.field.press(key) {
                    self.narrow();
                }
            }
        }
    }

    /// Takes pasted text.
    pub fn paste(&mut self, text: &str) {
        self.field.paste(text);
        self.narrow();
    }

    fn narrow(&mut self) {
        let typed = self.field.text();
        let mut matches = offers::matching(self.items.iter().cloned(), typed);
        // A menu that invites a list of the user's own takes it here too.
        let is_own = matches.is_empty() || typed.contains([',', '@']);
        if is_own && self.items.iter().any(|item| item.name == TYPE_OWN) {
            matches.insert(0, Offer::new(typed, "your own"));
        }
        self.matches = Offers::new(matches);
        self.matches.step(Motion::First);
    }

    /// Draws it in the middle of an area. Its field stays in place as the list shrinks.
    pub fn draw(&mut self, screen: &mut Screen, area: Rect) {
        let width = area.width.min(self.width as u16);
        let top = usize::from(area.height).saturating_sub(self.items.len() + 6) as u16 / 3;
        let rows = self.matches.height(width.saturating_sub(4), "").max(1) + 3;
        let height = rows.min((area.height - top).into()) as u16;
        let panel = Rect { x: area.x + (area.width - width) / 2, y: area.y + top, width, height };
        screen.dim(area);
        screen.clear(panel);
        screen.targets.clear();
        let mut inner = screen.panel(panel, self.title);
        let row = widgets::take_top(&mut inner, 1);
        self.field.draw(screen, Rect { x: row.x.saturating_sub(1), ..row }, "›");
        if self.matches.is_empty() {
            screen.put(inner, 0, Span::styled(" nothing matches", screen.theme.faint));
        }
        let below = self.matches.draw(screen, inner, "");
        screen.caption(panel, &offers::more(below));
    }
}
