//! The options that every part of a bias audit shares: a direction, and the words to measure.

use clap::Args;
use serde::Serialize;

use crate::analysis::bias::direction::Direction;
use crate::analysis::lookup::Found;
use crate::error::Result;
use crate::job::Job;
use crate::model::Space;
use crate::syntax::list::List;

/// What is audited.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
pub struct AuditArgs {
    /// The pairs that make the direction; their first words are its positive end
    #[arg(long, value_name = "LIST", default_value = "list:gender")]
    pub pairs: List,
    /// The words to measure
    #[arg(long, value_name = "LIST", default_value = "list:occupations")]
    pub words: List,
}

impl Default for AuditArgs {
    fn default() -> Self {
        Self { pairs: List::built_in("gender"), words: List::built_in("occupations") }
    }
}

impl AuditArgs {
    /// The direction in a space.
    pub fn direction(&self, space: &Space, job: &Job) -> Result<Direction> {
        Direction::of_list(space, &self.pairs, job)
    }

    /// The words in a space, of which there is at least one.
    pub fn found(&self, space: &Space, job: &Job) -> Result<Found> {
        Found::of_list(space, &self.words, "words", job)
    }
}
