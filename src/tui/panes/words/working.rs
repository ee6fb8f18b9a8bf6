//! A cosine, worked out from its dot product and lengths in a box under the pane.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::analysis::words::working::Sum;
use crate::query::words::similarity::SimilarityAnswer;
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The rows of the box.
const ROWS: usize = 6;
/// Below this height, the pane keeps all its rows.
const SHORT: u16 = 14;

/// Draws the working at the bottom of an area if there is room, and gives the rest of the area.
pub fn draw(screen: &mut Screen, mut area: Rect, answer: &SimilarityAnswer) -> Rect {
    let has_room = area.height >= SHORT && !answer.space.words().is_collection();
    let Some(working) = answer.working.as_ref().filter(|_| has_room) else { return area };
    let theme = screen.theme;
    let mut inner = screen.panel(widgets::take_bottom(&mut area, ROWS), "cosine = dot product / (length × length)");
    let [a, b] = answer.words.each_ref().map(|word| format!("|{}|", text::truncate(&word.label.shown, 16)));
    let names = ["dot product", &a, &b, "cosine"];
    let name_width = names.iter().map(|name| text::width(name)).max().unwrap_or(0);

    let dot_product = figure(working.dot_product.total, 4);
    let [length_a, length_b] = working.lengths().map(|length| figure(length, 4));
    let room = |result: &str| usize::from(inner.width).saturating_sub(name_width + result.len() + " =  = ".len());
    let product = |[a, b]: [f64; 2]| format!("{}×{}", factor(a), factor(b));
    let root = |squares: &Sum, length: &str| {
        format!("√({})", terms(squares, room(length).saturating_sub(3), |[value, _]| format!("{}²", factor(value))))
    };
    let sums = [
        (terms(&working.dot_product, room(&dot_product), product), dot_product.clone()),
        (root(&working.squares[0], &length_a), length_a.clone()),
        (root(&working.squares[1], &length_b), length_b.clone()),
        (format!("{dot_product} / ({length_a} × {length_b})"), text::fixed(answer.cosine, 4)),
    ];
    let line = |(name, (sum, result)): (&str, (String, String))| {
        let style = if name == "cosine" { theme.matched } else { theme.title };
        Line::from_iter([format!("{} = {sum} = ", text::pad(name, name_width)).into(), Span::styled(result, style)])
    };
    screen.write(&mut inner, names.into_iter().zip(sums).map(line));
    area
}

/// As many of a sum's terms as fit in some cells, and how many more it has.
fn terms(sum: &Sum, room: usize, term: impl Fn([f64; 2]) -> String) -> String {
    let written = |shown: usize| {
        let more = (shown < sum.terms).then(|| format!("{} more", text::thousands(sum.terms - shown)));
        sum.largest[..shown].iter().copied().map(&term).chain(more).collect::<Vec<_>>().join(" + ")
    };
    if sum.terms == 0 {
        return "0".into();
    }
    (2..=sum.largest.len()).rev().map(written).find(|terms| text::width(terms) <= room).unwrap_or_else(|| written(1))
}

fn factor(value: f64) -> String {
    if value < 0.0 { format!("({})", figure(value, 2)) } else { figure(value, 2) }
}

/// A whole number as it is, and any other to some places, or with an exponent if those would show little of it.
fn figure(value: f64, places: usize) -> String {
    match value.abs() {
        0.0..1e15 if value.fract() == 0.0 => text::count(value).trim_end_matches(".00").into(),
        100.0..1e15 => text::fixed(value, 2),
        0.1..100.0 => text::fixed(value, places),
        0.01..0.1 => text::fixed(value, places + 1),
        _ => format!("{value:.*e}", places - 1),
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_cosine_is_worked_out_in_full_or_from_its_largest_terms() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("similarity cherry information --weight count --cols pie,data,computer");
        explorer.shows("8×3,982 + 2×3,325 + 442×5 = 40,716").shows("√(442² + 8² + 2²) = 442.08");
        explorer.shows("40,716 / (442.08 × 5187.68) = 0.0178");
        explorer.run("open sample:english").run("similarity hot cold").shows(" more) = ").shows(") = 0.6098");
    }
}
