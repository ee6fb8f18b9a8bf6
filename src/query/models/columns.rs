//! `columns`: how many rows have each value of a collection's columns.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::analysis::models::columns::ValueCounts;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Column, Model, Records, Term, unknown_column};
use crate::query::args::{FilterArgs, SKIMMED_ROWS, at_least_one};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::{self, Condition};
use crate::text;

/// Count the values of a collection's columns, with numbers and dates in ranges
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth chunks.firth columns\n  firth chunks.firth columns source --where \"year >= 1960\""
)]
pub struct ColumnsArgs {
    /// The column; with none, all but the text
    pub column: Option<Term>,
    /// How many values of a column of text
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which rows to count.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

impl Default for ColumnsArgs {
    fn default() -> Self {
        Self { column: None, k: SKIMMED_ROWS, filter: FilterArgs::default() }
    }
}

/// Some columns' values, counted.
pub struct ColumnsAnswer {
    /// The model.
    pub model: Arc<Model>,
    /// How many rows were counted.
    pub rows: usize,
    /// Each column's counts.
    pub columns: Vec<ValueCounts>,
    filter: Option<String>,
}

/// A model's records, if they have a column.
pub fn need_columns(model: &Model) -> Result<&Arc<Records>> {
    model.words.records().filter(|records| !records.columns().is_empty()).ok_or_else(|| {
        Error::of_kind(ErrorKind::MissingPart, "this model has no columns")
            .hint("open it with --meta FILE to join a table to it")
    })
}

impl Run for ColumnsArgs {
    type Answer = ColumnsAnswer;

    fn run(&self, cx: &Context) -> Result<ColumnsAnswer> {
        let model = cx.model()?.clone();
        let records = need_columns(&model)?;
        let unknown = |name: &str| unknown_column(name, records.columns().iter().map(Column::name));
        let mut chosen: Vec<&Column> = match &self.column {
            Some(name) => vec![records.column(&name.text).ok_or_else(|| unknown(&name.text))?],
            None => records.other_columns().collect(),
        };
        chosen.extend(records.text_column().filter(|_| chosen.is_empty()));
        let rows = self.filter.candidates(&model.words, &cx.job)?.rows(&model.words);
        let count = |column| ValueCounts::of(column, &rows, self.k, &cx.job);
        let columns: Vec<ValueCounts> = chosen.into_iter().map(count).collect::<Result<_>>()?;
        if cx.frontend != Frontend::Explorer {
            self.filter.need_rows(&rows)?;
            for ValueCounts { column, groups, total } in columns.iter().filter(|all| all.groups.len() < all.total) {
                let (name, total) = (column.name(), text::thousands(*total));
                cx.job.note(format!("{} of the {total} values of {name} are listed; -k sets how many", groups.len()));
            }
        }
        Ok(ColumnsAnswer { model, rows: rows.len(), columns, filter: self.filter.describe() })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl Answer for ColumnsAnswer {
    fn report(&self) -> Report<'_> {
        let names: Vec<String> = self.columns.iter().map(|counts| condition::name(counts.column.name())).collect();
        let places = |(column, counts): (usize, &ValueCounts)| (0..counts.groups.len()).map(move |row| (column, row));
        let places: Vec<(usize, usize)> = self.columns.iter().enumerate().flat_map(places).collect();
        let len = places.len();
        let row = move |place: usize| -> Vec<Value> {
            let (column, row) = places[place];
            let (group, count) = &self.columns[column].groups[row];
            let name = self.columns[column].column.name();
            vec![name.into(), group.name().into(), (*count).into(), group.clause(&names[column]).into()]
        };
        Report::numbered(["column", "value", "count", "where"], len, row)
            .with("rows", self.rows)
            .with("filter", self.filter.clone())
    }
}
