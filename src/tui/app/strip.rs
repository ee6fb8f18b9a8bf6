//! A lesson's prose, in a strip under the pane.

use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use crate::lesson::{Lesson, Step, StyledText, TextStyle};
use crate::text;
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, take_bottom, take_top};

/// The widest that prose is set.
const MEASURE: usize = 110;

/// How many pages a step's prose takes on a terminal of this size.
pub fn pages(step: &Step, size: Size) -> usize {
    lines(step, size, &Theme::default()).len().div_ceil(page_rows(size)).max(1)
}

fn page_rows(size: Size) -> usize {
    (usize::from(size.height) / 3).max(1)
}

/// Draws one page of a step, both counted from 0, at the bottom of an area, and takes its rows off it.
pub fn draw(screen: &mut Screen, area: &mut Rect, lesson: &Lesson, step_number: usize, page: usize) {
    let theme = screen.theme;
    let size = screen.session.size;
    let step = &lesson.steps[step_number];
    let pages = pages(step, size);
    let page = page.min(pages - 1);
    let prose: Vec<Line> =
        lines(step, size, theme).into_iter().skip(page * page_rows(size)).take(page_rows(size)).collect();
    let mut strip = take_bottom(area, prose.len() + 1);

    let rule = take_top(&mut strip, 1);
    let more = if pages > 1 { format!(", page {} of {pages}", page + 1) } else { String::new() };
    let place = format!(" {} of {}{more} ━", step_number + 1, lesson.steps.len());
    let heading = if step.heading.is_empty() { &lesson.title } else { &step.heading };
    let room = usize::from(rule.width).saturating_sub(text::width(&place) + 4);
    screen.put(rule, 0, Span::styled("━".repeat(rule.width.into()), theme.accent));
    screen.put(
        rule.inner(Margin::new(1, 0)),
        0,
        Span::styled(format!(" {} ", text::truncate(&text::escape(heading), room)), theme.title),
    );
    screen.put_right(rule, 0, Span::styled(place, theme.accent));
    screen.write(&mut strip.inner(Margin::new(1, 0)), prose);
}

fn lines(step: &Step, size: Size, theme: &Theme) -> Vec<Line<'static>> {
    let width = usize::from(size.width).saturating_sub(2).clamp(1, MEASURE);
    step.prose.iter().flat_map(|paragraph| wrap(paragraph, width, theme)).collect()
}

fn wrap(paragraph: &[StyledText], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let span = |run: &StyledText| {
        Span::styled(text::escape(&run.text.replace(['\t', '\u{a0}'], " ")).into_owned(), style(run.style, theme))
    };
    widgets::wrap(paragraph.iter().map(span), width)
}

fn style(style: TextStyle, theme: &Theme) -> Style {
    match style {
        TextStyle::None => Style::new(),
        TextStyle::Emphasis => Style::new().add_modifier(Modifier::ITALIC),
        TextStyle::Quoted => theme.matched,
        TextStyle::Code => theme.key,
    }
}
