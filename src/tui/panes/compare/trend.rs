//! One figure as a line across the models, with the words that it sums up beside it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::Term;
use crate::plot::Plot;
use crate::query::args::ModelsArgs;
use crate::query::compare::trend;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::sides;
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
        let mut inner = screen.panel(panel, "difference");
        let [from, to] = [0, last].map(|member| sides::heading(&line.members[member].name, screen));
        let ends = widgets::wrap([to, Span::styled(" minus ", theme.faint), from], inner.width.into());
        screen.write(&mut inner, ends);
        let room = usize::from(inner.width).saturating_sub(RISE_WIDTH + 1);
        let width = widgets::word_width(words.iter().map(|word| &word.label.shown), room);
        let largest =
            words.iter().map(|word| (word.figures[last] - word.figures[0]).abs()).fold(f64::MIN_POSITIVE, f64::max);
        let side = (room - width).saturating_sub(2) / 2;
        let rise = |rise: f64| Span::raw(text::pad_start(&text::signed(rise, 3), RISE_WIDTH));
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
            let difference = word.figures[last] - word.figures[0];
            spans.push_span(rise(difference));
            if side > 2 {
                let [left, axis, right] = widgets::signed_bar(difference / largest, side, theme);
                // Each bar has the colour of the model in which the word's figure is higher.
                let [first, last] = [0, last].map(|member| sides::style(&line.members[member].name, screen));
                spans.extend([" ".into(), left.style(first), axis, right.style(last)]);
            }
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

    fn explain(&self, line: &trend::TrendAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let last = line.members.len() - 1;
        let (of, measure, [from, to]) = match self.word(line).map(|word| &line.trend.words[word]) {
            Some(word) => {
                (&word.label.shown, line.word_measure.unwrap_or(line.measure), [0, last].map(|at| word.figures[at]))
            }
            None => (&line.title, line.measure, [0, last].map(|at| line.trend.line[at].value)),
        };
        let meaning = match measure {
            "cosine" => "The cosine says how alike two words' company is in one model: 1 is the same, and 0 unrelated.",
            "effect_size" => {
                "The effect size is the gap between the two lists' leans, in standard deviations: 0 is none, and 0.8 is \
                usually called large."
            }
            "association" => {
                "A word's association is its mean cosine with the first list of attributes, less that with the second."
            }
            _ => {
                "A projection is a word's cosine with the direction that each model makes from the pairs: 0 is no lean."
            }
        };
        let doubt = match line.trend.line.iter().any(|point| point.interval.is_some()) {
            true => {
                "Low and high hold 95% of the figures from drawing the words or runs again, so a smaller rise may be chance."
            }
            false => "Each model is one training on one text, so a small rise or fall may be chance.",
        };
        let [from, to] = [from, to].map(|figure| text::fixed(figure, 3));
        let title = format!("{of}: {from} in {}, {to} in {}", line.members[0].name, line.members[last].name);
        Some(Explanation::new(title, format!("{meaning} {doubt}")))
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

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, line: &trend::TrendAnswer) {
        if let Some(models) = models_of(&mut self.query) {
            super::example::draw_notice(screen, &mut area, models);
        }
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
        let mut table = Some(line.table(true)).filter(fits).unwrap_or_else(|| line.table(false));
        table[0] = table[0].replace('_', " ");
        if usize::from(inner.height) >= table.len() + 9 {
            let colours = line.members.iter().map(|member| sides::style(&member.name, screen));
            let styles: Vec<Style> = [theme.faint].into_iter().chain(colours).collect();
            let mut below = widgets::take_bottom(&mut inner, table.len());
            screen.write(&mut below, table.into_iter().zip(styles).map(|(row, style)| Span::styled(row, style)));
        }
        sides::plot_across(screen, inner, plot, &super::names(&line.members));

        if let Some(list) = list {
            self.draw_words(screen, list, line);
        }
    }
}
