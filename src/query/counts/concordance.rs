//! `concordance`: the lines of the corpus behind a word or a cell.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use crate::analysis::lookup;
use crate::corpus::{self, ConcordanceLine, Extent};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Label, Model, Term};
use crate::query::args::{SKIMMED_ROWS, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::Report;
use crate::text;

/// Show a word in the text, or only where it meets a context
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth sample:tiny concordance cat\n  firth corpus.txt concordance bank river -k 100"
)]
pub struct ConcordanceArgs {
    /// The word
    pub word: Term,
    /// A context: only the places that were counted for this cell
    pub context: Option<Term>,
    /// How many lines
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// How many words to each side
    #[arg(long, value_name = "N", default_value_t = Extent::USUAL_REACH, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    pub reach: usize,
}

impl ConcordanceArgs {
    /// The query for a word or a cell, with no options.
    pub fn of(word: Term, context: Option<Term>) -> Self {
        Self { word, context, k: SKIMMED_ROWS, reach: Extent::USUAL_REACH }
    }
}

/// Where a word occurs.
pub struct ConcordanceAnswer {
    /// The word.
    pub word: Label,
    /// The context, if one was asked for.
    pub context: Option<Label>,
    /// The lines, of which there is at least one.
    pub found: corpus::Concordance,
}

impl Run for ConcordanceArgs {
    type Answer = ConcordanceAnswer;

    fn run(&self, cx: &Context) -> Result<ConcordanceAnswer> {
        let model = cx.model()?;
        let job = &cx.job;
        let link = model.corpus.as_ref().ok_or_else(|| no_text(model))?;
        let words = &model.words;
        let contexts = model.counts.as_ref().map_or(&model.words, |counts| counts.contexts());
        // A word that was too rare for the vocabulary is still in the text.
        let id = lookup::find(words, &self.word, job);
        let spelling = id.map_or(self.word.text.as_bytes(), |id| words.bytes(id));
        let context = self.context.as_ref().map(|term| lookup::need(contexts, term, job)).transpose()?;
        let extent = Extent { lines: self.k, reach: self.reach };
        let found = corpus::concordance(link, spelling, context.map(|id| contexts.bytes(id)), extent, job)?;
        if id.is_none() && found.lines.is_empty() {
            return Err(lookup::unknown(words, &self.word, job));
        }
        let word = id.map_or_else(|| (&self.word).into(), |id| words.label(id));
        let context = context.map(|id| contexts.label(id));
        if found.lines.is_empty() {
            let with = context.map(|context| format!(" with `{}`", context.shown)).unwrap_or_default();
            return Err(Error::of_kind(
                ErrorKind::NotFound,
                format!("`{}` never occurs{with} in the text", word.shown),
            ));
        }
        Ok(ConcordanceAnswer { word, context, found })
    }
}

fn no_text(model: &Model) -> Error {
    let message = match model.counts {
        Some(_) => "this model has counts, but not the text that they came from",
        None => "this model has no text",
    };
    Error::of_kind(ErrorKind::MissingPart, message).hint("count a corpus and attach it: attach CORPUS -o FILE")
}

impl ConcordanceAnswer {
    /// Where each line is, escaped: its number, after its file's name if there are several files.
    pub fn places(&self) -> impl Fn(&ConcordanceLine) -> String + use<> {
        let one_file = self.found.lines.iter().all(|line| line.file == self.found.lines[0].file);
        move |line| {
            let name = line.file.rsplit('/').next().unwrap_or_default();
            let name = if one_file { String::new() } else { format!("{}:", text::truncate(&text::escape(name), 14)) };
            format!("{name}{}", line.line)
        }
    }

    /// The lines with their words in a column.
    fn aligned(&self, width: usize) -> Vec<String> {
        let places: Vec<String> = self.found.lines.iter().map(self.places()).collect();
        let margin = places.iter().map(|place| text::width(place)).max().unwrap_or(0);
        let room = width.saturating_sub(margin + 2).max(40);
        let half = room.saturating_sub(text::width(&self.word.shown)) / 2;
        let align = |(line, place): (&ConcordanceLine, &String)| {
            let left = text::pad_start(&text::truncate_start(&text::escape(&line.left), half), half);
            let rest = text::escape(&format!("{}{}", line.word, line.right)).into_owned();
            format!("{}  {left}{}", text::pad_start(place, margin), text::truncate(&rest, room - half))
        };
        self.found.lines.iter().zip(&places).map(align).collect()
    }
}

impl Answer for ConcordanceAnswer {
    fn report(&self) -> Report<'_> {
        let row = |line: &ConcordanceLine| {
            let ConcordanceLine { file, line, left, word, right, .. } = line.clone();
            [file.into(), line.into(), left.into(), word.into(), right.into()]
        };
        Report::of(["file", "line", "left", "word", "right"], &self.found.lines, row)
            .with("word", &self.word)
            .with("context", self.context.as_ref())
            .with("lines", self.found.lines.len())
            .with("complete", self.found.complete)
            .with_layout(|width| self.aligned(width))
    }
}
