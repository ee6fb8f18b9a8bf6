//! `keyness`: the words that set two corpora apart.

use clap::Args;
use serde::Serialize;

use crate::analysis::compare::frequency::{self, FrequencyList};
use crate::analysis::compare::keyness::{self, KeyWord, Keyness, KeynessMeasure};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Named, Vocabulary};
use crate::plot::{Ink, Plot};
use crate::query::args::{FilterArgs, ModelsArgs, SKIMMED_ROWS, at_least_one, named};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::Report;
use crate::text;
use crate::workspace::Entry;

/// How often a word must occur in one of the corpora, unless the user says otherwise.
const USUAL_FLOOR: usize = 5;
/// The most bars in the picture.
const MOST_BARS: usize = 30;

/// Rank the words that are more frequent in one model's corpus than in another's
///
/// The first model is the target and the last is the reference: a positive log ratio is a word of the first.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth austen/ dickens/ keyness\n  \
    firth sample:union keyness --models 1970-2021,1914-1969 --by log-ratio")]
pub struct KeynessArgs {
    /// What to rank by
    #[arg(long, value_name = "MEASURE", default_value = "log-likelihood", value_parser = named::<KeynessMeasure>(), ignore_case = true)]
    pub by: KeynessMeasure,
    /// How often a word must occur in at least one of the two
    #[arg(long, value_name = "N", default_value_t = USUAL_FLOOR, value_parser = at_least_one)]
    pub min_count: usize,
    /// How many words
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which words.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

impl KeynessArgs {
    /// The query for some models, with no options.
    pub fn of(models: ModelsArgs) -> Self {
        let by = KeynessMeasure::default();
        Self { by, min_count: USUAL_FLOOR, k: SKIMMED_ROWS, models, filter: FilterArgs::default() }
    }
}

/// One of the two corpora.
pub struct KeyCorpus {
    /// Its model's name, not escaped.
    pub name: String,
    /// Its size.
    pub tokens: u64,
    /// Whether its model has a link to the text.
    pub has_text: bool,
}

/// The key words of two corpora.
pub struct KeynessAnswer {
    /// What was asked.
    pub query: KeynessArgs,
    /// The first corpus.
    pub target: KeyCorpus,
    /// The second.
    pub reference: KeyCorpus,
    /// The words of both.
    pub words: Vocabulary,
    /// The whole ranking, which is not empty.
    pub ranked: Vec<KeyWord>,
}

impl Run for KeynessArgs {
    type Answer = KeynessAnswer;

    fn run(&self, cx: &Context) -> Result<KeynessAnswer> {
        let job = &cx.job;
        let entries = self.models.several(cx)?;
        let first = entries[0];
        let last = entries[entries.len() - 1];
        // Compare's example has no other way to name its ends, and heads its lists with them.
        let is_example = self.models.names_the_sample_series() && matches!(cx.frontend, Frontend::Explorer);
        if entries.len() > 2 && !is_example {
            job.note(format!(
                "keyness takes two models, so these are {} and {}; --models chooses",
                first.name, last.name
            ));
        }
        let models = frequency::with_like_tokens(&[&first.model, &last.model], job)?;
        let target = FrequencyList::of(&models[0], job).map_err(|error| error.at(&first.name))?;
        let reference = FrequencyList::of(&models[1], job).map_err(|error| error.at(&last.name))?;
        keyness::check_comparable(&first.model.design(), &last.model.design())?;
        let words = keyness::joint_vocabulary(&target, &reference, self.min_count as u64);
        let candidates = self.filter.candidates(&words, job)?;
        let Keyness { ranked, undecided } =
            Keyness::of(&target, &reference, &words, self.by, |word| candidates.admits(&words, word));
        if ranked.iter().take(self.k).any(|word| !word.is_exact()) {
            job.note("where one model lacks a word, its figures are lower bounds");
        }
        if undecided > 0 {
            let words = text::plural(undecided, "word");
            job.note(format!("left out {words} too rare to tell which corpus they favour"));
        }
        if ranked.is_empty() {
            let error = Error::of_kind(ErrorKind::NotFound, "no word is left to rank");
            return Err(error.hint("lower --min-count, or widen the filter"));
        }
        let corpus = |entry: &Entry, list: FrequencyList| KeyCorpus {
            name: entry.name.clone(),
            tokens: list.tokens,
            has_text: entry.model.corpus.is_some(),
        };
        Ok(KeynessAnswer {
            query: self.clone(),
            target: corpus(first, target),
            reference: corpus(last, reference),
            words,
            ranked,
        })
    }

    fn compares_models(&self) -> bool {
        true
    }
}

impl KeynessAnswer {
    /// As many of the words as were asked for.
    pub fn rows(&self) -> &[KeyWord] {
        &self.ranked[..self.query.k.min(self.ranked.len())]
    }

    /// The corpus in which a word has the higher rate.
    pub fn favoured(&self, word: &KeyWord) -> &KeyCorpus {
        if word.favours_target { &self.target } else { &self.reference }
    }
}

impl Answer for KeynessAnswer {
    fn report(&self) -> Report<'_> {
        let columns = ["word", "log_likelihood", "log_ratio", "key_in", "target_count", "reference_count", "exact"];
        let row = |word: &KeyWord| {
            [
                self.words.label(word.word).into(),
                word.log_likelihood.into(),
                word.log_ratio.into(),
                (word.log_likelihood > 0.0).then(|| self.favoured(word).name.as_str()).into(),
                word.target.exact().into(),
                word.reference.exact().into(),
                word.is_exact().into(),
            ]
        };
        Report::of(columns, self.rows(), row)
            .with("target", self.target.name.as_str())
            .with("target_tokens", self.target.tokens)
            .with("reference", self.reference.name.as_str())
            .with("reference_tokens", self.reference.tokens)
            .with("by", self.query.by.name())
            .with("min_count", self.query.min_count)
            .with("matches", self.ranked.len())
    }

    fn plot(&self) -> Option<Plot> {
        let by = self.query.by;
        let rows = &self.rows()[..self.rows().len().min(MOST_BARS)];
        let bar = |word: &KeyWord| {
            let sign = if word.favours_target { 1.0 } else { -1.0 };
            let bound = if word.is_exact() { "" } else { " ≥" };
            (format!("{}{bound}", self.words.label(word.word).shown), sign * word.size(by), Ink::Signed(sign))
        };
        let target = text::escape(&self.target.name);
        let reference = text::escape(&self.reference.name);
        let has_bounds = rows.iter().any(|word| !word.is_exact());
        Some(Plot {
            title: format!("key words of {target} and {reference}"),
            caption: if has_bounds {
                "≥: too rare for the other model, so at least this".into()
            } else {
                String::new()
            },
            legend: vec![(Ink::Signed(1.0), target.into()), (Ink::Signed(-1.0), reference.into())],
            ..Plot::bars(by.name(), rows.iter().map(bar))
        })
    }
}
