//! Slips in the order and spelling of a command line, caught before they can give an answer to another question.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser};

use super::arguments::Arguments;
use crate::error::{Error, Result};
use crate::formats::Format;
use crate::input;
use crate::workspace::ModelSpec;

/// Joins an option to a value that is also a command's name, as in `--format table`, which clap would otherwise take
/// for the command.
pub fn join_values(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let firth = Arguments::command();
    let mut joined = Vec::<OsString>::new();
    let takes_value = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--"));
        name.is_some() && firth.get_arguments().any(|arg| arg.get_long() == name && arg.get_action().takes_values())
    };
    for word in words {
        match joined.last_mut().filter(|option| takes_value(option) && firth.find_subcommand(&word).is_some()) {
            Some(option) => option.extend(["=".into(), word]),
            None => joined.push(word),
        }
    }
    joined
}

/// Refuses a model that stands after the command, where it would be taken for a word of the sample.
pub fn check_order(words: &[OsString]) -> Result<()> {
    let firth = Arguments::command();
    let mut commands =
        words.iter().enumerate().skip(1).filter_map(|(at, word)| Some((at, firth.find_subcommand(word)?)));
    let Some((at, command)) = commands.next() else { return Ok(()) };
    if !Arguments::try_parse_from(&words[..at]).is_ok_and(|before| before.models.is_empty()) {
        return Ok(());
    }
    let takes_paths = command.get_positionals().any(|arg| arg.get_value_parser().type_id() == TypeId::of::<PathBuf>());
    let takes_text =
        command.get_positionals().any(|arg| arg.get_value_names().is_some_and(|names| names == ["CORPUS"]));
    let rest: Vec<_> = words[at + 1..].iter().map(|word| word.to_string_lossy()).collect();
    let is_option = |word: &str| word.len() > 1 && word.starts_with('-');
    let is_operand = |&place: &usize| !is_option(&rest[place]) && (place == 0 || !is_option(&rest[place - 1]));
    let operands: Vec<usize> = (0..rest.len()).filter(is_operand).collect();
    let is_model = |word: &str| {
        let path = Path::new(word);
        // A word after the command may also be a file's name. It counts as a misplaced model only if the command cannot
        // take it as a word.
        let stands_out = path.extension().is_some() || word.contains('/');
        let is_surplus =
            operands.len() > command.get_positionals().count() && !rest.iter().any(|word| word == "-" || word == "+");
        let has_model_extension = Format::by_extension(path).next().is_some()
            || input::is_named_as_compressed(path)
            || word.ends_with(".zip");
        let is_file = (has_model_extension && !word.starts_with('@')) || (path.exists() && (stands_out || is_surplus));
        match ModelSpec::from(word) {
            ModelSpec::Sample(_) => !takes_text,
            ModelSpec::Hub(_) => true,
            ModelSpec::Path(_) => is_file && !takes_paths,
            ModelSpec::Stdin => false,
        }
    };
    let Some(&place) = operands.iter().find(|&&place| is_model(&rest[place])) else { return Ok(()) };
    let others = rest.iter().enumerate().filter(|&(other, _)| other != place).map(|(_, word)| &**word);
    let reordered = ["firth", &rest[place], command.get_name()].into_iter().chain(others);
    Err(Error::new(format!("`{}` looks like a model, and models go before the command", rest[place]))
        .hint(format!("try: {}", shlex::try_join(reordered).unwrap_or_default())))
}

/// Refuses a model that does not exist, before any other is read. It may be a misspelt command.
pub fn check_models(models: &[ModelSpec]) -> Result<()> {
    for model in models.iter().filter_map(ModelSpec::path) {
        let Err(error) = model.metadata() else { continue };
        let error = Error::from(error).at(model.display());
        let name = model.to_string_lossy().to_lowercase();
        let firth = Arguments::command();
        let distances = firth
            .get_subcommands()
            .map(|command| (strsim::osa_distance(&name, command.get_name()), command.get_name()));
        return Err(match distances.min().filter(|&(edits, command)| edits <= 1 + command.len() / 6) {
            Some((_, command)) => error.hint(format!("did you mean the command `{command}`?")),
            None => error,
        });
    }
    Ok(())
}
