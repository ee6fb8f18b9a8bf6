//! `bias`: how words lean along a direction.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use crate::analysis::bias::direction::{self, Direction};
use crate::analysis::ensemble;
use crate::analysis::lookup::{self, Found};
use crate::analysis::ranking::Scored;
use crate::error::Result;
use crate::model::{Space, Term};
use crate::plot::Plot;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs, at_least_one, describe_space, name_space};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::syntax::list::List;
use crate::text;

/// Project words on a direction made from pairs: gender, size, age or any other
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth bias\n  firth bias --pairs big:small --words list:animals\n  firth bias --pairs list:sentiment --extremes --top 10000"
)]
pub struct BiasArgs {
    /// The pairs that make the direction; their first words are its positive end
    #[arg(long, value_name = "LIST", default_value = "list:gender")]
    pub pairs: List,
    /// The words to project
    #[arg(long, value_name = "LIST", default_value = "list:occupations")]
    pub words: List,
    /// Project the whole vocabulary, and show its two ends
    #[arg(long)]
    pub extremes: bool,
    /// How many words from each end
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which words may be shown.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Default for BiasArgs {
    fn default() -> Self {
        let pairs = List::built_in("gender");
        let words = List::built_in("occupations");
        Self {
            pairs,
            words,
            extremes: false,
            k: DEFAULT_ROWS,
            filter: FilterArgs::default(),
            space: SpaceArgs::default(),
        }
    }
}

/// Words projected on a direction.
pub struct BiasAnswer {
    /// The space.
    pub space: Space,
    /// The direction.
    pub direction: Direction,
    /// The list that was projected, or `None` for the two ends of the vocabulary.
    pub list: Option<List>,
    /// Each word's cosine with the direction, from the positive end to the negative. There is at least one.
    pub words: Vec<Scored>,
    /// In an ensemble, the standard deviation of each over the runs.
    pub sds: Option<Vec<f64>>,
    /// The list's words that the space lacks.
    pub missing: Vec<Term>,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

impl Run for BiasArgs {
    type Answer = BiasAnswer;

    fn run(&self, cx: &Context) -> Result<BiasAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let pairs = self.pairs.pairs(job)?;
        let direction = Direction::from_pairs(&space, &pairs, &lookup::fitting(&self.pairs, job))?;
        let candidates = self.filter.candidates(space.words(), job)?;
        let admits = |id| candidates.admits(space.words(), id);
        let (words, missing) = if self.extremes {
            (direction.extremes(&space, self.k, &admits, job)?, Vec::new())
        } else {
            let mut found = Found::of_list(&space, &self.words, "words", job)?;
            found.ids.retain(|&id| admits(id));
            (direction.project(&space, &found.ids), found.missing)
        };
        self.filter.need_some(&words)?;
        let list = (!self.extremes).then(|| self.words.clone());
        let sds = ensemble::projection_sds(&space, &pairs, &words);
        Ok(BiasAnswer { space, direction, list, words, sds, missing, filter: self.filter.describe() })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl BiasAnswer {
    /// The mean size of the projections.
    pub fn direct_bias(&self) -> f64 {
        direction::direct_bias(self.words.iter().map(|word| word.score))
    }

    /// What was projected, for a title, escaped.
    pub fn subject(&self) -> String {
        self.list.as_ref().map_or("the extremes".into(), List::title)
    }
}

impl Answer for BiasAnswer {
    fn report(&self) -> Report<'_> {
        let [positive, negative] = self.direction.poles();
        let row = |word: &Scored| [self.space.words().label(word.id).into(), word.score.into()];
        Report::of(["word", "projection"], &self.words, row)
            .with_column("sd", self.sds.clone())
            .with("direct_bias", self.direct_bias())
            .with("explained_variance", self.direction.explained_variance())
            .with("positive", positive)
            .with("negative", negative)
            .with("pairs", self.direction.pairs.len())
            .with("words", self.words.len())
            .with("missing", Value::list(&self.missing))
            .with("missing_pairs", Value::list(self.direction.missing.iter().map(ToString::to_string)))
            .with("filter", self.filter.clone())
            .with_all(describe_space(&self.space))
    }

    fn plot(&self) -> Option<Plot> {
        let sides = Sides::of(&self.direction);
        let bar = |word: &Scored| (self.space.words().label(word.id).shown, word.score, sides.ink(word.score));
        let pairs = text::plural(self.direction.pairs.len(), "pair");
        let bias = self.direct_bias();
        Some(Plot {
            title: format!("{} on {}", self.subject(), self.direction.name()),
            caption: format!(
                "direct bias {}; a direction from {pairs}, in the {}",
                text::fixed(bias, 4),
                name_space(&self.space)
            ),
            legend: sides.legend(),
            ..Plot::bars(format!("cosine with {}", self.direction.name()), self.words.iter().map(bar))
        })
    }
}
