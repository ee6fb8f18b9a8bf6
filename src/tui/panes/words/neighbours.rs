//! The Neighbours pane: the nearest words, and beside them why the selected one is near.

use ratatui::layout::Rect;

use super::{explain, neighbourhood, similarity};
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs};
use crate::query::words::neighbours::{NeighboursAnswer, NeighboursArgs};
use crate::query::words::similarity::{SimilarityAnswer, SimilarityArgs};
use crate::query::{Answer, Query};
use crate::syntax::expression::Expression;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor, Field, Ranked, record};

const FOR_WORDS: &str = "a word, or words joined by + and -";
const FOR_ROWS: &str = "a row as #id, or rows joined by + and -";

fn placeholder(session: &Session) -> &'static str {
    if session.is_collection() { FOR_ROWS } else { FOR_WORDS }
}

#[derive(Clone, Copy)]
pub enum Action {
    Why,
    Space,
    Filter,
    Frequency,
}

/// The neighbours of the subject, or of what is typed.
pub struct NeighboursView {
    field: Field,
    /// The options. The field has the expression.
    query: NeighboursArgs,
    cursor: Cursor,
}

impl NeighboursView {
    fn new(query: NeighboursArgs) -> Self {
        let field = Field::new(FOR_WORDS).with(&query.expression.join(" "));
        Self { field, query, cursor: Cursor::default() }
    }

    /// Puts what is typed in focus, if it is one word of the model.
    fn focus(&self, session: &mut Session) {
        let expression =
            session.model().and_then(|model| Expression::read_at_once(self.field.text(), &model.words).ok());
        let word = expression.as_ref().and_then(Expression::as_word).filter(|word| session.knows(word));
        if let Some(word) = word {
            session.follow(session.usual_name(word));
        }
    }

    /// The selected row's record, and that of the row which it is near.
    fn draw_records(&self, screen: &mut Screen, area: Rect, nearest: &NeighboursAnswer) {
        let Some(near) = self.cursor.of(&nearest.best) else { return };
        let selected = nearest.target.space.words().label(near.id);
        match &nearest.target.inputs[..] {
            [(subject, _)] => record::pair(screen, area, &subject.label, &selected),
            _ => record::glimpse(screen, area, &selected, None),
        }
    }

    /// Whether there is room for a map of the neighbourhood. One that left out the view's filter would belie the list.
    fn has_map(&self, session: &Session) -> bool {
        neighbourhood::fits(session) && self.query.filter == FilterArgs::default()
    }

    /// The selected word against the first word of the expression.
    fn pair(&self, nearest: &NeighboursAnswer) -> Option<SimilarityArgs> {
        let a = nearest.target.inputs.first()?.0.label.term.clone();
        Some(SimilarityArgs { a, b: self.selected(nearest)?, k: DEFAULT_ROWS, space: self.query.space.clone() })
    }
}

impl Home for NeighboursView {
    fn home() -> Self {
        Self::new(NeighboursArgs::of(""))
    }
}

impl View for NeighboursView {
    type Answer = NeighboursAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("d", Action::Why, "why", "open the contexts that the two words share").like("similarity"),
        options::space_key(Action::Space),
        options::filter_key(Action::Filter),
        bind("F", Action::Frequency, "", "show or hide how often each word occurs"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let mut view = Self::new(query.downcast::<NeighboursArgs>()?.clone());
        view.field.placeholder = placeholder(session);
        view.focus(session);
        Some(view)
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let typed = Some(self.field.meaning()).filter(|typed| !typed.trim().is_empty());
        let expression = typed.or_else(|| session.subject().map(|word| word.to_string()))?;
        let k = self.cursor.wanted(self.query.k, DEFAULT_ROWS, options::vocabulary_size(session));
        Some(NeighboursArgs { expression: vec![expression], k, ..self.query.clone() }.into())
    }

    fn detail(&self, nearest: &NeighboursAnswer, session: &Session) -> Option<Query> {
        self.pair(nearest).filter(|_| !session.is_collection()).map(Query::from)
    }

    fn figure_rows(&self, session: &Session) -> Option<Query> {
        let on_screen = self.query(session)?.downcast::<NeighboursArgs>()?.clone();
        Some(NeighboursArgs { k: self.query.k, ..on_screen }.into())
    }

    fn asides(&self, nearest: &NeighboursAnswer, session: &Session) -> Vec<Option<Query>> {
        vec![self.has_map(session).then(|| neighbourhood::query(&nearest.expression, self.query.space.clone()))]
    }

    fn explain(&self, nearest: &NeighboursAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let row = self.cursor.at(nearest.best.len());
        let (subject, selected) = (nearest.expression.to_string(), self.selected(nearest)?.to_string());
        let mut explanation = explain::nearness(nearest.measure, [&subject, &selected], &nearest.best, row)?;
        explanation.prose += &explain::agreement(nearest.agreement.as_ref(), row);
        Some(explanation)
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, nearest: &NeighboursAnswer) {
        self.cursor.step(step, nearest.best.len());
    }

    fn selected(&self, nearest: &NeighboursAnswer) -> Option<Term> {
        self.cursor.of(&nearest.best).map(|near| nearest.target.space.words().label(near.id).term)
    }

    fn offers(&self, action: Action, nearest: Option<&NeighboursAnswer>, session: &Session) -> bool {
        match action {
            Action::Why => nearest.is_some_and(|nearest| nearest.target.space.model().counts.is_some()),
            Action::Space => options::has_spaces(session),
            Action::Filter => true,
            Action::Frequency => session.model().is_some_and(|model| model.words.frequencies().is_some()),
        }
    }

    fn act(&mut self, action: Action, nearest: Option<&NeighboursAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Why => nearest.and_then(|nearest| self.pair(nearest)).map_or(Reply::Done, Reply::show),
            Action::Space => options::next_space(&mut self.query.space, session),
            Action::Filter => options::ask_filter(&self.query.filter),
            Action::Frequency => {
                self.query.frequency = !self.query.frequency;
                Reply::Done
            }
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&NeighboursAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.filter = options::parse_filter(text, session)?;
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, _: Option<&NeighboursAnswer>, session: &mut Session) {
        self.field.set(&self.field.meaning());
        self.focus(session);
    }

    fn follow(&mut self, word: &Term, _: Option<&NeighboursAnswer>, _: &Session) {
        if self.field.text() != word.to_string() {
            self.field.set(&word.to_string());
            self.cursor = Cursor::default();
        }
    }

    fn switch_model(&mut self, session: &Session) {
        self.query.frequency &= session.model().is_some_and(|model| model.words.frequencies().is_some());
        self.query.space = SpaceArgs::default();
        self.field.placeholder = placeholder(session);
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, nearest: &NeighboursAnswer) {
        if self.has_map(screen.session) {
            let mut map = area;
            area = widgets::take_left(&mut map, usize::from(area.width) * 3 / 5);
            let selected = self.cursor.of(&nearest.best).map(|near| nearest.target.space.words().label(near.id).shown);
            neighbourhood::draw(screen, map, &selected.unwrap_or_default());
        }
        let space = &nearest.target.space;
        let is_collection = space.words().is_collection();
        let (list, detail) = if is_collection { screen.for_texts(area) } else { screen.beside(area, 50) };
        let subject = match &nearest.target.inputs[..] {
            [(word, 1.0)] if is_collection => record::name_and_text(&word.label),
            [(word, 1.0)] => word.label.shown.clone(),
            _ => text::escape(&nearest.expression.to_string()).into(),
        };
        let inner = screen.panel(list, &format!("nearest to {subject}"));
        screen.caption(list, &options::caption(space, nearest.filter.as_deref()));
        widgets::ranked_with_figures(screen, inner, &mut self.cursor, nearest.best.len(), 1.0, |row| {
            let near = nearest.best[row];
            let runs = nearest.agreement.as_ref().map(|agreement| agreement.share(row));
            let frequency =
                nearest.frequencies.as_ref().map(|all| format!("{:>13}", text::plural(all[row] as usize, "time")));
            let ranked =
                Ranked { rank: Some(row + 1), label: space.words().label(near.id), score: near.score, remark: "" };
            (ranked, runs.into_iter().chain(frequency).collect::<Vec<_>>().join(" "))
        });
        match (detail, screen.detail::<SimilarityAnswer>()) {
            (Some(area), _) if is_collection => self.draw_records(screen, area, nearest),
            (Some(area), Some(likeness)) => similarity::draw(screen, area, &likeness, None),
            (Some(area), None) => drop(screen.panel(area, "")),
            (None, _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_nearest_words_stand_beside_the_reason() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).run("neighbours tea").screen());
    }

    #[test]
    fn following_words_leaves_a_trail() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("neighbours tea").press("enter").shows("tea › coffee").shows("nearest to coffee");
        explorer.press("[").shows("nearest to tea").press("]").shows("nearest to coffee");
    }

    #[test]
    fn a_half_typed_word_is_completed_and_a_wrong_one_is_an_error_only_once_entered() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.press("tab /").type_in("quee").shows("nearest to queen");
        explorer.type_in("m").shows("nearest to queen").press("enter").shows("did you mean queen");
    }

    #[test]
    fn an_error_stands_beside_the_field_above_the_dimmed_answer() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("neighbours tea").press("/").type_in("queem").press("enter");
        explorer.shows("› queem   `queem` is not in this model").shows("nearest to");
        assert!(explorer.is_faint("nearest to"));
        assert!(!explorer.press("/").type_in("tea").is_faint("nearest to"));
    }

    #[test]
    fn a_wide_screen_has_a_map_and_the_cosine_is_explained() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("neighbours tea").lacks("PCA").resize(200, 50).shows("flattened by PCA");
        explorer.press("H").shows("of tea and coffee").shows("° apart");
    }

    #[test]
    fn the_filter_and_the_space_are_named() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("neighbours cat").press("w f").type_in("^do").press("enter").shows("count rows · matching ^do");
        explorer.press("f").shows("--match ^do");
    }
}
