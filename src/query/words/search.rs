//! `search`: words by a fragment, a misspelling or a regular expression, and a collection's rows by their words.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::analysis::words::excerpt::{self, Piece};
use crate::analysis::words::search::{self, Matches, Pattern};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Label, Model, Term, WordId};
use crate::query::args::{FilterArgs, SKIMMED_ROWS, at_least_one};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;

/// How far into a printed text its hit may be, in cells.
const IN_VIEW: usize = 44;

/// Find words by a fragment or misspelling, or rows by their words
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth search recieve\n  firth search --regex '^un.*able$' -k 50\n  firth chunks.firth search civil war --where \"source = 'wiki'\""
)]
pub struct SearchArgs {
    /// What to look for; with none, the first words of the model
    #[arg(value_name = "PATTERN")]
    pub text: Vec<String>,
    /// Take the pattern as a regular expression
    #[arg(long)]
    pub regex: bool,
    /// How many words
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which words may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

impl SearchArgs {
    /// The search for some text, with no options.
    pub fn of(text: &str) -> Self {
        let text = Some(text.trim()).filter(|text| !text.is_empty()).map(String::from);
        Self { text: text.into_iter().collect(), regex: false, k: SKIMMED_ROWS, filter: FilterArgs::default() }
    }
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
        let words = &model.words;
        let typed = self.text.join(" ");
        let pattern = Pattern::new(&typed, self.regex, words)?;
        let matches = search::search(words, &pattern, self.k, &self.filter.candidates(words, &cx.job)?, &cx.job)?;
        if matches.total == 0 && cx.frontend != Frontend::Explorer {
            if typed.is_empty() {
                self.filter.need_rows(&matches.best)?;
            }
            let among = self.filter.describe().map(|filter| format!(" and the filter: {filter}")).unwrap_or_default();
            let message = format!("no {} matches `{}`{among}", words.noun(), Term::from(&*typed).text);
            let hint =
                if words.is_collection() { "try fewer words; `find` goes by meaning" } else { "try fewer letters" };
            return Err(Error::of_kind(ErrorKind::NotFound, message).hint(hint));
        }
        Ok(SearchAnswer { model, pattern, matches })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl SearchAnswer {
    /// A row's label, which shows the part of its text that matches, with the hits in brackets.
    fn with_hit_in_view(&self, id: WordId) -> Label {
        let label = self.model.words.label(id);
        let bracket = |Piece { text, is_hit }| if is_hit { format!("[{text}]") } else { text };
        let shown = excerpt::excerpt(&label.stored, Some(&self.pattern), IN_VIEW).into_iter().map(bracket).collect();
        Label { shown, ..label }
    }
}

impl Answer for SearchAnswer {
    fn report(&self) -> Report<'_> {
        let words = &self.model.words;
        if words.is_collection() {
            let row = |id: &WordId| [self.with_hit_in_view(*id).into(), (id.row() + 1).into()];
            return Report::of(["word", "rank"], &self.matches.best, row).with("matches", self.matches.total);
        }
        let is_tokenizer = words.scheme().is_tokenizer();
        let columns = ["word", "rank", "count"].into_iter().chain(is_tokenizer.then_some("id"));
        let row = move |place: usize| -> Vec<Value> {
            let id = self.matches.best[place];
            let fields = [words.label(id).into(), (id.row() + 1).into(), words.frequency(id).into()];
            fields.into_iter().chain(is_tokenizer.then_some(Value::Integer(id.0.into()))).collect()
        };
        Report::numbered(columns, self.matches.best.len(), row).with("matches", self.matches.total)
    }
}
