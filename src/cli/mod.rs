//! The `firth` command: from arguments to an answer or the explorer, and from there to an exit status.

mod answer;
mod arguments;
mod console;
mod follow;
mod help;
mod lesson;
mod misuse;
mod options;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use arguments::{Arguments, ShellCommand};
use clap::{CommandFactory, Parser};
use console::Console;

use crate::error::{Error, ErrorKind, Result};
use crate::query::line::{self, Command, CommandLine, LessonArgs};
use crate::tui;
use crate::workspace::ModelSpec;

/// Runs firth with a process's arguments, the program's name first.
pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let words = options::move_before_command(misuse::join_values(words));
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A panic from bytes that changed under a query is caught, and reported as that change. One from a
        // decoder is reported as a damaged file.
        if !crate::buffer::any_file_changed() && !crate::formats::is_decoding() {
            usual_hook(panic);
        }
    }));
    let console = Console::default();
    let status = parse(&words).and_then(|arguments| run(arguments, &console));
    ExitCode::from(status.unwrap_or_else(|error| console.fail(&error)))
}

/// The exit status for an error: 1 for an unknown word or no match, 130 after Ctrl-C, 2 for anything else.
fn status_of(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::NotFound => 1,
        ErrorKind::Cancelled => 130,
        _ => 2,
    }
}

fn parse(words: &[OsString]) -> Result<Arguments> {
    misuse::check_order(words)?;
    Arguments::try_parse_from(words).map_err(|error| match error.use_stderr() {
        true => line::usage_error(&error),
        false => help::grammar().try_get_matches_from(words).err().unwrap_or(error).exit(),
    })
}

fn run(mut arguments: Arguments, console: &Console) -> Result<u8> {
    // A run may not have written anything yet. A bare word that names nothing is more likely a misspelt command.
    let may_come = |last: &ModelSpec| arguments.follow && last.to_string().contains(['.', '/']);
    let awaited = usize::from(arguments.models.last().is_some_and(may_come));
    misuse::check_models(&arguments.models[..arguments.models.len() - awaited])?;
    options::check(&arguments)?;
    if let Some(threads) = arguments.threads {
        // It fails only if a library user has set the pool up already, and then theirs stands.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    }
    match arguments.command.take() {
        None => explore(arguments, None),
        Some(ShellCommand::Query(query)) if arguments.interactive => explore(arguments, Some(Command::Query(query))),
        Some(ShellCommand::Query(query)) if arguments.follow => follow::print(arguments, &query, console),
        Some(ShellCommand::Query(query)) => answer::print(&arguments, &query, console),
        Some(ShellCommand::Lesson(options)) => match &options.name {
            None if !arguments.interactive => lesson::list(&arguments),
            Some(name) if options.print => lesson::print(&arguments, name, &options, console),
            Some(name) if options.check => lesson::check(arguments, name, options.allow, console),
            name => {
                name.iter().try_for_each(|name| lesson::before_playing(&arguments, name, options.step, console))?;
                explore(
                    arguments,
                    Some(Command::Lesson(LessonArgs { name: name.clone(), step: options.step, stop: false })),
                )
            }
        },
        Some(ShellCommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "firth", &mut script);
            console::to_stdout(|out| out.write_all(&script))
        }
        Some(ShellCommand::Man) => console::to_stdout(arguments::write_manual),
    }
}

fn explore(mut arguments: Arguments, mut command: Option<Command>) -> Result<u8> {
    if !io::stdout().is_terminal() {
        return Err(Error::new("the explorer needs a terminal")
            .hint("commands print instead: firth MODEL info, firth MODEL neighbours WORD; firth --help lists them\nover SSH, use ssh -t"));
    }
    let reading = arguments.reading.options();
    if let Some(Command::Query(query)) = &mut command {
        query.adopt(&reading);
    }
    let follower = arguments.follow.then(|| follow::follower(&mut arguments, &reading)).transpose()?;
    let Arguments { models, force, fields, look, resume, .. } = arguments;
    let line = command.map(|command| CommandLine { command, force, fields: Vec::new() });
    tui::run(tui::Launch { models, reading, fields, follower, line, ..tui::Launch::default() }, &look, resume)
}
