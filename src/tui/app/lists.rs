//! Reading a list of words for a view, away from the thread that draws.

use std::sync::Arc;

use super::App;
use crate::analysis::lookup;
use crate::error::Result;
use crate::model::{Vocabulary, WordId};
use crate::query::{Answer, Context, Run};
use crate::report::Report;
use crate::syntax::list::List;
use crate::tui::events::TicketId;

/// Finds every word of a list in a vocabulary.
struct LookUp {
    list: List,
    vocabulary: Arc<Vocabulary>,
}

/// The rows of a list's words.
pub struct LookedUp {
    vocabulary: Arc<Vocabulary>,
    ids: Vec<WordId>,
}

impl Run for LookUp {
    type Answer = LookedUp;

    fn run(&self, cx: &Context) -> Result<LookedUp> {
        let words = self.list.words(&cx.job)?;
        let ids = words.iter().map(|word| lookup::need(&self.vocabulary, word, &cx.job)).collect::<Result<_>>()?;
        Ok(LookedUp { vocabulary: self.vocabulary.clone(), ids })
    }
}

impl Answer for LookedUp {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}

impl App {
    /// Starts looking a list up for the view in sight.
    pub(super) fn look_up(&mut self, list: List, vocabulary: Arc<Vocabulary>) {
        self.deck.shown_mut().expect_words(self.runner.next_id());
        self.start_task(false, move |cx| cx.run(&LookUp { list, vocabulary }));
    }

    /// Gives the words that a job has looked up to the view that asked for them, in sight or not.
    pub(super) fn deliver_words(&mut self, id: TicketId, found: &LookedUp) {
        for view in self.deck.views_mut() {
            view.take_words(id, &found.vocabulary, &found.ids);
        }
    }
}
