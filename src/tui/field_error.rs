//! An error, shown at the field that caused it.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::screen::Screen;
use super::widgets::{self, Field};
use crate::error::Error;
use crate::text;

/// The cells between what was typed and the error, and between the error and its advice.
const GAP: &str = "   ";

/// Draws an error after the text in a field's row. What does not fit there takes rows off the top of `below`.
pub fn draw(screen: &mut Screen, field: &Field, mut row: Rect, below: &mut Rect, error: &Error) {
    let theme = screen.theme;
    // What is still being typed is not yet a mistake.
    let headline = Span::styled(error.headline(), if field.is_typing() { theme.note } else { theme.error });
    let advice: Vec<Span> = match error.correction() {
        Some(correction) => vec![
            Span::styled("enter", theme.key),
            " takes ".into(),
            Span::styled(text::escape(correction).into_owned(), theme.title),
        ],
        None => vec![error.advice().collect::<Vec<_>>().join("; ").into()],
    };
    widgets::take_left(&mut row, field.width() + GAP.len());
    let room = usize::from(row.width);
    let whole: Line = [headline.clone(), GAP.into()].into_iter().chain(advice.clone()).collect();
    let mut rest = Vec::new();
    if whole.width() <= room {
        return screen.put(row, 0, whole);
    } else if headline.width() <= room {
        screen.put(row, 0, headline);
    } else {
        rest.push(vec![headline]);
    }
    // Long advice waits for Enter, or the pane would jump at every letter.
    if error.correction().is_some() || (!field.is_typing() && error.advice().next().is_some()) {
        rest.push(advice);
    }
    let width = usize::from(below.width).saturating_sub(GAP.len() + 1);
    let lines: Vec<Line> = rest.into_iter().flat_map(|paragraph| widgets::wrap(paragraph, width)).collect();
    let mut rows = widgets::take_top(below, lines.len());
    widgets::take_left(&mut rows, GAP.len());
    screen.write(&mut rows, lines);
}
