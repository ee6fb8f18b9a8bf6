//! A word's sentences beside a heat map of their cosines, over a chart of the layers and a map.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{lit, margin};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::Answer;
use crate::query::encoder::context::ContextAnswer;
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor};

/// The least height at which the pictures are worth drawing.
const PICTURE: usize = 8;

/// The width from which the map has room for the sentences beside their numbers.
const ROOM_FOR_SENTENCES: u16 = 60;

/// How many of the other sentences have a line in the chart.
const LINES: usize = 8;

/// What stands before the numbers of the columns.
const HEADING: &str = "cosine with sentence";

pub fn draw(screen: &mut Screen, mut area: Rect, cursor: &mut Cursor, uses: &ContextAnswer) {
    let count = uses.occurrences.len();
    let height = usize::from(area.height);
    let has_pictures = count > 1 && height >= PICTURE + 6;
    let rows = if has_pictures { (count + 3).min((height - PICTURE).min(height / 2 + 1)) } else { height };
    sentences(screen, widgets::take_top(&mut area, rows), cursor, uses);
    if !has_pictures {
        return;
    }
    let (left, right) = screen.beside(area, 58);
    let selected = cursor.at(count);
    let inner = screen.panel(left, &format!("sentence {} with the others, by layer", selected + 1));
    widgets::plot(screen, inner, &chart(uses, selected), None);
    if let Some((right, mut map)) = right.zip(uses.plot()) {
        let inner = screen.panel(right, &format!("map of layer {}", uses.layer));
        screen.caption(right, &format!("shows {:.0}% of the spread", 100.0 * uses.map.explained.iter().sum::<f64>()));
        if inner.width < ROOM_FOR_SENTENCES {
            for (point, number) in map.points.iter_mut().zip(1..) {
                point.label = format!("{number}");
            }
        }
        map.points[selected].mark = Mark::Cross;
        widgets::plot(screen, inner, &map, None);
    }
}

fn sentences(screen: &mut Screen, area: Rect, cursor: &mut Cursor, uses: &ContextAnswer) {
    let theme = screen.theme;
    let count = uses.occurrences.len();
    let cosines = &uses.cosines[uses.layer];
    let title = format!("{} at layer {} of {}", text::show(&uses.word.text), uses.layer, uses.cosines.len() - 1);
    let mut inner = screen.panel(area, &title);
    let pieces: Vec<&str> = uses.occurrences[cursor.at(count)].pieces.iter().map(|piece| &*piece.shown).collect();
    let mean = if pieces.len() > 1 { format!("the mean of {} · ", pieces.join(" ")) } else { String::new() };
    screen.caption(area, &format!("{mean}{}", text::escape(&uses.encoder)));

    let cell = if cosines.iter().any(|&cosine| cosine < 0.0) { 7 } else { 6 };
    let shown = count.min(usize::from(inner.width) / 2 / cell);
    let first = (cursor.at(count) + 1).saturating_sub(shown);
    let columns = first..first + shown;
    let digits = count.to_string().len();
    let longest = uses.occurrences.iter().map(|one| text::width(&text::escape(&one.passage.text))).max().unwrap_or(0);
    let width = usize::from(inner.width).saturating_sub(shown * cell + digits + 2).min(longest.max(HEADING.len()) + 2);
    let number = |place: usize, width| Span::styled(format!("{:>width$}", place + 1), theme.ink(Ink::Series(place)));
    let heading = format!("{HEADING}{}", if shown < count { " …" } else { "" });
    let indent = Span::styled(text::pad_start(&heading, digits + width + 2), theme.faint);
    screen.write(
        &mut inner,
        [Line::from_iter([indent].into_iter().chain(columns.clone().map(|column| number(column, cell))))],
    );

    // An encoder's cosines crowd near 1, so the colours span only those that there are.
    let others = cosines.indexed_iter().filter(|((a, b), _)| a != b).map(|(_, &cosine)| cosine);
    let (low, high) = others.fold((1.0, -1.0), |(low, high): (f64, f64), cosine| (low.min(cosine), high.max(cosine)));
    widgets::list(screen, inner, cursor, count, |_, row, is_selected| {
        let mut line = lit(&uses.occurrences[row].passage, width, theme);
        let number = number(row, digits).style(margin(is_selected, theme.ink(Ink::Series(row)), theme));
        line.spans.splice(..0, [number, " ".into()]);
        line.push_span(" ");
        line.extend(columns.clone().map(|column| match cosines[[row, column]] {
            _ if row == column => Span::styled(text::pad_start("·", cell), theme.faint),
            cosine => Span::styled(
                text::pad_start(&text::fixed(cosine, 3), cell),
                theme.heat(0.05 + 0.95 * (cosine - low) / (high - low).max(0.01)),
            ),
        }));
        line
    });
}

/// The cosine of one sentence with each of those near it in the list, from the embeddings to the last layer.
fn chart(uses: &ContextAnswer, selected: usize) -> Plot {
    let count = uses.occurrences.len();
    let first = selected.saturating_sub(LINES / 2).min(count.saturating_sub(LINES + 1));
    let others = (first..count).filter(|&other| other != selected).take(LINES);
    let at = |other: usize, layer: usize| [layer as f64, uses.cosines[layer][[selected, other]]];
    let line = |other| Stroke::new((0..uses.cosines.len()).map(|layer| at(other, layer)), Ink::Series(other));
    let point = |other| Point::new(at(other, uses.layer), (other + 1).to_string(), Ink::Series(other));
    let layers = (0..uses.cosines.len()).step_by(uses.cosines.len().div_ceil(8));
    let ticks = layers.map(|layer| (layer as f64, layer.to_string())).collect();
    Plot {
        points: others.clone().map(point).collect(),
        strokes: others.map(line).collect(),
        axes: Some([Axis { ticks, title: "layer".into() }, Axis::titled("cosine")]),
        ..Plot::default()
    }
}
