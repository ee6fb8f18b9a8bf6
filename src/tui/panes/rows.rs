//! Any answer as its summary and rows, for commands that have no view of their own.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::model::Term;
use crate::query::{Answer, Query};
use crate::report::Value;
use crate::report::table::{self, Columns};
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::View;
use crate::tui::widgets::{self, Cursor};

/// A query's report.
pub struct RowsView {
    query: Query,
    cursor: Cursor,
}

impl RowsView {
    /// The view of any query.
    pub fn new(query: Query) -> Self {
        Self { query, cursor: Cursor::default() }
    }
}

impl View for RowsView {
    type Answer = dyn Answer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self::new(query.clone()))
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone())
    }

    fn step(&mut self, step: Motion, answer: &dyn Answer) {
        self.cursor.step(step, answer.report().len());
    }

    fn selected(&self, answer: &dyn Answer) -> Option<Term> {
        let report = answer.report();
        let row = (!report.is_empty()).then(|| report.row(self.cursor.at(report.len())))?;
        row.into_iter().find_map(|value| if let Value::Word(label) = value { Some(label.term) } else { None })
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, answer: &dyn Answer) {
        let report = match screen.session.fields.add_to(answer.report()) {
            Ok(report) => report,
            Err(error) => return widgets::failure(screen, area, &error),
        };
        let mut area = screen.panel(area, &text::escape(&self.query.line()));
        let mut summary = table::summary(&report, area.width.into());
        if report.is_empty() {
            return screen.write(&mut area, summary);
        }
        summary.truncate(usize::from(area.height) / 2);
        summary.extend((!summary.is_empty()).then(String::new));
        screen.write(&mut area, summary);
        let in_sight = self.cursor.scroll(report.len(), usize::from(area.height).saturating_sub(1));
        let text_column = screen.session.records().and_then(|records| records.text_column());
        let name =
            |name: &String| text_column.filter(|_| name == "word").map_or(&**name, |text| text.name()).to_owned();
        let names: Vec<String> = report.columns().iter().map(name).collect();
        let columns = Columns::fitting(&names, in_sight.map(|row| report.row(row)))
            .within(usize::from(area.width).saturating_sub(2));
        screen.write(&mut area, [Span::styled(columns.header(), screen.theme.faint)]);
        widgets::list(screen, area, &mut self.cursor, report.len(), |screen, row, is_selected| {
            let values = report.row(row);
            let is_marked =
                |value: &Value| matches!(value, Value::Word(label) if screen.session.marked.contains(&label.term));
            let style = if values.iter().any(is_marked) { screen.theme.marked } else { Style::new() };
            Span::styled(columns.line(&values), if is_selected { screen.theme.selected } else { style }).into()
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_command_with_no_view_shows_its_rows_and_its_words_can_be_followed() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("odd cat dog tea").screen());
        explorer.press("enter esc tab").shows("nearest to tea");
    }
}
