//! The Search pane by meaning: the rows nearest to what is being typed, with two models' rankings side by side.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::explain;
use crate::analysis::ranking::Measure;
use crate::encoder::SUGGESTED;
use crate::error::Result;
use crate::model::{Label, Model, Term};
use crate::query::args::{DEFAULT_ROWS, FilterArgs};
use crate::query::encoder::find::{FindAnswer, FindArgs, ModelRanking};
use crate::query::words::search::SearchArgs;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{options, sides};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Field, Listed, Ranked, record};

/// The narrowest that one of several rankings is drawn.
const NARROWEST: usize = 36;

const FOR_A_TEXT: &str = "type what you are looking for";
const FOR_A_VECTOR: &str = "the vector that was given; type to look for a text instead";

#[derive(Clone, Copy)]
pub enum Action {
    Words,
    Encoder,
    Filter,
}

/// A search by meaning.
pub struct FindView {
    field: Field,
    /// The options. The field has the text.
    query: FindArgs,
    /// The rank, which is the same in every ranking.
    cursor: Cursor,
    /// Which model's ranking.
    model: Cursor,
}

/// The query for some text. With none, it opens the view ready for typing.
pub fn of(text: &str, filter: &FilterArgs) -> FindArgs {
    FindArgs { filter: filter.clone(), ..FindArgs::of(text) }
}

/// Whether the current model is one to search by meaning, given an encoder.
pub fn suits(session: &Session) -> bool {
    let has_own_encoder = |model: &Arc<Model>| model.encoder.as_ref().is_some_and(|link| link.recipe.is_some());
    session.is_collection() || session.model().is_some_and(has_own_encoder)
}

/// Whether any open model can give a text a vector.
pub fn has_encoder(session: &Session) -> bool {
    session.workspace.entries().iter().any(|entry| entry.model.encoder.is_some())
}

impl FindView {
    fn draw_one(&mut self, screen: &mut Screen, panel: Rect, found: &FindAnswer) {
        let ModelRanking { space, best, .. } = &found.rankings[0];
        let area = screen.panel(panel, &format!("nearest in meaning to {}", text::escape(&found.text)));
        let (measure, scale) = match found.measure {
            Measure::Cosine => (None, 1.0),
            Measure::Dot => (Some("dot product".into()), best.first().map_or(1.0, |first| first.score.abs())),
        };
        let caption: Vec<String> = measure.into_iter().chain(self.query.filter.describe()).collect();
        screen.caption(panel, &text::escape(&caption.join(" · ")));
        widgets::ranked_records(screen, area, &mut self.cursor, best.len(), scale, |row| {
            let label = space.words().label(best[row].id);
            (Ranked { rank: Some(row + 1), label, score: best[row].score, remark: "" }, String::new())
        });
    }

    /// As many rankings as fit. Each row has its rank in the first, and the first's rows have theirs in the second.
    fn draw_several(&mut self, screen: &mut Screen, mut area: Rect, found: &FindAnswer) {
        let models = found.rankings.len();
        let in_sight = self.model.scroll(models, (usize::from(area.width) / NARROWEST).max(1));
        for place in in_sight.clone() {
            let width = usize::from(area.width) / (in_sight.end - place);
            let panel = widgets::take_left(&mut area, width);
            let (ranking, other) = (&found.rankings[place], &found.rankings[usize::from(place == 0)]);
            let count = if in_sight.len() < models { format!(" ({} of {models})", place + 1) } else { String::new() };
            let inner = screen.panel_with(panel, vec![sides::heading(&ranking.model, screen), count.into()].into());
            screen.caption(panel, &format!("(rank in {})", text::show(&other.model)));
            let clicks = screen.targets.len();
            let is_chosen = place == self.model.at(models);
            let mut cursor = if is_chosen { self.cursor } else { self.cursor.hidden() };
            draw_beside(screen, inner, &mut cursor, ranking, other);
            screen.number_items_from(clicks, place * (usize::MAX / models));
            if is_chosen {
                self.cursor = cursor;
            }
        }
    }
}

/// Draws a ranking, with the rank that each row has in another, by its id.
fn draw_beside(screen: &mut Screen, area: Rect, cursor: &mut Cursor, ranking: &ModelRanking, other: &ModelRanking) {
    let theme = screen.theme;
    let (words, best) = (ranking.space.words(), &ranking.best);
    let rank_width = (cursor.at(best.len()) + usize::from(area.height)).min(best.len()).to_string().len();
    let other_width = format!("(>{})", other.best.len()).len();
    let ends = [best.first(), best.last()].into_iter().flatten();
    let score_width = ends.map(|end| text::fixed(end.score, 3).len()).max().unwrap_or(0);
    widgets::records(screen, area, cursor, best.len(), None, |row| {
        let there = words.same_row_in(other.space.words(), best[row].id);
        let (elsewhere, style) = match there.map(|id| other.best.iter().position(|found| found.id == id)) {
            Some(Some(place)) => (format!("({})", place + 1), theme.faint),
            Some(None) => (format!("(>{})", other.best.len()), theme.note),
            None => ("(–)".into(), theme.note),
        };
        let figures = vec![
            Span::styled(text::pad_start(&(row + 1).to_string(), rank_width), theme.faint),
            format!(" {} ", text::pad_start(&text::fixed(best[row].score, 3), score_width)).into(),
            Span::styled(text::pad_start(&elsewhere, other_width), style),
        ];
        Listed { figures, label: words.label(best[row].id), style: Style::new() }
    });
}

impl View for FindView {
    type Answer = FindAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("m ctrl-t", Action::Words, "by words", "search for the words themselves"),
        bind("e", Action::Encoder, "encoder", "open an encoder beside the collection"),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<FindArgs>()?;
        let mut field =
            Field::new(if query.vector.is_some() { FOR_A_VECTOR } else { FOR_A_TEXT }).with(&query.text.join(" "));
        if query.text.is_empty() && query.vector.is_none() {
            field.start();
        }
        Some(Self { field, query: query.clone(), cursor: Cursor::default(), model: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let text = FindArgs::of(self.field.text()).text;
        let most = session.workspace.entries().iter().map(|entry| entry.model.words.len()).max().unwrap_or(1);
        let k = self.cursor.wanted(self.query.k, DEFAULT_ROWS, most);
        let is_answerable = self.query.vector.is_some() || (!text.is_empty() && has_encoder(session));
        is_answerable.then(|| FindArgs { text, k, ..self.query.clone() }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn invitation(&self, session: &Session) -> Vec<String> {
        let lines = if has_encoder(session) {
            ["Search by meaning", "Type anything. A row need not share a word with it to be found."]
        } else {
            [
                "Searching by meaning needs the encoder that made the vectors",
                "Press Esc if you are typing, and then e to open it beside them: a folder, or hf:OWNER/NAME.",
            ]
        };
        lines.map(String::from).into()
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        let lines =
            ["Waiting for the encoder", "It is loaded for the first search, and then gives your text a vector."];
        if self.query.vector.is_some() { Vec::new() } else { lines.map(String::from).into() }
    }

    fn explain(&self, found: &FindAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let best = &self.model.of(&found.rankings)?.best;
        let row = self.selected(found)?.to_string();
        let mut explanation = explain::nearness(found.measure, [&row, &found.text], best, self.cursor.at(best.len()))?;
        if found.rankings.len() > 1 {
            explanation.prose += " Scores of two models cannot be compared, but ranks can: in brackets is the other's.";
        }
        Some(explanation)
    }

    fn step(&mut self, step: Motion, found: &FindAnswer) {
        let models = found.rankings.len();
        let step = match step {
            Motion::Left => return self.model.step(Motion::Up, models),
            Motion::Right => return self.model.step(Motion::Down, models),
            Motion::To(item) => {
                self.model.step(Motion::To(item / (usize::MAX / models)), models);
                Motion::To(item % (usize::MAX / models))
            }
            other => other,
        };
        self.cursor.step(step, self.model.of(&found.rankings).map_or(0, |ranking| ranking.best.len()));
    }

    fn selected(&self, found: &FindAnswer) -> Option<Term> {
        self.selected_row(found).map(|label| label.term)
    }

    fn selected_row(&self, found: &FindAnswer) -> Option<Label> {
        let ranking = self.model.of(&found.rankings)?;
        self.cursor.of(&ranking.best).map(|row| ranking.space.words().label(row.id))
    }

    fn offers(&self, action: Action, found: Option<&FindAnswer>, _: &Session) -> bool {
        !matches!(action, Action::Encoder) || found.is_none()
    }

    fn act(&mut self, action: Action, _: Option<&FindAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Words => {
                let search = SearchArgs { filter: self.query.filter.clone(), ..SearchArgs::of(self.field.text()) };
                Reply::Swap(Box::new(search.into()))
            }
            // The first model that is named stays the current one.
            Action::Encoder => {
                Reply::Type(format!("open {} {SUGGESTED}", Term::bare(&session.workspace.current()?.name)))
            }
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&FindAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.filter = options::parse_filter(text, session)?;
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.query.vector = None;
        self.field.placeholder = FOR_A_TEXT;
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, found: Option<&FindAnswer>, session: &mut Session) {
        if let Some(row) = found.and_then(|found| self.selected(found)) {
            session.follow(row);
        }
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, found: &FindAnswer) {
        let has_several = found.rankings.len() > 1;
        let (list, detail) = if has_several { screen.stacked(area) } else { screen.for_texts(area) };
        if has_several {
            self.draw_several(screen, list, found);
        } else {
            self.draw_one(screen, list, found);
        }
        if let Some((area, row)) = detail.zip(self.selected_row(found)) {
            record::glimpse(screen, area, &row, None);
        }
    }
}
