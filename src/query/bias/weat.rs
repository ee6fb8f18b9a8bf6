//! `weat`: whether two sets of words differ in their association with two others.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use crate::analysis::bias::weat::{PUBLISHED, Part, SETS, WeatResult};
use crate::analysis::ensemble;
use crate::analysis::lookup::Found;
use crate::error::{Error, Result};
use crate::math::permutation::Sampling;
use crate::model::{Space, Term};
use crate::plot::{Ink, Plot};
use crate::query::args::{SpaceArgs, at_least_one, describe_space};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::list::List;
use crate::text;

/// The most splits that may be sampled.
const MAX_SAMPLES: usize = 10_000_000;

/// Test whether the words X go with A, and Y with B: the Word Embedding Association Test
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "The published tests are flowers, instruments, race, race-2, race-3, career, math, science, disease and age.\n
Examples:\n  firth weat science\n  firth weat nurse,dancer,secretary pilot,engineer,soldier she,her he,his"
)]
pub struct WeatArgs {
    /// Four lists, X Y A B, or the name of a published test
    #[arg(value_name = "LIST", required = true, num_args = 1..=4)]
    pub sets: Vec<List>,
    /// How many splits of the targets to draw, when there are too many to try them all
    #[arg(long, value_name = "N", default_value_t = Sampling::default().samples, value_parser = samples)]
    pub samples: usize,
    /// The seed of those draws
    #[arg(long, default_value_t = Sampling::default().seed)]
    pub seed: u64,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

fn samples(text: &str) -> Result<usize, String> {
    let number = at_least_one(text).ok().filter(|&number| number <= MAX_SAMPLES);
    number.ok_or_else(|| format!("expected a whole number from 1 to {}", text::thousands(MAX_SAMPLES)))
}

impl WeatArgs {
    /// The query for four lists, or for the name of a published test, with no options.
    pub fn of(sets: impl IntoIterator<Item = List>) -> Self {
        let Sampling { samples, seed } = Sampling::default();
        Self { sets: sets.into_iter().collect(), samples, seed, space: SpaceArgs::default() }
    }

    /// X, Y, A and B.
    pub fn lists(&self) -> Result<[List; 4]> {
        let named = self.sets.first().map(List::to_string).unwrap_or_default();
        let names = PUBLISHED.map(|test| test.name);
        let published = PUBLISHED.iter().find(|test| self.sets.len() == 1 && test.name.eq_ignore_ascii_case(&named));
        published.map(|test| test.lists()).or_else(|| self.sets.clone().try_into().ok()).ok_or_else(|| {
            let message = match self.sets.len() {
                1 => format!("there is no published test `{}`", text::truncate(&named, 40)),
                given => format!("a test needs four lists, not {given}"),
            };
            Error::new(message).hint(format!("give X Y A B, each as a,b,c or @FILE, or one of {}", names.join(", ")))
        })
    }

    /// How splits are drawn.
    pub fn sampling(&self) -> Sampling {
        Sampling { samples: self.samples, seed: self.seed }
    }
}

/// A test and what it was run on.
pub struct WeatAnswer {
    /// The space.
    pub space: Space,
    /// X, Y, A and B as they were given.
    pub lists: [List; 4],
    /// The result.
    pub test: WeatResult,
    /// In an ensemble, the standard deviation of the effect size over the runs.
    pub sd: Option<f64>,
    /// The side of Y and B, and that of X and A, named after the attributes.
    pub sides: Sides,
    /// The words that the space lacks.
    pub missing: Vec<Term>,
    /// The seed of the splits, if they were sampled.
    pub seed: Option<u64>,
}

impl Run for WeatArgs {
    type Answer = WeatAnswer;

    fn run(&self, cx: &Context) -> Result<WeatAnswer> {
        let space = self.space.resolve(cx)?;
        let lists = self.lists()?;
        let job = &cx.job;
        let mut sets = Vec::new();
        for (list, name) in lists.iter().zip(SETS) {
            let what = format!("words of {name}");
            sets.push(Found::of_list(&space, list, &what, job)?);
        }
        let ids = [0, 1, 2, 3].map(|set| &sets[set].ids[..]);
        let test = WeatResult::run(&space, ids, self.sampling(), job)?;
        let sd = ensemble::effect_size_sd(&space, ids, job)?;
        let [_, _, a, b] = set_names(&lists);
        let sides = Sides::of_groups([b, a], [&[ids[1], ids[3]].concat(), &[ids[0], ids[2]].concat()], space.words());
        let missing = sets.into_iter().flat_map(|set| set.missing).collect();
        let seed = (!test.permutations.exact).then_some(self.seed);
        Ok(WeatAnswer { space, lists, test, sd, sides, missing, seed })
    }

    fn check(&self, _: &Context) -> Result<()> {
        self.lists().map(drop)
    }
}

/// A short name for each of four lists, escaped.
pub fn set_names(lists: &[List; 4]) -> [String; 4] {
    lists.each_ref().map(|list| {
        let name = list.name().unwrap_or_else(|| text::truncate(&list.to_string(), 18).into());
        let Some(published) = name.strip_prefix("weat-") else { return text::escape(&name).into() };
        let is_edition = |part: &&str| part.starts_with(|first: char| first.is_ascii_digit());
        text::escape(&published.split('-').filter(|part| !is_edition(part)).collect::<Vec<_>>().join(" ")).into()
    })
}

impl WeatAnswer {
    /// A short name for each set, escaped.
    pub fn names(&self) -> [String; 4] {
        set_names(&self.lists)
    }

    /// The sign of a set's colour. X shares its colour with A, and Y with B.
    pub fn hue(&self, set: usize) -> f64 {
        self.sides.hue(if set.is_multiple_of(2) { 1.0 } else { -1.0 })
    }

    /// What the result amounts to, in a sentence, escaped.
    pub fn verdict(&self) -> String {
        let test = &self.test;
        let word = |part: &Part| self.space.words().label(part.id).shown;
        let reverse = if test.effect_size < 0.0 { ", in reverse" } else { "" };
        let verdict = match &test.most_influential {
            _ if test.effect_size.is_nan() => "the targets do not differ at all".into(),
            _ if !test.is_significant() => "not significant: chance could give this".into(),
            Some((part, p_value)) if test.decisive_word().is_some() => format!(
                "significant{reverse}, but it rests on {}: without that word the effect is {} (p {})",
                word(part),
                text::fixed(part.effect_size_without, 2),
                text::fixed(*p_value, 3)
            ),
            Some((part, _)) => format!(
                "significant{reverse}, and no one word carries it: without {} the effect is still {}",
                word(part),
                text::fixed(part.effect_size_without, 2)
            ),
            None => format!("significant{reverse}"),
        };
        match self.missing.len() {
            0 => verdict,
            missing => format!("with {missing} of its {} words missing, {verdict}", missing + test.parts.len()),
        }
    }
}

impl Answer for WeatAnswer {
    fn report(&self) -> Report<'_> {
        let test = &self.test;
        let label = |part: &Part| self.space.words().label(part.id);
        let row = move |part: &Part| {
            [label(part).into(), SETS[part.set].into(), part.association.into(), part.effect_size_without.into()]
        };
        let sizes = (0..4).map(|set| test.parts.iter().filter(|part| part.set == set).count());
        Report::of(["word", "set", "association", "effect_size_without"], &test.parts, row)
            .with_headline("effect_size", test.effect_size)
            .with_headline_if("sd", self.sd)
            .with("statistic", test.statistic())
            .with_headline("p_value", test.p_value())
            .with("exact", test.permutations.exact)
            .with("splits", test.permutations.splits.len())
            .with("splits_as_great", test.permutations.as_extreme(1.0))
            .with("seed", self.seed)
            .with("verdict", self.verdict())
            .with("carried_by", test.decisive_word().map(label))
            .with("conventions", "one-sided p; standard deviation with n - 1")
            .with("sets", Value::list(self.names()))
            .with("set_sizes", Value::list(sizes))
            .with("missing", Value::list(&self.missing))
            .with_all(describe_space(&self.space))
    }

    fn plot(&self) -> Option<Plot> {
        let [x, y, a, b] = self.names();
        let test = &self.test;
        let ink = |set| Ink::Signed(self.hue(set));
        let targets = test.parts.iter().filter(|part| part.is_target());
        let bars = targets.map(|part| (self.space.words().label(part.id).shown, part.association, ink(part.set)));
        let p_value = Value::from(test.p_value()).shown();
        Some(Plot {
            title: format!("WEAT: {x} and {y}, with {a} and {b}"),
            caption: format!(
                "effect size {}, one-sided p {p_value}; {}",
                text::fixed(test.effect_size, 2),
                self.verdict()
            ),
            legend: vec![(ink(0), x), (ink(1), y)],
            ..Plot::bars(format!("mean cosine with {a} less that with {b}"), bars)
        })
    }
}
