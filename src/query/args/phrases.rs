//! The options that make single tokens of phrases.

use clap::Args;
use serde::Serialize;

use super::above_zero_up_to;
use crate::corpus::{PhraseSearch, Phrasing, Tokeniser};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::Design;
use crate::syntax::list::List;
use crate::text;

/// What `--phrases` stands for with no list. Being one word, it is no phrase.
const FIND: &str = "auto";

/// Which phrases are one token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct PhraseArgs {
    /// Make one word of each phrase, as in united_states: those in a list, or else those found in the corpus
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = FIND, help_heading = "Tokens")]
    pub phrases: Option<List>,
    /// The normalised PMI above which two words are found to be a phrase [default: 0.5]
    #[arg(long, value_name = "NPMI", value_parser = above_zero_up_to(1.0), requires = "phrases", help_heading = "Tokens")]
    pub phrase_threshold: Option<f64>,
    /// The fewest times that a phrase must occur to be found [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), requires = "phrases", help_heading = "Tokens")]
    pub phrase_min_count: Option<u64>,
}

impl PhraseArgs {
    fn asks_for_search(&self) -> bool {
        matches!(&self.phrases, Some(List::Written(word)) if word == FIND)
    }

    /// Whether and how phrases are to be found.
    pub fn phrasing(&self) -> Result<Phrasing> {
        if self.asks_for_search() {
            let usual = PhraseSearch::default();
            return Ok(Phrasing::ToFind(PhraseSearch {
                threshold: self.phrase_threshold.unwrap_or(usual.threshold),
                min_count: self.phrase_min_count.unwrap_or(usual.min_count),
            }));
        }
        if self.phrase_threshold.is_some() || self.phrase_min_count.is_some() {
            let error = Error::new("--phrase-threshold and --phrase-min-count are for finding phrases");
            return Err(error.hint("leave them out, or give --phrases no list"));
        }
        Ok(Phrasing::Listed)
    }

    /// The listed phrases, as a design with these tokens keeps them.
    pub fn listed(&self, design: &Design, job: &Job) -> Result<Vec<String>> {
        let Some(list) = self.phrases.as_ref().filter(|_| !self.asks_for_search()) else { return Ok(Vec::new()) };
        let with_every_word = Design { stop_words: Vec::new(), ..design.clone() };
        let tokeniser = Tokeniser::new(&with_every_word);
        let mut phrases = Vec::new();
        let mut single_words = Vec::new();
        for term in list.words(job)? {
            // A corpus that follows a bare --phrases is taken for its list.
            if matches!(list, List::Written(_)) && std::path::Path::new(&term.text).exists() {
                return Err(Error::new(format!("--phrases takes a list, and {} is a file or folder", term.text))
                    .hint("put the corpus before --phrases, or write @FILE for a file of phrases"));
            }
            match tokeniser.phrase(&term.text) {
                Some(phrase) => phrases.push(phrase),
                None => single_words.push(term.text),
            }
        }
        if phrases.is_empty() {
            return Err(Error::new("this list has no phrase of two words or more")
                .hint("write --phrases 'new york,united states', or --phrases @FILE with one on each line"));
        }
        if let Some(first) = single_words.first() {
            job.note(format!(
                "left out of the phrases: {}, such as {first}",
                text::plural(single_words.len(), "single word")
            ));
        }
        Ok(phrases)
    }
}
