//! The health check as the Model pane draws it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::health::{Check, Geometry, Health, Histogram};
use crate::model::Vocabulary;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor, record};

/// The mean cosine above which centring is worth suggesting.
const LEANING: f64 = 0.2;

/// The most words of a finding that are named in its row.
const EXAMPLES: usize = 40;
/// The width of the name of a figure.
const NAME_WIDTH: usize = 14;
/// The rows that the findings take, with the meaning of one.
pub const FINDINGS_ROWS: usize = Check::ALL.len() + 2;
/// The height from which each component has a bar.
const ROOM_FOR_COMPONENTS: u16 = 20;

/// Draws the findings, with the meaning of the selected one if there is a cursor.
pub fn draw_findings(
    screen: &mut Screen,
    mut area: Rect,
    health: &Health,
    words: &Vocabulary,
    cursor: Option<&mut Cursor>,
) {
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
            Some(found) => found
                .words
                .iter()
                .take(EXAMPLES)
                .map(|&(id, _)| record::name(&words.label(id)))
                .collect::<Vec<_>>()
                .join(" "),
            None => "d looks for them".into(),
        };
        Line::from(vec![
            Span::styled(check.name(), if is_selected { theme.selected } else { Style::new() }),
            Span::styled(text::pad_start(&counts[row], width + 11 - check.name().len()), count_style),
            Span::styled(format!("  {examples}"), theme.faint),
        ])
    };
    let mut list = widgets::take_top(&mut area, checks.len());
    let mut meaning = widgets::take_top(&mut area, 2);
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
}

/// How many of the checks have found anything.
pub fn verdict(health: &Health) -> String {
    match health.findings.iter().filter(|finding| !finding.words.is_empty()).count() {
        0 if health.unmade.is_empty() => "nothing found".into(),
        0 => "nothing found so far".into(),
        failed => format!("{failed} of {} found something", text::plural(health.findings.len(), "check")),
    }
}

/// Draws how far the rows lean one way, how few directions hold their variance, and their lengths.
pub fn draw_geometry(screen: &mut Screen, mut area: Rect, geometry: &Geometry) {
    let theme = screen.theme;
    let fact = |name: &str, figure: String, remark: String| {
        let [name, remark] = [text::pad(name, NAME_WIDTH), remark].map(|words| Span::styled(words, theme.faint));
        Line::from_iter([name, text::pad_start(&figure, 6).into(), " ".into(), remark])
    };
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let components = &geometry.top_components;
    let advice = if geometry.mean_cosine > LEANING { "(c centres it)" } else { "of all pairs" };
    let Histogram { least, median, greatest, counts } = &geometry.norms;
    let is_tall = area.height >= ROOM_FOR_COMPONENTS;
    screen.write(&mut area, [fact("mean cosine", text::fixed(geometry.mean_cosine, 3), advice.into())]);
    if let Some(&first) = components.first() {
        let name = if components.len() == 1 { "top axis".into() } else { format!("top {} axes", components.len()) };
        screen.write(&mut area, [fact(&name, percent(components.iter().sum()), "of the variance".into())]);
        let cells = usize::from(area.width).saturating_sub(NAME_WIDTH + 7);
        let component = |(number, &share): (usize, &f64)| {
            let mut line = fact(&format!("  axis {number}"), percent(share), String::new());
            line.push_span(Span::styled(widgets::bar(share / first, cells), theme.accent));
            line
        };
        screen.write(&mut area, (1..).zip(components).filter(|_| is_tall).map(component));
    }
    let name = if counts.len() == 1 { "every length" } else { "median length" };
    screen.write(&mut area, [fact(name, text::fixed(*median, 3), "(the norm)".into())]);

    let cells = usize::from(area.width) / counts.len();
    if counts.len() == 1 || cells == 0 || area.height < 2 {
        return;
    }
    if area.height > 6 {
        let tallest = text::thousands(counts.iter().copied().max().unwrap_or(0));
        let heading = format!("rows of each length, up to {tallest}");
        screen.write(&mut area, [Span::default(), Span::styled(heading, theme.faint)]);
    }
    let bars = widgets::histogram(counts, cells, usize::from(area.height - 1), |_| theme.accent);
    screen.write(&mut area, bars);
    let least = text::fixed(*least, 2);
    let greatest = text::fixed(*greatest, 2);
    let between = (cells * counts.len()).saturating_sub(least.len() + greatest.len());
    screen.write(&mut area, [Span::styled(format!("{least}{:^between$}{greatest}", "length"), theme.faint)]);
}

/// What a check's count says, and what to make of it.
pub fn explain(check: Check, count: usize, words: &Vocabulary) -> Explanation {
    let advice = match check {
        Check::Zero => "A padding row is often so. More than a few suggest that embedding failed for them.",
        Check::NonFinite => "Even one means that training diverged, or that the file is damaged.",
        Check::Duplicate => "They tie in every ranking, and often come from the same text embedded twice.",
        Check::Untrained => {
            "It is a sign and not a proof: tokens that never occurred lie there, but so may rare words."
        }
        Check::OddNorm => "A cosine ignores length, but a dot product favours the long rows.",
        Check::Hub => "A hub turns up in lists where it does not belong. Centring the model often helps.",
        Check::NearCopy => {
            "Years and other series of words are often so. In a collection, they crowd out other results."
        }
        Check::Outlier => "They may be junk, or only the sole rows on their subject.",
    };
    let title = format!("{}: {} of {}", check.name(), text::thousands(count), text::plural(words.len(), words.noun()));
    Explanation::new(title, format!("What is counted: {}. {advice}", check.meaning()))
}
