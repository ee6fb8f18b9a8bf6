//! The help screen, made from the key tables and the grammar.

use clap::CommandFactory;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::input::EVERYWHERE;
use crate::query::line;
use crate::text;
use crate::tui::keys::{self, Binding, Hint, Motion};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::Cursor;

/// The width of the column of keys and commands.
const NAMES: usize = 13;

/// Scrolls the help. Its cursor is the first line in sight.
pub fn scroll(cursor: &mut Cursor, step: Motion) {
    cursor.step(step, usize::MAX);
}

/// Draws the keys of the view in sight, the keys that work everywhere, the commands, and the notes in full.
pub fn draw(screen: &mut Screen, area: Rect, cursor: &mut Cursor, own: &[Hint], notes: &[String]) {
    screen.clear(area);
    let mut inner = screen.panel(area, "help");
    let lines = lines(own, notes, inner.width.into(), screen.theme);
    let tops = lines.len().saturating_sub(inner.height.into()) + 1;
    let top = cursor.at(tops);
    *cursor = Cursor::default();
    cursor.step(Motion::To(top), tops);
    cursor.scroll(tops, inner.height.into());
    screen.caption(area, if top + 1 < tops { "↓ more" } else { "" });
    screen.write(&mut inner, lines.into_iter().skip(top));
}

fn lines(own: &[Hint], notes: &[String], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let key = |hint: &Hint| {
        (if hint.keys.starts_with("1 2") { "1 to 9" } else { hint.keys }.to_owned(), hint.help.to_owned())
    };
    let about = |command: &clap::Command| {
        (command.get_name().into(), command.get_about().map(ToString::to_string).unwrap_or_default())
    };
    let sections: [(&str, Vec<(String, String)>); 5] = [
        ("In this view", own.iter().map(key).collect()),
        ("Everywhere", EVERYWHERE.iter().map(Binding::hint).map(|hint| key(&hint)).collect()),
        ("Moving", keys::MOTIONS.iter().map(Binding::hint).map(|hint| key(&hint)).collect()),
        ("Commands, after :", line::CommandLine::command().get_subcommands().map(about).collect()),
        ("Notes on this answer", notes.iter().map(|note| ("note".into(), text::escape(note).into())).collect()),
    ];
    let mut lines = Vec::new();
    for (heading, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.push(Span::styled(heading, theme.title).into());
        for (name, help) in entries {
            for (row, part) in textwrap::wrap(&help, width.saturating_sub(NAMES + 2).max(10)).into_iter().enumerate() {
                let name = format!(" {} ", text::pad(if row == 0 { &name } else { "" }, NAMES));
                lines.push(Line::from_iter([Span::styled(name, theme.key), part.into_owned().into()]));
            }
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}
