//! `ngrams`: a word's character n-grams, and what they add up to.

use clap::Args;
use serde::Serialize;

use crate::analysis::ranking::Scored;
use crate::analysis::teaching::ngrams::{Composition, NgramShare};
use crate::error::Result;
use crate::model::Term;
use crate::query::args::{DEFAULT_ROWS, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};

/// Show a word's character n-grams in a fastText model, and the words nearest to their mean
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth cc.en.300.bin ngrams unfroglike")]
pub struct NgramsArgs {
    /// Any word, known to the model or not
    pub word: Term,
    /// How many of the nearest words
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
}

/// A word in pieces.
pub type NgramsAnswer = Composition;

impl Run for NgramsArgs {
    type Answer = NgramsAnswer;

    fn run(&self, cx: &Context) -> Result<NgramsAnswer> {
        Composition::of(cx.model()?, &self.word, self.k, &cx.job)
    }
}

impl Answer for NgramsAnswer {
    fn report(&self) -> Report<'_> {
        let row = |piece: &NgramShare| {
            [
                piece.text.as_str().into(),
                u64::from(piece.bucket).into(),
                piece.share.into(),
                Value::list(&piece.examples),
            ]
        };
        let near = |word: &Scored| {
            Value::record([("word", self.space.words().label(word.id).into()), ("cosine", word.score.into())])
        };
        Report::of(["ngram", "bucket", "share", "also_in"], &self.pieces, row)
            .with("word", &self.word)
            .with("in_vocabulary", self.known)
            .with("ngrams", self.pieces.len())
            .with("nearest", Value::list(self.nearest.iter().map(near)))
    }
}
