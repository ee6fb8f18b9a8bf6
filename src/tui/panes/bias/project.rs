//! The first view of the Bias pane: words along a direction, and what the direction is made of.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::drawing::{self, BarColumns};
use super::{Stage, direction, explanations};
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{AuditArgs, FilterArgs, SpaceArgs};
use crate::query::bias::debias::DebiasArgs;
use crate::query::bias::project::{BiasAnswer, BiasArgs};
use crate::query::bias::sides::Sides;
use crate::query::words::neighbours::NeighboursArgs;
use crate::query::{Answer, Query};
use crate::syntax::list::{List, Pair};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{lists, options};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor};

/// How many words of each end of the vocabulary are shown at least.
const EXTREMES: usize = 25;

/// The cells that " sd 0.012" takes.
const SD_WIDTH: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    View,
    Debias,
    Pairs,
    Words,
    Extremes,
    Space,
    Filter,
}

/// Words projected on a direction.
pub struct BiasView {
    query: BiasArgs,
    cursor: Cursor,
}

impl Home for BiasView {
    fn home() -> Self {
        Self { query: BiasArgs::default(), cursor: Cursor::default() }
    }
}

impl BiasView {
    /// Its pairs and the words on screen.
    fn audited(&self, projections: Option<&BiasAnswer>) -> AuditArgs {
        let extremes = projections.filter(|projections| projections.list.is_none());
        let words =
            extremes.map(|shown| List::of(shown.words.iter().map(|word| shown.space.words().label(word.id).term)));
        AuditArgs { pairs: self.query.pairs.clone(), words: words.unwrap_or_else(|| self.query.words.clone()) }
    }
}

impl View for BiasView {
    type Answer = BiasAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        super::view_key(Action::View),
        super::pairs_key(Action::Pairs),
        super::words_key(Action::Words),
        bind("e", Action::Extremes, "extremes", "the list, or the two ends of the whole vocabulary"),
        super::debias_key(Action::Debias),
        options::space_key(Action::Space),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<BiasArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        options::not_for_rows(
            "The audit's lists are of words, and a collection has rows",
            "To rank rows along a direction, type #id - #id in Neighbours. To audit words, press M and open a word model.",
        )
    }

    fn query(&self, session: &Session) -> Option<Query> {
        if session.is_collection() && matches!(self.query.pairs, List::BuiltIn(_)) {
            return None;
        }
        let k = if self.query.extremes { self.query.k.max(EXTREMES) } else { self.query.k };
        Some(BiasArgs { k, ..self.query.clone() }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, projections: &BiasAnswer) {
        self.cursor.step(step, projections.words.len());
    }

    fn selected(&self, projections: &BiasAnswer) -> Option<Term> {
        self.cursor.of(&projections.words).map(|word| projections.space.words().label(word.id).term)
    }

    fn detail(&self, projections: &BiasAnswer, session: &Session) -> Option<Query> {
        let word = self.selected(projections).filter(|_| session.size.height >= direction::TALL)?;
        let k = session.size.height.into();
        Some(NeighboursArgs { k, space: self.query.space.clone(), ..NeighboursArgs::of(word) }.into())
    }

    fn explain(&self, projections: &BiasAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        Some(explanations::lean(projections, self.cursor.at(projections.words.len())))
    }

    fn offers(&self, action: Action, _: Option<&BiasAnswer>, session: &Session) -> bool {
        match action {
            _ if self.query(session).is_none() => false,
            Action::Space => options::has_spaces(session),
            Action::Debias => Stage::Debias.is_possible(session),
            _ => true,
        }
    }

    fn act(&mut self, action: Action, projections: Option<&BiasAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::View => {
                session.audited = self.audited(projections);
                Stage::Leans.next(session)
            }
            Action::Debias => {
                Reply::show(DebiasArgs { preview: false, ..DebiasArgs::preview(self.audited(projections)) })
            }
            Action::Pairs => lists::pair_menu("direction"),
            Action::Words => lists::word_menu(Vec::new(), session),
            Action::Extremes => {
                self.query.extremes = !self.query.extremes;
                self.cursor = Cursor::default();
                Reply::Done
            }
            Action::Space => options::next_space(&mut self.query.space, session),
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(&mut self, action: Action, text: &str, _: Option<&BiasAnswer>, session: &mut Session) -> Result<Reply> {
        self.cursor = Cursor::default();
        match action {
            Action::Filter => {
                options::parse_filter(text, session).map(|filter| self.query.filter = filter).map(|()| Reply::Done)
            }
            Action::Pairs => lists::accept("pairs", text, &mut self.query.pairs, session),
            _ => {
                self.query.extremes = false;
                lists::accept("words", text, &mut self.query.words, session)
            }
        }
    }

    fn follow(&mut self, word: &Term, projections: Option<&BiasAnswer>, session: &Session) {
        let place = projections
            .and_then(|projections| projections.words.iter().position(|lean| Some(lean.id) == session.find(word)));
        if let Some(place) = place {
            self.cursor.step(Motion::To(place), usize::MAX);
        }
    }

    fn take_marks(&mut self, session: &Session) {
        let words = if session.marked.is_empty() { BiasArgs::default().words } else { List::of(&session.marked) };
        self.query.words = words;
        self.query.extremes = false;
        self.cursor = Cursor::default();
    }

    /// Falls back to a direction and words that the model has, so that the pane is never empty.
    fn switch_model(&mut self, session: &Session) {
        let usual = BiasArgs::default();
        if session.is_collection() {
            self.query = usual;
            return;
        }
        let has_pair = |list: &List| lists::has_pair(list, session);
        let own = session.model().and_then(|model| {
            let mut terms = model.words.everyday().map(|id| model.words.label(id).term);
            Some(List::of([Pair(terms.next()?, terms.nth(1).or_else(|| session.subject())?)]))
        });
        self.query.pairs = [self.query.pairs.clone(), usual.pairs]
            .into_iter()
            .find(has_pair)
            .or(own)
            .unwrap_or(self.query.pairs.clone());
        self.query.extremes = !lists::has_word(&self.query.words, session);
        self.query.space = SpaceArgs::default();
        self.cursor = Cursor::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, projections: &BiasAnswer) {
        Stage::Leans.draw_strip(screen, &mut area);
        let (list, detail) = drawing::split(screen, area, 56);
        let BiasAnswer { space, words, sds, .. } = projections;
        let theme = screen.theme;
        let title = format!("{} on", projections.subject());
        let inner = drawing::sided_panel(screen, list, &title, &Sides::of(&projections.direction));
        screen.caption(list, &options::caption(space, None));
        let label = |row: usize| space.words().label(words[row].id);
        let width = usize::from(inner.width).saturating_sub(if sds.is_some() { SD_WIDTH } else { 0 });
        let names = (0..words.len()).map(|row| label(row).shown);
        let columns = BarColumns::new(names, words.iter().map(|word| word.score), 1, width);
        widgets::list_with_both_ends(screen, inner, &mut self.cursor, words.len(), |screen, row, is_selected| {
            let lean = words[row].score;
            let mut line = columns.row(screen, &label(row), is_selected, lean, lean);
            if let Some(sds) = sds {
                drawing::put_before_bar(
                    &mut line,
                    Span::styled(format!("sd {} ", text::fixed(sds[row], 3)), theme.faint),
                );
            }
            line
        });
        if let Some(area) = detail {
            direction::draw(screen, area, projections, words[self.cursor.at(words.len())].id);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn it_opens_on_occupations_along_gender() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).press("esc 5").screen());
    }

    #[test]
    fn a_long_list_shows_both_its_ends_and_scrolls_between_them() {
        let mut explorer = Explorer::on(&["sample:english"]);
        insta::assert_snapshot!(explorer.press("esc 5").screen());
        assert!(!explorer.press("G").screen().contains(" more"));
    }

    #[test]
    fn built_in_lists_are_fitted_in_silence_and_the_users_own_are_not() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("bias").shows("on he ◂ ▸ she").shows("8 of 52 words").shows("lacks 4 pairs").lacks("not in this");
        explorer.run("bias --pairs she:he,gal:guy --words nurse,pilot");
        explorer.shows("1 of 2 pairs not in this model: gal:guy").shows("pilot");
    }

    #[test]
    fn a_large_screen_adds_the_words_neighbours_and_a_pair_alone_gives_its_own_lean() {
        let mut explorer = Explorer::on(&["sample:english"]);
        explorer.resize(200, 50).run("bias --words baker,dancer").shows("she:he          +0.317");
        explorer.press("↓").shows("baker, pair by pair").shows("palmer");
    }

    #[test]
    fn any_direction_and_any_words_can_be_chosen() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer
            .press("esc 5 p enter")
            .type_in("big:small")
            .press("enter L ↓ ↓ enter")
            .shows("animals on small ◂ ▸ big");
        explorer.press("e").shows("the extremes on");
    }

    #[test]
    fn a_model_without_the_usual_words_gets_a_direction_of_its_own() {
        Explorer::on(&["sample:textbook"]).press("esc 5").shows("the extremes on digital ◂ ▸ cherry");
    }
}
