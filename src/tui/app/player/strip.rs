//! A lesson's prose, in a strip under the pane.

use ratatui::layout::{Margin, Rect, Size};
use ratatui::text::{Line, Span};

use super::{Player, prose};
use crate::text;
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::{take_bottom, take_top};

/// The widest that prose is set.
const MEASURE: usize = 110;
/// The most rows of prose that leave a usable pane at 80×24.
pub const USUAL_ROWS: usize = 5;

fn page_rows(size: Size) -> usize {
    (usize::from(size.height) / 3).max(1)
}

fn measure(size: Size) -> usize {
    usize::from(size.width).saturating_sub(2).clamp(1, MEASURE)
}

impl Player {
    /// How many pages the prose of the step in sight takes on a terminal of this size.
    pub fn pages(&self, size: Size) -> usize {
        self.prose_rows(size).div_ceil(page_rows(size)).max(1)
    }

    /// How many rows those pages have in all.
    pub fn prose_rows(&self, size: Size) -> usize {
        self.strip_lines(size, &Theme::default()).len()
    }

    /// Draws the page in sight at the bottom of an area, and takes its rows off that.
    pub fn draw_strip(&mut self, screen: &mut Screen, area: &mut Rect) {
        let theme = screen.theme;
        let size = screen.session.size;
        let lines = self.strip_lines(size, theme);
        let pages = lines.len().div_ceil(page_rows(size)).max(1);
        let page = self.page.min(pages - 1);
        let lines: Vec<Line> = lines.into_iter().skip(page * page_rows(size)).take(page_rows(size)).collect();
        let form = self.quiz.as_ref().filter(|_| !self.has_card(size));
        let form_rows = form.map_or(0, |quiz| quiz.form_rows(measure(size), false));
        let mut strip = take_bottom(area, 1 + lines.len() + form_rows);
        self.strip_top = strip.y;

        let rule = take_top(&mut strip, 1);
        let more = if pages > 1 { format!(", page {} of {pages}", page + 1) } else { String::new() };
        let place = format!(" {} of {}{more} ━", self.step + 1, self.lesson.steps.len());
        let step = self.step_in_sight();
        let is_heading_above = self.has_card(size) || (self.is_covering && step.is_slide && step.prose.is_empty());
        let heading = if step.heading.is_empty() || is_heading_above { &self.lesson.title } else { &step.heading };
        let room = usize::from(rule.width).saturating_sub(text::width(&place) + 4);
        screen.put(rule, 0, Span::styled("━".repeat(rule.width.into()), theme.accent));
        screen.put(
            rule.inner(Margin::new(1, 0)),
            0,
            Span::styled(format!(" {} ", text::truncate(&text::escape(heading), room)), theme.title),
        );
        screen.put_right(rule, 0, Span::styled(place, theme.accent));
        let mut strip = strip.inner(Margin::new(1, 0));
        let form_area = Rect { width: strip.width.min(MEASURE as u16), ..take_bottom(&mut strip, form_rows) };
        screen.write(&mut strip, lines);
        if let Some(quiz) = form {
            quiz.draw_form(screen, form_area, false);
        }
    }

    fn strip_lines(&self, size: Size, theme: &Theme) -> Vec<Line<'static>> {
        let step = self.step_in_sight();
        if self.destination.is_some() || (step.is_slide && self.is_covering) || self.has_card(size) {
            return Vec::new();
        }
        let said = prose::lines(&step.prose, measure(size), theme);
        let Some(quiz) = self.quiz.as_ref().filter(|quiz| !quiz.is_open()) else { return said };
        let mut answer = quiz.verdict(measure(size), theme);
        answer.extend(prose::lines(&quiz.exercise.explanation, measure(size), theme));
        // The question stays above its answer, unless the pane needs the rows.
        let has_room = said.len() + answer.len() <= USUAL_ROWS.max(usize::from(size.height) / 5);
        said.into_iter().filter(|_| has_room).chain(answer).collect()
    }
}
