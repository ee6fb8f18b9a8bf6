//! `lists`: the built-in word lists.

use clap::Args;
use serde::Serialize;

use super::{Answer, Context, Run};
use crate::analysis::built_in_lists::{self, BuiltIn};
use crate::error::Result;
use crate::report::{Report, Value};

/// Show the built-in lists of words and pairs, which any LIST can name as list:NAME
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct Lists {
    /// Show only this one
    pub name: Option<String>,
}

/// Some built-in lists.
pub struct Catalogue(pub Vec<BuiltIn>);

impl Run for Lists {
    type Answer = Catalogue;

    fn run(&self, _: &Context) -> Result<Catalogue> {
        Ok(Catalogue(match &self.name {
            Some(name) => vec![built_in_lists::find(name.trim_start_matches("list:"))?],
            None => built_in_lists::all().collect(),
        }))
    }
}

impl Answer for Catalogue {
    fn report(&self) -> Report<'_> {
        Report::of(["name", "source", "items"], &self.0, |list| {
            [list.name.into(), list.source.into(), Value::list(list.items())]
        })
    }
}
