//! How a run of the explorer was left, in the words that a user would type to get it back.

use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::query::args::ReadingArgs;
use crate::query::{line, unparse};
use crate::workspace::{ModelSpec, Origin};

/// What `--resume` brings back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// The models, in order.
    pub models: Vec<OpenModel>,
    /// The names of the models that cannot be opened again.
    pub lost: Vec<String>,
    /// The training run that was being followed.
    pub followed: Option<Address>,
    /// The name of the current model.
    pub current: String,
    /// The title of the pane in sight.
    pub pane: String,
    /// The command that gives the view in sight.
    pub view: Option<String>,
    /// The lesson that was playing, and the number of its step.
    pub lesson: Option<(String, usize)>,
    /// The command of a job that had not ended.
    pub unfinished: Option<String>,
    /// The words that had been in focus, the present one last.
    pub trail: Vec<String>,
    /// The marked words.
    pub marks: Vec<String>,
    /// The condition on every pane.
    pub filter: Option<String>,
    /// The columns that lists showed.
    pub fields: Vec<String>,
}

/// A model that was open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenModel {
    /// What it was called.
    pub name: String,
    /// Where it is. The models of a saved series share one address.
    pub address: Address,
    /// Whether that is only where it was kept, so that the user has still to save it.
    pub is_kept: bool,
    /// For one of a series, the place of the first.
    pub series: Option<usize>,
}

/// What opens a model from any folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    /// As on a command line.
    pub model: String,
    /// The options for reading it, likewise.
    pub options: Vec<String>,
}

impl Address {
    /// The address of an origin, unless it is a pipe, which cannot be read twice.
    pub fn of(origin: &Origin) -> Option<Self> {
        let is_stream = |path: &Path| path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
        if origin.spec == ModelSpec::Stdin || origin.spec.path().is_some_and(is_stream) {
            return None;
        }
        let origin = unparse::renamed(origin, &absolute);
        Some(Self { model: origin.spec.to_string(), options: ReadingArgs::words(&origin.options) })
    }

    /// The model and its options, ready to be opened.
    pub fn origin(&self) -> Result<Origin> {
        let grammar = ReadingArgs::augment_args(clap::Command::new("").no_binary_name(true));
        let grammar = grammar.mut_args(|arg| {
            let takes_values = arg.get_action().takes_values();
            arg.allow_hyphen_values(takes_values)
        });
        let reading = grammar
            .try_get_matches_from(&self.options)
            .and_then(|matches| ReadingArgs::from_arg_matches(&matches))
            .map_err(|error| line::usage_error(&error))?;
        Ok(Origin { spec: (&self.model).into(), options: reading.options() })
    }
}

/// A file's path as it reads from any folder.
pub fn absolute(file: &Path) -> PathBuf {
    std::path::absolute(file).unwrap_or_else(|_| file.into())
}
