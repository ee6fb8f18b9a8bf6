//! `gap`: the words that could fill a gap in a sentence.

use clap::Args;
use serde::Serialize;

use crate::analysis::counts::gap;
use crate::analysis::ranking::Scored;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{self, Design, Term};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs, at_least_one, describe_space};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{self, Report, Value};
use crate::syntax::condition::Condition;

/// Guess a missing word from the words around it
///
/// Each word near the gap is a clue. A candidate scores the sum of its weighted counts with the clues or, with
/// vectors, of its cosines with them, in which frequent clues count for less.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:tiny gap I drink a cup of _\n  \
    firth gap The zib barked. We took the zib for a walk. --word zib")]
pub struct GapArgs {
    /// One or more sentences, with _ for the missing word
    #[arg(required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// Take this word of the text as the gap
    #[arg(long)]
    pub word: Option<Term>,
    /// How many words to each side are clues [default: as the model was counted, or 5]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub window: Option<usize>,
    /// How many words
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which words may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// A gap, and what could fill it.
pub struct GapAnswer {
    /// The text and its clues.
    pub gap: gap::GapFillers,
    /// The candidates, the best first. There is at least one.
    pub best: Vec<Scored>,
}

impl Run for GapArgs {
    type Answer = GapAnswer;

    fn run(&self, cx: &Context) -> Result<GapAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let counted = space.model().corpus.as_ref().map(|link| link.design.clone());
        let usual = counted.filter(|design| design.context == model::ContextKind::Window).unwrap_or_default();
        let design = Design { window: self.window.unwrap_or(usual.window), ..usual };
        design.check()?;
        let candidates = self.filter.candidates(space.words(), job)?;
        let gap = gap::GapFillers::read(&self.text.join(" "), self.word.as_ref(), &design, space, job)?;
        let best = gap.fillers(self.k, |id| candidates.admits(gap.space.words(), id), job)?;
        if best.is_empty() {
            let error = Error::of_kind(ErrorKind::NotFound, "no word goes with these clues");
            return Err(error.hint("put more words around the gap, or loosen the filter"));
        }
        Ok(GapAnswer { gap, best })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl Answer for GapAnswer {
    fn report(&self) -> Report<'_> {
        let Self { gap, best } = self;
        let row = |word: &Scored| [gap.space.words().label(word.id).into(), word.score.into()];
        let grid = move |_| {
            let clues = gap.clues.iter().map(|clue| clue.label.shown.clone());
            let header: Vec<_> = ["word".into(), "score".into()].into_iter().chain(clues).collect();
            let line = |word: &Scored| {
                row(word).into_iter().chain(gap.clues.iter().map(|clue| gap.support(word.id, clue).into())).collect()
            };
            report::table::grid(&header, &best.iter().map(line).collect::<Vec<_>>())
        };
        Report::of(["word", "score"], best, row)
            .with("clues", Value::list(gap.clues.iter().map(|clue| &clue.label)))
            .with_all(describe_space(&gap.space))
            .with_layout(grid)
    }
}
