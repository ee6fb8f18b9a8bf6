//! The filter on every pane: a condition that was typed, and values that were chosen from columns.

use crate::analysis::models::columns::{self, Group};
use crate::error::Result;
use crate::syntax::condition::Condition;

/// A row passes if the typed condition holds, and in each column with chosen values it has one of them.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    typed: Option<Condition>,
    chosen: Vec<Choice>,
    /// All the parts as one condition.
    whole: Option<Condition>,
}

/// The values chosen from one column.
#[derive(Clone, Debug)]
struct Choice {
    column: String,
    groups: Vec<Group>,
    condition: Condition,
}

impl Filter {
    /// The filter of a typed condition alone.
    pub fn typed(condition: Option<Condition>) -> Self {
        Self { whole: condition.clone(), typed: condition, chosen: Vec::new() }
    }

    /// The condition that a row must pass, if there is any.
    pub fn condition(&self) -> Option<&Condition> {
        self.whole.as_ref()
    }

    /// The values that are chosen from a column.
    pub fn chosen(&self, column: &str) -> &[Group] {
        self.chosen.iter().find(|choice| choice.column == column).map_or(&[], |choice| &choice.groups)
    }

    /// The column that was last chosen from.
    pub fn last_column(&self) -> Option<&str> {
        self.chosen.last().map(|choice| &*choice.column)
    }

    /// This filter with other values chosen from a column. With none, the column admits every row.
    pub fn choosing(&self, column: &str, groups: Vec<Group>) -> Result<Self> {
        let mut chosen = self.chosen.clone();
        chosen.retain(|choice| choice.column != column);
        if !groups.is_empty() {
            chosen.push(Choice { column: column.into(), condition: columns::any_of(column, &groups)?, groups });
        }
        let mut whole = self.typed.clone();
        for Choice { condition, .. } in &chosen {
            whole = Some(whole.map_or_else(|| Ok(condition.clone()), |earlier| earlier.and(condition))?);
        }
        Ok(Self { typed: self.typed.clone(), chosen, whole })
    }
}
