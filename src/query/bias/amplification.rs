//! `amplification`: words' lean in the counts beside their lean in the vectors.

use clap::Args;
use serde::Serialize;

use super::survey::{Shape, WordMeasuresAnswer};
use crate::analysis::bias::leans::Ends;
use crate::analysis::lookup;
use crate::error::{Error, Result};
use crate::math::stats;
use crate::model::{Space, SpaceChoice, VectorSet, WordId};
use crate::query::args::AuditArgs;
use crate::query::{Context, Run};
use crate::report::Value;

/// The usual size of a lean is that of this many words from the start.
const COMMON: usize = 10_000;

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
        let ends = Ends::new(counts, &direction)?;
        let leans = |id: WordId| {
            Some([ends.lean(id), space.cosine(id, &direction.unit)])
                .filter(|both| both.iter().all(|lean| lean.is_finite()))
        };
        let (ids, unmet): (Vec<WordId>, Vec<_>) = found.ids.iter().partition(|&&id| leans(id).is_some());
        if ids.is_empty() {
            let error = Error::new("none of the words is counted with either end of the direction");
            return Err(error.hint("try commoner words"));
        }
        let unmet: Vec<_> = unmet.into_iter().map(|id| space.words().label(id)).collect();
        let names: Vec<_> = unmet.iter().map(|label| &label.shown).collect();
        lookup::note_missing(&names, found.ids.len(), "words' counts with the pairs", job);

        // A log ratio and a cosine have no unit in common, so each is measured against that of common words.
        let common: Vec<_> = space
            .words()
            .ids()
            .take(COMMON)
            .chain(ids.iter().copied().filter(|id| id.row() >= COMMON))
            .filter_map(leans)
            .collect();
        let usual =
            [0, 1].map(|kind| stats::mean(&common.iter().map(|both| both[kind].powi(2)).collect::<Vec<_>>()).sqrt());
        let raw: Vec<_> = ids.iter().copied().filter_map(leans).collect();
        let [counted, trained] = [0, 1].map(|kind| raw.iter().map(|both| both[kind] / usual[kind]).collect::<Vec<_>>());
        let size = |leans: &[f64]| leans.iter().map(|lean| lean.abs()).sum::<f64>();
        let agreeing = raw.iter().filter(|[a, b]| a * b > 0.0).count() as f64;
        let row = |(at, &id): (usize, &WordId)| {
            let leans = [counted[at], trained[at], raw[at][0], raw[at][1]].map(Value::from);
            (id, leans.into_iter().chain(ends.counts(id).map(Value::Count)).collect())
        };
        let survey = WordMeasuresAnswer {
            title: format!("{} in the counts and in the vectors", self.audited.words.title()),
            reading: "Above 1, these words stand out more in the vectors.".into(),
            shape: Shape::Against(["counts", "vectors"].map(|kind| format!("{kind}: {}", direction.name()))),
            columns: &["in_counts", "in_vectors", "log_ratio", "projection", "met_positive", "met_negative"],
            rows: ids.iter().enumerate().map(row).collect(),
            results: vec![
                ("amplification", size(&trained) / size(&counted)),
                ("correlation", stats::pearson(&counted, &trained)),
                ("same_side", agreeing / ids.len() as f64),
            ],
            settings: vec![
                ("direction", direction.name().into()),
                ("log_base", 2usize.into()),
                ("usual_log_ratio", usual[0].into()),
                ("usual_projection", usual[1].into()),
                ("not_counted", Value::list(unmet)),
            ],
            missing: found.missing,
            space,
        };
        Ok(survey.sorted())
    }
}
