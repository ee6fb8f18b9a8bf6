//! The Analogy pane: the answers with the excluded inputs in place, the offset plot and the baseline.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::explain;
use crate::analysis::ranking::Scored;
use crate::analysis::words::neighbours::AnalogyMethod;
use crate::error::Result;
use crate::model::{Term, WordId};
use crate::plot::Plot;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs};
use crate::query::words::analogy::{AnalogyAnswer, AnalogyArgs, BASELINE_DEPTH};
use crate::query::{Answer, Query};
use crate::syntax::expression::Expression;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor, Field, Ranked, record};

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
    /// Whether the field has an example, and nothing of the user's.
    is_example: bool,
}

impl AnalogyView {
    fn new(query: AnalogyArgs) -> Self {
        let field = Field::new(FOR_WORDS).with(&query.expression.join(" "));
        Self { is_example: field.text().is_empty(), field, query, cursor: Cursor::default(), scroll: Cursor::default() }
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
        let expression = Vec::from_iter(typed);
        let k = self.cursor.wanted(self.query.k, DEFAULT_ROWS, options::vocabulary_size(session));
        // Three rows of a collection, taken blindly, would be no example.
        (!expression.is_empty() || !session.is_collection())
            .then(|| AnalogyArgs { expression, k, ..self.query.clone() }.into())
    }

    /// The example that an empty field was answered with goes into the field, to be edited.
    fn answered(&mut self, solution: &AnalogyAnswer, _: &Session) {
        if self.field.text().is_empty() && !self.field.is_typing() && solution.is_example {
            self.field.set(&solution.expression.to_string());
            self.is_example = true;
        }
    }

    /// A word that was looked up in another pane would only spoil the example.
    fn follows_from_afar(&self) -> bool {
        !self.is_example
    }

    fn explain(&self, solution: &AnalogyAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let best = &solution.answers.best;
        let (row, word) = (self.cursor.at(best.len()), self.selected(solution)?);
        let method = match solution.method {
            AnalogyMethod::Add => format!(
                "The inputs' vectors, each at length 1, are added and subtracted, and the score is the cosine of \
                 {word} with the result: 1 if they point the same way."
            ),
            AnalogyMethod::Mul => format!(
                "The cosines of {word} with the inputs are shifted to lie between 0 and 1. The score multiplies \
                 those of the added words, and divides by those of the subtracted ones."
            ),
        };
        let inputs = " The inputs are never answers, though they often score higher.";
        let prose = method + &explain::range(best) + inputs + &explain::agreement(solution.agreement.as_ref(), row);
        let title = format!("{} score {} of {word}", solution.method.title(), text::fixed(best.get(row)?.score, 3));
        Some(Explanation::new(title, prose))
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
        (self.cursor, self.scroll, self.query.expect, self.is_example) = Default::default();
    }

    /// Hyphens that were taken as minus signs are written out as such.
    fn commit(&mut self, solution: Option<&AnalogyAnswer>, session: &mut Session) {
        self.field.set(&self.field.meaning());
        if let Some((solution, typed)) = solution.zip(self.expression(session))
            && solution.expression.terms.len() > typed.terms.len()
        {
            self.field.set(&solution.expression.to_string());
        }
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
        if self.is_example || !self.expression(session).is_some_and(is_known) {
            self.field.set("");
            self.typed();
            self.is_example = true;
        }
        self.field.placeholder = if session.is_collection() { FOR_ROWS } else { FOR_WORDS };
    }

    fn take_marks(&mut self, session: &Session) {
        if session.is_collection() && session.marked.len() == 3 {
            self.pose(&Expression::analogy(session.marked.iter().cloned()));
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
        let (list, detail) = match is_collection {
            true => screen.for_texts(area),
            false => screen.beside(area, if area.width >= WIDE { 33 } else { 50 }),
        };
        let answers = &solution.answers;
        let question =
            if is_collection { text::escape(&solution.expression.to_string()).into() } else { solution.question() };
        let inner = screen.panel(list, &question);
        let caption = [solution.method.title().into(), options::caption(space, solution.filter.as_deref())];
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
                    let runs = solution.agreement.as_ref().map(|agreement| agreement.share(place));
                    (ranked(answers.best[place], Some(place + 1), ""), runs.unwrap_or_default())
                }
            }
        });

        let Some((mut area, id)) = detail.zip(self.current(solution)) else { return };
        if is_collection {
            return record::glimpse(screen, area, &space.words().label(id), None);
        }
        let remarks = remarks(screen, solution, id, usize::from(area.width).saturating_sub(4));
        if usize::from(area.height) >= remarks.len() + 8 {
            let mut inner = screen.panel(widgets::take_bottom(&mut area, remarks.len() + 2), "with no arithmetic");
            screen.write(&mut inner, remarks);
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
fn remarks(screen: &Screen, solution: &AnalogyAnswer, answer: WordId, width: usize) -> Vec<Line<'static>> {
    let words = solution.target.space.words();
    let shown = |id| words.label(id).shown;
    let mut remarks = Vec::new();
    for baseline in &solution.baselines {
        let input = &baseline.word.shown;
        let verdict = match baseline.rank_of(answer) {
            Some(rank) => format!("{} is no. {rank} next to {input}", shown(answer)),
            None => format!("{} is not in {input}'s top {BASELINE_DEPTH}", shown(answer)),
        };
        remarks.extend(widgets::wrap([verdict.into()], width));
        let nearest: Vec<_> = baseline.nearest.iter().take(16).map(|near| shown(near.id)).collect();
        let mut lists = (1..=nearest.len()).rev().map(|count| format!("  {}", nearest[..count].join(", ")));
        let fitting = lists.find(|list| text::width(list) <= width);
        remarks.extend(fitting.map(|list| Span::styled(list, screen.theme.faint).into()));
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
    fn a_word_from_another_pane_leaves_the_example_alone() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.type_in("tea").press("enter 3").shows("› king - man + woman");
        explorer.press("2 enter 3").shows("› king - man + woman").press("H").shows("3CosAdd score");
        explorer.run("focus girl").shows("› king - man + girl");
    }

    #[test]
    fn signs_need_no_spaces_and_are_offered_where_they_are_missing() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.press("esc 3 /").type_in("queen-woman+man").shows("woman is to queen as man is to");
        explorer.press("enter").shows("› queen - woman + man");
        explorer.press("/").type_in("king man girl").shows("enter takes king - man + girl");
        explorer.press("enter").shows("man is to king as girl is to").lacks("stop typing");
        explorer.run("analogy king-man").shows("enter takes king - man").press("enter").shows("offsets");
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
