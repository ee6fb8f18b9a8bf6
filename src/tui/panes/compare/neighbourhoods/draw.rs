//! Drawing a column of neighbours for each model, in its colour, over the selected neighbour's line.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use super::CompareView;
use crate::plot::{Ink, Plot, Point, Stroke, Viewport};
use crate::query::compare::neighbourhoods::{self, CompareAnswer};
use crate::text;
use crate::tui::panes::sides;
use crate::tui::screen::{Screen, row_of};
use crate::tui::widgets;

/// The fewest cells in which a column can be read.
const NARROWEST: usize = 19;
/// The cells that a cosine takes, with the gap before it.
const COSINE_WIDTH: usize = 5;
/// The fewest cells in which a bar says anything.
const SHORTEST_BAR: usize = 4;
/// The fewest rows in which the line can be read.
const LINE_ROWS: usize = 5;
/// The cells that a drawing keeps for its margins and labels.
const PLOT_MARGINS: u16 = 16;
/// The least range of the line's upright axis, so that a small difference looks small.
const LEAST_COSINE_RANGE: f64 = 0.25;

pub fn pane(view: &mut CompareView, screen: &mut Screen, mut area: Rect, compared: &CompareAnswer) {
    let spare = usize::from(area.height).saturating_sub(compared.k + 3);
    let rows = if area.height < 16 { 0 } else { spare.max(LINE_ROWS) };
    let line = widgets::take_bottom(&mut area, rows);
    let in_sight = view.column.scroll(compared.lists.len(), (usize::from(area.width) / NARROWEST).max(1));
    for column in in_sight.clone() {
        let width = usize::from(area.width) / (in_sight.end - column);
        draw_column(view, screen, widgets::take_left(&mut area, width), compared, column);
    }
    draw_line(view, screen, line, compared, in_sight);
}

fn draw_column(view: &mut CompareView, screen: &mut Screen, panel: Rect, compared: &CompareAnswer, column: usize) {
    let theme = screen.theme;
    let list = &compared.lists[column];
    let colour = sides::style(&list.member.name, screen);
    let is_current = column == view.column.at(compared.lists.len());
    let mut area = screen.panel_with(panel, sides::heading(&list.member.name, screen).into());
    let frequency = neighbourhoods::frequency_heading(list, area.width.into());
    screen.write(&mut area, [Span::styled(frequency, theme.faint)]);
    screen.caption(panel, &neighbourhoods::overlap_heading(list));

    let chosen = view.neighbour(compared).and_then(|word| list.member.space.words().find_at_once(&word.label.term));
    let longest = compared.lists.iter().map(|list| list.neighbours.len()).max().unwrap_or(0);
    let room = usize::from(area.width).saturating_sub(1 + COSINE_WIDTH + compared.runs_width());
    // The widest of any list, so that the bars of all have one scale.
    let words = compared.lists.iter().flat_map(|list| &list.neighbours);
    let word_width = words.map(|word| text::width(&word.label.shown)).max().unwrap_or(0).min(room);
    let bar_width = (room - word_width).saturating_sub(1);
    // The sign after a row stands in the margin.
    let with_margin = Rect { width: area.width + u16::from(!area.is_empty()), ..area };
    let rows = view.row.scroll(longest, area.height.into());
    for (place, (row, word)) in list.neighbours.iter().enumerate().skip(rows.start).take(rows.len()).enumerate() {
        let is_chosen = Some(word.scored.id) == chosen;
        let style = if is_chosen { colour.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { Style::new() };
        let [mark, name, padding] = widgets::word(screen, &word.label, word_width, is_chosen && is_current, style);
        let [before, after] = compared.signs(column, word).map(|sign| Span::styled(sign, colour));
        let cosine = Span::styled(text::pad_start(&text::fixed(word.scored.score, 2), COSINE_WIDTH), theme.faint);
        let mut line = Line::from_iter([if mark.content == " " { before } else { mark }, name, padding, cosine]);
        let runs = neighbourhoods::runs_agreeing(list, row).unwrap_or_default();
        line.push_span(text::pad_start(&runs, compared.runs_width()));
        if bar_width >= SHORTEST_BAR {
            line.push_span(Span::styled(format!(" {}", widgets::bar(word.scored.score, bar_width)), colour));
        }
        line.push_span(after);
        screen.put(with_margin, place, line);
        screen.clickable(row_of(area, place), row * compared.lists.len() + column);
        if is_chosen && is_current {
            screen.put(Rect { x: area.x.saturating_sub(1), width: 1, ..area }, place, Span::styled("▶", theme.key));
        }
    }
}

/// The selected neighbour's cosine in the models in sight, each under its column.
fn draw_line(view: &CompareView, screen: &mut Screen, panel: Rect, compared: &CompareAnswer, in_sight: Range<usize>) {
    let word = view.neighbour(compared);
    let title = word.map(|word| format!("cosine of {} and {}", text::escape(&compared.expression), word.label.shown));
    let area = screen.panel(panel, &title.unwrap_or_default());
    let more = (in_sight.len() < compared.lists.len())
        .then(|| format!("models {} to {} of {}", in_sight.start + 1, in_sight.end, compared.lists.len()));
    let filter = compared.filter.as_ref().map(|filter| text::escape(filter).into());
    let remarks = [more, filter, Some(compared.legend())];
    screen.caption(panel, &remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let Some(word) = word else { return };
    let places: Vec<[f64; 2]> =
        compared.cosines(&word.label.term).into_iter().zip(0..).map(|(y, x)| [f64::from(x), y]).collect();
    let inks = compared.lists.iter().map(|list| sides::ink(&list.member.name, screen.session));
    let points = places.iter().zip(inks).map(|(&at, ink)| Point::new(at, text::fixed(at[1], 2), ink)).collect();
    let line = (!compared.is_of_groups()).then(|| Stroke::new(places.clone(), Ink::Faint));
    let plot = Plot { points, strokes: Vec::from_iter(line), ..Plot::default() };
    let mut window = Viewport::around(&plot);
    let across = in_sight.len() as f64;
    // Each point stands under its column, once the drawing has taken its margins.
    window.centre[0] = in_sight.start as f64 + (across - 1.0) / 2.0;
    window.size[0] = across * (1.0 - f64::from(PLOT_MARGINS) / f64::from(panel.width.max(2 * PLOT_MARGINS)));
    window.size[1] = window.size[1].max(LEAST_COSINE_RANGE);
    widgets::plot(screen, area, &plot, Some(window));

    let mut under = area;
    for (column, [_, cosine]) in places.iter().enumerate().take(in_sight.end).skip(in_sight.start) {
        let width = usize::from(under.width) / (in_sight.end - column);
        let cells = widgets::take_left(&mut under, width);
        if cosine.is_nan() {
            let why = if compared.lists[column].is_degenerate { "has no cosine" } else { "lacks a word" };
            let lacking = Span::styled(format!("{why:^width$}"), screen.theme.faint);
            screen.put(cells, usize::from(area.height) / 2, lacking);
        }
    }
}
