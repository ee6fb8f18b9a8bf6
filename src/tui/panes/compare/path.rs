//! A word's path through the aligned models, among the neighbours that it has in each.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::Term;
use crate::plot::{Ink, Mark, Plot};
use crate::query::compare::path::{PathAnswer, PathArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::sides;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The path of the subject.
pub struct PathView {
    query: PathArgs,
    cursor: Cursor,
}

/// The percentage of the variance that the picture keeps.
fn share_shown(journey: &PathAnswer) -> f64 {
    100.0 * journey.path.explained.iter().sum::<f64>()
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

    fn explain(&self, journey: &PathAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let prose = format!(
            "The models are turned to match each other, and {} is drawn once for each, among its nearest words there. \
            A flat picture holds only this share of how the points differ (their variance, by PCA). The lower it is, \
            the less a distance on screen can be trusted.",
            journey.expression
        );
        Some(Explanation::new(format!("the picture shows {:.0}% of the spread", share_shown(journey)), prose))
    }

    fn act(&mut self, (): (), _: Option<&PathAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(super::ask_models(&self.query.models, session))
    }

    fn accept(&mut self, (): (), text: &str, _: Option<&PathAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.models = super::parse_models(text, session)?;
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, journey: &PathAnswer) {
        super::example::draw_notice(screen, &mut area, &self.query.models);
        let mut plot: Plot = journey.picture();
        let places = &journey.path.places;
        let mut inner = screen.panel(area, &plot.title);
        let at = self.cursor.at(places.len());
        let word = places[at].neighbour.as_ref().map_or(&journey.expression, |word| &word.shown);
        let (model, share) = (&journey.members[places[at].member].name, share_shown(journey));
        screen.caption(area, &text::escape(&format!("{word} in {model} · shows {share:.0}% of the spread, by PCA")));

        let mut legend = Line::from(Span::styled("neighbours in", screen.theme.faint));
        for member in &journey.members {
            let entry = format!("  ● {}", text::escape(&member.name));
            legend.push_span(Span::styled(entry, sides::style(&member.name, screen)));
        }
        screen.write(&mut inner, [legend]);
        for (point, place) in plot.points.iter_mut().zip(places) {
            point.ink = sides::ink(&journey.members[place.member].name, screen.session);
        }
        for arrow in &mut plot.arrows {
            arrow.ink = Ink::Plain;
        }
        plot.points[at].ink = Ink::Selected;
        plot.points[at].mark = Mark::Disc;
        let drawing = widgets::plot(screen, inner, &plot, None);
        for (label, place) in drawing.labels.iter().zip(places).filter(|(_, place)| place.neighbour.is_none()) {
            if let Some(label) = label {
                let style = sides::style(&journey.members[place.member].name, screen).patch(screen.theme.selected);
                screen.put(widgets::label_cells(inner, label), 0, Span::styled(&label.text, style));
            }
        }
        for (item, place) in drawing.places.iter().enumerate() {
            if let Some([x, y]) = *place {
                screen.clickable(Rect::new(inner.x + x as u16, inner.y + y as u16, 1, 1), item);
            }
        }
    }
}
