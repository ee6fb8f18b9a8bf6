//! A place in a list that scrolls.

use std::ops::Range;

use crate::tui::keys::Motion;

/// How many rows a list asks for at first.
const FIRST_ROWS: usize = 100;

/// The selected row and the first row in sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// It may be past the end, while more rows are on their way.
    at: usize,
    top: usize,
    /// How many rows were last in sight.
    page: usize,
    /// The furthest that it has been.
    reach: usize,
    /// Whether no row is drawn as selected.
    is_hidden: bool,
}

impl Cursor {
    /// The selected row of a list of this length; 0 if the list is empty.
    pub fn at(&self, len: usize) -> usize {
        self.at.min(len.saturating_sub(1))
    }

    /// Whether a row of a list of this length is drawn as selected.
    pub fn is_on(&self, row: usize, len: usize) -> bool {
        !self.is_hidden && row == self.at(len)
    }

    /// A copy for a list that scrolls with this one's, but has no row selected.
    pub fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// The selected one of some items.
    pub fn of<'a, T>(&self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.at(items.len()))
    }

    /// Moves in a list of this length.
    pub fn step(&mut self, step: Motion, len: usize) {
        let at = self.at(len);
        let page = self.page.max(1);
        self.at = match step {
            Motion::Up => at.saturating_sub(1),
            Motion::Down => at + 1,
            Motion::PageUp => at.saturating_sub(page),
            Motion::PageDown => at + page,
            Motion::First => 0,
            Motion::Last => usize::MAX,
            Motion::To(row) => row,
            Motion::Left | Motion::Right => at,
        };
        self.reach = self.reach.max(self.at);
    }

    /// How many rows to ask for: `k` if the user chose it, and otherwise enough, up to `most`, for the list to go on
    /// ahead of the cursor.
    pub fn wanted(&self, k: usize, usual_k: usize, most: usize) -> usize {
        if k != usual_k {
            return k;
        }
        let pages = self.reach.saturating_add(self.page.max(FIRST_ROWS / 2)).div_ceil(FIRST_ROWS);
        pages.next_power_of_two().saturating_mul(FIRST_ROWS).min(most).max(1)
    }

    /// The rows in sight, scrolled just enough to hold the selected one.
    pub fn scroll(&mut self, len: usize, height: usize) -> Range<usize> {
        let at = self.at(len);
        self.page = height;
        self.top = self.top.max((at + 1).saturating_sub(height)).min(at).min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_scrolls_and_grows_ahead_of_the_cursor() {
        let mut cursor = Cursor::default();
        assert_eq!((cursor.scroll(100, 20), cursor.wanted(10, 10, 5000)), (0..20, 100));
        for _ in 0..3 {
            cursor.step(Motion::PageDown, 100);
        }
        assert_eq!((cursor.scroll(100, 20), cursor.wanted(10, 10, 5000)), (41..61, 200));
        cursor.step(Motion::Last, 200);
        assert_eq!((cursor.scroll(5000, 20), cursor.wanted(10, 10, 5000)), (4980..5000, 5000));
        assert_eq!(cursor.wanted(7, 10, 5000), 7);
    }
}
