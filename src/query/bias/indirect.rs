//! `indirect`: how much of a word's likeness to others is owed to a direction.

use clap::Args;
use serde::Serialize;

use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::leans::IndirectBias as Likeness;
use crate::analysis::lookup::Word;
use crate::error::{Error, Result};
use crate::math::stats;
use crate::model::Term;
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::{Context, Run};

/// Measure indirect bias: how much of a word's cosine with others goes when a direction is taken out
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth indirect softball\n  firth indirect nurse --words list:sports")]
pub struct IndirectArgs {
    /// The word [default: the one of the list that leans most]
    pub word: Option<Term>,
    /// The direction and the other words.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Run for IndirectArgs {
    type Answer = WordMeasuresAnswer;

    fn run(&self, cx: &Context) -> Result<WordMeasuresAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let direction = self.audited.direction(&space, job)?;
        let found = self.audited.found(&space, job)?;
        let leans = direction.project(&space, &found.ids);
        let most =
            leans.iter().fold(leans[0], |most, word| if word.score.abs() > most.score.abs() { *word } else { most });
        let word = Word::find(&space, self.word.as_ref().unwrap_or(&space.words().label(most.id).term), job)?;
        let compare = |&id| Some((id, Likeness::of(&word.unit, &space.unit(id)?, &direction.unit)));
        let others: Vec<_> = found.ids.iter().filter(|&&id| Some(id) != word.id).filter_map(compare).collect();
        if others.is_empty() {
            return Err(
                Error::new("the list has no other word to compare it with").hint("give some with --words a,b,c")
            );
        }
        let owed = |likeness: &Likeness| likeness.cosine - likeness.without;
        let numbers = |likeness: &Likeness| {
            [owed(likeness), likeness.share(), likeness.cosine, likeness.without].map(Into::into).into()
        };
        let sizes: Vec<_> =
            others.iter().map(|(_, likeness)| owed(likeness).abs()).filter(|size| size.is_finite()).collect();
        let name = &word.label.shown;
        let along = direction.name();
        let survey = WordMeasuresAnswer {
            title: format!("likeness to {name} owed to {along}"),
            reading: format!(
                "A bar is how far the cosine with {name} falls without the direction. Indirect bias is that as a share, which is wild near a cosine of 0."
            ),
            shape: Shape::Bars(format!("cosine with {name}, less the same without the direction")),
            columns: &["owed", "indirect_bias", "cosine", "cosine_without"],
            rows: others.iter().map(|(id, likeness)| (*id, numbers(likeness))).collect(),
            results: vec![("mean_size_owed", stats::mean(&sizes)), ("own_projection", word.unit.dot(&direction.unit))],
            settings: vec![("word", (&word.label).into()), ("direction", along.into())],
            missing: found.missing,
            space,
        };
        Ok(survey.sorted())
    }
}
