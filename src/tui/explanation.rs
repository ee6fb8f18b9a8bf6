//! What the figure under the cursor means, in a box under the pane.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::screen::Screen;
use super::widgets;
use crate::text;

/// The widest that its prose is set, for easy reading on a large screen.
const MEASURE: usize = 120;

/// A figure in plain words. Its text is not yet escaped.
pub struct Explanation {
    /// The figure and what it is of, such as `cosine 0.71 of frog and toad`.
    pub title: String,
    /// What it says, how it was worked out, and what counts as large.
    pub prose: String,
}

impl Explanation {
    /// An explanation under a title.
    pub fn new(title: impl Into<String>, prose: impl Into<String>) -> Self {
        Self { title: title.into(), prose: prose.into() }
    }

    /// Draws it at the bottom of an area, and takes its rows off that.
    pub fn draw(&self, screen: &mut Screen, area: &mut Rect) {
        let prose = text::escape(&self.prose);
        let lines = textwrap::wrap(&prose, usize::from(area.width).saturating_sub(4).clamp(1, MEASURE));
        let panel = widgets::take_bottom(area, lines.len() + 2);
        let mut inner = screen.panel(panel, &text::escape(&self.title));
        screen.write(&mut inner, lines.into_iter().map(Span::raw));
        screen.caption(panel, "H closes");
    }
}
