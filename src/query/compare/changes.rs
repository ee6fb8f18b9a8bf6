//! `changes`: words ranked by how far they moved between models.

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::analysis::compare::changes::{self, ChangeMethod, ChangeSettings, Moved, Verdict};
use crate::analysis::compare::{NamedSpace, are_groups};
use crate::error::{Error, ErrorKind, Result};
use crate::model::WordId;
use crate::plot::{Ink, Mark, Plot, Point};
use crate::query::args::{FilterArgs, ModelsArgs, SKIMMED_ROWS, SpaceArgs, at_least_one, describe_members, one_of};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::text;

/// The most words in a figure.
const DRAWN: usize = 40;

/// Rank words by how far they moved from the first model to the last
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth periods/ changes -k 40\n  firth step-1000.vec step-2000.vec changes --method direct\n  firth sample:union changes --show came"
)]
pub struct ChangesArgs {
    /// procrustes aligns the models; neighbours works on any two; direct and norm are for checkpoints of one run
    #[arg(long, default_value = "procrustes", value_parser = one_of(&ChangeMethod::ALL), ignore_case = true)]
    pub method: ChangeMethod,
    /// Which words to list
    #[arg(long, value_enum, default_value_t = ChangesShown::Moved, ignore_case = true)]
    pub show: ChangesShown,
    /// How many words
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// How many nearest words the neighbours method compares [default: 1000, or a fifth of the ranked words]
    #[arg(long, visible_alias = "neighborhood", value_name = "N", value_parser = at_least_one)]
    pub neighbourhood: Option<usize>,
    /// Rank only words that occur this often in every model [default: 50]
    #[arg(long, value_name = "N")]
    pub min_count: Option<u64>,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which words may be listed.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// Which of the three lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ChangesShown {
    /// Those in every model, by how far they moved
    #[default]
    Moved,
    /// Those in the last model and not the first
    Came,
    /// Those in the first model and not the last
    Went,
}

impl Default for ChangesArgs {
    fn default() -> Self {
        Self {
            method: ChangeMethod::default(),
            show: ChangesShown::default(),
            k: SKIMMED_ROWS,
            neighbourhood: None,
            min_count: None,
            models: ModelsArgs::default(),
            filter: FilterArgs::default(),
            space: SpaceArgs::default(),
        }
    }
}

/// What changed between some models. Its lists are whole, and its report is the start of one of them.
pub struct ChangesAnswer {
    /// The models.
    pub members: Vec<NamedSpace>,
    /// The words that passed the filter.
    pub changes: changes::Changes,
    /// What the ranking is worth.
    pub verdict: Verdict,
    /// What was asked.
    pub query: ChangesArgs,
}

impl Run for ChangesArgs {
    type Answer = ChangesAnswer;

    fn run(&self, cx: &Context) -> Result<ChangesAnswer> {
        if self.neighbourhood.is_some() && self.method != ChangeMethod::Neighbours {
            return Err(Error::new("--neighbourhood belongs to the neighbours method").hint("add --method neighbours"));
        }
        let members = self.models.members(&self.space, cx)?;
        let job = &cx.job;
        let first = members[0].space.words();
        let last = members[members.len() - 1].space.words();
        let candidates = self.filter.candidates(if self.show == ChangesShown::Came { last } else { first }, job)?;
        let settings = ChangeSettings {
            method: self.method,
            floor: self.min_count,
            neighbourhood: self.neighbourhood,
            top: self.filter.top,
        };
        let mut changes = match self.show {
            ChangesShown::Moved => {
                changes::Changes::for_listing(&members, settings, &|id| candidates.admits(first, id), job)?
            }
            ChangesShown::Came | ChangesShown::Went => changes::Changes::of_vocabulary(&members, settings.floor),
        };
        changes.moved.retain(|word| candidates.admits(first, word.first_row));
        match self.show {
            ChangesShown::Moved if changes.moved.is_empty() => {
                let error = Error::of_kind(ErrorKind::NotFound, "no ranked word passes the filter");
                return Err(error.hint("loosen it, or lower --min-count"));
            }
            ChangesShown::Moved => {}
            ChangesShown::Came => changes.came.retain(|&id| candidates.admits(last, id)),
            ChangesShown::Went => changes.went.retain(|&id| candidates.admits(first, id)),
        }
        if members.len() > 2 && are_groups(&members) {
            let first = &members[0].name;
            let last = &members[members.len() - 1].name;
            job.note(format!("this sets {first} against {last}; --models A,B chooses another two groups"));
        }
        let lacking = &members[if self.show == ChangesShown::Came { 0 } else { members.len() - 1 }];
        if self.show != ChangesShown::Moved && lacking.floor().is_some() {
            job.note(format!(
                "these are not among the words kept by {}, but may occur there more rarely",
                lacking.name_with_floor()
            ));
        }
        if changes.broken() > 0 {
            job.note(format!(
                "the ranking starts with {} that became NaN or infinite",
                text::plural(changes.broken(), "row")
            ));
        }
        let verdict = Verdict::of(&changes.moved);
        if let Some(warning) = verdict.warning().filter(|_| self.show == ChangesShown::Moved) {
            job.note(warning);
        }
        Ok(ChangesAnswer { members, changes, verdict, query: self.clone() })
    }

    fn effects(&self) -> Effects {
        Effects::LONG
    }

    fn compares_models(&self) -> bool {
        true
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl ChangesAnswer {
    /// Whether the models are of groups, between which words differ and do not move.
    pub fn is_of_groups(&self) -> bool {
        are_groups(&self.members)
    }

    /// The first model and the last.
    pub fn ends(&self) -> [&NamedSpace; 2] {
        [&self.members[0], &self.members[self.members.len() - 1]]
    }

    /// The words that came or went, if that was asked, with the model that has them.
    pub fn unshared(&self) -> Option<(&NamedSpace, &[WordId])> {
        match self.query.show {
            ChangesShown::Moved => None,
            ChangesShown::Came => Some((self.ends()[1], &self.changes.came)),
            ChangesShown::Went => Some((self.ends()[0], &self.changes.went)),
        }
    }

    /// A word's norm in the first model and in the last.
    pub fn norms(&self, word: &Moved) -> [Option<f64>; 2] {
        let [first, last] = self.ends();
        [changes::norm(&first.space, word.first_row), changes::norm(&last.space, word.last_row)]
    }

    fn ranking(&self) -> Report<'_> {
        let changes = &self.changes;
        let [first, last] = self.ends().map(|member| member.space.words());
        let moved = &changes.moved[..self.query.k.min(changes.moved.len())];
        let has_norms = self.query.method == ChangeMethod::Norm;
        let row = move |place: usize| {
            let word = &moved[place];
            let clear = (word.is_broken() || !word.noise.is_nan()).then(|| word.is_clear());
            let mut row: Vec<Value> = vec![
                first.label(word.first_row).into(),
                word.change.into(),
                word.noise.into(),
                clear.into(),
                first.frequency(word.first_row).into(),
                last.frequency(word.last_row).into(),
            ];
            if has_norms {
                row.extend(self.norms(word).map(Value::from));
            }
            row
        };
        let halves = if self.is_of_groups() { "halves of each group" } else { "halves of each period" };
        let mut columns = vec!["word", "change", "noise", "above_noise", "count_first", "count_last"];
        if has_norms {
            columns.extend(["norm_first", "norm_last"]);
        }
        Report::numbered(columns, moved.len(), row)
            .with("method", self.query.method.name())
            .with("neighbourhood", changes.neighbourhood)
            .with("shared_words", changes.shared)
            .with("ranked", changes.moved.len())
            .with("non_finite", Some(changes.broken()).filter(|&rows| rows > 0))
            .with("median_change", changes.median)
            .with("noise_from", if changes.noise_is_measured { halves } else { "these changes" })
            .with("mostly_noise", matches!(self.verdict, Verdict::MostlyNoise { .. }))
            .with(if self.is_of_groups() { "only_in_last" } else { "came" }, changes.came.len())
            .with(if self.is_of_groups() { "only_in_first" } else { "went" }, changes.went.len())
    }
}

impl Answer for ChangesAnswer {
    fn report(&self) -> Report<'_> {
        let rows = self.unshared().map_or_else(
            || self.ranking(),
            |(member, ids)| {
                let words = member.space.words();
                let row = move |&id: &WordId| {
                    [words.label(id).into(), words.frequency(id).into(), member.per_million(id).into()]
                };
                Report::of(["word", "count", "per_million"], &ids[..self.query.k.min(ids.len())], row)
                    .with("only_in", member.name.as_str())
                    .with("words", ids.len())
            },
        );
        rows.with("min_count", self.changes.floor)
            .with_all(describe_members(&self.members))
            .with("filter", self.query.filter.describe())
    }

    fn plot(&self) -> Option<Plot> {
        let [first, last] = self.ends();
        let measured = &self.changes.moved[self.changes.broken()..];
        let top = &measured[..measured.len().min(self.query.k).min(DRAWN)];
        let bar = |word: &Moved| {
            let ink = if word.is_clear() { Ink::Accent } else { Ink::Faint };
            (first.space.words().label(word.first_row).shown, word.change, ink)
        };
        let mut plot = Plot::bars(format!("change, by {}", self.query.method.name()), top.iter().map(bar));
        let ceiling = |(word, row): (&Moved, i32)| Point {
            mark: Mark::Cross,
            ..Point::new([word.noise, -f64::from(row)], "", Ink::Plain)
        };
        plot.points.extend(top.iter().zip(0..).map(ceiling));
        let title = if self.is_of_groups() {
            format!("The words that differ most between {} and {}", first.name, last.name)
        } else {
            format!("The words that moved most from {} to {}", first.name, last.name)
        };
        plot.title = text::escape(&title).into();
        let warning = self.verdict.warning().map(|warning| format!("; {warning}")).unwrap_or_default();
        plot.caption = format!("× is how far chance alone may move a word so frequent{warning}");
        if self.changes.broken() > 0 {
            plot.caption +=
                &format!("; not drawn: {} that became NaN or infinite", text::plural(self.changes.broken(), "row"));
        }
        (self.query.show == ChangesShown::Moved).then_some(plot)
    }
}
