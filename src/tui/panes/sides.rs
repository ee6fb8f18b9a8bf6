//! The colour of each model where several stand side by side. It goes with the model, and so is the same in every
//! view, whichever others are shown.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::plot::{Ink, Plot};
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::widgets;
use crate::workspace::sample_periods;

/// The number of a model's colour: its place among the open models, or among the periods of Compare's example.
fn place(model: &str, session: &Session) -> usize {
    let in_example = || sample_periods().ok()?.iter().position(|period| period.name == model);
    session.workspace.find(model).or_else(in_example).unwrap_or(0)
}

/// A model's ink in a plot.
pub fn ink(model: &str, session: &Session) -> Ink {
    Ink::Series(place(model, session))
}

/// A model's colour.
pub fn style(model: &str, screen: &Screen) -> Style {
    screen.theme.ink(ink(model, screen.session))
}

/// A model's name as a heading.
pub fn heading(model: &str, screen: &Screen) -> Span<'static> {
    Span::styled(text::escape(model).into_owned(), screen.theme.title.patch(style(model, screen)))
}

/// The ink of a line across some models. It takes the colours that come after theirs.
pub fn line_ink(line: usize, models: &[String], session: &Session) -> Ink {
    Ink::Series(line + models.iter().map(|model| place(model, session) + 1).max().unwrap_or(0))
}

/// Draws lines across some models, whose names stand along the foot in their colours.
pub fn plot_across(screen: &mut Screen, area: Rect, mut plot: Plot, models: &[String]) {
    let inks = plot.points.iter_mut().map(|point| &mut point.ink);
    for ink in inks.chain(plot.strokes.iter_mut().map(|stroke| &mut stroke.ink)) {
        if let Ink::Series(line) = *ink {
            *ink = line_ink(line, models, screen.session);
        }
    }
    let rows = widgets::plot(screen, area, &plot, None).lines();
    let Some(foot) = rows.last().map(|foot| format!(" {foot} ")) else { return };
    for model in models {
        let name = text::escape(model);
        if let Some(start) = foot.find(&format!(" {name} ")) {
            let mut cells = area;
            widgets::take_left(&mut cells, text::width(&foot[..start]));
            screen.put(cells, rows.len() - 1, Span::styled(name, style(model, screen)));
        }
    }
}
