//! `table`: counts and their weightings.

use clap::Args;
use serde::Serialize;

use super::args::{WeightArgs, at_least_one};
use super::{Answer, Context, Run};
use crate::analysis::list::List;
use crate::analysis::lookup::{self, Found};
use crate::analysis::ranking::{Score, Search};
use crate::analysis::table::{self, SMALL};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Kept, Space, Term, Vocabulary, Weigher, Weight, WordId};
use crate::report::{self, Report, Value};
use crate::text;

/// How many rows and columns are chosen when none are named.
pub const DEFAULT_SIDE: usize = 8;
/// The most cells in one table.
pub const MAX_CELLS: usize = 4_000_000;

/// Show co-occurrence counts, probabilities, PMI or PPMI
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:textbook table --weight count\n  firth table --around frog --alpha 0.75")]
pub struct Table {
    /// The words [default: the most frequent, or all of a small table]
    #[arg(long, value_name = "LIST")]
    pub rows: Option<List>,
    /// Take this word and its neighbours as the rows
    #[arg(long, value_name = "WORD", conflicts_with = "rows")]
    pub around: Option<Term>,
    /// The contexts [default: the rows' strongest]
    #[arg(long, value_name = "LIST")]
    pub cols: Option<List>,
    /// How many rows and columns to choose where they are not named
    #[arg(short, default_value_t = DEFAULT_SIDE, value_parser = at_least_one)]
    pub k: usize,
    /// What the cells hold.
    #[command(flatten)]
    #[serde(flatten)]
    pub weights: WeightArgs,
}

impl Default for Table {
    fn default() -> Self {
        Self { rows: None, around: None, cols: None, k: DEFAULT_SIDE, weights: WeightArgs::default() }
    }
}

impl Run for Table {
    type Answer = table::Table;

    fn run(&self, cx: &Context) -> Result<table::Table> {
        let (model, job) = (cx.model()?, &cx.job);
        let counts = model.need_counts()?;
        let named = |list: &List, words: &Vocabulary, what| {
            Found::in_vocabulary(words, &list.words(job)?, what, job).need_some(what).map(|found| found.ids)
        };
        let k = self.k.min(MAX_CELLS.isqrt());
        let is_counted = |id: WordId| counts.row_totals()[id.row()] > 0.0;
        let rows = match (&self.rows, &self.around) {
            (Some(list), _) => named(list, &model.words, "rows")?,
            _ if model.words.len() <= SMALL => model.words.ids().collect(),
            (None, None) => model.words.ids().filter(|&id| is_counted(id)).take(k).collect(),
            (None, Some(term)) => {
                let (id, space) = (lookup::need(&model.words, term, job)?, Space::of(model)?);
                let admits = |other| other != id && is_counted(other);
                let nearest = |unit| Search { admits: &admits, ..Search::best(&Score::Cosine(unit), k - 1) }.run(&space, job);
                let nearest = space.unit(id).map(nearest).transpose()?.unwrap_or_default().best;
                [id].into_iter().chain(nearest.iter().map(|near| near.id)).collect()
            }
        };
        let columns = match &self.cols {
            Some(list) => named(list, counts.contexts(), "columns")?,
            None => table::strongest_contexts(counts, &rows, k),
        };
        if columns.is_empty() {
            return Err(Error::of_kind(ErrorKind::NotFound, "these words have no counts").hint("try more frequent ones"));
        }
        if rows.len() * columns.len() > MAX_CELLS {
            let message = format!("a table has at most {} cells", text::thousands(MAX_CELLS));
            return Err(Error::new(message).hint("name fewer rows or columns"));
        }
        let weigher = Weigher::new(counts.clone(), self.weights.weighting());
        Ok(table::Table { words: model.words.clone(), weigher, rows, columns })
    }
}

/// What stands in a cell that was dropped for size.
pub const NOT_KEPT: &str = "not kept";

impl table::Table {
    /// The table as a grid with its marginals.
    fn grid(&self) -> Vec<String> {
        let (counts, weight) = (self.counts(), self.weigher.weighting().weight);
        let names = self.columns.iter().map(|&column| counts.contexts().label(column).shown);
        let header: Vec<String> = [String::new()].into_iter().chain(names).chain(["count(w)".into()]).collect();
        let value = |row, column| match self.cell(row, column) {
            None => NOT_KEPT.into(),
            Some(cell) if weight == Weight::Count || cell.value == 0.0 => Value::Count(cell.value),
            Some(cell) => cell.value.into(),
        };
        let line = |&row: &WordId| {
            let cells = self.columns.iter().map(|&column| value(row, column)).collect();
            [vec![self.words.label(row).into()], cells, vec![Value::Count(counts.row_totals()[row.row()])]].concat()
        };
        let totals = self.columns.iter().map(|column| counts.column_totals()[column.row()]).chain([counts.total()]);
        let totals = ["count(c)".into()].into_iter().chain(totals.map(Value::Count)).collect();
        report::table::grid(&header, &self.rows.iter().map(line).chain([totals]).collect::<Vec<_>>())
    }
}

impl Answer for table::Table {
    fn report(&self) -> Report<'_> {
        let counts = self.counts();
        let row = |place: usize| {
            let (word, context) = (self.rows[place / self.columns.len()], self.columns[place % self.columns.len()]);
            let cell = self.cell(word, context);
            vec![
                self.words.label(word).into(),
                counts.contexts().label(context).into(),
                cell.map(|cell| Value::Count(cell.count)).into(),
                cell.map(|cell| cell.value).into(),
                Value::Count(counts.row_totals()[word.row()]),
                Value::Count(counts.column_totals()[context.row()]),
            ]
        };
        let columns = ["word", "context", "count", "value", "word_total", "context_total"];
        Report::numbered(columns, self.rows.len() * self.columns.len(), row)
            .with_all(WeightArgs::describe(self.weigher.weighting()))
            .with("total", Value::Count(counts.total()))
            .with_all((counts.kept() == Kept::Some).then(|| ("pruned", true.into())))
            .with_layout(|_| self.grid())
    }
}
