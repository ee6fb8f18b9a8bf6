//! The rows that light up on the atlas because of the session: search hits and marks.

use std::sync::Arc;

use crate::model::WordId;
use crate::query::Query;
use crate::query::map::AtlasAnswer;
use crate::query::words::search::{SearchAnswer, SearchArgs};
use crate::tui::marks::Marks;
use crate::tui::session::Session;

/// The search for what has been typed, if anything has. Among words it is for those that hold the letters: a loose
/// search would light up half the map.
pub fn search(typed: &str, atlas: &AtlasAnswer) -> Option<Query> {
    let typed = Some(typed.trim()).filter(|typed| !typed.is_empty())?;
    let search = if atlas.space.words().is_collection() {
        SearchArgs::of(typed)
    } else {
        SearchArgs { regex: true, ..SearchArgs::of(&format!("(?i){}", regex::escape(typed))) }
    };
    Some(SearchArgs { k: usize::MAX, ..search }.into())
}

/// The hits and the marks as rows, kept from frame to frame.
#[derive(Default)]
pub struct Found {
    search: Option<Arc<SearchAnswer>>,
    marks: Marks,
    marked_rows: Vec<WordId>,
}

impl Found {
    /// Takes the latest search, and looks the marks up if they have changed.
    pub fn catch_up(&mut self, search: Option<Arc<SearchAnswer>>, session: &Session) {
        self.search = search;
        if self.marks != session.marked {
            self.marks = session.marked.clone();
            self.marked_rows = self.marks.iter().filter_map(|word| session.find(word)).collect();
        }
    }

    /// The rows that the search found, the best first, if there is a search.
    pub fn hits(&self) -> Option<&[WordId]> {
        self.search.as_ref().map(|search| &search.matches.best[..])
    }

    pub fn marks(&self) -> &[WordId] {
        &self.marked_rows
    }
}
