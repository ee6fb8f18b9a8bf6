//! What the `:` line and a lesson's steps take: any query, or a command that steers the explorer.

use std::any::TypeId;
use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::args::Reading;
use super::{Query, words};
use crate::error::{Error, Result};
use crate::model::Term;

/// A typed line.
#[derive(Clone, Debug, Parser)]
#[command(name = "", no_binary_name = true, disable_help_subcommand = true, about = None, long_about = None)]
pub struct Line {
    /// What to do.
    #[command(subcommand)]
    pub command: Command,
    /// Replace a file that exists
    #[arg(long, global = true)]
    pub force: bool,
}

/// A command of the explorer.
#[derive(Clone, Debug, Subcommand)]
#[expect(missing_docs)]
pub enum Command {
    #[command(flatten)]
    Query(Box<Query>),
    /// Open models, or switch to one that is open
    Open {
        /// A file, a folder, sample:NAME, or the name of an open model
        #[arg(value_name = "MODEL", required = true)]
        models: Vec<PathBuf>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Close the current model
    Close,
    /// Put a word in focus
    Focus { word: Term },
    /// Mark these words, and no others
    Mark { words: Option<crate::analysis::list::List> },
    /// Change the colours, or list the themes
    Theme { name: Option<PathBuf> },
    /// Write what is on screen to a file: .svg for the picture, or .csv, .tsv, .json or .txt
    Export { file: PathBuf },
    /// Leave the explorer
    #[command(visible_alias = "q")]
    Quit,
}

impl Line {
    /// The grammar of a line. No shell has been over it, so paths have their quotes and `~` dealt with here.
    pub fn grammar() -> clap::Command {
        let for_line = |arg: clap::Arg| match arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            true => arg.value_parser(|text: &str| Ok::<_, Infallible>(path(text))),
            false => arg,
        };
        Self::command().mut_subcommands(|command| command.mut_args(for_line))
    }
}

/// A path as typed on a line: perhaps in double quotes, perhaps under `~`.
pub fn path(typed: &str) -> PathBuf {
    let text = Term::from(typed).text;
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}

impl FromStr for Line {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let words = words::split(line);
        let parsed = Self::grammar().try_get_matches_from(&words).and_then(|matches| Self::from_arg_matches(&matches));
        parsed.map_err(|error| usage_error(&error))
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        match line.parse::<Line>()?.command {
            Command::Query(query) => Ok(*query),
            _ => Err(Error::new("this command steers the explorer, and has no answer")),
        }
    }
}

/// One of clap's messages as one of ours: its first paragraph, with its tips and usage as the hint.
pub fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let (message, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
    let message: Vec<_> = message.trim_start_matches("error: ").lines().map(str::trim).collect();
    let advice = rest
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("tip: ") || (line.starts_with("Usage: ") && !line.contains("COMMAND")));
    let advice: Vec<_> = advice.map(|line| line.trim_start_matches("tip: ").replace("Usage:  ", "Usage: ")).collect();
    Error::new(message.join(" ")).hint(advice.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_sound() {
        Line::grammar().debug_assert();
    }

    #[test]
    fn a_misspelt_command_gets_a_suggestion() {
        assert!("analgy a".parse::<Line>().unwrap_err().to_string().contains("'analogy'"));
    }
}
