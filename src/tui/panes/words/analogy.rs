//! The Analogy pane: the answers with the excluded inputs in place, the offset plot and the baseline.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::ranking::Scored;
use crate::analysis::words::neighbours::AnalogyMethod;
use crate::error::Result;
use crate::model::{Term, WordId};
use crate::plot::Plot;
use crate::query::Query;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs};
use crate::query::words::analogy::{AnalogyAnswer, AnalogyArgs, BASELINE_DEPTH};
use crate::syntax::expression::Expression;
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor, Field, Ranked, record};

/// Analogies to start from, as b, a and c of b − a + c, in order of preference.
const EXAMPLES: [[&str; 3]; 3] = [["king", "man", "woman"], ["paris", "france", "italy"], ["her", "she", "he"]];

const FOR_WORDS: &str = "king - man + woman, or man:king::woman:?";
const FOR_ROWS: &str = "#id - #id + #id";

#[derive(Clone, Copy)]
pub enum Action {
    Method,
    Space,
    Filter,
}

/// An analogy.
pub struct AnalogyView {
    field: Field,
    /// The options. The field has the expression.
    query: AnalogyArgs,
    /// Over the answers alone: it passes the inputs by.
    cursor: Cursor,
    /// Over the answers and the inputs among them, for scrolling.
    scroll: Cursor,
}

impl AnalogyView {
    fn new(query: AnalogyArgs) -> Self {
        let field = Field::new(FOR_WORDS).with(&query.expression.join(" "));
        Self { field, query, cursor: Cursor::default(), scroll: Cursor::default() }
    }

    fn expression(&self, session: &Session) -> Option<Expression> {
        Expression::read_at_once(self.field.text(), &session.model()?.words).ok()
    }

    fn pose(&mut self, expression: &Expression) {
        self.field.set(&expression.to_string());
        self.typed();
    }

    fn current(&self, solution: &AnalogyAnswer) -> Option<WordId> {
        self.cursor.of(&solution.answers.best).map(|answer| answer.id)
    }
}

/// A worked example made of words that the model has. Three rows of a collection, taken blindly, would not be one.
fn example(session: &Session) -> Option<Expression> {
    let words = &session.model().filter(|_| !session.is_collection())?.words;
    let known = EXAMPLES
        .into_iter()
        .map(|example| example.map(Term::bare).to_vec())
        .find(|terms| terms.iter().all(|term| session.find(term).is_some()));
    let frequent = || words.everyday().take(3.min(words.len() - 1).max(1)).map(|id| words.label(id).term).collect();
    Some(Expression {
        terms: known.unwrap_or_else(frequent).into_iter().zip([1.0, -1.0, 1.0]).collect(),
        expected: None,
    })
}

impl Home for AnalogyView {
    fn home() -> Self {
        Self::new(AnalogyArgs::of(""))
    }
}

impl View for AnalogyView {
    type Answer = AnalogyAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("m", Action::Method, "add/mul", "3CosAdd or 3CosMul"),
        options::space_key(Action::Space),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self::new(query.downcast::<AnalogyArgs>()?.clone()))
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let typed = Some(self.field.meaning()).filter(|typed| !typed.trim().is_empty());
        let expression = typed.or_else(|| example(session).map(|example| example.to_string()))?;
        let k = self.cursor.wanted(self.query.k, DEFAULT_ROWS, options::vocabulary_size(session));
        Some(AnalogyArgs { expression: vec![expression], k, ..self.query.clone() }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, solution: &AnalogyAnswer) {
        let step = match step {
            Motion::To(row) => {
                Motion::To(row - solution.answers.excluded.iter().filter(|input| input.rank <= row).count())
            }
            other => other,
        };
        self.cursor.step(step, solution.answers.best.len());
    }

    fn selected(&self, solution: &AnalogyAnswer) -> Option<Term> {
        self.current(solution).map(|id| solution.target.space.words().label(id).term)
    }

    fn offers(&self, action: Action, _: Option<&AnalogyAnswer>, session: &Session) -> bool {
        !matches!(action, Action::Space) || options::has_spaces(session)
    }

    fn act(&mut self, action: Action, _: Option<&AnalogyAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Method => {
                self.query.method =
                    if self.query.method == AnalogyMethod::Add { AnalogyMethod::Mul } else { AnalogyMethod::Add };
                Reply::Done
            }
            Action::Space => options::next_space(&mut self.query.space, session),
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&AnalogyAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.filter = options::parse_filter(text, session)?;
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        (self.cursor, self.scroll, self.query.expect) = Default::default();
    }

    fn commit(&mut self, _: Option<&AnalogyAnswer>, _: &mut Session) {
        self.field.set(&self.field.meaning());
    }

    /// The same offset is carried to the word in focus: it takes the place of the last word added.
    fn follow(&mut self, word: &Term, _: Option<&AnalogyAnswer>, session: &Session) {
        let expression = self.expression(session).filter(|_| session.focus() == Some(word));
        if let Some(mut expression) =
            expression.filter(|expression| expression.terms.iter().all(|(term, _)| term != word))
            && let Some((last, _)) = expression.terms.iter_mut().rfind(|(_, weight)| *weight > 0.0)
        {
            *last = word.clone();
            self.pose(&expression);
        }
    }

    fn switch_model(&mut self, session: &Session) {
        self.query.space = SpaceArgs::default();
        let is_known = |expression: Expression| expression.terms.iter().all(|(term, _)| session.knows(term));
        if !self.expression(session).is_some_and(is_known) {
            self.field.set(&example(session).map(|example| example.to_string()).unwrap_or_default());
            self.typed();
        }
        self.field.placeholder = if session.is_collection() { FOR_ROWS } else { FOR_WORDS };
    }

    fn take_marks(&mut self, session: &Session) {
        if session.is_collection() && session.marked.len() == 3 {
            let terms = session.marked.iter().cloned().zip([1.0, -1.0, 1.0]).collect();
            self.pose(&Expression { terms, expected: None });
        }
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        options::not_for_rows(
            "An analogy takes three rows",
            "Mark three with Space, for the first minus the second plus the third. Or press / and type their ids.",
        )
    }

    fn plot(&self, solution: &AnalogyAnswer) -> Option<Plot> {
        solution.offsets(self.current(solution)?)
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, solution: &AnalogyAnswer) {
        let space = &solution.target.space;
        let is_collection = space.words().is_collection();
        let (list, detail) = if is_collection { screen.for_texts(area) } else { screen.beside(area, 50) };
        let answers = &solution.answers;
        let question =
            if is_collection { text::escape(&solution.expression.to_string()).into() } else { solution.question() };
        let inner = screen.panel(list, &question);
        let filter = self.query.filter.describe();
        let caption = [solution.method.title().into(), options::caption(space, filter.as_deref())];
        screen.caption(list, caption.join(" · ").trim_end_matches(" · "));

        // An input stands among the answers at the rank that it would have had.
        let inputs_before = |answer: usize| {
            answers.excluded.iter().zip(0..).filter(|&(input, place)| input.rank - 1 - place <= answer).count()
        };
        let len = answers.best.len() + inputs_before(answers.best.len());
        let at = self.cursor.at(answers.best.len());
        self.cursor.scroll(answers.best.len(), inner.height.into());
        self.scroll.step(Motion::To(if at == 0 { 0 } else { at + inputs_before(at) }), len);
        self.scroll.scroll(len, inner.height.into());
        self.scroll.step(Motion::To(at + inputs_before(at)), len);
        let scale = answers.best.first().map_or(1.0, |best| best.score.max(1.0));
        widgets::ranked_with_figures(screen, inner, &mut self.scroll, len, scale, |row| {
            let ranked = |word: Scored, rank, remark| Ranked {
                rank,
                label: space.words().label(word.id),
                score: word.score,
                remark,
            };
            match answers.excluded.binary_search_by_key(&(row + 1), |input| input.rank) {
                Ok(input) => (ranked(answers.excluded[input].word, None, "(input)"), String::new()),
                Err(inputs) => {
                    let place = row - inputs;
                    let runs = solution.agreement.as_ref().map(|agreement| options::agreeing_runs(agreement, place));
                    (ranked(answers.best[place], Some(place + 1), ""), runs.unwrap_or_default())
                }
            }
        });

        let Some((mut area, id)) = detail.zip(self.current(solution)) else { return };
        if is_collection {
            return record::glimpse(screen, area, &space.words().label(id), None);
        }
        let remarks = remarks(solution, id, usize::from(area.width).saturating_sub(4));
        if usize::from(area.height) >= remarks.len() + 8 {
            let mut inner = screen.panel(widgets::take_bottom(&mut area, remarks.len() + 2), "with no arithmetic");
            screen.write(
                &mut inner,
                remarks
                    .into_iter()
                    .map(|(remark, is_main)| {
                        ratatui::text::Span::styled(remark, if is_main { Style::new() } else { screen.theme.faint })
                    })
                    .collect::<Vec<_>>(),
            );
        }
        let inner = screen.panel(area, "offsets");
        if let Some(plot) = &solution.offsets(id) {
            widgets::plot(screen, inner, plot, None);
        }
        let caption = answers.expected.map_or("× is the computed point".into(), |expected| {
            format!("{} is answer no. {}", space.words().label(expected.word.id).shown, text::thousands(expected.rank))
        });
        screen.caption(area, &caption);
    }
}

/// For each added input, where the answer stands among its plain neighbours, and then the first of those.
fn remarks(solution: &AnalogyAnswer, answer: WordId, width: usize) -> Vec<(String, bool)> {
    let words = solution.target.space.words();
    let shown = |id| words.label(id).shown;
    let mut remarks = Vec::new();
    for baseline in &solution.baselines {
        let input = &baseline.word.shown;
        remarks.push(match baseline.rank_of(answer) {
            Some(rank) => (format!("{} is no. {rank} next to {input}", shown(answer)), true),
            None => (format!("{} is not in {input}'s top {BASELINE_DEPTH}", shown(answer)), true),
        });
        let nearest: Vec<_> = baseline.nearest.iter().take(12).map(|near| shown(near.id)).collect();
        remarks.push((text::truncate(&format!("  {}", nearest.join(", ")), width).into(), false));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn it_opens_on_an_example_with_the_inputs_in_place() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).press("tab tab").screen());
    }

    #[test]
    fn the_method_changes_and_the_offset_follows_the_focus() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer
            .run("analogy man:king::woman:? --expect queen")
            .shows("queen is answer no.")
            .press("m")
            .shows("3CosMul");
        explorer.run("focus girl").shows("man is to king as girl is to");
    }

    #[test]
    fn a_model_without_the_usual_words_gets_an_example_of_its_own() {
        Explorer::on(&["sample:textbook"]).press("tab tab").shows("strawberry is to cherry as digital");
    }
}
