//! `glove-weights`: how much each count matters to GloVe.

use clap::Args;
use serde::Serialize;

use crate::analysis::lookup;
use crate::analysis::teaching::glove_weights;
use crate::error::Result;
use crate::model::{Label, Term};
use crate::plot::{Axis, Ink, Plot, Point, Stroke};
use crate::query::args::above_zero_up_to;
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::train::glove_weight;

/// Show GloVe's weighting curve, with some of a word's counts on it
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:tiny glove-weights cat\n  firth glove-weights water --x-max 100")]
pub struct GloveWeightsArgs {
    /// The word whose counts are shown
    pub word: Term,
    /// The count at which the weight reaches 1; the paper has 100
    #[arg(long, value_name = "COUNT", default_value_t = 10.0, value_parser = above_zero_up_to(1e9))]
    pub x_max: f64,
}

/// Some cells of one row.
pub struct GloveWeightsAnswer {
    /// The row's word.
    pub word: Label,
    /// The count at which the weight reaches 1.
    pub x_max: f64,
    /// Contexts and their counts, no two alike, from the largest to the smallest. There is at least one.
    pub cells: Vec<(Label, f64)>,
}

impl Run for GloveWeightsArgs {
    type Answer = GloveWeightsAnswer;

    fn run(&self, cx: &Context) -> Result<GloveWeightsAnswer> {
        let model = cx.model()?;
        let counts = model.need_counts()?;
        let id = lookup::need(&model.words, &self.word, &cx.job)?;
        let cells = glove_weights::example_cells(counts, id)?;
        Ok(GloveWeightsAnswer { word: model.words.label(id), x_max: self.x_max, cells })
    }
}

impl GloveWeightsAnswer {
    /// The weight of a count.
    pub fn weight(&self, count: f64) -> f64 {
        glove_weight(count, self.x_max)
    }
}

impl Answer for GloveWeightsAnswer {
    fn report(&self) -> Report<'_> {
        let row = |(context, count): &(Label, f64)| {
            [context.into(), Value::Count(*count), count.ln().into(), self.weight(*count).into()]
        };
        Report::of(["context", "count", "log_count", "weight"], &self.cells, row)
            .with("word", &self.word)
            .with("x_max", Value::Count(self.x_max))
    }

    fn plot(&self) -> Option<Plot> {
        let end = 2.0 * self.x_max;
        let on_curve = |count| [count, self.weight(count)];
        let in_sight = self.cells.iter().filter(|(_, count)| *count <= end);
        Some(Plot {
            title: format!("weight = min(1, (count / {})^0.75)", self.x_max),
            points: in_sight.map(|(_, count)| Point::new(on_curve(*count), "", Ink::Plain)).collect(),
            strokes: vec![Stroke::new((0..=100).map(|step| on_curve(end * f64::from(step) / 100.0)), Ink::Accent)],
            axes: Some([Axis::titled("count"), Axis::titled("weight")]),
            ..Plot::default()
        })
    }
}
