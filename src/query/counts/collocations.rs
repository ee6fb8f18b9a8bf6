//! `collocations`: the contexts that keep a word's company.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::analysis::counts::collocations::{self, Association, Collocate, Collocations};
use crate::analysis::lookup;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Counts, Label, Named, Term, Vocabulary};
use crate::plot::{Ink, Plot};
use crate::query::args::{FilterArgs, RecountArgs, SKIMMED_ROWS, at_least_one, named};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::text;

/// The most bars in the picture.
const MOST_BARS: usize = 30;

/// Rank the contexts that keep a word's company
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth collocations tea\n  \
    firth novels/ collocations heart --window 2 --by log-likelihood --min-count 10")]
pub struct CollocationsArgs {
    /// The word
    pub word: Term,
    /// What to rank by
    #[arg(long, value_name = "MEASURE", default_value = "log-dice", value_parser = named::<Association>(), ignore_case = true)]
    pub by: Association,
    /// How often a context must meet the word [default: 5, or 2 in a small table]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub min_count: Option<usize>,
    /// How many contexts
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which window.
    #[command(flatten)]
    #[serde(flatten)]
    pub recount: RecountArgs,
    /// Which contexts.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

impl CollocationsArgs {
    /// The query for a word, with no options.
    pub fn of(word: Term) -> Self {
        Self {
            word,
            by: Association::default(),
            min_count: None,
            k: SKIMMED_ROWS,
            recount: RecountArgs::default(),
            filter: FilterArgs::default(),
        }
    }

    /// Why a ranking is empty.
    fn nothing_found(&self, word: &Label, floor: usize, counts: &Counts) -> Error {
        let word = &word.shown;
        let error = |message| Error::of_kind(ErrorKind::NotFound, message);
        let kept = if counts.is_pruned() { ", among the counts that this model kept" } else { "" };
        let among = if self.filter.describe().is_some() { " that the filter admits" } else { "" };
        let hint = if floor > 1 { "lower --min-count" } else { "try a more frequent word" };
        error(format!("no context{among} meets `{word}` {}{kept}", text::plural(floor, "time"))).hint(hint)
    }
}

/// A word's contexts, ranked.
pub struct CollocationsAnswer {
    /// What was asked.
    pub query: CollocationsArgs,
    /// The word.
    pub word: Label,
    /// The names of the contexts.
    pub contexts: Arc<Vocabulary>,
    /// The whole ranking, which is not empty.
    pub found: Collocations,
    /// How often each context had to meet the word.
    pub floor: usize,
    /// The width of the window, if the text is at hand to count another.
    pub window: Option<usize>,
}

impl Run for CollocationsArgs {
    type Answer = CollocationsAnswer;

    fn run(&self, cx: &Context) -> Result<CollocationsAnswer> {
        let id = lookup::need(&cx.model()?.words, &self.word, &cx.job)?;
        let model = self.recount.counted(cx.model()?, &cx.job)?;
        let counts = model.need_counts()?;
        let contexts = counts.contexts().clone();
        let candidates = self.filter.candidates(&contexts, &cx.job)?;
        let admits = |context| candidates.admits(&contexts, context);
        let floor = self.min_count.unwrap_or_else(|| collocations::usual_floor(counts));
        let found = Collocations::of(counts, id, self.by, floor as f64, admits);
        let word = model.words.label(id);
        if found.ranked.is_empty() {
            return Err(self.nothing_found(&word, floor, counts));
        }
        match found.sure_ranks {
            Some(0) => cx.job.note("this model dropped its weak counts, so some contexts may be missing"),
            Some(sure) if sure < self.k => {
                cx.job.note(format!("this model dropped its weak counts, so contexts may be missing after row {sure}"));
            }
            _ => {}
        }
        Ok(CollocationsAnswer {
            query: self.clone(),
            word,
            contexts,
            found,
            floor,
            window: RecountArgs::own_width(&model),
        })
    }
}

impl CollocationsAnswer {
    /// As many of the contexts as were asked for.
    pub fn rows(&self) -> &[Collocate] {
        &self.found.ranked[..self.query.k.min(self.found.ranked.len())]
    }
}

impl Answer for CollocationsAnswer {
    fn report(&self) -> Report<'_> {
        let row = |&Collocate { context, cell }: &Collocate| {
            let context = self.contexts.label(context).into();
            [context, Value::Count(cell.count), cell.pmi().into(), cell.log_dice().into(), cell.log_likelihood().into()]
        };
        Report::of(["context", "count", "pmi", "log_dice", "log_likelihood"], self.rows(), row)
            .with("word", &self.word)
            .with("by", self.query.by.name())
            .with("min_count", self.floor)
            .with("window", self.window)
            .with("matches", self.found.ranked.len())
            .with_all(self.found.sure_ranks.map(|sure| ("sure_ranks", sure.into())))
    }

    fn plot(&self) -> Option<Plot> {
        let by = self.query.by;
        let bar = |row: &Collocate| (self.contexts.label(row.context).shown, by.score(row.cell), Ink::Accent);
        Some(Plot {
            title: format!("collocates of {}", self.word.shown),
            caption: format!("contexts that meet it {} or more", text::plural(self.floor, "time")),
            ..Plot::bars(by.name(), self.rows().iter().take(MOST_BARS).map(bar))
        })
    }
}
