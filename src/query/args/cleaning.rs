//! The options that say how text is got out of a corpus's files.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::model::{Cleaning, Cleanings, Named};

/// What `--turn-off` takes for every step.
const ALL: &str = "all";

/// How text is got out of the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct CleaningArgs {
    /// The columns of a CSV, TSV or JSON Lines table that hold the text, by name or number [default: the plain one]
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Reading")]
    pub text: Vec<String>,
    /// Do without these steps, which reading takes where a text calls for them
    #[arg(long, value_name = "STEPS", value_delimiter = ',', value_parser = step_name(), ignore_case = true, help_heading = "Reading")]
    pub turn_off: Vec<String>,
}

fn step_name() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(Cleaning::NAMES.iter().map(|(_, name)| *name).chain([ALL]))
        .map(|name| name.to_lowercase())
}

impl CleaningArgs {
    /// The steps that are left on.
    pub fn cleanings(&self, is_tokenised: bool) -> Result<Cleanings> {
        if self.turn_off.iter().any(|name| name == ALL) {
            return Ok(Cleanings::NONE);
        }
        let off: Cleanings = self.turn_off.iter().filter_map(|name| Cleaning::from_name(name)).collect();
        if is_tokenised && !off.has(Cleaning::Tables) && off != Cleanings::NONE {
            return Err(Error::new(format!("--tokenised has already turned off {off}")).hint("leave out --turn-off"));
        }
        Ok(Cleanings::all().without(off))
    }
}
