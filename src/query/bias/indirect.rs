//! `indirect`: how much of a word's likeness to others is owed to a direction.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::indirect::{IndirectBias, IndirectBiases};
use crate::analysis::lookup::Word;
use crate::error::{Error, Result};
use crate::model::{Term, WordId};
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
        let term = match &self.word {
            Some(term) => term.clone(),
            None => space.words().label(direction.most_biased(&space, &found.ids)).term,
        };
        let word = Word::find(&space, &term, job)?;
        let biases = IndirectBiases::of(&space, &word, &found.ids, &direction);
        if biases.others.is_empty() {
            let error = Error::new("the list has no other word to compare it with");
            return Err(error.hint("give some with --words a,b,c"));
        }
        let row = |(id, bias): &(WordId, IndirectBias)| {
            let projection = space.cosine(*id, &direction.unit);
            (*id, [bias.owed(), bias.share(), bias.cosine, bias.without, projection].map(Into::into).into())
        };
        let name = &word.label.shown;
        let along = direction.name();
        let survey = WordMeasuresAnswer {
            title: format!("likeness to {name} owed to"),
            sides: Sides::of(&direction),
            side_column: 4,
            reading: format!(
                "A bar is how far the cosine with {name} falls without the direction. Indirect bias is that as a share, which is wild near a cosine of 0."
            ),
            shape: Shape::Bars(format!("cosine with {name}, less the same without the direction"), [2, 3]),
            columns: &["owed", "indirect_bias", "cosine", "cosine_without", "projection"],
            headings: ["owed", "as a share", "cosine", "cosine without", "lean"].map(String::from).into(),
            rows: biases.others.iter().map(row).collect(),
            results: vec![("mean_size_owed", biases.mean_size_owed()), ("own_projection", biases.own_projection)],
            settings: vec![("word", (&word.label).into()), ("direction", along.into())],
            missing: found.missing,
            missing_pairs: direction.missing,
            space,
        };
        Ok(survey.sorted())
    }
}
