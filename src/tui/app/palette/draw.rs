//! The palette's box over the pane, and a view's line in place of the footer.

use clap::Command;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Prompt;
use super::completion::{self, Stage};
use crate::query::subjects;
use crate::text;
use crate::tui::app::offers;
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The widest that the box is.
const MAX_WIDTH: u16 = 128;
/// From this width, the pane shows on either side of the box.
const ROOM_FOR_MARGINS: u16 = 100;
/// Below this height, a command's purpose and example are shed.
const ROOM_FOR_A_HEAD: u16 = 12;

impl Prompt {
    /// Draws it over a pane and its footer.
    pub fn draw(&mut self, screen: &mut Screen, pane: Rect, footer: Rect) {
        screen.targets.clear();
        match self.asks_for {
            Some(asks_for) => {
                self.field.draw(screen, footer, asks_for);
                self.draw_above_line(screen, pane);
            }
            None => self.draw_palette(screen, pane),
        }
    }

    fn draw_above_line(&mut self, screen: &mut Screen, mut pane: Rect) {
        if !self.offers.is_empty() {
            pane.width = pane.width.min(MAX_WIDTH);
            let rows = (self.offers.height(pane.width.saturating_sub(4), "") + 2).min(usize::from(pane.height) * 2 / 3);
            let panel = widgets::take_bottom(&mut pane, rows);
            screen.clear(panel);
            let inner = screen.panel(panel, "↓ chooses");
            self.draw_offers(screen, panel, inner);
        }
    }

    fn draw_palette(&mut self, screen: &mut Screen, pane: Rect) {
        let theme = screen.theme;
        let width = if pane.width < ROOM_FOR_MARGINS { pane.width } else { MAX_WIDTH.min(pane.width - 12) };
        let inner_width = width.saturating_sub(4);
        let (title, mut head) = match self.suggestion.stage {
            Stage::Arguments(command) => (usage(command), introduction(command, inner_width.into(), theme)),
            _ if self.offers.is_empty() => {
                ("commands".into(), vec![Span::styled(" no command matches", theme.faint).into()])
            }
            _ => ("commands".into(), Vec::new()),
        };
        if pane.height < ROOM_FOR_A_HEAD {
            head.clear();
        }
        let margin = pane.height.saturating_sub(20) / 6;
        let rows = 3 + head.len() + self.offers.height(inner_width, &self.suggestion.guidance);
        let height = rows.min((pane.height - 2 * margin).into()) as u16;
        let panel = Rect { x: pane.x + (pane.width - width) / 2, y: pane.y + margin, width, height };
        screen.dim(pane);
        screen.clear(panel);
        let mut inner = screen.panel(panel, &title);
        let row = widgets::take_top(&mut inner, 1);
        self.field.draw(screen, Rect { x: row.x.saturating_sub(1), ..row }, ":");
        screen.write(&mut inner, head);
        self.draw_offers(screen, panel, inner);
    }

    fn draw_offers(&mut self, screen: &mut Screen, panel: Rect, inner: Rect) {
        let below = self.offers.draw(screen, inner, &self.suggestion.guidance);
        let remark = self.suggestion.shortfall.clone().unwrap_or_else(|| offers::more(below));
        screen.caption(panel, &text::escape(&remark));
    }
}

/// A command's name and operands.
fn usage(command: &Command) -> String {
    let operands: String = command.get_positionals().map(|operand| format!(" {operand}")).collect();
    format!("{}{}", command.get_name(), operands.replace(['<', '>'], ""))
}

/// What a command is for, with an example.
fn introduction(command: &Command, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = widgets::wrap([Span::styled(subjects::purpose(command), theme.faint)], width);
    let such_as =
        |example| Line::from_iter([Span::styled("Such as: ", theme.faint), Span::styled(example, theme.accent)]);
    lines.extend(completion::example(command).map(such_as));
    lines
}
