//! Setting the marks, from a list or from a search, and listing them.

use super::App;
use crate::analysis::lookup::Found;
use crate::error::{Error, Result};
use crate::query::args::FilterArgs;
use crate::query::line::MarkArgs;
use crate::query::words::search::SearchArgs;
use crate::query::{Answer, Context, Query, Run};
use crate::report::Report;
use crate::syntax::list::List;
use crate::text;
use crate::tui::marks::Marks;
use crate::tui::panes::words::marks;

/// What is to be marked, away from the thread that draws.
enum Marking {
    /// The words of a list, and no others.
    List(List),
    /// These marks, and every match of a search.
    Matches(Marks, Box<SearchArgs>),
}

/// The marks as they are to be.
pub struct Marked(pub Marks);

impl Run for Marking {
    type Answer = Marked;

    fn run(&self, cx: &Context) -> Result<Marked> {
        match self {
            Self::List(list) => {
                let terms = list.words(&cx.job)?;
                let Some(words) = cx.model().ok().map(|model| &model.words).filter(|words| words.is_collection())
                else {
                    return Ok(Marked(terms.into_iter().collect()));
                };
                // A row goes by its id, whatever it was called.
                let found = Found::in_vocabulary(words, &terms, "rows", &cx.job).need_some("rows")?;
                Ok(Marked(found.ids.into_iter().map(|id| words.term(id)).collect()))
            }
            Self::Matches(earlier, search) => {
                let found = SearchArgs { k: usize::MAX, ..SearchArgs::clone(search) }.run(cx)?;
                search.filter.need_rows(&found.matches.best)?;
                let words = &found.model.words;
                let mut marks = earlier.clone();
                marks.extend(found.matches.best.iter().map(|&id| words.term(id)));
                cx.job.note(format!("marked {}; :mark lists them", text::plural(found.matches.total, words.noun())));
                Ok(Marked(marks))
            }
        }
    }
}

impl Answer for Marked {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}

impl App {
    /// Does what `mark` says.
    pub(super) fn run_mark_command(&mut self, MarkArgs { words, condition, none }: MarkArgs) -> Result<()> {
        if let Some(list) = words {
            match list.words_in_memory().filter(|_| !self.session.is_collection()) {
                Some(words) => self.set_marks(words.into_iter().collect()),
                None => self.start_marking(Marking::List(list)),
            }
        } else if condition.is_some() {
            let search = SearchArgs { filter: FilterArgs { condition, ..FilterArgs::default() }, ..SearchArgs::of("") };
            self.start_marking(Marking::Matches(Marks::default(), search.into()));
        } else if none {
            self.set_marks(Marks::default());
        } else if self.session.marked.is_empty() {
            return Err(Error::new("nothing is marked").hint("Space marks what is under the cursor"));
        } else {
            self.run_query(marks::listing(&self.session.marked).into(), false, true)?;
        }
        Ok(())
    }

    /// Adds every match of a search that passes the filter to the marks.
    pub(super) fn mark_matches(&mut self, search: SearchArgs) -> Result<()> {
        if let Query::Search(search) = Query::from(search).narrowed(self.session.condition())? {
            self.start_marking(Marking::Matches(self.session.marked.clone(), search.into()));
        }
        Ok(())
    }

    fn start_marking(&mut self, marking: Marking) {
        self.start_task(false, move |cx| cx.run(&marking));
    }

    /// Marks these words and no others.
    pub(super) fn set_marks(&mut self, marks: Marks) {
        self.session.marked = marks;
        // A view takes the marks when it comes into sight, so hiding it here makes it take them now.
        self.deck.shown_mut().hide();
    }
}
