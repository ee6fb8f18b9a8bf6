//! The marked words as a list, to look over, copy and export.

use ratatui::layout::Rect;

use super::matches;
use crate::model::Term;
use crate::query::args::{FilterArgs, SKIMMED_ROWS};
use crate::query::words::search::{SearchAnswer, SearchArgs};
use crate::query::{Answer, Query};
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::marks::Marks;
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::View;
use crate::tui::widgets::Cursor;

/// The marks. One that is taken away here stays in the list, so that it can be put back, but is not exported.
pub struct MarksView {
    /// The marks as they were when it came into sight.
    listed: SearchArgs,
    cursor: Cursor,
}

/// The query that lists some marks.
pub fn listing(marks: &Marks) -> SearchArgs {
    SearchArgs { filter: FilterArgs { only: Some(List::of(marks)), ..FilterArgs::default() }, ..SearchArgs::of("") }
}

/// Whether a query is the one that lists the session's marks.
pub fn is_listing(search: &SearchArgs, session: &Session) -> bool {
    search.filter.only.is_some() && *search == listing(&session.marked)
}

impl View for MarksView {
    type Answer = SearchAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[];
    /// Marks are gathered under one filter after another, and an export must have them all.
    const IS_FILTERED: bool = false;

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let listed = query.downcast::<SearchArgs>().filter(|search| is_listing(search, session))?.clone();
        Some(Self { listed, cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.cursor.wanted(SKIMMED_ROWS, SKIMMED_ROWS, options::vocabulary_size(session));
        (!session.marked.is_empty()).then(|| SearchArgs { k, ..self.listed.clone() }.into())
    }

    fn all_rows(&self, session: &Session) -> Option<Query> {
        Query::from(listing(&session.marked)).for_all_rows()
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Nothing is marked".into(), "Space marks what is under the cursor, in any pane.".into()]
    }

    fn detail(&self, hits: &SearchAnswer, session: &Session) -> Option<Query> {
        matches::nearest(hits, &self.cursor, session)
    }

    fn asides(&self, hits: &SearchAnswer, session: &Session) -> Vec<Option<Query>> {
        vec![matches::map(hits, &self.cursor, session)]
    }

    fn explain(&self, hits: &SearchAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        matches::explain(hits, &self.cursor)
    }

    fn step(&mut self, step: Motion, hits: &SearchAnswer) {
        self.cursor.step(step, hits.matches.best.len());
    }

    fn selected(&self, hits: &SearchAnswer) -> Option<Term> {
        matches::selected(hits, &self.cursor)
    }

    fn take_marks(&mut self, session: &Session) {
        self.listed = listing(&session.marked);
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, hits: &SearchAnswer) {
        let marked = text::plural(screen.session.marked.len(), &format!("marked {}", hits.model.words.noun()));
        matches::draw(screen, area, hits, &mut self.cursor, &marked, Some(":export FILE.csv writes them"));
    }
}
