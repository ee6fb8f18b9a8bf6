//! Axes of the user's choosing: the cosine with an expression, or the value in one column of the counts.

use ndarray::Array1;

use crate::analysis::lookup;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, Term, Weigher, Weight, WordId};
use crate::syntax::expression::Expression;
use crate::text;

/// What marks an axis as a column where the space is dense vectors.
pub const COLUMN_PREFIX: &str = "context:";

/// Something to measure words by.
#[derive(Clone)]
pub enum AxisMeasure {
    /// The cosine with an expression, which has this direction.
    Cosine(Expression, Array1<f64>),
    /// The weighted count in a context.
    Column(Weigher, WordId),
}

impl AxisMeasure {
    /// Reads an axis. Among count rows, a context's name is its column; anything else is an expression.
    pub fn read(axis: &str, space: &Space, job: &Job) -> Result<Self> {
        let own = space.weighted().map(|rows| rows.weigher().clone());
        if let Some(context) = axis.strip_prefix(COLUMN_PREFIX) {
            let counts = space.model().need_counts()?;
            let weigher = own.unwrap_or_else(|| Weigher::new(counts.clone(), Weight::Count.into()));
            return Ok(Self::Column(weigher, lookup::need(counts.contexts(), &context.into(), job)?));
        }
        let column = own.as_ref().and_then(|weigher| lookup::find(weigher.counts().contexts(), &Term::from(axis), job));
        if let Some((weigher, context)) = own.zip(column) {
            return Ok(Self::Column(weigher, context));
        }
        let expression = Expression::read_option(axis, space.words())?;
        let direction = lookup::direction_of_sum(space, &lookup::weighted_words(space, &expression, job)?)?;
        Ok(Self::Cosine(expression, direction))
    }

    /// An axis on which a word stands out: its strongest column other than a `taken` one, or else its own direction.
    pub fn favouring(id: WordId, taken: Option<&Self>, space: &Space, job: &Job) -> Result<Self> {
        let is_free = |cell: &(WordId, f64)| !matches!(taken, Some(Self::Column(_, column)) if *column == cell.0);
        let strongest = space.weighted().and_then(|rows| {
            let (context, _) = rows.cells(id).filter(is_free).max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Self::Column(rows.weigher().clone(), context))
        });
        strongest.map_or_else(|| Self::read(&space.words().label(id).term.to_string(), space, job), Ok)
    }

    /// A word's value. A cell that is empty or was not kept is 0.
    pub fn of(&self, id: WordId, space: &Space) -> f64 {
        match self {
            Self::Cosine(_, direction) => space.cosine(id, direction),
            Self::Column(weigher, context) => {
                let count = weigher.counts().count(id, *context).filter(|&count| count > 0.0);
                count.map_or(0.0, |count| weigher.value(id, *context, count))
            }
        }
    }

    /// What it measures, escaped: "cosine with she - he", "count with pie".
    pub fn title(&self) -> String {
        match self {
            Self::Cosine(expression, _) => format!("cosine with {}", text::escape(&expression.to_string())),
            Self::Column(weigher, context) => {
                format!("{} with {}", weigher.weighting().weight, weigher.counts().contexts().label(*context).shown)
            }
        }
    }
}

/// The angle between two vectors of a plane in degrees, or NaN if one is zero.
pub fn angle(a: [f64; 2], b: [f64; 2]) -> f64 {
    if a == [0.0; 2] || b == [0.0; 2] {
        return f64::NAN;
    }
    (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1]).abs().to_degrees()
}
