//! What the pane shows until there is something to compare: the periods of the built-in series, which it does not
//! open, and which it says are an example.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use crate::query::args::ModelsArgs;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::widgets;
use crate::workspace::{Entry, samples};

/// A word that changes in every period: from a virtue, to atomic, to renewable.
pub const WORD: &str = "energy";

/// Whether the user has opened no second model. The samples that the explorer starts with do not count.
pub fn is_needed(session: &Session) -> bool {
    let open = session.workspace.entries();
    let specs = open.iter().map(|entry| entry.origin.as_ref().map(|origin| origin.spec.to_word()));
    open.len() == 1 || specs.eq(samples::at_start().map(|spec| Some(spec.to_word())))
}

/// Whether a model is one of the periods.
pub fn has(entry: &Entry) -> bool {
    entry.is_sample() && entry.series.is_some()
}

/// Says at the top of an area that the example is shown, if it is, and takes the rows for that.
pub fn draw_notice(screen: &mut Screen, area: &mut Rect, models: &ModelsArgs) {
    let Some(current) = screen.session.workspace.current().ok().filter(|_| models.names_the_sample_series()) else {
        return;
    };
    let theme = screen.theme;
    let (what, advice) = match current.is_sample() {
        true => ("An example", " to open models of your own."),
        false => ("An example, not your model", " to open a second model."),
    };
    let notice = [
        Span::styled(what, theme.title.patch(theme.note)),
        format!(": the State of the Union addresses in four periods ({}). Press ", samples::SERIES).into(),
        Span::styled("M", theme.key),
        advice.into(),
    ];
    let lines = widgets::wrap(notice, usize::from(area.width).saturating_sub(2));
    let mut rows = widgets::take_top(area, lines.len()).inner(Margin::new(1, 0));
    screen.write(&mut rows, lines);
}
