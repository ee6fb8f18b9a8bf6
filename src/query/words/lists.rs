//! `lists`: the built-in word lists.

use clap::Args;
use serde::Serialize;

use crate::error::Result;
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::built_in_lists::{self, BuiltIn};

/// Show the built-in lists of words and pairs, which any LIST can name as list:NAME
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct ListsArgs {
    /// Show only this one
    pub name: Option<String>,
}

/// Some built-in lists.
pub struct ListsAnswer(pub Vec<BuiltIn>);

impl Run for ListsArgs {
    type Answer = ListsAnswer;

    fn run(&self, _: &Context) -> Result<ListsAnswer> {
        Ok(ListsAnswer(match &self.name {
            Some(name) => vec![built_in_lists::find(name.trim_start_matches("list:"))?],
            None => built_in_lists::all().collect(),
        }))
    }
}

impl Answer for ListsAnswer {
    fn report(&self) -> Report<'_> {
        Report::of(["name", "source", "items"], &self.0, |list| {
            [list.name.into(), list.source.into(), Value::list(list.items())]
        })
    }
}
