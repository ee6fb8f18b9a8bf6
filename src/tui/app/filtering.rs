//! Setting and clearing the filter and the fields, and the line that says that a filter is in force.

use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};

use super::App;
use super::pending::{Author, Pending};
use crate::error::Result;
use crate::query::Effects;
use crate::query::args::{Fields, FilterArgs, check_filter};
use crate::query::line::{Command, CommandLine};
use crate::syntax::condition::Condition;
use crate::text;
use crate::tui::filter::Filter;
use crate::tui::screen::Screen;
use crate::tui::widgets;

impl App {
    /// Filters every pane by a condition, in place of the present filter.
    pub(super) fn set_filter(&mut self, condition: Option<Condition>) -> Result<()> {
        if let Some(condition) = &condition {
            check_filter(condition, &self.session.workspace.current()?.model)?;
        }
        self.session.filter = Filter::typed(condition);
        Ok(())
    }

    /// Takes away the filter on every pane, and that of the view in sight.
    pub(super) fn clear_filters(&mut self) {
        self.session.filter = Filter::default();
        let view = self.deck.shown_mut();
        let Some(own) = view.filter() else { return };
        *own = FilterArgs::default();
        // A query that only takes long waits for a go, and its rows would belie the filter.
        if view.main().query().is_some_and(|query| query.effects() == Effects::LONG) {
            view.go(false);
        }
    }

    /// Shows some columns in the lists, in place of the present ones.
    pub(super) fn set_fields(&mut self, columns: Vec<String>) -> Result<()> {
        if self.tasks.is_opening() {
            self.set_fields_once_open(columns);
        } else {
            self.session.fields = Fields::named(&columns, &self.session.workspace.current()?.model)?;
        }
        Ok(())
    }

    /// The same, when the models that are being opened are there to check the names against.
    pub(super) fn set_fields_once_open(&mut self, columns: Vec<String>) {
        let line = CommandLine { command: Command::Fields { columns, none: false }, force: false, fields: Vec::new() };
        self.tasks.then.push_front(Pending { line, author: Author::User });
    }
}

/// Draws the filters that are in force in rows off the top of an area, with the key that clears them: the session's,
/// and the view's `own`. `is_ignored` if the session's has no effect on the view in sight.
pub fn draw(screen: &mut Screen, area: &mut Rect, own: Option<String>, is_ignored: bool) {
    let theme = screen.theme;
    let everywhere = screen.session.condition().map(|condition| match is_ignored {
        true => (format!("where {condition}"), " (not in this view)", theme.faint),
        false => (format!("where {condition}"), "", theme.note),
    });
    for (filter, remark, style) in everywhere.into_iter().chain(own.map(|own| (own, " (in this view)", theme.note))) {
        let row = widgets::take_top(area, 1).inner(Margin::new(1, 0));
        let key =
            [Span::styled(remark, theme.faint), Span::styled("  R", theme.key), Span::styled(" clears", theme.faint)];
        let room = usize::from(row.width).saturating_sub(key.iter().map(Span::width).sum());
        let shown = Span::styled(text::truncate(&text::escape(&filter), room).into_owned(), style);
        screen.put(row, 0, Line::from_iter([shown].into_iter().chain(key)));
    }
}
