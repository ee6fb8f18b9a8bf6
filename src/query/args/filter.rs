//! The options that narrow which words may be answers.

use clap::Args;
use serde::Serialize;

use super::at_least_one;
use crate::analysis::lookup::Found;
use crate::analysis::words::neighbours::Candidates;
use crate::analysis::words::search;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Term, Vocabulary, WordId};
use crate::syntax::condition::Condition;
use crate::syntax::list::List;
use crate::text;

/// Which words may be answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct FilterArgs {
    /// Answer only with these words
    #[arg(long, value_name = "LIST", help_heading = "Candidates")]
    pub only: Option<List>,
    /// Never answer with these words
    #[arg(long, value_name = "LIST", help_heading = "Candidates")]
    pub exclude: Option<List>,
    /// Answer only with words in which this regular expression is found
    #[arg(long = "match", value_name = "REGEX", help_heading = "Candidates")]
    pub pattern: Option<String>,
    /// Answer only with rows of which this is true, in SQL's syntax: "source = 'wiki' and year >= 1960"
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Candidates")]
    pub condition: Option<Condition>,
    /// Answer only from the first N words, which in most models are the most frequent
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = "Candidates")]
    pub top: Option<usize>,
}

impl FilterArgs {
    /// The filter, looked up in a vocabulary.
    pub fn candidates(&self, words: &Vocabulary, job: &Job) -> Result<Candidates> {
        let find = |list: &List, what| list.words(job).map(|terms| Found::in_vocabulary(words, &terms, what, job));
        let only = self.only.as_ref().map(|list| find(list, "candidates")?.need_some("candidates")).transpose()?;
        let exclude = self.exclude.as_ref().map(|list| find(list, "words to exclude")).transpose()?;
        Ok(Candidates {
            only: only.map(|found| found.ids.into_iter().collect()),
            exclude: exclude.unwrap_or_default().ids.into_iter().collect(),
            pattern: self.pattern.as_deref().map(|pattern| search::regex(&Term::from(pattern).text)).transpose()?,
            condition: self.condition.as_ref().map(|condition| condition.bind(words)).transpose()?,
            top: self.top,
        })
    }

    /// Fails if a ranking is empty, and says whether the filter is the cause.
    pub fn need_some<T>(&self, ranking: &[T]) -> Result<()> {
        if ranking.is_empty() { Err(self.none_passes()) } else { Ok(()) }
    }

    /// Every row that passes, in order. It fails if none does.
    pub fn rows(&self, words: &Vocabulary, job: &Job) -> Result<Vec<WordId>> {
        let ids = self.candidates(words, job)?.rows(words);
        self.need_rows(&ids).map(|()| ids)
    }

    /// Fails if these, the rows that pass, are none.
    pub fn need_rows(&self, ids: &[WordId]) -> Result<()> {
        if ids.is_empty() { Err(self.none_passes()) } else { Ok(()) }
    }

    fn none_passes(&self) -> Error {
        let none = if self.condition.is_some() { "no row" } else { "no word" };
        match self.describe() {
            Some(filter) => {
                Error::of_kind(ErrorKind::NotFound, format!("{none} passes the filter: {filter}")).hint("loosen it")
            }
            None => Error::of_kind(ErrorKind::NotFound, "the model has no other word with a cosine"),
        }
    }

    /// The filter in words, not escaped, or `None` if it admits all.
    pub fn describe(&self) -> Option<String> {
        let parts = [
            self.top.map(|top| format!("first {}", text::thousands(top))),
            self.pattern.as_ref().map(|pattern| format!("matching {pattern}")),
            self.condition.as_ref().map(|condition| format!("where {condition}")),
            self.only.as_ref().map(|list| format!("only {list}")),
            self.exclude.as_ref().map(|list| format!("not {list}")),
        ];
        parts.into_iter().flatten().reduce(|all, part| format!("{all} · {part}"))
    }
}
