//! What the `:` line and a lesson's steps take: any query, or a command that steers the explorer.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::args::ReadingArgs;
use super::{Effects, Query, paths, unparse};
use crate::error::{Error, Result};
use crate::model::Term;
use crate::syntax::condition::Condition;
use crate::syntax::list::List;
use crate::workspace::{Entry, ModelSpec, Origin};

/// A typed line.
#[derive(Clone, Debug, Parser)]
#[command(name = "", no_binary_name = true, disable_help_subcommand = true, about = None, long_about = None)]
pub struct CommandLine {
    /// What to do.
    #[command(subcommand)]
    pub command: Command,
    /// Replace a file that exists
    #[arg(long, global = true)]
    pub force: bool,
    /// From now on, show these columns of a collection in the lists, and copy and export them; * is all of them
    #[arg(long, value_name = "A,B", global = true, value_delimiter = ',')]
    pub fields: Vec<String>,
}

/// A command of the explorer.
#[derive(Clone, Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Query(Box<Query>),
    /// Open models, or switch to one that is open
    Open(OpenArgs),
    /// Close the current model
    Close,
    /// Put a word in focus
    Focus {
        /// The word, or a row as #ID
        word: Term,
    },
    /// Mark these words and no others, or list the marks
    Mark(MarkArgs),
    /// Filter every pane by a condition in SQL's syntax, or choose values to filter by
    Where {
        /// Such as: source = 'wiki' and year >= 1960
        #[arg(value_name = "CONDITION")]
        condition: Option<Condition>,
        /// Take the filter away
        #[arg(long, conflicts_with = "condition")]
        none: bool,
    },
    /// Show these columns of a collection in the lists, or choose some
    Fields {
        /// The columns; * is all of them
        #[arg(value_name = "A,B", value_delimiter = ',')]
        columns: Vec<String>,
        /// Show none
        #[arg(long, conflicts_with = "columns")]
        none: bool,
    },
    /// Change the colours, or list the themes
    Theme {
        /// A built-in theme, one of your own, or a TOML file
        name: Option<PathBuf>,
    },
    /// Write what is on screen to a file: .svg for the picture, or .csv, .tsv, .json, .txt, .md or .tex
    Export {
        /// The file to write, whose extension gives the format
        file: PathBuf,
        /// The title of a figure, or of a table in Markdown or LaTeX; in double quotes if it has spaces
        #[arg(long, value_name = "TEXT")]
        title: Option<Term>,
    },
    /// Move the cursor to a word
    Select {
        /// A word that is on screen
        word: Term,
        /// In a table, which column, from 1
        #[arg(long, default_value_t = 1)]
        column: u16,
    },
    /// Play a lesson, or list them
    Lesson(LessonArgs),
    /// Save what you have done here as a lesson to annotate
    Record {
        /// The Markdown file to write
        file: PathBuf,
    },
    /// Leave the explorer
    #[command(visible_alias = "q")]
    Quit,
}

/// Open models, or switch to one that is open
#[derive(Clone, Debug, Default, Args)]
pub struct OpenArgs {
    /// A file, a folder, sample:NAME, hf:OWNER/NAME, or the name of an open model
    #[arg(value_name = "MODEL", required = true)]
    pub models: Vec<PathBuf>,
    /// Close the other models, unless they are not saved
    #[arg(long)]
    pub only: bool,
    /// How to read them.
    #[command(flatten)]
    pub reading: ReadingArgs,
}

impl OpenArgs {
    /// Each model that is named, with its entries if it is among some that are at hand. Reading options, or a
    /// change on disk, mean that it is to be read afresh.
    pub fn wanted(&self, at_hand: &[&[Entry]]) -> Vec<(Origin, Vec<Entry>)> {
        let options = self.reading.options();
        let is_named = |entry: &Entry, spec: &Path| match &entry.origin {
            Some(origin) if origin.spec == spec.into() => {
                ReadingArgs::words(&origin.options) == ReadingArgs::words(&options)
            }
            _ => spec == Path::new(&entry.name) && ReadingArgs::words(&options).is_empty(),
        };
        let wanted = |spec: &PathBuf| {
            let among =
                |entries: &&[Entry]| entries.iter().filter(|entry| is_named(entry, spec)).cloned().collect::<Vec<_>>();
            let found = at_hand.iter().map(among).find(|found| !found.is_empty());
            let found = found.filter(|_| !options.refresh).unwrap_or_default();
            match found.iter().filter(|entry| entry.is_outdated()).find_map(|entry| entry.origin.clone()) {
                Some(origin) => (origin, Vec::new()),
                None => (Origin { spec: spec.into(), options: options.clone() }, found),
            }
        };
        self.models.iter().map(wanted).collect()
    }
}

/// Mark these words and no others, or list the marks
#[derive(Clone, Debug, Default, PartialEq, Args)]
#[group(multiple = false)]
pub struct MarkArgs {
    /// The words, or the rows as #ID
    pub words: Option<List>,
    /// Mark the rows of which this is true, in SQL's syntax
    #[arg(long = "where", value_name = "CONDITION")]
    pub condition: Option<Condition>,
    /// Take every mark away
    #[arg(long)]
    pub none: bool,
}

/// Play a lesson, or list them
#[derive(Clone, Debug, Default, Args)]
pub struct LessonArgs {
    /// A built-in lesson, or a Markdown file
    #[arg(value_name = "NAME|FILE")]
    pub name: Option<PathBuf>,
    /// Start at this step, or go to it in the lesson that is playing
    #[arg(long, value_name = "N", conflicts_with = "stop")]
    pub step: Option<usize>,
    /// End the lesson that is playing
    #[arg(long, conflicts_with = "name")]
    pub stop: bool,
}

impl Command {
    /// The files that it names to be read. Some may be other things, such as the name of an open model.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Query(query) => query.inputs(),
            Self::Open(open) => open
                .models
                .iter()
                .map(|word| ModelSpec::from(word).place())
                .chain(open.reading.options().files())
                .collect(),
            Self::Mark(MarkArgs { words: Some(List::File(file)), .. }) | Self::Theme { name: Some(file) } => {
                vec![file.clone()]
            }
            _ => Vec::new(),
        }
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Query(query) => query.files(),
            Self::Export { file, .. } | Self::Record { file } => vec![file.clone()],
            _ => self.inputs(),
        }
    }

    /// What running it does besides changing the screen.
    pub fn effects(&self) -> Effects {
        match self {
            Self::Query(query) => query.effects(),
            Self::Open(open) => {
                Effects { network: open.models.iter().any(|spec| ModelSpec::from(spec).is_on_hub()), ..Effects::NONE }
            }
            Self::Export { .. } | Self::Record { .. } => Effects { writes: true, ..Effects::NONE },
            Self::Close | Self::Focus { .. } | Self::Mark(_) | Self::Theme { .. } | Self::Select { .. } => {
                Effects::NONE
            }
            Self::Where { .. } | Self::Fields { .. } | Self::Lesson(_) | Self::Quit => Effects::NONE,
        }
    }
}

impl CommandLine {
    /// A command with effects, with its files as they were found, to show when the user is asked whether it may run.
    pub fn description(&self) -> String {
        match &self.command {
            Command::Query(query) => query.line(),
            Command::Export { file, .. } | Command::Record { file } => file.display().to_string(),
            Command::Open(open) => open.models.iter().map(|spec| spec.to_string_lossy()).collect::<Vec<_>>().join(" "),
            _ => String::new(),
        }
    }

    /// Reads a line whose files are looked for in `folder` first. No shell has been over it, so paths have their
    /// quotes and `~` dealt with here.
    pub fn parse_in(line: &str, folder: &Path) -> Result<Self> {
        let grammar = Self::command().mut_subcommands(|command| command.mut_args(|arg| paths::typed_in(arg, folder)));
        // A condition is the rest of its line, with its own quotes and spaces.
        if let Some(condition) = line.trim().strip_prefix("where ").filter(|rest| !rest.trim().starts_with("--")) {
            let command = Command::Where { condition: Some(condition.parse()?), none: false };
            return Ok(Self { command, force: false, fields: Vec::new() });
        }
        let parsed =
            grammar.try_get_matches_from(unparse::split(line)).and_then(|matches| Self::from_arg_matches(&matches));
        parsed.map_err(|error| usage_error(&error))
    }
}

impl FromStr for CommandLine {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Self::parse_in(line, Path::new(""))
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        match line.parse::<CommandLine>()?.command {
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
        CommandLine::command().debug_assert();
    }

    #[test]
    fn a_misspelt_command_gets_a_suggestion() {
        assert!("analgy a".parse::<CommandLine>().unwrap_err().to_string().contains("'analogy'"));
    }
}
