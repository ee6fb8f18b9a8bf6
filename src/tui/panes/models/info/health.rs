//! The health check as the Model pane draws it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::health::{Check, Geometry, Health, Histogram};
use crate::model::Vocabulary;
use crate::text;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor, record};

/// The mean cosine above which centring is worth suggesting.
const LEANING: f64 = 0.2;

/// Draws the findings, with the meaning of the selected one if there is a cursor, and the geometry under them.
pub fn draw(screen: &mut Screen, mut area: Rect, health: &Health, words: &Vocabulary, cursor: Option<&mut Cursor>) {
    let theme = screen.theme;
    let checks = health.checks();
    let counts: Vec<String> =
        checks.iter().map(|(_, found)| found.map_or("?".into(), |found| text::thousands(found.words.len()))).collect();
    let width = counts.iter().map(String::len).max().unwrap_or(0);
    let row = |_: &Screen, row: usize, is_selected: bool| {
        let (check, found) = checks[row];
        let count_style = match check {
            _ if found.is_none_or(|found| found.words.is_empty()) => theme.faint,
            Check::Zero | Check::NonFinite | Check::Duplicate => theme.error,
            Check::Untrained | Check::OddNorm | Check::Hub | Check::NearCopy | Check::Outlier => theme.accent,
        };
        let examples = match found {
            Some(found) => {
                found.words.iter().take(20).map(|&(id, _)| record::name(&words.label(id))).collect::<Vec<_>>().join(" ")
            }
            None => "d looks for them".into(),
        };
        Line::from(vec![
            Span::styled(check.name(), if is_selected { theme.selected } else { Style::new() }),
            Span::styled(text::pad_start(&counts[row], width + 11 - check.name().len()), count_style),
            Span::styled(format!("  {examples}"), theme.faint),
        ])
    };
    let mut list = widgets::take_top(&mut area, checks.len());
    let mut meaning = widgets::take_top(&mut area, 3);
    match cursor {
        Some(cursor) => {
            widgets::list(screen, list, cursor, checks.len(), row);
            let selected = cursor.of(&checks).map(|(check, _)| format!("{}: {}", check.name(), check.meaning()));
            screen.write_wrapped(&mut meaning, &selected.unwrap_or_default(), theme.faint);
        }
        None => {
            let lines: Vec<_> = (0..checks.len()).map(|place| row(screen, place, false)).collect();
            screen.write(&mut list, lines);
        }
    }
    if let Some(geometry) = &health.geometry {
        draw_geometry(screen, area, geometry);
    }
}

fn draw_geometry(screen: &mut Screen, mut area: Rect, geometry: &Geometry) {
    let theme = screen.theme;
    let fact =
        |name: &str, value: String| Line::from(vec![Span::styled(text::pad(name, 16), theme.faint), value.into()]);
    let shares: Vec<_> = geometry.top_components.iter().map(|share| format!("{:.1}", 100.0 * share)).collect();
    let advice = if geometry.mean_cosine > LEANING { "  (c centres it)" } else { "" };
    let Histogram { least, median, greatest, counts } = &geometry.norms;
    let facts = [
        fact("mean cosine", format!("{}{advice}", text::fixed(geometry.mean_cosine, 3))),
        fact("top components", format!("{} %", shares.join(" "))),
        fact(if counts.len() == 1 { "every norm" } else { "median norm" }, text::fixed(*median, 3)),
    ];
    screen.write(&mut area, facts);
    let cells = usize::from(area.width) / counts.len();
    if counts.len() == 1 || cells == 0 || area.height < 2 {
        return;
    }
    let bars = widgets::histogram(counts, cells, usize::from(area.height - 1).min(10), |_| theme.accent);
    screen.write(&mut area, bars);
    let least = text::fixed(*least, 2);
    let greatest = text::fixed(*greatest, 2);
    let between = (cells * counts.len()).saturating_sub(least.len() + greatest.len());
    screen.write(&mut area, [Span::styled(format!("{least}{:^between$}{greatest}", "norm"), theme.faint)]);
}
