//! What stands beside the leans: the direction, the selected word along each of its pairs, and that word's neighbours.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::drawing::{self, BarColumns};
use crate::analysis::bias::direction::along_pair;
use crate::analysis::lookup::Word;
use crate::model::WordId;
use crate::query::bias::project::BiasAnswer;
use crate::query::words::neighbours::NeighboursAnswer;
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets;

/// The height of the terminal from which there is room for the neighbours.
pub const TALL: u16 = 32;
/// The fewest rows that are worth a box.
const LEAST_ROWS: u16 = 5;

/// Draws as many of the three boxes as there is room for.
pub fn draw(screen: &mut Screen, mut area: Rect, projections: &BiasAnswer, word: WordId) {
    let mut lines = summary(screen, drawing::inside(area), projections);
    if usize::from(area.height) < lines.len() + 2 + usize::from(LEAST_ROWS) {
        lines.resize(lines.len().max(area.height.saturating_sub(2).into()), Line::default());
    }
    drawing::fitted_panel(screen, &mut area, "direction", lines);
    let for_pairs = (projections.direction.pairs.len() + 2).min(usize::from(area.height) * 2 / 3);
    if screen.session.size.height >= TALL && usize::from(area.height) >= for_pairs + usize::from(LEAST_ROWS) {
        draw_pairs(screen, widgets::take_top(&mut area, for_pairs), projections, word);
        draw_neighbours(screen, area, projections);
    } else {
        draw_pairs(screen, area, projections, word);
    }
}

fn summary(screen: &Screen, area: Rect, projections: &BiasAnswer) -> Vec<Line<'static>> {
    let BiasAnswer { space, direction, words, missing, .. } = projections;
    let theme = screen.theme;
    let figure =
        |name: &str, figure: String| Line::from_iter([format!("{name} ").into(), Span::styled(figure, theme.title)]);
    let mut lines = vec![figure("direct bias", text::fixed(projections.direct_bias(), 4))];
    // Under a filter, the words on screen and the missing ones do not add up to the list.
    let missing = if projections.filter.is_some() { 0 } else { missing.len() };
    let measured = format!("the mean lean of {}, either way", drawing::used(words.len(), missing, "word"));
    lines.extend(drawing::paragraph(&measured, theme.faint, area));
    let focus = screen.session.focus().and_then(|word| space.words().find_at_once(word));
    lines.extend(focus.filter(|&id| space.has_cosine(id)).map(|id| {
        let lean = space.cosine(id, &direction.unit);
        figure(&format!("{}, in focus:", space.words().label(id).shown), text::signed(lean, 3))
    }));
    if direction.pairs.len() > 1 {
        let share = Span::styled(format!("{:.0}%", 100.0 * direction.explained_variance()), theme.title);
        let rest = format!(" of how the {} pairs differ lies along it", text::thousands(direction.pairs.len()));
        lines.extend(widgets::wrap([share, rest.into()], area.width.into()));
    }
    lines
}

/// The word's lean if the direction were made from each pair alone, which shows how far the pairs agree about it.
fn draw_pairs(screen: &mut Screen, panel: Rect, BiasAnswer { space, direction, .. }: &BiasAnswer, word: WordId) {
    let theme = screen.theme;
    let mut area = screen.panel(panel, &format!("{}, pair by pair", space.words().label(word).shown));
    let pairs = &direction.pairs[..direction.pairs.len().min(area.height.into())];
    let name = |[first, second]: &[Word; 2]| format!("{}:{}", first.label.shown, second.label.shown);
    let leans: Vec<f64> = pairs.iter().map(|pair| along_pair(space, word, pair)).collect();
    let columns = BarColumns::for_names(pairs.iter().map(name), leans.iter().copied(), area.width.into());
    screen.write(&mut area, pairs.iter().zip(&leans).map(|(pair, &lean)| columns.named(&name(pair), lean, theme)));
    let remarks = [
        (pairs.len() < direction.pairs.len()).then(|| format!("{} more", direction.pairs.len() - pairs.len())),
        (!direction.missing.is_empty())
            .then(|| format!("the model lacks {}", text::plural(direction.missing.len(), "pair"))),
    ];
    screen.caption(panel, &remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "));
}

/// The nearest words and their leans, which show the sense that the word has in this model.
fn draw_neighbours(screen: &mut Screen, panel: Rect, BiasAnswer { space, direction, .. }: &BiasAnswer) {
    let mut area = screen.panel(panel, "how its neighbours lean");
    let is_of_this_model = |nearest: &Arc<NeighboursAnswer>| Arc::ptr_eq(nearest.target.space.words(), space.words());
    let Some(nearest) = screen.detail().filter(is_of_this_model) else { return };
    let ids = nearest.best.iter().map(|near| near.id).filter(|&id| space.has_cosine(id)).take(area.height.into());
    let rows: Vec<_> = ids.map(|id| (space.words().label(id), space.cosine(id, &direction.unit))).collect();
    let names = rows.iter().map(|(label, _)| label.shown.clone());
    let columns = BarColumns::for_names(names, rows.iter().map(|&(_, lean)| lean), area.width.into());
    let theme = screen.theme;
    screen.write(&mut area, rows.iter().map(|(label, lean)| columns.named(&label.shown, *lean, theme)));
}
