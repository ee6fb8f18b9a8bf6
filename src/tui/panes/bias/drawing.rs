//! What the views of the audit draw alike: a title with its two sides, rows of bars, and named figures.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::model::Label;
use crate::query::bias::sides::Sides;
use crate::text;
use crate::tui::look::Theme;
use crate::tui::screen::{Screen, WIDE};
use crate::tui::widgets;

/// The widest that a column of words is set.
const WIDEST_WORD: usize = 24;
/// The most words that are measured for the width of their column. A longer list has the widest.
const MEASURED_WORDS: usize = 1000;
/// The cells of a figure, with a space on either side: ` +0.290 `.
const FIGURE_WIDTH: usize = 8;

/// Splits an area into a view's main panel, with this percentage of the width, and what stands beside it. A very wide
/// area is halved.
pub fn split(screen: &Screen, area: Rect, percent: u16) -> (Rect, Option<Rect>) {
    screen.beside(area, if area.width >= WIDE { 50 } else { percent })
}

/// Draws a box whose title ends with the two sides, each in its colour, and gives the area inside it.
pub fn sided_panel(screen: &mut Screen, area: Rect, title: &str, sides: &Sides) -> Rect {
    let theme = screen.theme;
    let [negative, positive] = &sides.names;
    let style = |side| theme.title.patch(theme.signed(sides.hue(side)));
    let ends = [Span::styled(format!("{negative} ◂"), style(-1.0)), Span::styled(format!("▸ {positive}"), style(1.0))];
    // The sides say how to read every bar, so the rest of the title gives way to them.
    let room = usize::from(area.width).saturating_sub(ends.iter().map(Span::width).sum::<usize>() + 6);
    let title = (!title.is_empty()).then(|| Span::styled(format!("{} ", text::truncate(title, room)), theme.title));
    let [negative, positive] = ends;
    screen.panel_with(area, title.into_iter().chain([negative, " ".into(), positive]).collect())
}

/// The columns of a list in which each word has a figure, and then a bar to either side of an axis.
pub struct BarColumns {
    pub word_width: usize,
    /// The cells to the left of the axis, and to its right.
    sides: [usize; 2],
    /// The size of a figure whose bar is one cell long.
    unit: f64,
}

impl BarColumns {
    /// Columns for some words, each with `bars` of these figures, in `width` cells.
    pub fn new(
        words: impl ExactSizeIterator<Item = String>,
        figures: impl Iterator<Item = f64>,
        bars: usize,
        width: usize,
    ) -> Self {
        let room = width.saturating_sub(1 + bars * (FIGURE_WIDTH + 1));
        let most = (room / 2).clamp(room.min(13), WIDEST_WORD);
        let word_width = if words.len() > MEASURED_WORDS { most } else { widgets::word_width(words, most) };
        let cells = (room - word_width) / bars;
        // The axis stands where the longest bars to either side leave it, on one scale.
        let (low, high) =
            figures.fold((0.0, f64::MIN_POSITIVE), |(low, high), figure| (figure.min(low), figure.max(high)));
        let left = (cells as f64 * low / (low - high)).round() as usize;
        Self { word_width, sides: [left, cells - left], unit: (high - low) / cells as f64 }
    }

    /// Columns for [`named`](Self::named) rows, in which the names matter more than the bars. The axis stays in the
    /// middle, since these rows change with the cursor.
    pub fn for_names(names: impl Iterator<Item = String>, figures: impl Iterator<Item = f64>, width: usize) -> Self {
        let room = width.saturating_sub(FIGURE_WIDTH + 1);
        let word_width = widgets::word_width(names, room.saturating_sub(4));
        let side = (room - word_width) / 2;
        let largest = figures.fold(f64::MIN_POSITIVE, |largest, figure| largest.max(figure.abs()));
        Self { word_width, sides: [side; 2], unit: largest / side as f64 }
    }

    /// The cells of a figure with its bar.
    pub fn bar_width(&self) -> usize {
        FIGURE_WIDTH + self.sides[0] + 1 + self.sides[1]
    }

    /// A name that cannot be selected or marked, its lean and its bar.
    pub fn named(&self, name: &str, lean: f64, theme: &Theme) -> Line<'static> {
        [text::pad(name, self.word_width).into()].into_iter().chain(self.bar(lean, lean, theme)).collect()
    }

    /// A figure and its bar, in the colour of the sign of `hue`.
    pub fn bar(&self, figure: f64, hue: f64, theme: &Theme) -> [Span<'static>; 4] {
        let shown = if figure.is_nan() { "–".into() } else { text::signed(figure, 3) };
        let [[left, axis, _], [_, _, right]] =
            self.sides.map(|cells| widgets::signed_bar(figure / (self.unit * cells as f64), cells, theme));
        let style = theme.signed(hue);
        [format!(" {shown:>6} ").into(), left.style(style), axis, right.style(style)]
    }

    /// A word, its figure and its bar.
    pub fn row(&self, screen: &Screen, label: &Label, is_selected: bool, figure: f64, hue: f64) -> Line<'static> {
        let word = widgets::word(screen, label, self.word_width, is_selected, Style::new());
        word.into_iter().chain(self.bar(figure, hue, screen.theme)).collect()
    }
}

/// Puts a further figure in a row, before the three spans of its bar.
pub fn put_before_bar(row: &mut Line<'static>, figure: Span<'static>) {
    row.spans.insert(row.spans.len().saturating_sub(3), figure);
}

/// Names, each with its figure close by, in at most `width` cells.
pub fn named_figures(figures: Vec<(String, Span<'static>)>, width: u16) -> Vec<Line<'static>> {
    let figure_width = figures.iter().map(|(_, figure)| figure.width()).max().unwrap_or(0);
    let name_width = figures.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0);
    let width = (name_width + 2 + figure_width).min(width.into());
    let line = |(name, figure): (String, Span<'static>)| {
        let name = text::pad(&name, width.saturating_sub(figure.width() + 1));
        Line::from_iter([(name + " ").into(), figure])
    };
    figures.into_iter().map(line).collect()
}

/// How many of a list's items were used: "52 words", or "8 of 52 words".
pub fn used(found: usize, missing: usize, noun: &str) -> String {
    let all = text::plural(found + missing, noun);
    if missing == 0 { all } else { format!("{} of {all}", text::thousands(found)) }
}

/// A paragraph in one style, wrapped for the inside of an area.
pub fn paragraph(prose: &str, style: Style, area: Rect) -> Vec<Line<'static>> {
    widgets::wrap([Span::styled(prose, style)], area.width.into())
}

/// Draws a box that is as high as its lines at the top of an area, and takes its rows off that.
pub fn fitted_panel(screen: &mut Screen, area: &mut Rect, title: &str, lines: Vec<Line>) {
    let mut inner = screen.panel(widgets::take_top(area, lines.len() + 2), title);
    screen.write(&mut inner, lines);
}

/// The area inside a box that would be drawn here.
pub fn inside(panel: Rect) -> Rect {
    panel.inner(ratatui::layout::Margin::new(2, 1))
}
