//! What a lesson shows in place of the pane: a title, a formula, or a question whose answer the pane might tell.

use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use super::large::{self, Picture};
use super::{Player, prose};
use crate::lesson::prose::{Alignment, Block};
use crate::tui::look::{Glyphs, Theme};
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, take_top};

/// The widest that a question's card is, with its border.
const CARD_WIDTH: u16 = 76;
/// The rows of a card besides its question and its form: the border, a margin at each end and a gap between the two.
const CARD_ROWS: usize = 5;
/// The rows of the screen that are not the pane's, with one for a message.
const CHROME_ROWS: usize = 5;

/// The width of the text on a card.
fn card_measure(size: Size) -> usize {
    usize::from(size.width.min(CARD_WIDTH)).saturating_sub(4).max(1)
}

impl Player {
    /// Whether the pane is out of sight.
    pub fn covers_pane(&self) -> bool {
        self.is_covering || self.destination.is_some()
    }

    /// Whether the question stands on a card in the pane's place. One that is too long for that is in the strip.
    pub(super) fn has_card(&self, size: Size) -> bool {
        self.is_covering && self.card_rows(size).is_some_and(|rows| rows + CHROME_ROWS <= size.height.into())
    }

    fn card_rows(&self, size: Size) -> Option<usize> {
        let form = self.quiz.as_ref()?.form_rows(card_measure(size), true);
        Some(self.card_lines(size, &Theme::default()).len() + form + CARD_ROWS)
    }

    /// The question, with a blank row at each side of a table or a formula.
    fn card_lines(&self, size: Size, theme: &Theme) -> Vec<Line<'static>> {
        let are_text = |a: &Block, b: &Block| matches!((a, b), (Block::Paragraph(_), Block::Paragraph(_)));
        let parts = self.step_in_sight().prose.chunk_by(are_text);
        parts.map(|part| prose::lines(part, card_measure(size), theme)).collect::<Vec<_>>().join(&Line::default())
    }

    /// Draws what covers the pane.
    pub fn draw_cover(&self, screen: &mut Screen, area: Rect, glyphs: Glyphs) {
        if let Some(destination) = self.destination {
            widgets::invitation(screen, area, &[format!("Setting up step {}", destination + 1)]);
        } else if self.step_in_sight().is_slide {
            self.draw_slide(screen, area, glyphs);
        } else if self.has_card(screen.session.size) {
            self.draw_card(screen, area);
        }
    }

    fn draw_card(&self, screen: &mut Screen, area: Rect) {
        let size = screen.session.size;
        let (Some(quiz), Some(rows)) = (&self.quiz, self.card_rows(size)) else { return };
        let step = self.step_in_sight();
        let card = centred(area, CARD_WIDTH.into(), rows);
        let mut inner = screen.panel(card, &prose::shown(&step.heading));
        take_top(&mut inner, 1);
        screen.write(&mut inner, self.card_lines(size, screen.theme));
        take_top(&mut inner, 1);
        quiz.draw_form(screen, inner, true);
    }

    fn draw_slide(&self, screen: &mut Screen, area: Rect, glyphs: Glyphs) {
        let theme = screen.theme;
        let step = self.step_in_sight();
        let title = prose::shown(&step.heading);
        let room = Size::new(area.width.saturating_sub(2), area.height);
        let width = usize::from(area.width).max(1);
        let picture = |dots| match &step.prose[..] {
            [] => Picture::of_title(&title, dots),
            blocks => Picture::of_formulas(blocks.iter().filter_map(|block| match block {
                Block::Formula(formula) => Some(formula),
                _ => None,
            })),
        };
        let lines: Vec<Line> = match large::rows(picture, room, glyphs) {
            Some(rows) => rows.into_iter().map(|row| Span::styled(row, theme.accent).into()).collect(),
            None if step.prose.is_empty() => widgets::wrap([Span::styled(title.clone(), theme.title)], width),
            None => prose::lines(&step.prose, width, theme),
        };
        let mut middle = centred(area, width, lines.len());
        screen.write(&mut middle, lines.into_iter().map(|line| prose::aligned(line, width, Alignment::Center)));
    }
}

/// A part of an area, in its middle.
fn centred(area: Rect, width: usize, height: usize) -> Rect {
    let (width, height) = (width.min(area.width.into()) as u16, height.min(area.height.into()) as u16);
    Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2, width, height }
}
