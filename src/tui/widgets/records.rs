//! A list of a collection's rows: the text with all the width there is, then the chosen fields and the id.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Cursor, fit, list, record, take_top};
use crate::analysis::words::search::Pattern;
use crate::model::{Column, ColumnKind, Label};
use crate::text;
use crate::tui::screen::Screen;

/// The spaces before each column after the text.
const GAP: usize = 2;

/// The width that the text keeps, however many columns that leaves out.
const LEGIBLE: usize = 26;

/// The narrowest that a field is cut to.
const NARROWEST: usize = 6;

/// The narrowest that an id is worth cutting to. The selected one is whole beside the list.
const NARROWEST_ID: usize = 10;

/// A row of such a list.
pub struct Listed {
    /// What stands before its text, such as a rank and a score. It is equally wide in every row.
    pub figures: Vec<Span<'static>>,
    pub label: Label,
    /// The style of its text.
    pub style: Style,
}

/// A field or the id, for the rows in sight.
struct Beside {
    name: String,
    cells: Vec<String>,
    width: usize,
    is_numeric: bool,
    is_id: bool,
}

/// Whether a word belongs in such a list: it is a collection's row, or it has fields to show.
pub fn has_columns(screen: &Screen, label: &Label) -> bool {
    label.is_row() || !fields(screen, label).is_empty()
}

fn fields<'l>(screen: &Screen, label: &'l Label) -> Vec<&'l Column> {
    label.record.as_ref().map(|record| screen.session.fields.among(&record.records)).unwrap_or_default()
}

/// Draws the rows in sight. What a pattern looks for is lit, and brought into view.
pub fn records(
    screen: &mut Screen,
    mut area: Rect,
    cursor: &mut Cursor,
    len: usize,
    pattern: Option<&Pattern>,
    row: impl Fn(usize) -> Listed,
) {
    let Some(first) = (len > 0).then(|| row(cursor.at(len)).label) else { return };
    let fields = fields(screen, &first);
    let heading = take_top(&mut area, usize::from(!fields.is_empty()));
    let in_sight = cursor.scroll(len, area.height.into());
    let rows: Vec<Listed> = in_sight.clone().map(row).collect();
    let figures = rows.iter().map(|row| row.figures.iter().map(Span::width).sum::<usize>()).max().unwrap_or(0);
    let room = usize::from(area.width).saturating_sub(figures + 1);
    let text_column = first.record.as_ref().and_then(|record| record.records.text_column());
    let mut beside: Vec<Beside> = fields.iter().map(|column| Beside::field(column, &rows)).collect();
    beside.extend(text_column.and_then(|_| Beside::ids(&rows, room)));
    let longest = rows.iter().map(|row| text::width(&row.label.shown)).max().unwrap_or(0).max(12);
    let left_out = share(&mut beside, room.saturating_sub(longest.min(LEGIBLE.max(room / 2))));
    let width = longest.min(room.saturating_sub(beside.iter().map(|column| GAP + column.width).sum()));

    let theme = screen.theme;
    let name = text::escape(text_column.map_or("", Column::name));
    let name =
        if left_out > 0 { format!("{name} (no room for {})", text::plural(left_out, "field")) } else { name.into() };
    let names = beside.iter().map(|column| column.cell(&column.name));
    let names: String = [" ".repeat(figures + 1), text::pad(&name, width)].into_iter().chain(names).collect();
    screen.put(heading, 0, Span::styled(names, theme.faint));
    list(screen, area, cursor, len, |screen, item, is_selected| {
        let place = item - in_sight.start;
        let Listed { figures, label, style } = &rows[place];
        let is_marked = screen.session.marked.contains(&label.term);
        let style = match (is_selected, is_marked) {
            (true, _) => theme.selected,
            (false, true) => theme.marked,
            (false, false) => *style,
        };
        let lit = if is_selected { style.patch(theme.matched) } else { theme.matched };
        let mut line = Line::from(figures.clone());
        line.push_span(Span::styled(if is_marked { "•" } else { " " }, theme.marked));
        line.extend(fit(record::excerpt(label, pattern, width, style, lit), width));
        let style = |column: &Beside| if column.is_id { theme.faint } else { theme.accent };
        line.extend(beside.iter().map(|column| Span::styled(column.cell(&column.cells[place]), style(column))));
        line
    });
}

impl Beside {
    fn field(column: &Column, rows: &[Listed]) -> Self {
        let cell = |row: &Listed| row.label.record.as_ref().map(|record| record::value(column.cell(record.row)));
        let cells: Vec<String> = rows.iter().map(|row| cell(row).unwrap_or_default()).collect();
        let name = text::escape(column.name()).into_owned();
        let width = cells.iter().chain([&name]).map(|cell| text::width(cell)).max().unwrap_or(0);
        let is_numeric = matches!(column.kind(), ColumnKind::Whole | ColumnKind::Number);
        Self { name, cells, width, is_numeric, is_id: false }
    }

    /// The ids, in at most a fifth of the room, unless that is too little to tell them by.
    fn ids(rows: &[Listed], room: usize) -> Option<Self> {
        let cells: Vec<String> = rows.iter().map(|row| record::name(&row.label)).collect();
        let widest = cells.iter().map(|cell| text::width(cell)).max().unwrap_or(0);
        let width = widest.min((room / 5).max(NARROWEST));
        let ids = Self { name: "id".into(), cells, width, is_numeric: false, is_id: true };
        (width == widest || width >= NARROWEST_ID).then_some(ids)
    }

    /// Some content at this column's width, after the gap. Ids differ most at their ends, so those are kept.
    fn cell(&self, content: &str) -> String {
        let content = if self.is_id { text::truncate_start(content, self.width) } else { content.into() };
        let pad = if self.is_numeric { text::pad_start } else { text::pad };
        " ".repeat(GAP) + &pad(&content, self.width)
    }
}

/// Narrows the widest columns of text until all fit, and then leaves out the last fields. Gives how many those are.
fn share(columns: &mut Vec<Beside>, room: usize) -> usize {
    let mut left_out = 0;
    while columns.iter().map(|column| GAP + column.width).sum::<usize>() > room {
        let cuttable = columns.iter_mut().filter(|column| !column.is_numeric && column.width > NARROWEST);
        if let Some(widest) = cuttable.max_by_key(|column| column.width) {
            widest.width -= 1;
        } else if let Some(last) = columns.iter().rposition(|column| !column.is_id) {
            columns.remove(last);
            left_out += 1;
        } else {
            columns.clear();
        }
    }
    left_out
}
