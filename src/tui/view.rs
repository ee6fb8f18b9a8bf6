//! What a pane shows at one time: a view edits a query and draws its answer. It never sees a thread,
//! and never reads a file.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};

use super::explanation::Explanation;
use super::keys::{Binding, Motion, Pointer};
use super::screen::Screen;
use super::session::Session;
use super::widgets::Field;
use crate::error::Result;
use crate::model::{Label, Term, Vocabulary, WordId};
use crate::plot::Plot;
use crate::query::args::FilterArgs;
use crate::query::words::search::SearchArgs;
use crate::query::{Answer, Query};
use crate::syntax::condition::Condition;
use crate::syntax::list::List;
use crate::text;

/// How many items are stepped through to find a word, in a view that has no quicker way.
const MAX_SEARCHED: usize = 2000;

/// What the footer says of a view's arrow keys.
pub struct Arrows {
    pub keys: &'static str,
    pub label: &'static str,
}

/// A screen for one kind of answer.
///
/// After every event the host asks the view in sight for its [`query`](Self::query), and runs it if it or the
/// workspace has changed. A query with effects waits for [`Reply::Go`]. The host draws the field and the busy,
/// empty and error states; [`draw`](Self::draw) is called only with an answer, which may be a moment out of date.
pub trait View: Sized + 'static {
    /// What its query gives.
    type Answer: Shown + ?Sized;
    /// What its own keys do.
    type Action: Copy + 'static;
    /// Its own keys, in the footer's order. None may be one of the keys that work everywhere, but for Enter and Space
    /// in a view that lists no words.
    const KEYS: &'static [Binding<Self::Action>];
    /// What the arrows do.
    const ARROWS: Arrows = Arrows { keys: "↑↓", label: "move" };
    /// Whether the session's filter applies to it, if its query can take one.
    const IS_FILTERED: bool = true;
    /// Whether its query may take minutes. It then runs as a long job does, out of sight too, but needs no go.
    const IS_SLOW: bool = false;

    /// The view of a query from the `:` line, a lesson or another view, if it is one for this view. It may set
    /// the focus.
    fn open(query: &Query, session: &mut Session) -> Option<Self>;

    /// What it wants answered. With `None`, the host shows the [`invitation`](Self::invitation).
    fn query(&self, session: &Session) -> Option<Query>;

    /// The query for every row, where it asks for a page at a time of a list that comes to an end.
    fn all_rows(&self, _: &Session) -> Option<Query> {
        None
    }

    /// The query for a figure, if the one on screen has more rows than were asked for, in order to scroll.
    fn figure_rows(&self, _: &Session) -> Option<Query> {
        None
    }

    /// The condition that its queries are narrowed by: the session's filter, unless it has a reason to differ.
    fn condition(&self, session: &Session) -> Option<Condition> {
        session.condition().filter(|_| Self::IS_FILTERED).cloned()
    }

    /// Its own filter, if it has one.
    fn filter(&mut self) -> Option<&mut FilterArgs> {
        None
    }

    /// Draws an answer.
    fn draw(&mut self, screen: &mut Screen, area: Rect, answer: &Self::Answer);

    /// Moves its cursor.
    fn step(&mut self, step: Motion, answer: &Self::Answer);

    /// Takes the mouse, and gives whether it did. If not, a click or the wheel is a [`step`](Self::step).
    fn point(&mut self, _: Pointer, _: Position, _: &Self::Answer, _: &mut Session) -> bool {
        false
    }

    /// The word under its cursor, for following and marking.
    fn selected(&self, _: &Self::Answer) -> Option<Term> {
        None
    }

    /// The row under its cursor, where that may be of another model than the current one.
    fn selected_row(&self, _: &Self::Answer) -> Option<Label> {
        None
    }

    /// Moves its cursor to the first item for a word, and gives whether there is one.
    fn select(&mut self, word: &Term, answer: &Self::Answer) -> bool {
        for item in 0..MAX_SEARCHED {
            self.step(Motion::To(item), answer);
            if self.selected(answer).is_some_and(|selected| text::fold(&selected.text) == text::fold(&word.text)) {
                return true;
            }
        }
        self.step(Motion::First, answer);
        false
    }

    /// A second query, about the selected row, whose answer [`Screen::detail`] gives.
    fn detail(&self, _: &Self::Answer, _: &Session) -> Option<Query> {
        None
    }

    /// Further queries, whose answers [`Screen::aside`] gives by their places here. They run at a low priority, so no
    /// key waits for them.
    fn asides(&self, _: &Self::Answer, _: &Session) -> Vec<Option<Query>> {
        Vec::new()
    }

    /// Its query has been answered, and it is about to be asked for the next.
    fn answered(&mut self, _: &Self::Answer, _: &Session) {}

    /// The figure under its cursor in plain words. The answer to its [detail](Self::detail) comes too, if it is here.
    fn explain(&self, _: &Self::Answer, _detail: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        None
    }

    /// Does what one of its keys stands for.
    fn act(&mut self, _: Self::Action, _: Option<&Self::Answer>, _: &mut Session) -> Result<Reply> {
        Ok(Reply::Done)
    }

    /// Takes what was typed or chosen after this action replied with [`Reply::Ask`] or [`Reply::Choose`].
    fn accept(&mut self, _: Self::Action, _text: &str, _: Option<&Self::Answer>, _: &mut Session) -> Result<Reply> {
        Ok(Reply::Done)
    }

    /// Takes the rows that were found in a vocabulary after this action replied with [`Reply::LookUp`].
    fn take_words(&mut self, _: Self::Action, _: &Arc<Vocabulary>, _: &[WordId], _: &Self::Answer) {}

    /// Whether a key does anything just now. If not, it is left out of the footer and does not act.
    fn offers(&self, _: Self::Action, _: Option<&Self::Answer>, _: &Session) -> bool {
        true
    }

    /// The field above it, if it has one.
    fn field(&mut self) -> Option<&mut Field> {
        None
    }

    /// The text in its field has changed.
    fn typed(&mut self) {}

    /// Its field has been left.
    fn commit(&mut self, _: Option<&Self::Answer>, _: &mut Session) {}

    /// The word that it follows: the [session's](Session::subject), unless it knows more than the current model.
    fn subject(&self, session: &Session) -> Option<Term> {
        session.subject()
    }

    /// Its [subject](Self::subject) has become this word.
    fn follow(&mut self, _: &Term, _: Option<&Self::Answer>, _: &Session) {}

    /// Whether it [follows](Self::follow) a subject that was chosen while it was out of sight.
    fn follows_from_afar(&self) -> bool {
        true
    }

    /// The view has come into sight, and the marked words have changed since it last was.
    fn take_marks(&mut self, _: &Session) {}

    /// Another model has become current.
    fn switch_model(&mut self, _: &Session) {}

    /// Whether its finished answer belongs to a model that is no longer current. The view then closes.
    fn is_outdated(&self, _: &Self::Answer, _: &Session) -> bool {
        false
    }

    /// What to say when there is no query, or it has not been told to go. The first line is a heading.
    fn invitation(&self, _: &Session) -> Vec<String> {
        Vec::new()
    }

    /// What to say while its first answer is on its way with no progress to show. The first line is a heading.
    fn waiting(&self, _: &Session) -> Vec<String> {
        Vec::new()
    }

    /// The picture to export, where the view adds to the answer's own.
    fn plot(&self, _: &Self::Answer) -> Option<Plot> {
        None
    }
}

/// The view that a pane starts with.
pub trait Home: View {
    /// The view before anything has been asked. There may be no model yet. It is told of the model, the subject
    /// and the marks next.
    fn home() -> Self;
}

/// What a view wants done after a key.
pub enum Reply {
    /// Nothing more.
    Done,
    /// Run its query, effects and all.
    Go,
    /// Show another query in its own view. Esc comes back.
    Show(Box<Query>),
    /// Show another query in place of this one, and go on typing if its field was being typed in.
    Swap(Box<Query>),
    /// Go back to the view that led here.
    Back,
    /// Mark every match of a search, under the session's filter.
    Mark(Box<SearchArgs>),
    /// Open a model, which the user has agreed to.
    Open(std::path::PathBuf),
    /// Open the `:` line with this text typed.
    Type(String),
    /// Ask for a line, starting from some text, and [`accept`](View::accept) it.
    Ask { prompt: &'static str, text: String },
    /// Read a list and find its words on another thread, for [`take_words`](View::take_words).
    LookUp { list: List, vocabulary: Arc<Vocabulary> },
    /// Offer a menu of values, each with a remark, and [`accept`](View::accept) one.
    Choose { title: &'static str, items: Vec<(String, String)> },
}

impl Reply {
    /// Shows another query in its own view.
    pub fn show(query: impl Into<Query>) -> Self {
        Self::Show(Box::new(query.into()))
    }
}

/// An answer type that a view can ask for: a particular one, or any.
pub trait Shown {
    /// The answer as this type.
    fn from_answer(answer: &dyn Answer) -> Option<&Self>;
}

impl<A: Answer> Shown for A {
    fn from_answer(answer: &dyn Answer) -> Option<&A> {
        answer.downcast()
    }
}

impl Shown for dyn Answer {
    fn from_answer(answer: &dyn Answer) -> Option<&Self> {
        Some(answer)
    }
}
