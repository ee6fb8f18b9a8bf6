//! The Context pane: a word in typed sentences, its senses in a corpus, and the tokens of a text.

pub mod context;
mod drawing;
mod senses;
#[cfg(test)]
mod tests;
mod tokenise;

pub use self::context::ContextView;
pub use self::senses::SensesView;
pub use self::tokenise::TokeniseView;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::evaluation::WordInText;
use crate::text;
use crate::tui::look::Theme;

/// A passage in exactly `width` cells, with its word lit. What does not fit is cut from the ends, never the word.
fn lit(passage: &WordInText, width: usize, theme: &Theme) -> Line<'static> {
    let WordInText { text, word } = passage;
    let [left, word, right] = [&text[..word.start], &text[word.clone()], &text[word.end..]].map(text::escape);
    let word = text::truncate(&word, width).into_owned();
    let room = width.saturating_sub(text::width(&word));
    let left = text::truncate_start(&left, room - text::width(&right).min(room / 2)).into_owned();
    let rest = room.saturating_sub(text::width(&left));
    Line::from_iter([
        left.into(),
        Span::styled(word, theme.matched),
        text::pad(&text::truncate(&right, rest), rest).into(),
    ])
}

/// The style of a row's number or figure.
fn margin(is_selected: bool, otherwise: Style, theme: &Theme) -> Style {
    if is_selected { theme.selected } else { otherwise }
}
