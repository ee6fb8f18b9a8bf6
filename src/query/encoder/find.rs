//! `find`: the embedded lines that are nearest to some new text.

use clap::Args;
use serde::Serialize;

use crate::analysis::ranking::{Scored, ScoringRule};
use crate::analysis::words::neighbours::Target;
use crate::encoder::{self, texts};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Space, Term};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, at_least_one};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::Report;

/// Search a model that `embed` made, by the meaning of any text
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth questions.firth find how do I get my money back")]
pub struct FindArgs {
    /// What to look for
    #[arg(value_name = "TEXT", required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// How many lines
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// What to put before the text, such as 'query: ' [default: the encoder's own for queries]
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<Term>,
    /// Which lines may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

/// The lines nearest to a text.
pub struct FindAnswer {
    /// The text.
    pub text: String,
    /// The lines.
    pub space: Space,
    /// The nearest, with their cosines.
    pub best: Vec<Scored>,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

impl Run for FindArgs {
    type Answer = FindAnswer;

    fn run(&self, cx: &Context) -> Result<FindAnswer> {
        encoder::need_feature()?;
        let entry = cx.entry()?;
        let model = &entry.model;
        let text = Term::from(self.text.join(" ").as_str()).text;
        if model.encoder.as_ref().is_none_or(|link| link.recipe.is_none()) {
            return Err(Error::of_kind(ErrorKind::MissingPart, "this model is not one of embedded lines")
                .hint("with an encoder open, make one: embed FILE -o FILE.firth\nto look for a word, use `search`"));
        }
        let space = Space::of(model)?;
        let prompt = self.prompt.as_ref().map(|prompt| &*prompt.text);
        let score = ScoringRule::Cosine(texts::locate(&text, prompt, model, &*entry.encoder(&cx.job)?, &cx.job)?);
        let candidates = self.filter.candidates(space.words(), &cx.job)?;
        let best = Target { space: space.clone(), inputs: Vec::new(), score }.nearest(self.k, &candidates, &cx.job)?;
        self.filter.need_some(&best)?;
        Ok(FindAnswer { text, space, best, filter: self.filter.describe() })
    }
}

impl Answer for FindAnswer {
    fn report(&self) -> Report<'_> {
        Report::of(["cosine", "word"], &self.best, |line| [line.score.into(), self.space.words().label(line.id).into()])
            .with("text", self.text.as_str())
            .with("filter", self.filter.clone())
    }
}
