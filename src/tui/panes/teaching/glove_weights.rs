//! GloVe's weighting curve, beside some counts of one word.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::Term;
use crate::plot::Ink;
use crate::query::teaching::glove_weights::{GloveWeightsAnswer, GloveWeightsArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options::after;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The width of a word.
const WORD_WIDTH: usize = 10;
/// The width of the box of counts.
const PANEL_WIDTH: usize = 38;

/// A word's counts and their weights.
pub struct GloveView {
    query: GloveWeightsArgs,
    cursor: Cursor,
}

impl View for GloveView {
    type Answer = GloveWeightsAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] =
        &[bind("x", (), "x-max", "let the weight reach 1 at a count of 10, 30 or 100")];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let query = query.downcast::<GloveWeightsArgs>()?.clone();
        session.follow(query.word.clone());
        Some(Self { query, cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, row: &GloveWeightsAnswer) {
        self.cursor.step(step, row.cells.len());
    }

    fn selected(&self, row: &GloveWeightsAnswer) -> Option<Term> {
        self.cursor.of(&row.cells).map(|(context, _)| context.term.clone())
    }

    fn explain(&self, row: &GloveWeightsAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let (context, count) = self.cursor.of(&row.cells)?;
        let prose = format!(
            "GloVe tries to make the dot product of the two, with their biases, equal ln {} = {}. The weight says how much \
            a miss matters: little for a rare pair, whose count is partly chance, and fully from a count of {}.",
            text::count(*count),
            text::fixed(count.ln(), 2),
            row.x_max
        );
        let weight = text::fixed(row.weight(*count), 2);
        Some(Explanation::new(format!("weight {weight} of {} with {}", row.word.shown, context.shown), prose))
    }

    fn follow(&mut self, word: &Term, _: Option<&GloveWeightsAnswer>, _: &Session) {
        self.query.word = word.clone();
        self.cursor = Cursor::default();
    }

    fn act(&mut self, (): (), _: Option<&GloveWeightsAnswer>, _: &mut Session) -> Result<Reply> {
        self.query.x_max = after(&[10.0, 30.0, 100.0], self.query.x_max);
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, row: &GloveWeightsAnswer) {
        let title = format!("some counts of {}", row.word.shown);
        let mut inner = screen.panel(widgets::take_left(&mut area, PANEL_WIDTH), &title);
        let columns = |[count, log, weight]: [&str; 3]| format!("{count:>9}{log:>7}{weight:>7}");
        let headings = format!("{:1$}", "", WORD_WIDTH + 1) + &columns(["count", "ln", "weight"]);
        screen.write(&mut inner, [Span::styled(headings, screen.theme.faint)]);
        widgets::list(screen, inner, &mut self.cursor, row.cells.len(), |screen, place, is_selected| {
            let (context, count) = &row.cells[place];
            let [log, weight] = [count.ln(), row.weight(*count)].map(|figure| text::fixed(figure, 2));
            let mut line = Line::from_iter(widgets::word(screen, context, WORD_WIDTH, is_selected, Style::new()));
            line.push_span(columns([&text::count(*count), &log, &weight]));
            line
        });
        if let Some(mut plot) = row.plot() {
            for point in &mut plot.points {
                let Some(place) = row.cells.iter().position(|(_, count)| *count == point.at[0]) else { continue };
                point.label = row.cells[place].0.shown.clone();
                if self.cursor.is_on(place, row.cells.len()) {
                    point.ink = Ink::Selected;
                }
            }
            let inner = screen.panel(area, &plot.title);
            widgets::plot(screen, inner, &plot, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_words_counts_lie_on_the_curve() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        insta::assert_snapshot!(explorer.run("glove-weights cherry").press("x x").screen());
        explorer.press("↓ H").shows("weight 0.35 of cherry with sugar");
    }
}
