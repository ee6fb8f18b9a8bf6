//! The grammar of the command line, and the manual page made from it.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use clap_mangen::Man;

use super::lesson::LessonOptions;
use crate::query::args::{ReadingArgs, at_least_one};
use crate::query::{Query, subjects};
use crate::report::OutputFormat;
use crate::tui::LookArgs;
use crate::workspace::ModelSpec;

pub const EXAMPLES: &str = "\
Examples:
  firth                                  explore the built-in samples
  firth lesson tour                      be shown around
  firth glove.txt                        explore vectors, a table or some texts
  firth glove.txt neighbours king        print one answer; with -i, explore it
  firth analogy king - man + woman       with no model, the main sample answers
  firth train sample:tiny -o tiny.firth  train on a corpus, and keep the model";

pub const CONVENTIONS: &str = "\
A LIST is a,b,c or @FILE or list:NAME. A pair is she:he. Double quotes take any
word literally. The exit status is 0 for an answer, 1 for an unknown word, no
match or a failed check, and 2 for any other error.

firth COMMAND --help gives a command's options and examples.";

/// Explore word vectors and co-occurrence counts in the terminal
#[derive(Debug, Parser)]
#[command(name = "firth", bin_name = "firth", version, subcommand_precedence_over_arg = true)]
#[command(max_term_width = 100)]
pub struct Arguments {
    /// A file of vectors, counts or prose, a folder, - for standard input, sample:NAME or hf:OWNER/NAME.
    /// MODEL#NAME chooses one of its tensors or tables
    #[arg(value_name = "MODEL")]
    #[arg(value_parser = PathBufValueParser::new().map(ModelSpec::from), value_hint = clap::ValueHint::AnyPath)]
    pub models: Vec<ModelSpec>,
    #[command(subcommand)]
    pub command: Option<ShellCommand>,
    /// Open the explorer on the command's answer
    #[arg(short, long, global = true, help_heading = "Anywhere on the line")]
    pub interactive: bool,
    #[arg(id = "print_as", long = "format", value_name = "FORMAT", global = true, ignore_case = true)]
    #[arg(hide_possible_values = true, help_heading = "Anywhere on the line")]
    #[arg(help = "Print as table, tsv, csv, json, markdown or latex [default: table on a terminal, tsv in a pipe]")]
    pub format: Option<OutputFormat>,
    /// Write the answer to a file in place of printing it: .svg for its picture, or .csv, .tsv, .json, .txt, .md or .tex
    #[arg(long, value_name = "FILE", global = true, help_heading = "Anywhere on the line")]
    pub export: Option<PathBuf>,
    /// The title of a figure, or of a table in Markdown or LaTeX
    #[arg(long, value_name = "TEXT", global = true, help_heading = "Anywhere on the line")]
    pub title: Option<String>,
    /// Give these columns of a collection beside each row of the answer; * is all of them
    #[arg(long, value_name = "A,B", global = true, value_delimiter = ',', help_heading = "Anywhere on the line")]
    pub fields: Vec<String>,
    /// Use at most this many threads for a job [default: one for each core]
    #[arg(long, value_name = "N", global = true, value_parser = threads, help_heading = "Anywhere on the line")]
    pub threads: Option<usize>,
    /// Watch the last model's file or folder, and answer again for each new checkpoint
    #[arg(long, global = true, help_heading = "Anywhere on the line")]
    pub follow: bool,
    /// Replace a file that exists
    #[arg(long, global = true, help_heading = "Anywhere on the line")]
    pub force: bool,
    /// Bring back the models, pane, trail and marks of the last run
    #[arg(long, help_heading = "The explorer")]
    pub resume: bool,
    #[command(flatten)]
    pub reading: ReadingArgs,
    #[command(flatten)]
    pub look: LookArgs,
}

fn threads(text: &str) -> Result<usize, &'static str> {
    at_least_one(text).ok().filter(|&threads| threads <= 1024).ok_or("expected a whole number from 1 to 1024")
}

#[derive(Debug, Subcommand)]
pub enum ShellCommand {
    #[command(flatten)]
    Query(Box<Query>),
    /// Play a lesson, or list them
    Lesson(LessonOptions),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

/// Writes one page, with a section for each command.
pub fn write_manual(out: &mut dyn Write) -> io::Result<()> {
    let firth = Arguments::command();
    let page = Man::new(firth.clone().after_help(format!("{EXAMPLES}\n\n{CONVENTIONS}")));
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    page.render_extra_section(out)?;
    for command in subjects::of(&firth).flat_map(|(_, commands)| commands) {
        let page = Man::new(command.clone().disable_help_flag(true));
        let mut text = Vec::new();
        page.render_description_section(&mut text)?;
        page.render_synopsis_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let text = String::from_utf8_lossy(&text).replace(".SH ", ".SS ");
        write!(out, ".SH \"FIRTH {}\"\n{text}", command.get_name().to_uppercase())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_sound() {
        Arguments::command().debug_assert();
    }
}
