//! `odd`: the word that does not belong.

use clap::Args;
use serde::Serialize;

use crate::analysis::lookup::Word;
use crate::analysis::words::similarity;
use crate::error::Result;
use crate::model::{Space, Term};
use crate::query::args::{SpaceArgs, describe_space};
use crate::query::{Answer, Context, Run};
use crate::report::Report;

/// Find the odd one out: the word furthest from the mean of them all
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth odd breakfast cereal dinner lunch")]
pub struct OddArgs {
    /// The words
    #[arg(value_name = "WORD", required = true, num_args = 2..)]
    pub words: Vec<Term>,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// Words with their cosines to their mean, the oddest first.
pub struct OddAnswer {
    space: Space,
    words: Vec<(Word, f64)>,
}

impl Run for OddArgs {
    type Answer = OddAnswer;

    fn run(&self, cx: &Context) -> Result<OddAnswer> {
        let space = self.space.resolve(cx)?;
        let words = self.words.iter().map(|term| Word::find(&space, term, &cx.job)).collect::<Result<Vec<_>>>()?;
        if words.len() < 3 {
            cx.job.note("two words are equally far from their mean: it takes three for one to be odd");
        }
        Ok(OddAnswer { words: similarity::odd_one_out(&space, words)?, space })
    }
}

impl Answer for OddAnswer {
    fn report(&self) -> Report<'_> {
        Report::of(["word", "cosine"], &self.words, |(word, cosine)| [(&word.label).into(), (*cosine).into()])
            .with_all(describe_space(&self.space))
    }
}
