//! `frequency`: how often some words occur in each model's corpus.

use clap::Args;
use serde::Serialize;

use super::trend::{ModelAxis, lines_across};
use crate::analysis::compare::frequency::{self, Frequencies, Occurrences, per_million};
use crate::analysis::lookup;
use crate::error::Result;
use crate::model::{Label, Term};
use crate::plot::cells::Drawing;
use crate::plot::{Ink, Plot, Stroke, Viewport};
use crate::query::args::ModelsArgs;
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value, table};
use crate::text;

/// Follow how often some words occur across the models
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:union frequency war peace\n  \
    firth series/ frequency 'united states' 'democra*' --export lines.svg")]
pub struct FrequencyArgs {
    /// The words; with the text at hand, also phrases in quotes and patterns with *
    #[arg(required = true, value_name = "WORD")]
    pub words: Vec<Term>,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
}

/// Some words' frequencies in some corpora.
pub struct FrequencyAnswer {
    /// The words, of which there is at least one.
    pub words: Vec<Label>,
    /// The names of the models, not escaped. There is at least one.
    pub models: Vec<String>,
    /// Whether they are of groups, which have no order.
    pub are_groups: bool,
    /// The counts in each model.
    pub found: Vec<Frequencies>,
}

impl Run for FrequencyArgs {
    type Answer = FrequencyAnswer;

    fn run(&self, cx: &Context) -> Result<FrequencyAnswer> {
        let entries = self.models.in_use(cx)?;
        let models: Vec<_> = entries.iter().map(|entry| &entry.model).collect();
        let mut found = Vec::new();
        for (entry, model) in entries.iter().zip(frequency::with_like_tokens(&models, &cx.job)?) {
            found.push(Frequencies::of(&model, &self.words, &cx.job).map_err(|error| error.at(&entry.name))?);
        }
        let is_seen = |word: usize| found.iter().any(|model| model.counts[word].exact().is_some_and(|count| count > 0));
        let unseen: Vec<&Term> =
            (0..).zip(&self.words).filter(|&(word, _)| !is_seen(word)).map(|(_, term)| term).collect();
        if unseen.len() == self.words.len() {
            return Err(lookup::unknown(&entries[0].model.words, &self.words[0], &cx.job));
        }
        if !unseen.is_empty() {
            let names: Vec<String> = unseen.iter().map(ToString::to_string).collect();
            cx.job.note(format!("not found in any model: {}", names.join(", ")));
        }
        let are_groups = entries.iter().any(|entry| entry.model.facts.is_group);
        let models = entries.iter().map(|entry| entry.name.clone()).collect();
        Ok(FrequencyAnswer { words: self.words.iter().map(Label::from).collect(), models, are_groups, found })
    }

    fn compares_models(&self) -> bool {
        true
    }
}

/// A rate for people, with `≤` before one that is only a bound.
pub fn shown_rate(count: Occurrences, tokens: u64) -> String {
    let rate = per_million(count.most(), tokens);
    match count {
        Occurrences::Exactly(_) => text::fixed(rate, 1),
        // Rounded up, so that it is still a bound.
        Occurrences::AtMost(_) => format!("≤{}", text::fixed((rate * 10.0).ceil() / 10.0, 1)),
    }
}

/// A count for people: "12 times", "at most 20 times".
pub fn shown_count(count: Occurrences) -> String {
    let times = text::plural(count.most() as usize, "time");
    if count.exact().is_some() { times } else { format!("at most {times}") }
}

impl FrequencyAnswer {
    /// A word's rate in a model, if its count is known.
    pub fn rate(&self, word: usize, model: usize) -> Option<f64> {
        let found = &self.found[model];
        Some(per_million(found.counts[word].exact()?, found.tokens))
    }

    /// Whether any count is only bounded.
    pub fn has_bounds(&self) -> bool {
        self.found.iter().flat_map(|model| &model.counts).any(|count| count.exact().is_none())
    }

    /// A line for each word, over an axis that starts at zero. A count that is not known leaves a gap.
    pub fn picture(&self) -> Plot {
        let rates = |word| (0..self.models.len()).map(|model| self.rate(word, model).unwrap_or(f64::NAN)).collect();
        let lines = self.words.iter().enumerate().map(|(word, label)| (label.shown.clone(), rates(word)));
        let axis = ModelAxis { names: self.models.clone(), are_groups: self.are_groups };
        let mut plot = lines_across(&axis, "frequency", "per million", lines);
        plot.strokes.insert(0, Stroke::new([[0.0, 0.0], [f64::NAN; 2]], Ink::Faint));
        if self.has_bounds() {
            plot.caption = "a gap: too rare for that model's vocabulary".into();
        }
        plot
    }

    /// The picture if there is a line to draw, over the rows.
    fn layout(&self, width: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if self.models.len() > 1 {
            let plot = self.picture();
            lines = Drawing::new(&plot, Viewport::around(&plot), width.min(80), 13).lines();
            lines.push(String::new());
        }
        let rows = self.rows();
        let shown = if self.has_bounds() { rows.columns() } else { &rows.columns()[..4] };
        lines.extend(table::grid(shown, &rows.rows().collect::<Vec<_>>()));
        lines
    }

    fn rows(&self) -> Report<'_> {
        let row = |place: usize| {
            let word = place / self.models.len();
            let model = place % self.models.len();
            let count = self.found[model].counts[word];
            vec![
                (&self.words[word]).into(),
                self.models[model].as_str().into(),
                count.exact().into(),
                self.rate(word, model).into(),
                count.exact().is_none().then_some(count.most()).into(),
            ]
        };
        Report::numbered(
            ["word", "model", "count", "per_million", "at_most"],
            self.words.len() * self.models.len(),
            row,
        )
    }
}

impl Answer for FrequencyAnswer {
    fn report(&self) -> Report<'_> {
        self.rows()
            .with("models", Value::list(self.models.iter().map(String::as_str)))
            .with("tokens", Value::list(self.found.iter().map(|model| model.tokens)))
            .with_layout(|width| self.layout(width))
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.picture())
    }
}
