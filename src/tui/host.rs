//! The host of a view: it runs the view's queries, keeps their answers, and draws the states around them.

use std::sync::{Arc, Weak};

use ratatui::layout::{Position, Rect};

use super::asides::Asides;
use super::events::{JobEvent, TicketId};
use super::explanation::Explanation;
use super::field_error;
use super::keys::{self, Hint, Motion, Pointer};
use super::marks::Marks;
use super::query_state::QueryState;
use super::runner::{Lane, Runner};
use super::screen::Screen;
use super::session::Session;
use super::view::{Reply, Shown, View};
use super::widgets::{self, Field};
use crate::error::{Error, Result};
use crate::model::{Label, Model, Term, Vocabulary, WordId};
use crate::plot::Plot;
use crate::query::args::FilterArgs;
use crate::query::{Effects, Query};
use crate::workspace::Entry;

/// A hosted view of any type.
pub trait Hosted {
    /// The view's query and its outcome.
    fn main(&self) -> &QueryState;
    /// Whether any of its queries is being answered.
    fn is_busy(&self) -> bool;
    /// See [`View::is_outdated`].
    fn is_outdated(&self, session: &Session) -> bool;
    /// Tells the view what has changed in the session, and starts what it now wants answered.
    fn sync(&mut self, session: &Session, runner: &mut Runner);
    /// Lets its query run once with its effects.
    fn go(&mut self, force: bool);
    /// The view goes out of sight, and stops computing. A long job goes on.
    fn hide(&mut self);
    /// See [`QueryState::receive`].
    fn receive(&mut self, id: TicketId, update: JobEvent) -> Result<Vec<Entry>, JobEvent>;
    fn draw(&mut self, screen: &mut Screen, area: Rect);
    /// The arrows' hint, and its own keys with whether each works just now.
    fn hints(&self, session: &Session) -> (Hint, Vec<(Hint, bool)>);
    /// Acts on one of its own keys, or gives `None` if it has no such key just now.
    fn press(&mut self, key: &str, session: &mut Session) -> Option<Result<Reply>>;
    /// Passes on the text that the last key asked for.
    fn accept(&mut self, text: &str, session: &mut Session) -> Result<Reply>;
    /// Notes the job that is looking up the words that the last key asked for.
    fn expect_words(&mut self, id: TicketId);
    /// Passes on the words that a job has looked up, if they are for this view.
    fn take_words(&mut self, id: TicketId, vocabulary: &Arc<Vocabulary>, words: &[WordId]);
    fn step(&mut self, step: Motion);
    /// Offers the mouse to the view, and gives whether it was taken.
    fn point(&mut self, pointer: Pointer, at: Position, session: &mut Session) -> bool;
    /// Moves the cursor to the first item for a word, and then across to a column, counted from 1.
    fn select(&mut self, word: &Term, column: u16) -> Result<()>;
    fn selected(&self) -> Option<Term>;
    /// The row under the cursor, if it has a record.
    fn selected_row(&self, session: &Session) -> Option<Label>;
    /// The figure under the cursor in plain words.
    fn explain(&self, session: &Session) -> Option<Explanation>;
    fn field(&mut self) -> Option<&mut Field>;
    fn typed(&mut self);
    /// Puts in its field the text that its error offers, and gives whether there is one.
    fn take_correction(&mut self, session: &mut Session) -> bool;
    fn commit(&mut self, session: &mut Session);
    fn plot(&self) -> Option<Plot>;
    fn all_rows(&self, session: &Session) -> Result<Option<Query>>;
    fn figure_rows(&self, session: &Session) -> Result<Option<Query>>;
    /// The view's own filter, if it has one in force.
    fn filter(&mut self) -> Option<&mut FilterArgs>;
    /// Whether the session's filter has no effect on what it shows.
    fn ignores_filter(&self) -> bool;
}

/// A view with its queries.
pub struct Host<V: View> {
    view: V,
    main: QueryState,
    detail: QueryState,
    asides: Asides,
    /// Set when the query may run once with its effects.
    permission: Option<Permission>,
    /// The action that is waiting for text.
    asking: Option<V::Action>,
    /// The jobs that are looking up words, each with the action that they are for.
    expected: Vec<(TicketId, V::Action)>,
    seen: Seen,
    in_sight: bool,
}

/// The user's go-ahead for a query with effects.
struct Permission {
    /// Whether files may be replaced.
    force: bool,
}

/// The session as the view last knew it.
#[derive(Default)]
struct Seen {
    model: Weak<Model>,
    subject: Option<Term>,
    marks: Marks,
}

impl<V: View> Host<V> {
    /// Hosts a view that knows nothing of the session yet.
    pub fn new(view: V) -> Self {
        Self {
            view,
            main: QueryState::default(),
            detail: QueryState::default(),
            asides: Asides::default(),
            permission: None,
            asking: None,
            expected: Vec::new(),
            seen: Seen::default(),
            in_sight: false,
        }
    }

    /// Hosts a view that was opened on a query, which the session as it stands must not override.
    pub fn opened(view: V, session: &Session) -> Self {
        let model = session.model().map(Arc::downgrade).unwrap_or_default();
        Self { seen: Seen { model, subject: view.subject(session), marks: session.marked.clone() }, ..Self::new(view) }
    }

    fn catch_up(&mut self, session: &Session, model: &Arc<Model>) {
        if !self.seen.model.ptr_eq(&Arc::downgrade(model)) {
            self.seen.model = Arc::downgrade(model);
            self.view.switch_model(session);
        }
        let subject = self.view.subject(session);
        if subject != self.seen.subject {
            if let Some(word) = subject.as_ref().filter(|_| self.in_sight || self.view.follows_from_afar()) {
                self.view.follow(word, self.main.answer(), session);
            }
            self.seen.subject = subject;
        }
        if self.seen.marks != session.marked {
            self.seen.marks = session.marked.clone();
            // Not while the user is marking here, or the rows would vanish under the cursor.
            if !self.in_sight {
                self.view.take_marks(session);
            }
        }
        self.in_sight = true;
    }

    /// One of the view's queries, under the session's filter.
    fn narrowed(&self, query: Option<Query>, session: &Session) -> Result<Option<Query>> {
        query.map(|query| query.narrowed(self.view.condition(session).as_ref())).transpose()
    }
}

/// The answer that the user can see and act on.
fn usable<A: Shown + ?Sized>(state: &QueryState) -> Option<&A> {
    state.answer().filter(|_| state.failure().is_none())
}

impl<V: View> Hosted for Host<V> {
    fn main(&self) -> &QueryState {
        &self.main
    }

    fn is_busy(&self) -> bool {
        self.main.ticket.is_some() || self.detail.ticket.is_some() || self.asides.is_busy()
    }

    fn is_outdated(&self, session: &Session) -> bool {
        self.main.is_answered() && self.main.answer().is_some_and(|answer| self.view.is_outdated(answer, session))
    }

    fn sync(&mut self, session: &Session, runner: &mut Runner) {
        let Some(model) = session.model() else { return };
        self.main.check_model();
        self.detail.check_model();
        self.catch_up(session, model);
        let is_current = self.main.workspace().is_some_and(|then| then.is_same_as(&session.workspace));
        if let Some(answer) = self.main.answer().filter(|_| is_current && self.main.is_answered()) {
            self.view.answered(answer, session);
        }
        let query = match self.narrowed(self.view.query(session), session) {
            Ok(query) => query,
            Err(error) => return self.main = QueryState::failed(error),
        };
        match (query, self.permission.take()) {
            (Some(query), Some(Permission { force })) if query.effects() != Effects::NONE => {
                self.main.error = None;
                self.main.start(query, Lane::Long, force, &session.workspace, runner);
            }
            // A change of filter is a go for a query that only takes long, or its rows would belie the filter.
            (Some(query), None)
                if query.effects() == Effects::LONG
                    && self.main.query().is_some_and(|asked| asked.condition() != query.condition()) =>
            {
                self.main.start(query, Lane::Long, false, &session.workspace, runner);
            }
            (Some(query), None) if query.effects() != Effects::NONE => {}
            (query, _) => {
                self.main.want(query, if V::IS_SLOW { Lane::Long } else { Lane::Main }, &session.workspace, runner)
            }
        }
        let detail = usable(&self.main).and_then(|answer| self.view.detail(answer, session));
        let detail = self.narrowed(detail, session).ok().flatten();
        // While the next answer is on its way, or has failed, the old detail stays beside the old answer.
        if (self.main.ticket.is_none() || self.main.is_long()) && self.main.stale_answer::<V::Answer>().is_none() {
            let asides = usable(&self.main).map(|answer| self.view.asides(answer, session)).unwrap_or_default();
            let asides = asides.into_iter().map(|query| self.narrowed(query, session).ok().flatten()).collect();
            self.asides.want(asides, &session.workspace, runner);
            self.detail.want(
                detail.filter(|query| query.effects() == Effects::NONE),
                Lane::Detail,
                &session.workspace,
                runner,
            );
        }
    }

    fn go(&mut self, force: bool) {
        self.permission = Some(Permission { force });
    }

    fn hide(&mut self) {
        self.in_sight = false;
        self.asides.cancel();
        for state in [&mut self.main, &mut self.detail] {
            state.cancel_unless_long();
        }
    }

    fn receive(&mut self, id: TicketId, update: JobEvent) -> Result<Vec<Entry>, JobEvent> {
        let unclaimed = self.main.receive(id, update).or_else(|update| self.detail.receive(id, update));
        unclaimed.or_else(|update| self.asides.receive(id, update))
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect) {
        let mut is_error_at_field = false;
        if let Some(field) = self.view.field() {
            let row = widgets::take_top(&mut area, 1);
            field.draw(screen, row, "›");
            // With nothing to keep in sight, an error has the whole pane, which is just under the field.
            let has_stale_answer = self.main.stale_answer::<V::Answer>().is_some();
            if let Some(error) = self.main.failure().filter(|error| has_stale_answer || error.correction().is_some()) {
                field_error::draw(screen, field, row, &mut area, error);
                is_error_at_field = true;
            }
        }
        if screen.session.model().is_none() {
            return screen.draw_empty_state(area);
        }
        screen.set_detail(self.detail.result());
        screen.set_asides(self.asides.results());
        if is_error_at_field {
            match self.main.stale_answer() {
                Some(answer) => self.view.draw(screen, area, answer),
                None => drop(screen.panel(area, "")),
            }
            return screen.dim(area);
        }
        match (usable(&self.main), &self.main.error, self.main.ticket.as_ref().map(|ticket| &ticket.progress)) {
            (Some(answer), ..) => self.view.draw(screen, area, answer),
            (None, Some(error), None) => widgets::failure(screen, area, error),
            (None, _, Some(Some(progress))) => widgets::waiting(screen, area, Some(progress)),
            (None, _, Some(None)) => widgets::invitation(screen, area, &self.view.waiting(screen.session)),
            (None, None, None) => widgets::invitation(screen, area, &self.view.invitation(screen.session)),
        }
    }

    fn hints(&self, session: &Session) -> (Hint, Vec<(Hint, bool)>) {
        let answer = usable(&self.main);
        let own = V::KEYS.iter().map(|binding| (binding.hint(), self.view.offers(binding.action, answer, session)));
        (keys::bind(V::ARROWS.keys, (), if answer.is_some() { V::ARROWS.label } else { "" }, ""), own.collect())
    }

    fn press(&mut self, key: &str, session: &mut Session) -> Option<Result<Reply>> {
        let answer = usable(&self.main);
        self.asking = keys::find(V::KEYS, key).filter(|&action| self.view.offers(action, answer, session));
        Some(self.view.act(self.asking?, answer, session))
    }

    fn accept(&mut self, text: &str, session: &mut Session) -> Result<Reply> {
        self.asking.map_or(Ok(Reply::Done), |action| self.view.accept(action, text, usable(&self.main), session))
    }

    fn step(&mut self, step: Motion) {
        if let Some(answer) = usable(&self.main) {
            self.view.step(step, answer);
        }
    }

    fn point(&mut self, pointer: Pointer, at: Position, session: &mut Session) -> bool {
        usable(&self.main).is_some_and(|answer| self.view.point(pointer, at, answer, session))
    }

    fn expect_words(&mut self, id: TicketId) {
        self.expected.extend(self.asking.map(|action| (id, action)));
    }

    fn take_words(&mut self, id: TicketId, vocabulary: &Arc<Vocabulary>, words: &[WordId]) {
        let expected = self.expected.extract_if(.., |(job, _)| *job == id).next();
        if let (Some((_, action)), Some(answer)) = (expected, usable(&self.main)) {
            self.view.take_words(action, vocabulary, words, answer);
        }
    }

    fn select(&mut self, word: &Term, column: u16) -> Result<()> {
        let answer = usable(&self.main).filter(|answer| self.view.select(word, answer));
        let answer = answer.ok_or_else(|| Error::new(format!("`{}` is not on screen", word.text)))?;
        if column > 1 && self.view.plot(answer).is_some_and(|plot| plot.window.is_some()) {
            return Err(Error::new("a scatter plot has no columns").hint("leave out --column"));
        }
        for _ in 1..column {
            self.view.step(Motion::Right, answer);
        }
        Ok(())
    }

    fn selected(&self) -> Option<Term> {
        self.view.selected(usable(&self.main)?)
    }

    fn selected_row(&self, session: &Session) -> Option<Label> {
        let in_current_model = || {
            let words = &session.model().filter(|_| session.records().is_some())?.words;
            Some(words.label(session.find(&self.selected()?)?))
        };
        self.view.selected_row(usable(&self.main)?).or_else(in_current_model).filter(|label| label.record.is_some())
    }

    fn explain(&self, session: &Session) -> Option<Explanation> {
        let detail = self.detail.outcome.as_ref().filter(|_| self.detail.is_answered());
        self.view.explain(usable(&self.main)?, detail.map(|outcome| &*outcome.answer), session)
    }

    fn field(&mut self) -> Option<&mut Field> {
        self.view.field()
    }

    fn typed(&mut self) {
        self.view.typed();
    }

    fn take_correction(&mut self, session: &mut Session) -> bool {
        let correction = self.main.failure().filter(|_| self.main.ticket.is_none()).and_then(Error::correction);
        let Some((correction, field)) = correction.zip(self.view.field()) else { return false };
        field.set(correction);
        field.stop();
        self.view.typed();
        self.view.commit(None, session);
        true
    }

    fn commit(&mut self, session: &mut Session) {
        self.view.commit(usable(&self.main).filter(|_| self.main.ticket.is_none() || V::IS_SLOW), session);
    }

    fn all_rows(&self, session: &Session) -> Result<Option<Query>> {
        self.narrowed(self.view.all_rows(session), session)
    }

    fn figure_rows(&self, session: &Session) -> Result<Option<Query>> {
        self.narrowed(self.view.figure_rows(session), session)
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        self.view.filter().filter(|filter| **filter != FilterArgs::default())
    }

    fn ignores_filter(&self) -> bool {
        !V::IS_FILTERED || self.main.query().is_some_and(|query| !query.can_be_narrowed())
    }

    fn plot(&self) -> Option<Plot> {
        self.view.plot(usable(&self.main)?).or_else(|| self.main.outcome.as_ref()?.answer.plot())
    }
}
