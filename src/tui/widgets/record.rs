//! One row of a collection: a glimpse of its record beside a list, or all of it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{fit, wrap};
use crate::analysis::words::excerpt::{self, Piece};
use crate::analysis::words::search::Pattern;
use crate::model::{Cell, Label, Record};
use crate::report::Value;
use crate::text;
use crate::tui::look::Theme;
use crate::tui::screen::Screen;

/// The widest that a text is set.
const MEASURE: usize = 120;

/// The widest that a column's name is, in a whole record.
const NAME: usize = 28;

/// The most of a value that is looked at for one line, in bytes.
const LONGEST_VALUE: usize = 400;

/// What a row is called: its id, or the word itself. Escaped.
pub fn name(label: &Label) -> String {
    match &label.record {
        Some(record) if label.is_row() => format!("#{}", text::escape(&record.key)),
        _ => label.shown.clone(),
    }
}

/// A row's id and its text, or the id alone if it has no text. Escaped.
pub fn name_and_text(label: &Label) -> String {
    match &label.record {
        Some(record) if record.records.text(record.row).is_some() => format!("{}: {}", name(label), label.shown),
        _ => name(label),
    }
}

/// A value on one line, escaped. A long one is cut short.
pub fn value(cell: Cell) -> String {
    match cell {
        Cell::Text(text) if text.len() > LONGEST_VALUE => {
            excerpt::one_line(&text[..text.floor_char_boundary(LONGEST_VALUE)]) + "…"
        }
        Cell::Text(text) => excerpt::one_line(&text),
        Cell::Flag(flag) => flag.to_string(),
        Cell::Number(number) if number.to_string().len() <= 8 => number.to_string(),
        other => Value::from(other).shown(),
    }
}

/// A row's text on one line, from a place such that its first `cells` have what is looked for, which is lit.
pub fn excerpt(label: &Label, pattern: Option<&Pattern>, cells: usize, style: Style, lit: Style) -> Vec<Span<'static>> {
    if !label.is_row() {
        let hits = pattern.map(|pattern| pattern.hits(&label.shown)).unwrap_or_default();
        let span = |(text, is_hit): (&str, bool)| Span::styled(text.to_owned(), if is_hit { lit } else { style });
        return excerpt::pieces(&label.shown, 0..label.shown.len(), &hits).map(span).collect();
    }
    let span = |Piece { text, is_hit }| Span::styled(text, if is_hit { lit } else { style });
    excerpt::excerpt(&label.stored, pattern, cells).into_iter().map(span).collect()
}

/// Draws a box under a row's name, with its mark, and gives the area inside it.
pub fn panel(screen: &mut Screen, area: Rect, label: &Label) -> Rect {
    let name = text::truncate(&name(label), usize::from(area.width).saturating_sub(6)).into_owned();
    let mark = screen.session.marked.contains(&label.term).then(|| Span::styled("•", screen.theme.marked));
    screen.panel_with(area, mark.into_iter().chain([Span::styled(name, screen.theme.title)]).collect())
}

/// Draws as much of a row's record as fits in a box: its columns, and its text around what is looked for.
pub fn glimpse(screen: &mut Screen, panel: Rect, label: &Label, pattern: Option<&Pattern>) {
    let mut area = self::panel(screen, panel, label);
    let theme = screen.theme;
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let has_text = label.record.as_ref().is_none_or(|record| record.records.text(record.row).is_some());
    let mut lines = label.record.as_ref().map(|record| columns_in_brief(record, width, theme)).unwrap_or_default();
    let mut is_cut = cut(&mut lines, if has_text { (height / 4).max(1) } else { height }, width);
    if has_text {
        lines.extend((!lines.is_empty() && height > 7).then(Line::default));
        let (rows, width) = (height.saturating_sub(lines.len()), width.min(MEASURE));
        // Wrapping leaves the end of each line empty.
        let cells = rows * width.saturating_sub(8);
        let mut text = wrap(excerpt(label, pattern, cells, Style::new(), theme.matched), width);
        let is_whole = |line: Option<&Line>| line.is_none_or(|line| !line.to_string().starts_with('…'));
        is_cut |= cut(&mut text, rows, width) || !is_whole(text.first());
        lines.extend(text);
    }
    screen.write(&mut area, lines);
    screen.caption(panel, if is_cut && label.record.is_some() { "i shows all of it" } else { "" });
}

/// Draws two rows to be read against each other, or only the second if there is no room for both.
pub fn pair(screen: &mut Screen, mut area: Rect, first: &Label, second: &Label) {
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    if height >= 10 && (width < 100 || width < 3 * height) {
        glimpse(screen, super::take_top(&mut area, height / 2), first, None);
    } else if width >= 100 {
        glimpse(screen, super::take_left(&mut area, width / 2), first, None);
    }
    glimpse(screen, area, second, None);
}

/// Keeps some lines, and gives whether there were more. If so, the last ends in `…`.
fn cut(lines: &mut Vec<Line<'static>>, rows: usize, width: usize) -> bool {
    let is_cut = lines.len() > rows;
    lines.truncate(rows);
    if let Some(last) = lines.last_mut().filter(|_| is_cut) {
        last.spans = fit(last.spans.drain(..).chain([" …".into()]), width);
    }
    is_cut
}

/// Each column that has a value, with its name, as many to a line as fit.
fn columns_in_brief(record: &Record, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for column in record.records.other_columns() {
        let cell = column.cell(record.row);
        if cell == Cell::Missing {
            continue;
        }
        let name = Span::styled(format!("{} ", text::escape(column.name())), theme.faint);
        let value = text::truncate(&value(cell), width.saturating_sub(name.width())).into_owned();
        let value = Span::styled(value, theme.accent);
        match lines.last_mut().filter(|line| line.width() + 2 + name.width() + value.width() <= width) {
            Some(line) => line.extend(["  ".into(), name, value]),
            None => lines.push(Line::from_iter([name, value])),
        }
    }
    lines
}

/// A row's whole record: its id and each column under one another, and then its text with its own line ends.
pub fn in_full(label: &Label, pattern: Option<&Pattern>, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let Some(Record { key, row, records }) = label.record.as_deref() else { return Vec::new() };
    let others = records.other_columns().map(|column| (column.name(), column.cell(*row)));
    let cells: Vec<(&str, Cell)> = [(records.id_name(), key.as_str().into())].into_iter().chain(others).collect();
    let widest = cells.iter().map(|(name, _)| text::width(&text::escape(name))).max().unwrap_or(0);
    let indent = widest.min(NAME).min(width / 3);
    let width = width.min(MEASURE);
    let mut lines = Vec::new();
    for (name, cell) in cells {
        let mut name = text::escape(name).into_owned();
        if text::width(&name) > indent {
            lines.extend(wrap([Span::styled(std::mem::take(&mut name), theme.faint)], width));
        }
        let (value, style) =
            if cell == Cell::Missing { (Value::Null.shown(), theme.faint) } else { (cell.to_string(), theme.accent) };
        for mut line in paragraphs(&value, None, width.saturating_sub(indent + 2), style, theme) {
            line.spans.insert(0, Span::styled(text::pad(&std::mem::take(&mut name), indent) + "  ", theme.faint));
            lines.push(line);
        }
    }
    if let Some(text) = records.text(*row) {
        lines.push(Line::default());
        lines.extend(paragraphs(&text, pattern, width, Style::new(), theme));
    }
    lines
}

/// A text wrapped, with its own line ends and what is looked for lit.
fn paragraphs(text: &str, pattern: Option<&Pattern>, width: usize, style: Style, theme: &Theme) -> Vec<Line<'static>> {
    let hits = pattern.map(|pattern| pattern.hits(text)).unwrap_or_default();
    let span = |(piece, is_hit): (&str, bool)| {
        let piece = text::escape(&piece.replace('\t', "    ").replace('\u{a0}', " ")).into_owned();
        Span::styled(piece, if is_hit { theme.matched } else { style })
    };
    let mut lines = Vec::new();
    let mut start = 0;
    for paragraph in text.split('\n') {
        let end = start + paragraph.strip_suffix('\r').unwrap_or(paragraph).len();
        lines.extend(wrap(excerpt::pieces(text, start..end, &hits).map(span), width));
        start += paragraph.len() + 1;
    }
    lines
}
