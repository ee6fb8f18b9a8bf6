//! Which words a map's arguments name.

use super::MapArgs;
use crate::analysis::map::words::WordGroup;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, Term};
use crate::syntax::list::{List, Pair};

/// How many of the first words are drawn when none are named.
const FIRST_WORDS: usize = 100;

impl MapArgs {
    pub(super) fn groups(&self, space: &Space, job: &Job) -> Result<Vec<WordGroup>> {
        let mut groups = Vec::new();
        for list in &self.lists {
            groups.push(WordGroup::listed(list, pairs_in(list, space, job), space, job)?);
        }
        if let Some(expression) = &self.near {
            groups.push(WordGroup::near(expression, self.k, space, job)?);
        }
        if let Some(list) = &self.join {
            groups.push(WordGroup::listed(list, list.pairs(job)?, space, job)?);
        }
        if self.filter.top.is_some() || groups.is_empty() {
            groups.push(WordGroup::first(self.filter.top.unwrap_or(FIRST_WORDS), space)?);
        }
        Ok(groups)
    }
}

/// A list's pairs, if it is plainly one of pairs. The second column of a file could be anything, so that needs `--join`.
fn pairs_in(list: &List, space: &Space, job: &Job) -> Vec<Pair> {
    let is_word = |pair: &Pair| space.words().find(&Term::bare(pair.to_string())).is_some();
    let pairs = if let List::File(_) = list { None } else { list.pairs(job).ok() };
    pairs.filter(|pairs| !pairs.iter().any(is_word)).unwrap_or_default()
}
