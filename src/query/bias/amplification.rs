//! `amplification`: words' lean in the counts beside their lean in the vectors.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::amplification::{Amplification, AmplifiedWord};
use crate::analysis::lookup;
use crate::error::Result;
use crate::model::{Space, SpaceChoice, VectorSet};
use crate::query::args::AuditArgs;
use crate::query::{Context, Run};
use crate::report::Value;
use crate::text;

/// Compare words' lean in the counts with their lean in the vectors
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth train sample:tiny -o tiny.firth\n  firth tiny.firth amplification --export jobs.svg"
)]
pub struct AmplificationArgs {
    /// The direction and the words.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
}

impl Run for AmplificationArgs {
    type Answer = WordMeasuresAnswer;

    fn run(&self, cx: &Context) -> Result<WordMeasuresAnswer> {
        let model = cx.model()?;
        let job = &cx.job;
        let space = Space::new(model, SpaceChoice::Dense(VectorSet::Usual))?;
        let counts = model.need_counts()?;
        let direction = self.audited.direction(&space, job)?;
        let found = self.audited.found(&space, job)?;
        let measured = Amplification::of(&space, counts, &direction, &found.ids)?;
        let unmet: Vec<_> = measured.unmet.iter().map(|&id| space.words().label(id)).collect();
        let names: Vec<_> = unmet.iter().map(|label| &label.shown).collect();
        lookup::note_missing(
            &names,
            found.ids.len(),
            "words' counts with the pairs",
            &lookup::fitting(&self.audited.words, job),
        );

        let row = |word: &AmplifiedWord| {
            let measures =
                [word.in_counts, word.in_vectors, word.bias.log_ratio, word.bias.projection].map(Value::from);
            let meetings = [word.met.positive, word.met.negative].map(Value::Count);
            (word.id, measures.into_iter().chain(meetings).collect())
        };
        let left_out = match unmet.len() {
            0 => String::new(),
            words => format!(" Left out: {} that met neither side.", text::plural(words, "word")),
        };
        let sides = Sides::of(&direction);
        let met = [1.0, -1.0].map(|side| format!("met {}", sides.name_of(side)));
        let headings = ["in counts", "in vectors", "log ratio", "cosine"].map(String::from).into_iter().chain(met);
        let survey = WordMeasuresAnswer {
            title: format!("{} in counts and vectors:", self.audited.words.title()),
            sides,
            side_column: 0,
            headings: headings.collect(),
            reading: format!("With an amplification above 1, these words stand out more in the vectors.{left_out}"),
            shape: Shape::Against(["counts", "vectors"].map(|kind| format!("{kind}: {}", direction.name()))),
            columns: &["in_counts", "in_vectors", "log_ratio", "projection", "met_positive", "met_negative"],
            rows: measured.words.iter().map(row).collect(),
            results: vec![
                ("amplification", measured.ratio()),
                ("correlation", measured.correlation()),
                ("same_side", measured.same_side()),
            ],
            settings: vec![
                ("direction", direction.name().into()),
                ("log_base", 2usize.into()),
                ("usual_log_ratio", measured.usual.log_ratio.into()),
                ("usual_projection", measured.usual.projection.into()),
                ("not_counted", Value::list(unmet)),
            ],
            missing: found.missing,
            missing_pairs: direction.missing,
            space,
        };
        Ok(survey.sorted())
    }
}
