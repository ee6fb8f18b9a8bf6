//! What `firth -h` and `firth --help` print: the commands by subject, where clap would give one long list.

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};

use super::arguments::{Arguments, CONVENTIONS, EXAMPLES};
use crate::query::subjects;

const TEMPLATE: &str = "{about-with-newline}\n{usage-heading} firth [MODEL]... [COMMAND] [OPTIONS]{after-help}";
const MORE: &str = "firth --help lists every command and option; firth COMMAND --help explains one.";

/// The grammar with its help written. That takes time, so it is done only when help has been asked for.
pub fn grammar() -> Command {
    let firth = Arguments::command();
    let width = firth.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut subjects = subjects::of(&firth);
    let first = subjects.next().map(|(title, commands)| subject(title, &commands, 0)).unwrap_or_default();
    let others = subjects.map(|(title, commands)| subject(title, &commands, width));
    let heading = firth.get_styles().get_header();
    let examples = EXAMPLES.replacen("Examples:", &format!("{heading}Examples:{heading:#}"), 1);
    let options = section(Command::new("firth").version(env!("CARGO_PKG_VERSION")).args(firth.get_arguments()));

    let short = [first.clone(), examples.clone(), MORE.into()];
    let long: Vec<String> = [first, examples].into_iter().chain(others).chain([options, CONVENTIONS.into()]).collect();
    firth
        .help_template(TEMPLATE)
        .after_help(StyledStr::from(short.join("\n\n")))
        .after_long_help(StyledStr::from(long.join("\n\n")))
}

/// Some commands under a heading, with their names padded to a width.
fn subject(title: &'static str, commands: &[&Command], width: usize) -> String {
    let row =
        |command: &&Command| Command::new(format!("{:width$}", command.get_name())).about(subjects::purpose(command));
    let list = Command::new("firth").subcommand_help_heading(title).subcommands(commands.iter().map(row));
    section(list.disable_help_flag(true).disable_help_subcommand(true))
}

/// A command's subcommands and arguments, as clap styles them and wraps them for this terminal.
fn section(command: Command) -> String {
    command.max_term_width(100).help_template("{all-args}").render_help().ansi().to_string().trim_end().into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::query::line::CommandLine;

    #[test]
    fn every_command_has_one_subject() {
        let grammars = [Arguments::command(), CommandLine::command()];
        let commands: BTreeSet<_> = grammars.iter().flat_map(Command::get_subcommands).map(Command::get_name).collect();
        let mut listed: Vec<_> = subjects::names().collect();
        listed.sort_unstable();
        assert_eq!(listed, Vec::from_iter(commands), "query/subjects.rs must list each command once");
    }

    #[test]
    fn the_manual_has_the_same_subjects() {
        let manual = include_str!("../../docs/commands.md");
        for (title, commands) in subjects::of(&Arguments::command()) {
            let row = manual.lines().find(|line| line.starts_with(&format!("| {title} |"))).unwrap_or_default();
            for name in commands.into_iter().map(Command::get_name) {
                assert!(row.contains(&format!("`{name}`")), "docs/commands.md lacks {name} under {title}");
            }
        }
    }
}
