//! The options that say which text to read, and what its tokens and contexts are.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::at_least_one;
use crate::analysis::list::List;
use crate::corpus::{self, Counting};
use crate::error::Result;
use crate::input::Source;
use crate::model::Design;
use crate::query::Context;

/// A corpus, and how to count it.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
pub struct CorpusArgs {
    /// Text files or folders, compressed or not, or - for standard input
    #[arg(value_name = "CORPUS", required = true)]
    pub paths: Vec<PathBuf>,
    /// How many words to each side are contexts
    #[arg(long, default_value_t = Design::default().window, value_parser = at_least_one, help_heading = "Corpus")]
    pub window: usize,
    /// Leave out words that occur less often [default: by the size of the corpus]
    #[arg(long, value_name = "N", help_heading = "Corpus")]
    pub min_count: Option<u64>,
    /// Keep at most this many words, the most frequent
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = "Corpus")]
    pub max_words: Option<usize>,
    /// Take these words out of the text
    #[arg(long, value_name = "LIST", help_heading = "Corpus")]
    pub stop_words: Option<List>,
    /// Keep capital letters
    #[arg(long, help_heading = "Corpus")]
    pub keep_case: bool,
    /// Split on ASCII white space only
    #[arg(long, help_heading = "Corpus")]
    pub tokenised: bool,
}

impl CorpusArgs {
    /// The files to read.
    pub fn sources(&self, cx: &Context) -> Result<Vec<Source>> {
        corpus::sources(&self.paths, &cx.job)
    }

    /// The settings as counting takes them.
    pub fn counting(&self, cx: &Context) -> Result<Counting> {
        let stop_words = self.stop_words.as_ref().map(|list| list.words(&cx.job)).transpose()?.unwrap_or_default();
        let design = Design {
            window: self.window,
            stop_words: stop_words.into_iter().map(|term| term.text).collect(),
            keep_case: self.keep_case,
            tokenised: self.tokenised,
            encoding: cx.reading.encoding,
            ..Design::default()
        };
        Ok(Counting { design, min_count: self.min_count, max_words: self.max_words })
    }

    /// A name for a model made from this corpus.
    pub fn name(&self) -> String {
        self.paths
            .first()
            .and_then(|path| path.file_stem())
            .map_or("corpus".into(), |stem| stem.to_string_lossy().into())
    }
}
