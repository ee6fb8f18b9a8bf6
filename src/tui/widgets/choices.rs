//! What a key steps through, in a line.

use std::fmt::Display;

use ratatui::text::{Line, Span};

use crate::tui::look::Theme;

/// Some names, with the chosen one in brackets.
pub fn choices(names: impl IntoIterator<Item = impl Display>, chosen: usize, theme: &Theme) -> Line<'static> {
    let span = |(place, name)| match place == chosen {
        true => Span::styled(format!("[{name}]"), theme.key),
        false => Span::styled(format!(" {name} "), theme.faint),
    };
    names.into_iter().enumerate().map(span).collect()
}
