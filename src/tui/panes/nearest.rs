//! A word's neighbours beside a list that has the cursor.

use ratatui::layout::Rect;

use crate::query::words::neighbours::NeighboursAnswer;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor, Ranked};

/// Draws them with their cosines. A click on one chooses nothing.
pub fn draw(screen: &mut Screen, area: Rect, nearest: &NeighboursAnswer) {
    let words = nearest.target.space.words();
    screen.without_clicks(|screen| {
        widgets::ranked(screen, area, &mut Cursor::default().hidden(), nearest.best.len(), 1.0, |row| {
            let near = nearest.best[row];
            Ranked { rank: Some(row + 1), label: words.label(near.id), score: near.score, remark: "" }
        });
    });
}
