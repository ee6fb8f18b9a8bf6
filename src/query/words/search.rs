//! `search`: words by a fragment, a misspelling or a regular expression.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::analysis::words::search::{self, Matches, Pattern};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Term};
use crate::query::args::{SKIMMED_ROWS, at_least_one};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::{Report, Value};

/// Find words by a fragment or a misspelling
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth search recieve\n  firth search --regex '^un.*able$' -k 50")]
pub struct SearchArgs {
    /// What to look for; with none, the first words of the model
    pub pattern: Option<String>,
    /// Take the pattern as a regular expression
    #[arg(long)]
    pub regex: bool,
    /// How many words
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
}

/// The words that match.
pub struct SearchAnswer {
    /// The model that was searched.
    pub model: Arc<Model>,
    /// What was looked for.
    pub pattern: Pattern,
    /// What was found.
    pub matches: Matches,
}

impl Run for SearchArgs {
    type Answer = SearchAnswer;

    fn run(&self, cx: &Context) -> Result<SearchAnswer> {
        let model = cx.model()?.clone();
        let term = Term::from(self.pattern.as_deref().unwrap_or_default());
        let no_match = Error::of_kind(ErrorKind::NotFound, format!("no word matches `{}`", term.text));
        let pattern = if self.regex { Pattern::Regex(search::regex(&term.text)?) } else { Pattern::Fuzzy(term) };
        let matches = search::search(&model.words, &pattern, self.k, &cx.job)?;
        if matches.total == 0 && cx.frontend != Frontend::Explorer {
            return Err(no_match.hint("try fewer letters"));
        }
        Ok(SearchAnswer { model, pattern, matches })
    }
}

impl Answer for SearchAnswer {
    fn report(&self) -> Report<'_> {
        let words = &self.model.words;
        let is_tokenizer = words.scheme().is_tokenizer();
        let columns = ["word", "rank", "count"].into_iter().chain(is_tokenizer.then_some("id"));
        let row = move |place: usize| -> Vec<Value> {
            let id = self.matches.best[place];
            let fields = [words.label(id).into(), (id.row() + 1).into(), words.frequency(id).into()];
            fields.into_iter().chain(is_tokenizer.then(|| id.row().into())).collect()
        };
        Report::numbered(columns, self.matches.best.len(), row).with("matches", self.matches.total)
    }
}
