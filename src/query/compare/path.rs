//! `path`: a word's way through aligned models, among its neighbours.

use clap::Args;
use serde::Serialize;

use super::neighbourhoods::CompareArgs;
use crate::analysis::compare::path::{self, Place};
use crate::analysis::compare::{NamedSpace, are_groups};
use crate::error::Result;
use crate::model::{Label, Term};
use crate::plot::cells::Drawing;
use crate::plot::{Aspect, Ink, Mark, Plot, Point, Stroke, Viewport};
use crate::query::args::{FilterArgs, ModelsArgs, SpaceArgs, at_least_one, describe_members};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::text;

/// Draw a word's path through the aligned models, among its neighbours in each
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:union path energy")]
pub struct PathArgs {
    /// A word, or words joined by + and -
    #[arg(value_name = "EXPR", required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub expression: Vec<String>,
    /// How many neighbours from each model
    #[arg(short, default_value_t = USUAL_NEIGHBOURS, value_parser = at_least_one)]
    pub k: usize,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which words may be neighbours.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

const USUAL_NEIGHBOURS: usize = 6;

impl PathArgs {
    /// The query for an expression in some models.
    pub fn of(expression: impl ToString, models: ModelsArgs) -> Self {
        Self { expression: vec![expression.to_string()], k: USUAL_NEIGHBOURS, models, filter: FilterArgs::default() }
    }
}

/// A word's path.
pub struct PathAnswer {
    /// What was asked about, not escaped.
    pub expression: String,
    /// The models.
    pub members: Vec<NamedSpace>,
    /// The points.
    pub path: path::WordPath,
}

impl Run for PathArgs {
    type Answer = PathAnswer;

    fn run(&self, cx: &Context) -> Result<PathAnswer> {
        let Self { expression, k, models, filter } = self.clone();
        let compared = CompareArgs { expression, k, models, filter, space: SpaceArgs::default() }.run(cx)?;
        let path = path::WordPath::through(&compared.lists, &cx.job)?;
        Ok(PathAnswer { members: compared.members(), expression: compared.expression, path })
    }

    fn compares_models(&self) -> bool {
        true
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl PathAnswer {
    /// The picture, with a point for each place in order.
    pub fn picture(&self) -> Plot {
        let word = text::escape(&self.expression);
        let point = |place: &Place| match &place.neighbour {
            // Neighbours are drawn as specks, which leaves room to label the models' points.
            Some(neighbour) => Point { mark: Mark::Speck, ..Point::new(place.at, &*neighbour.shown, Ink::Faint) },
            None => Point::new(place.at, text::escape(&self.members[place.member].name), Ink::Accent),
        };
        // No arrow leads from one group to another.
        let is_of_groups = are_groups(&self.members);
        let is_stop = |place: &&Place| place.neighbour.is_none() && !is_of_groups;
        let stops: Vec<_> = self.path.places.iter().filter(is_stop).map(|place| place.at).collect();
        let share = 100.0 * self.path.explained.iter().sum::<f64>();
        Plot {
            title: format!(
                "{word} {} {}",
                if is_of_groups { "in" } else { "through" },
                text::plural(self.members.len(), "aligned model")
            ),
            points: self.path.places.iter().map(point).collect(),
            caption: format!("PCA, {share:.0}% of the variance. In grey are its nearest words in each model."),
            arrows: stops.windows(2).map(|leg| Stroke::new(leg.to_vec(), Ink::Accent)).collect(),
            aspect: Aspect::Equal,
            ..Plot::default()
        }
    }
}

impl Answer for PathAnswer {
    fn report(&self) -> Report<'_> {
        let row = |place: &Place| {
            let word = place.neighbour.clone().unwrap_or_else(|| Label::from(&Term::bare(&self.expression)));
            let model = self.members[place.member].name.as_str();
            [word.into(), place.at[0].into(), place.at[1].into(), model.into(), place.neighbour.is_none().into()]
        };
        let layout = |width| {
            let plot = self.picture();
            Drawing::new(&plot, Viewport::around(&plot), width, 20).lines()
        };
        Report::of(["word", "x", "y", "model", "on_path"], &self.path.places, row)
            .with("expression", self.expression.as_str())
            .with_all(describe_members(&self.members))
            .with("explained_variance", Value::list(self.path.explained))
            .with_layout(layout)
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.picture())
    }
}
