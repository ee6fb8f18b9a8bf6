//! The embedded lines that are nearest to what is being typed.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::model::{Model, Term};
use crate::query::Query;
use crate::query::args::{DEFAULT_ROWS, FilterArgs};
use crate::query::encoder::find::{FindAnswer, FindArgs};
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::View;
use crate::tui::widgets::{self, Cursor, Field};
use std::sync::Arc;

/// The width of the bar beside a cosine.
const BAR: usize = 6;

/// A search of embedded lines.
pub struct FindView {
    field: Field,
    query: FindArgs,
    cursor: Cursor,
}

/// The query for some text. With none, it opens the view ready for typing.
pub fn of(text: &str, filter: &FilterArgs) -> FindArgs {
    FindArgs { filter: filter.clone(), ..FindArgs::of(text) }
}

/// Whether the current model is one to search by meaning, given an encoder.
pub fn suits(session: &Session) -> bool {
    let is_of_texts = |model: &Arc<Model>| model.encoder.as_ref().is_some_and(|link| link.recipe.is_some());
    session.is_collection() || session.model().is_some_and(is_of_texts)
}

impl View for FindView {
    type Answer = FindAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<FindArgs>()?;
        let mut field = Field::new("any text").with(&query.text.join(" "));
        if query.text.is_empty() {
            field.start();
        }
        Some(Self { field, query: query.clone(), cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let text = Some(self.field.text().trim()).filter(|text| !text.is_empty())?;
        let k = self.cursor.wanted(self.query.k, DEFAULT_ROWS, options::vocabulary_size(session));
        Some(FindArgs { text: vec![text.into()], k, ..self.query.clone() }.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Search by meaning".into(), "Type anything. A line need not share a word with it to be found.".into()]
    }

    fn step(&mut self, step: Motion, closest: &FindAnswer) {
        self.cursor.step(step, closest.rankings[0].best.len());
    }

    fn selected(&self, closest: &FindAnswer) -> Option<Term> {
        self.cursor.of(&closest.rankings[0].best).map(|line| closest.rankings[0].space.words().label(line.id).term)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, closest: &FindAnswer) {
        let lines = closest.rankings[0].space.words();
        let theme = screen.theme;
        if let Some(line) = self.cursor.of(&closest.rankings[0].best).filter(|_| area.height > 14) {
            let mut inner = screen.panel(widgets::take_bottom(&mut area, 5), "in full");
            screen.write_wrapped(&mut inner, &lines.label(line.id).shown, Style::new());
        }
        let inner = screen.panel(area, &format!("nearest to {}", text::escape(&closest.text)));
        screen.caption(area, &options::caption(&closest.rankings[0].space, closest.filter.as_deref()));
        let width = usize::from(inner.width).saturating_sub(BAR + 8);
        widgets::list(screen, inner, &mut self.cursor, closest.rankings[0].best.len(), |screen, row, is_selected| {
            let near = closest.rankings[0].best[row];
            let figure = format!("{} ", text::pad_start(&text::fixed(near.score, 3), 6));
            let mut line = Line::from_iter([figure.into(), Span::styled(widgets::bar(near.score, BAR), theme.accent)]);
            line.extend(widgets::word(screen, &lines.label(near.id), width, is_selected, Style::new()));
            line
        });
    }
}
