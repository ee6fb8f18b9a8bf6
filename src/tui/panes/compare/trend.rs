//! One figure as a line across the models, with the words that it sums up beside it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::compare::are_groups;
use crate::error::Result;
use crate::model::Term;
use crate::plot::Plot;
use crate::query::Query;
use crate::query::args::ModelsArgs;
use crate::query::compare::trend;
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// Any of the trend commands. Its first row is all the words together.
pub struct TrendView {
    query: Query,
    cursor: Cursor,
}

fn models_of(query: &mut Query) -> Option<&mut ModelsArgs> {
    match query {
        Query::SimilarityTrend(query) => Some(&mut query.models),
        Query::BiasTrend(query) => Some(&mut query.models),
        Query::WeatTrend(query) => Some(&mut query.models),
        _ => None,
    }
}

impl TrendView {
    fn word(&self, line: &trend::TrendAnswer) -> Option<usize> {
        self.cursor.at(line.trend.words.len() + 1).checked_sub(1)
    }

    /// How far each word's figure rose from the first model to the last, under that of all the words together.
    fn draw_words(&mut self, screen: &mut Screen, panel: Rect, line: &trend::TrendAnswer) {
        const RISE_WIDTH: usize = 7;
        let theme = screen.theme;
        let words = &line.trend.words;
        let last = line.members.len() - 1;
        let title = match &line.members[..] {
            [first, .., last] if are_groups(&line.members) => format!("{} less {}", last.name, first.name),
            _ => "last less first".into(),
        };
        let inner = screen.panel(panel, &text::escape(&title));
        let width = usize::from(inner.width).saturating_sub(RISE_WIDTH + 1);
        let rise = |rise: f64| Span::styled(text::pad_start(&text::fixed(rise, 3), RISE_WIDTH), theme.signed(rise));
        widgets::list(screen, inner, &mut self.cursor, words.len() + 1, |screen, row, is_selected| {
            if row == 0 {
                let name = text::pad(&format!("all {}", text::thousands(words.len())), width);
                let name = Span::styled(name, if is_selected { theme.selected } else { theme.title });
                return Line::from_iter([
                    " ".into(),
                    name,
                    rise(line.trend.line[last].value - line.trend.line[0].value),
                ]);
            }
            let word = &words[row - 1];
            let mut spans = Line::from_iter(widgets::word(screen, &word.label, width, is_selected, Style::new()));
            spans.push_span(rise(word.figures[last] - word.figures[0]));
            spans
        });
    }
}

impl View for TrendView {
    type Answer = trend::TrendAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[super::models_key(())];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let mut query = query.clone();
        models_of(&mut query)?;
        Some(Self { query, cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let mut query = self.query.clone();
        let models = models_of(&mut query)?;
        *models = super::pinned(models, session);
        Some(query)
    }

    fn step(&mut self, step: Motion, line: &trend::TrendAnswer) {
        self.cursor.step(step, line.trend.words.len() + 1);
    }

    fn selected(&self, line: &trend::TrendAnswer) -> Option<Term> {
        Some(line.trend.words[self.word(line)?].label.term.clone())
    }

    fn act(&mut self, (): (), _: Option<&trend::TrendAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(models_of(&mut self.query).map_or(Reply::Done, |models| super::ask_models(models, session)))
    }

    fn accept(&mut self, (): (), text: &str, _: Option<&trend::TrendAnswer>, session: &mut Session) -> Result<Reply> {
        if let Some(models) = models_of(&mut self.query) {
            *models = super::parse_models(text, session)?;
        }
        Ok(Reply::Done)
    }

    fn plot(&self, line: &trend::TrendAnswer) -> Option<Plot> {
        Some(line.figure(self.word(line)))
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, line: &trend::TrendAnswer) {
        let theme = screen.theme;
        let words = &line.trend.words;
        let (panel, list) = if words.is_empty() { (area, None) } else { screen.beside(area, 68) };
        let mut inner = screen.panel(panel, &line.title);
        let plot = line.picture(self.word(line));
        screen.caption(panel, &plot.caption);
        if let Some(caution) = &line.trend.caution {
            screen.write_wrapped(&mut inner, &text::escape(caution), theme.error);
        }
        let fits = |table: &Vec<String>| table.iter().all(|row| text::width(row) <= inner.width.into());
        let table = Some(line.table(true)).filter(fits).unwrap_or_else(|| line.table(false));
        if usize::from(inner.height) >= table.len() + 9 {
            let styles = [theme.faint].into_iter().chain(std::iter::repeat(Style::new()));
            let mut below = widgets::take_bottom(&mut inner, table.len());
            screen.write(&mut below, table.into_iter().zip(styles).map(|(row, style)| Span::styled(row, style)));
        }
        widgets::plot(screen, inner, &plot, None);

        if let Some(list) = list {
            self.draw_words(screen, list, line);
        }
    }
}
