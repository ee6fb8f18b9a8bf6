//! `vector`: words' rows as they are stored.

use clap::Args;
use serde::Serialize;

use crate::analysis::lookup;
use crate::error::Result;
use crate::model::{Label, Space, Term, WordId};
use crate::query::args::{SpaceArgs, describe_space};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};

/// Print words' vectors as they are stored
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth vector cat dog --format json")]
pub struct VectorArgs {
    /// The words
    #[arg(value_name = "WORD", required_unless_present = "all")]
    pub words: Vec<Term>,
    /// Every word of the model
    #[arg(long, conflicts_with = "words")]
    pub all: bool,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

enum Row {
    Stored(WordId),
    Composed(Label, Vec<f32>),
}

/// Some words' rows.
pub struct VectorAnswer {
    space: Space,
    /// The rows that were asked for, or `None` for all.
    chosen: Option<Vec<Row>>,
    /// For count rows, the contexts that are their dimensions.
    contexts: Option<Vec<WordId>>,
}

impl Run for VectorArgs {
    type Answer = VectorAnswer;

    fn run(&self, cx: &Context) -> Result<VectorAnswer> {
        let space = self.space.resolve(cx)?;
        if self.all {
            // The rows are read only as they are printed, which is too late to find damage.
            space.model().verify()?;
        }
        let row = |term: &Term| {
            let composed = || lookup::compose(&space, term, &cx.job);
            let composed = || Some(Row::Composed(term.into(), composed()?.iter().map(|&value| value as f32).collect()));
            let row = lookup::find(space.words(), term, &cx.job).map(Row::Stored).or_else(composed);
            row.ok_or_else(|| lookup::unknown(space.words(), term, &cx.job))
        };
        let chosen = (!self.all).then(|| self.words.iter().map(row).collect()).transpose()?;
        let contexts = space.weighted().map(|rows| match space.choice() {
            crate::model::SpaceChoice::Counts { columns: Some(columns), .. } => columns.clone(),
            _ => rows.weigher().counts().contexts().ids().collect(),
        });
        Ok(VectorAnswer { space, chosen, contexts })
    }
}

impl VectorAnswer {
    fn stored(&self, id: WordId) -> Vec<Value> {
        let vector = match self.space.dense() {
            Some(vectors) => Value::Vector(vectors.row(id).into()),
            None => {
                let row = self.space.row(id);
                Value::list(self.contexts.iter().flatten().map(|context| row[context.row()]))
            }
        };
        vec![self.space.words().label(id).into(), vector]
    }
}

impl Answer for VectorAnswer {
    fn report(&self) -> Report<'_> {
        let row = |place| match self.chosen.as_ref().map(|chosen| &chosen[place]) {
            None => self.stored(WordId::from_row(place)),
            Some(Row::Stored(id)) => self.stored(*id),
            Some(Row::Composed(label, vector)) => vec![label.into(), Value::Vector(vector.clone())],
        };
        let names = self.space.weighted().zip(self.contexts.as_ref()).map(|(rows, contexts)| {
            Value::list(contexts.iter().map(|&context| rows.weigher().counts().contexts().label(context)))
        });
        Report::numbered(["word", "vector"], self.chosen.as_ref().map_or(self.space.words().len(), Vec::len), row)
            .with_all(describe_space(&self.space))
            .with("dimensions", self.contexts.as_ref().map_or(self.space.dimensions(), Vec::len))
            .with_all(names.map(|names| ("contexts", names)))
    }
}
