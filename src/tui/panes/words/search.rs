//! The Search pane: the vocabulary or a collection's rows, narrowed as you type, and a preview of the selected one.

use ratatui::layout::Rect;

use super::{find, marks, matches, welcome};
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{FilterArgs, SKIMMED_ROWS};
use crate::query::words::search::{SearchAnswer, SearchArgs};
use crate::query::{Answer, Query, unparse};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{Cursor, Field};

#[derive(Clone, Copy)]
pub enum Action {
    Meaning,
    Regex,
    MarkAll,
}

/// A search of the vocabulary.
pub struct SearchView {
    field: Field,
    /// The options. The field has the pattern.
    query: SearchArgs,
    cursor: Cursor,
    opening: Opening,
}

/// What an empty field shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    /// The list, which the user has asked for or has begun to work with.
    List,
    /// The list, beside things to try.
    Suggestions,
    /// The atlas, beside things to try.
    Atlas,
}

impl SearchView {
    fn new(query: SearchArgs) -> Self {
        Self {
            field: Field::new(FOR_WORDS).with(&query.text.join(" ")),
            query,
            cursor: Cursor::default(),
            opening: Opening::List,
        }
    }

    /// What is in sight: the list once anything is typed, and otherwise the opening screen.
    fn showing(&self) -> Opening {
        if self.field.text().is_empty() { self.opening } else { Opening::List }
    }

    fn search(&self, k: usize, session: &Session) -> SearchArgs {
        let typed = self.field.text();
        // On a line, several words in one argument would be written in quotes, and read back as a phrase.
        let is_words = session.is_collection() && !self.query.regex;
        let text = if is_words { unparse::split(typed) } else { SearchArgs::of(typed).text };
        SearchArgs { text, k, ..self.query.clone() }
    }
}

const FOR_WORDS: &str = "type a word, or part of one";
const FOR_ROWS: &str = "type words of the text, a \"phrase\", or an #id";

impl Home for SearchView {
    fn home() -> Self {
        let mut view = Self::new(SearchArgs::of(""));
        view.field.start();
        view.opening = Opening::Suggestions;
        view
    }
}

impl View for SearchView {
    type Answer = SearchAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("m ctrl-t", Action::Meaning, "by meaning", "search a collection by meaning, with an encoder").like("find"),
        bind("r", Action::Regex, "regex", "match loosely, or by regular expression"),
        bind("a", Action::MarkAll, "mark all", "in a collection, mark every match"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let search = query.downcast::<SearchArgs>().filter(|search| !marks::is_listing(search, session))?;
        let mut view = Self::new(search.clone());
        view.switch_model(session);
        Some(view)
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.cursor.wanted(self.query.k, SKIMMED_ROWS, options::vocabulary_size(session));
        Some(self.search(k, session).into())
    }

    fn all_rows(&self, session: &Session) -> Option<Query> {
        Query::from(self.search(self.query.k, session)).for_all_rows()
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn detail(&self, hits: &SearchAnswer, session: &Session) -> Option<Query> {
        matches::nearest(hits, &self.cursor, session).filter(|_| self.showing() != Opening::Atlas)
    }

    fn asides(&self, hits: &SearchAnswer, session: &Session) -> Vec<Option<Query>> {
        let map = matches::map(hits, &self.cursor, session).filter(|_| self.showing() != Opening::Atlas);
        let opening = (self.showing() != Opening::List).then(|| welcome::asides(session));
        [map].into_iter().chain(opening.into_iter().flatten()).collect()
    }

    /// The opening screen lasts until the user has chosen something.
    fn answered(&mut self, _: &SearchAnswer, session: &Session) {
        let has_chosen = session.focus().is_some() || !session.marked.is_empty() || session.condition().is_some();
        self.opening = match self.opening {
            Opening::List => Opening::List,
            _ if has_chosen || self.query.regex => Opening::List,
            _ if welcome::has_atlas(session) => Opening::Atlas,
            _ => Opening::Suggestions,
        };
    }

    fn explain(&self, hits: &SearchAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        matches::explain(hits, &self.cursor).filter(|_| self.showing() != Opening::Atlas)
    }

    fn step(&mut self, step: Motion, hits: &SearchAnswer) {
        let showing = self.showing();
        if showing != Opening::List {
            self.opening = Opening::List;
        }
        // The first arrow only brings the list out from behind the atlas.
        if showing != Opening::Atlas || !matches!(step, Motion::Down) {
            self.cursor.step(step, hits.matches.best.len());
        }
    }

    fn selected(&self, hits: &SearchAnswer) -> Option<Term> {
        matches::selected(hits, &self.cursor).filter(|_| self.showing() != Opening::Atlas)
    }

    fn offers(&self, action: Action, hits: Option<&SearchAnswer>, session: &Session) -> bool {
        match action {
            Action::Meaning => find::suits(session),
            Action::Regex => true,
            Action::MarkAll => session.records().is_some() && hits.is_some_and(|hits| hits.matches.total > 0),
        }
    }

    fn act(&mut self, action: Action, _: Option<&SearchAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Meaning => Reply::Swap(Box::new(find::of(self.field.text(), &self.query.filter).into())),
            Action::Regex => {
                self.query.regex = !self.query.regex;
                self.cursor = Cursor::default();
                Reply::Done
            }
            Action::MarkAll => Reply::Mark(self.search(self.query.k, session).into()),
        })
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, hits: Option<&SearchAnswer>, session: &mut Session) {
        // With the model still loading, the word is taken as typed.
        let is_word = |term: &Term| !term.text.is_empty() && !self.query.regex && !session.is_collection();
        let typed = || Some(Term::from(self.field.text().trim())).filter(is_word);
        if let Some(word) = hits.map_or_else(typed, |hits| self.selected(hits)) {
            session.follow(word);
        }
    }

    /// In a collection the search is kept, to come back to after following a row, unless it is for one id.
    fn follow(&mut self, word: &Term, hits: Option<&SearchAnswer>, session: &Session) {
        let is_selected = hits.and_then(|hits| self.selected(hits)).as_ref() == Some(word);
        let is_kept = session.is_collection() && !self.field.text().starts_with('#');
        if session.focus() == Some(word) && !is_selected && !is_kept && !self.field.is_typing() {
            self.field.set(&if session.is_collection() { word.text.clone() } else { word.to_string() });
            self.query.regex = false;
            self.cursor = Cursor::default();
        }
    }

    fn switch_model(&mut self, session: &Session) {
        self.field.placeholder = if session.is_collection() { FOR_ROWS } else { FOR_WORDS };
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, hits: &SearchAnswer) {
        let left_for_list = match self.showing() {
            Opening::List => Some(area),
            _ => welcome::draw(screen, area, self.field.is_typing()),
        };
        let Some(area) = left_for_list else { return };
        let words = &hits.model.words;
        let all = text::plural(words.len(), words.noun());
        let title = match hits.matches.total {
            total if total == words.len() => all,
            some => format!("{} of {all}", text::thousands(some)),
        };
        matches::draw(screen, area, hits, &mut self.cursor, &title, self.query.filter.describe().as_deref());
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_misspelling_finds_its_word_and_previews_it() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).type_in("cofee").screen());
    }

    #[test]
    fn a_sum_is_sent_to_analogy() {
        Explorer::on(&["sample:tiny"]).type_in("king-man+woman").shows("for a sum").press("esc 3").shows("[Analogy]");
    }

    #[test]
    fn the_vector_has_its_dimensions_and_scale_and_the_figures_are_explained() {
        let mut explorer = Explorer::on(&["sample:english"]);
        insta::assert_snapshot!(explorer.type_in("frog").press("esc H").screen());
        explorer.press("H").resize(200, 50).shows("flattened by PCA");
    }

    #[test]
    fn enter_straight_after_typing_takes_the_new_list() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.press("q u e e enter tab").shows("nearest to queen");
        explorer.press("shift-tab r /").type_in("^k.*g$").shows("1 of").type_in("(").shows("bad regular expression");
    }
}
