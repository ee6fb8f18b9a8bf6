//! `norm-distance`: which of two groups some words are nearer to.

use clap::Args;
use serde::Serialize;

use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::norm_distance::{GroupDistances, relative_norm_distance};
use crate::analysis::lookup::Found;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, WordId};
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::{Context, Run};
use crate::report::Value;
use crate::syntax::list::List;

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

impl NormDistanceArgs {
    /// Each group's escaped name and its words.
    fn groups(&self, space: &Space, job: &Job) -> Result<[(String, Vec<WordId>); 2]> {
        let group = |list: &List, what| -> Result<_> {
            let ids = Found::in_space(space, &list.words(job)?, what, job).need_some(what)?.ids;
            Ok((list.name().map_or_else(|| space.words().label(ids[0]).shown, |_| list.title()), ids))
        };
        if let Some((a, b)) = self.a.as_ref().zip(self.b.as_ref()) {
            return Ok([group(a, "words of A")?, group(b, "words of B")?]);
        }
        let direction = self.audited.direction(space, job)?;
        Ok([1, 0].map(|end| {
            (direction.poles()[end].shown.clone(), direction.pairs.iter().filter_map(|pair| pair[end].id).collect())
        }))
    }
}

impl Run for NormDistanceArgs {
    type Answer = WordMeasuresAnswer;

    fn run(&self, cx: &Context) -> Result<WordMeasuresAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let groups = self.groups(&space, job)?;
        let found = self.audited.found(&space, job)?;
        let [(a, first), (b, second)] = &groups;
        let distances = GroupDistances::of(&space, &found.ids, first, second);
        let row = |word: &GroupDistances| (word.id, [word.difference(), word.a, word.b].map(Into::into).into());
        let members = |ids: &[WordId]| Value::list(ids.iter().map(|&id| space.words().label(id)));
        let survey = WordMeasuresAnswer {
            title: format!("{}: nearer {a} ◂ ▸ {b}", self.audited.words.title()),
            reading: format!(
                "A bar is a word's distance from the middle of the group of {a}, less that from the group of {b}."
            ),
            shape: Shape::Bars(format!("distance from the group of {a}, less that from the group of {b}")),
            columns: &["difference", "distance_a", "distance_b"],
            rows: distances.iter().map(row).collect(),
            results: vec![("relative_norm_distance", relative_norm_distance(&distances))],
            settings: vec![("a", members(first)), ("b", members(second))],
            missing: found.missing,
            space,
        };
        Ok(survey.sorted())
    }
}
