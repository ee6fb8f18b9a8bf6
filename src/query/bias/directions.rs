//! `directions`: words along two directions at once.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::direction::{Direction, TwoDirections};
use crate::error::Result;
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::{Context, Run};
use crate::syntax::list::List;

/// Plot words on two directions, to see whether one bias goes with another
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth directions --against list:age --export age.svg
  firth directions --pairs list:size --against wild:tame --words list:animals")]
pub struct DirectionsArgs {
    /// The x direction and the words.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
    /// The pairs that make the y direction
    #[arg(long, value_name = "LIST", default_value = "list:wealth")]
    pub against: List,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Run for DirectionsArgs {
    type Answer = WordMeasuresAnswer;

    fn run(&self, cx: &Context) -> Result<WordMeasuresAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let across = self.audited.direction(&space, job)?;
        let up = Direction::of_list(&space, &self.against, job)?;
        let found = self.audited.found(&space, job)?;
        let both = TwoDirections::of(&space, &found.ids, &across, &up);
        let row = |(at, &id): (usize, _)| (id, vec![both.xs[at].into(), both.ys[at].into()]);
        let survey = WordMeasuresAnswer {
            title: format!("{} on {} and", self.audited.words.title(), up.name()),
            sides: Sides::of(&across),
            side_column: 0,
            reading:
                "The correlation says whether the two leans go together. It means little if the directions are alike."
                    .into(),
            columns: &["x", "y"],
            headings: vec![across.name(), up.name()],
            rows: found.ids.iter().enumerate().map(row).collect(),
            results: vec![("correlation", both.correlation), ("axes_cosine", both.cosine)],
            settings: vec![("x", across.name().into()), ("y", up.name().into())],
            shape: Shape::Scatter([across.name(), up.name()]),
            missing: found.missing,
            missing_pairs: [across.missing, up.missing].concat(),
            space,
        };
        Ok(survey.sorted())
    }
}
