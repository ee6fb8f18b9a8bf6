//! What a pane shows in place of an answer: progress, an error or an invitation.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::{Error, ErrorKind};
use crate::job::Progress;
use crate::text;
use crate::tui::look::Theme;
use crate::tui::screen::Screen;

/// The widest that a message is set.
const MEASURE: usize = 72;

/// A job's progress in one line, with a bar of `cells` if its total is known.
pub fn progress_line(progress: &Progress, cells: usize, theme: &Theme) -> Line<'static> {
    let mut line = Line::from(format!("{} ", text::truncate(&text::escape(&progress.stage), 28)));
    if let Some(share) = progress.fraction() {
        let done = (share * cells as f64).round() as usize;
        line.push_span(Span::styled("━".repeat(done), theme.key));
        line.push_span(Span::styled("─".repeat(cells - done), theme.faint));
        line.push_span(format!(" {:.0}% ", 100.0 * share));
    }
    line.push_span(Span::styled(text::escape(&progress.detail()).into_owned(), theme.faint));
    line
}

/// A job that has no answer yet. One that has not reported is about to end, so the box stays empty.
pub fn waiting(screen: &mut Screen, area: Rect, progress: Option<&Progress>) {
    let inner = screen.panel(area, "");
    if let Some(progress) = progress {
        screen.put(middle(inner, MEASURE, 1), 0, progress_line(progress, 20, screen.theme));
    }
}

/// An error, with its advice.
pub fn failure(screen: &mut Screen, area: Rect, error: &Error) {
    let style = if *error.kind() == ErrorKind::Other { screen.theme.error } else { screen.theme.title };
    message(screen, area, (&error.headline(), style), &error.advice().collect::<Vec<_>>());
}

/// A heading and some lines about what to do next.
pub fn invitation(screen: &mut Screen, area: Rect, lines: &[String]) {
    let (heading, rest) = lines.split_first().map_or(("", &[][..]), |(heading, rest)| (heading, rest));
    message(screen, area, (heading, screen.theme.title), rest);
}

fn message(screen: &mut Screen, area: Rect, (heading, style): (&str, Style), paragraphs: &[String]) {
    let inner = screen.panel(area, "");
    let width = usize::from(inner.width).clamp(1, MEASURE);
    let wrap = |prose: &str, style| {
        textwrap::wrap(prose, width).into_iter().map(|line| Span::styled(line.into_owned(), style)).collect()
    };
    let body = paragraphs.iter().map(|paragraph| wrap(paragraph, Style::new()));
    let lines: Vec<Span> = [wrap(heading, style), vec![Span::default()]].into_iter().chain(body).flatten().collect();
    let widest = lines.iter().map(Span::width).max().unwrap_or(0);
    screen.write(&mut middle(inner, widest, lines.len()), lines);
}

/// A box of at most this size, a little above the middle of an area.
fn middle(area: Rect, width: usize, height: usize) -> Rect {
    let width = width.min(area.width.into()) as u16;
    let height = height.min(area.height.into()) as u16;
    Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 3, width, height }
}
