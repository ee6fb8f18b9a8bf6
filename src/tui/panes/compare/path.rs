//! A word's path through the aligned models, among its neighbours in grey.

use ratatui::layout::Rect;

use crate::error::Result;
use crate::model::Term;
use crate::plot::{Ink, Mark, Plot};
use crate::query::Query;
use crate::query::compare::path::{PathAnswer, PathArgs};
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The path of the subject.
pub struct PathView {
    query: PathArgs,
    cursor: Cursor,
}

impl View for PathView {
    type Answer = PathAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[super::models_key(())];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<PathArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        Some(PathArgs { models: super::pinned(&self.query.models, session), ..self.query.clone() }.into())
    }

    fn subject(&self, session: &Session) -> Option<Term> {
        super::subject_among(&self.query.models, session)
    }

    fn follow(&mut self, word: &Term, _: Option<&PathAnswer>, _: &Session) {
        self.query.expression = vec![word.to_string()];
        self.cursor = Cursor::default();
    }

    fn step(&mut self, step: Motion, journey: &PathAnswer) {
        self.cursor.step(step, journey.path.places.len());
    }

    fn selected(&self, journey: &PathAnswer) -> Option<Term> {
        Some(self.cursor.of(&journey.path.places)?.neighbour.as_ref()?.term.clone())
    }

    fn act(&mut self, (): (), _: Option<&PathAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(super::ask_models(&self.query.models, session))
    }

    fn accept(&mut self, (): (), text: &str, _: Option<&PathAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.models = super::parse_models(text, session)?;
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, journey: &PathAnswer) {
        let mut plot: Plot = journey.picture();
        let places = &journey.path.places;
        let inner = screen.panel(area, &plot.title);
        let at = self.cursor.at(places.len());
        let word = places[at].neighbour.as_ref().map_or(&journey.expression, |word| &word.shown);
        let share = 100.0 * journey.path.explained.iter().sum::<f64>();
        let remark =
            format!("{word} in {} · PCA, {share:.0}% of the variance", journey.members[places[at].member].name);
        screen.caption(area, &text::escape(&remark));
        plot.points[at].ink = Ink::Selected;
        plot.points[at].mark = Mark::Disc;
        let drawing = widgets::plot(screen, inner, &plot, None);
        for (item, place) in drawing.places.iter().enumerate() {
            if let Some([x, y]) = *place {
                screen.clickable(Rect::new(inner.x + x as u16, inner.y + y as u16, 1, 1), item);
            }
        }
    }
}
