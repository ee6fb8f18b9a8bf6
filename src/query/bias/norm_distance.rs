//! `norm-distance`: which of two groups some words are nearer to.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::norm_distance::{GroupDistances, relative_norm_distance};
use crate::analysis::lookup::Found;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, Term, WordId};
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::{Context, Run};
use crate::report::Value;
use crate::syntax::list::{List, Pair};

/// Measure relative norm distance: how much further words are from one group than from another
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "A negative value is nearer to A.\n
Examples:\n  firth norm-distance\n  firth norm-distance list:weat-female-names list:weat-male-names --words @jobs.txt")]
pub struct NormDistanceArgs {
    /// The first group [default: the pairs' second words, so that a word leans the same way as in `bias`]
    #[arg(requires = "b", conflicts_with = "pairs")]
    pub a: Option<List>,
    /// The second group [default: their first words]
    pub b: Option<List>,
    /// The pairs and the words.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// The two groups, A and B.
struct Groups {
    sides: Sides,
    words: [Vec<WordId>; 2],
    missing: Vec<Term>,
    missing_pairs: Vec<Pair>,
}

impl NormDistanceArgs {
    fn groups(&self, space: &Space, job: &Job) -> Result<Groups> {
        let Some((a, b)) = self.a.as_ref().zip(self.b.as_ref()) else {
            let direction = self.audited.direction(space, job)?;
            let words = [1, 0].map(|end| direction.pairs.iter().filter_map(|pair| pair[end].id).collect());
            let sides = Sides::of(&direction);
            return Ok(Groups { sides, words, missing: Vec::new(), missing_pairs: direction.missing });
        };
        let first = Found::of_list(space, a, "words of A", job)?;
        let second = Found::of_list(space, b, "words of B", job)?;
        let names = [(a, &first), (b, &second)]
            .map(|(list, found)| list.name().map_or_else(|| space.words().label(found.ids[0]).shown, |_| list.title()));
        Ok(Groups {
            sides: Sides::of_groups(names, [&first.ids, &second.ids], space.words()),
            words: [first.ids, second.ids],
            missing: [first.missing, second.missing].concat(),
            missing_pairs: Vec::new(),
        })
    }
}

impl Run for NormDistanceArgs {
    type Answer = WordMeasuresAnswer;

    fn run(&self, cx: &Context) -> Result<WordMeasuresAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let groups = self.groups(&space, job)?;
        let found = self.audited.found(&space, job)?;
        let [a, b] = groups.sides.names.clone();
        let [first, second] = &groups.words;
        let distances = GroupDistances::of(&space, &found.ids, first, second);
        let row = |word: &GroupDistances| (word.id, [word.difference(), word.a, word.b].map(Into::into).into());
        let members = |ids: &[WordId]| Value::list(ids.iter().map(|&id| space.words().label(id)));
        let survey = WordMeasuresAnswer {
            title: format!("{}: nearer", self.audited.words.title()),
            sides: groups.sides,
            side_column: 0,
            reading: format!(
                "A bar is a word's distance from the middle of the group of {a}, less that from the group of {b}."
            ),
            shape: Shape::Bars(format!("distance from the group of {a}, less that from the group of {b}"), [1, 2]),
            columns: &["difference", "distance_a", "distance_b"],
            headings: vec!["difference".into(), format!("from {a}"), format!("from {b}")],
            rows: distances.iter().map(row).collect(),
            results: vec![("relative_norm_distance", relative_norm_distance(&distances))],
            settings: vec![("a", members(first)), ("b", members(second))],
            missing: [found.missing, groups.missing].concat(),
            missing_pairs: groups.missing_pairs,
            space,
        };
        Ok(survey.sorted())
    }
}
