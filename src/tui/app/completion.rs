//! Completion and guidance for the `:` line, from its own grammar.

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::{Arg, Command, CommandFactory};

use crate::analysis::words::search;
use crate::lesson;
use crate::query::line::CommandLine;
use crate::query::{paths, unparse};
use crate::syntax::built_in_lists;
use crate::tui::session::Session;
use crate::workspace::samples;

/// The most files of a folder that are looked at, so that a huge one does not hold up typing.
const MAX_FILES: usize = 2000;

static GRAMMAR: LazyLock<Command> = LazyLock::new(|| {
    let mut grammar = CommandLine::command();
    grammar.build();
    grammar
});

/// Help with a half-typed line.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Suggestion {
    /// What Tab would add.
    pub completion: Option<String>,
    /// The other possibilities, or what the command does. Not escaped.
    pub guidance: String,
}

/// What might come next on a line.
pub fn suggest(line: &str, session: &Session, themes: impl FnOnce() -> Vec<String>) -> Suggestion {
    let mut typed = unparse::split(line);
    let last = if line.ends_with(' ') { None } else { typed.pop() }.unwrap_or_default();
    let Some(name) = typed.first() else {
        return among(
            GRAMMAR.get_subcommands().map(|command| command.get_name().into()).collect(),
            &last,
            describe_alone(&last),
        );
    };
    let Some(command) = GRAMMAR.find_subcommand(name) else { return Suggestion::default() };
    let is_named = |arg: &&Arg, word: &str| {
        arg.get_long().is_some_and(|long| word == format!("--{long}"))
            || arg.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    let option =
        command.get_arguments().find(|arg| is_named(arg, &typed[typed.len() - 1]) && arg.get_action().takes_values());
    let guidance = option.and_then(Arg::get_help).map_or_else(|| describe(command), ToString::to_string);
    let candidates = match option.or_else(|| command.get_positionals().last()) {
        _ if last.starts_with('-') => {
            command.get_arguments().filter_map(|arg| Some(format!("--{}", arg.get_long()?))).collect()
        }
        _ if last.starts_with("list:") => built_in_lists::all().map(|list| format!("list:{}", list.name)).collect(),
        _ if last.starts_with('@') => files(&last[1..]).into_iter().map(|file| format!("@{file}")).collect(),
        _ if name == "theme" => themes(),
        _ if name == "lesson" => lesson::names().map(String::from).chain(files(&last)).collect(),
        Some(arg) if !arg.get_possible_values().is_empty() => {
            arg.get_possible_values().iter().map(|value| value.get_name().into()).collect()
        }
        Some(arg) if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
            let open = session.workspace.entries().iter().map(|entry| entry.name.clone());
            let models = open.chain(samples::ALL.iter().map(samples::Sample::spec));
            models.filter(|_| name == "open" && option.is_none()).chain(files(&last)).collect()
        }
        _ => {
            let word =
                last.rsplit([',', ':', '+', '*', '(']).next().filter(|word| word.starts_with(char::is_alphabetic));
            let completion = word.zip(session.model()).and_then(|(word, model)| search::completion(&model.words, word));
            return Suggestion { completion, guidance };
        }
    };
    among(candidates, &last, guidance)
}

/// Completes to the first candidate, and lists them if there are several.
fn among(mut candidates: Vec<String>, last: &str, guidance: String) -> Suggestion {
    candidates.retain(|candidate| candidate.starts_with(last));
    let completion = candidates.first().filter(|_| !last.is_empty()).map(|first| first[last.len()..].into());
    Suggestion { completion, guidance: if candidates.len() > 1 { candidates.join("  ") } else { guidance } }
}

fn describe_alone(start: &str) -> String {
    GRAMMAR.get_subcommands().find(|command| command.get_name().starts_with(start)).map(describe).unwrap_or_default()
}

/// A command's operands and what it does.
fn describe(command: &Command) -> String {
    let operands: String = command.get_positionals().map(|operand| format!(" {operand}")).collect();
    format!("{}{operands}: {}", command.get_name(), command.get_about().map(ToString::to_string).unwrap_or_default())
}

/// The files in the folder that a half-typed path is in, as they would be typed.
fn files(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries =
        paths::expand(if folder.is_empty() { "." } else { folder }).read_dir().into_iter().flatten().flatten();
    let name = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.') && !name.contains(' '))?;
        Some(format!("{folder}{name}{}", if entry.file_type().is_ok_and(|kind| kind.is_dir()) { "/" } else { "" }))
    };
    let mut names: Vec<String> = entries.take(MAX_FILES).filter_map(name).collect();
    names.sort();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_options_values_and_lists_complete() {
        let completed =
            |line: &str| suggest(line, &Session::default(), Vec::new).completion.map(|rest| format!("{line}{rest}"));
        for whole in [
            "analogy",
            "analogy a --method",
            "analogy a --method mul",
            "bias --words list:animals",
            "open sample:textbook",
        ] {
            assert_eq!(completed(&whole[..whole.len() - 2]).as_deref(), Some(whole));
        }
    }
}
