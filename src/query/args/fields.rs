//! The columns and the condition that stay in force from one command to the next, in the explorer and in a lesson.

use crate::error::Result;
use crate::model::{Column, Model, Records};
use crate::query::models::columns::need_columns;
use crate::report::Report;
use crate::syntax::condition::Condition;

/// The columns to give beside each row, by their full names. A model that lacks one goes without it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields(Vec<String>);

impl From<Vec<String>> for Fields {
    fn from(names: Vec<String>) -> Self {
        Self(names)
    }
}

impl Fields {
    /// Their names.
    #[cfg(feature = "terminal")]
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The columns of a model that were named, as for `--fields`.
    pub fn named(names: &[String], model: &Model) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::default());
        }
        let mut fields = Self::default();
        for column in need_columns(model)?.chosen(names)? {
            if !fields.has(column) {
                fields.toggle(column);
            }
        }
        Ok(fields)
    }

    /// Whether a column is one of them.
    pub fn has(&self, column: &Column) -> bool {
        self.0.iter().any(|name| name == column.name())
    }

    /// Adds a column, or takes it away.
    pub fn toggle(&mut self, column: &Column) {
        if self.has(column) {
            self.0.retain(|name| name != column.name());
        } else {
            self.0.push(column.name().into());
        }
    }

    /// Those that some records have.
    pub fn among<'r>(&self, records: &'r Records) -> Vec<&'r Column> {
        self.0.iter().filter_map(|name| records.column(name)).collect()
    }

    /// The names of those that a report's rows have.
    pub fn names_for(&self, report: &Report) -> Vec<String> {
        let records = report.records();
        let is_in_all = |name: &&String| !records.is_empty() && records.iter().all(|all| all.column(name).is_some());
        self.0.iter().filter(is_in_all).cloned().collect()
    }

    /// A report with its rows' ids and these columns.
    pub fn add_to<'a>(&self, report: Report<'a>) -> Result<Report<'a>> {
        let names = self.names_for(&report);
        report.with_records(&names)
    }
}

/// Fails unless a condition can filter every pane for a model.
pub fn check_filter(condition: &Condition, model: &Model) -> Result<()> {
    if model.words.records().is_none() {
        need_columns(model)?;
    }
    condition.bind(&model.words).map(drop)
}
