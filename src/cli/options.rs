//! Options that belong to the whole command line: taken wherever they stand, and refused where they do nothing.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, CommandFactory};

use super::arguments::{Arguments, ShellCommand};
use crate::error::{Error, Result};
use crate::query::Query;
use crate::query::args::ReadingArgs;
use crate::query::export::TITLE_IS_FOR;
use crate::report::OutputFormat;

/// Moves reading and explorer options from after the command to before it.
///
/// They cannot be clap's global options, since a command may have its own of the same name, as `save` has `--as`.
pub fn move_before_command(words: Vec<OsString>) -> Vec<OsString> {
    let firth = Arguments::command();
    let mut commands = words.iter().enumerate().skip(1);
    let Some((at, command)) = commands.find_map(|(at, word)| Some((at, firth.find_subcommand(word)?))) else {
        return words;
    };
    let is_called = |arg: &Arg, name: &str| {
        arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
    };
    let belongs_before = |name: &str| {
        // An encoding applies to the models too, even where the command has the option.
        let is_own = name != "encoding" && command.get_arguments().any(|arg| is_called(arg, name));
        firth.get_arguments().any(|arg| is_called(arg, name) && !arg.is_global_set()) && !is_own
    };
    let mut before = words[..at].to_vec();
    let mut after = Vec::new();
    let mut rest = words[at..].iter().cloned().peekable();
    while let Some(mut word) = rest.next_if(|word| word != "--") {
        let text = word.to_string_lossy().into_owned();
        let name = text.strip_prefix("--").and_then(|option| option.split('=').next());
        if !name.is_some_and(belongs_before) {
            after.push(word);
            continue;
        }
        let is_flag = |arg: &Arg| name.is_some_and(|name| is_called(arg, name)) && !arg.get_action().takes_values();
        let lacks_value = !text.contains('=') && !firth.get_arguments().any(is_flag);
        let is_value = |next: &OsString| lacks_value && !next.as_encoded_bytes().starts_with(b"--");
        if let Some(value) = rest.next_if(is_value) {
            word.extend(["=".into(), value]);
        }
        before.push(word);
    }
    before.into_iter().chain(after).chain(rest).collect()
}

/// Whether a command answers from a model.
pub fn reads_a_model(query: &Query) -> bool {
    !matches!(
        query,
        Query::Count(_) | Query::Train(_) | Query::Periods(_) | Query::Lists(_) | Query::Window(_) | Query::Step(_)
    )
}

/// Whether a command reads a corpus, a list or a benchmark, to which `--encoding` applies.
pub fn reads_text(query: &Query) -> bool {
    matches!(query, Query::Count(_) | Query::Train(_) | Query::Periods(_) | Query::Attach(_) | Query::Embed(_))
        || !query.inputs().is_empty()
}

/// Refuses an option that this command line has no use for. Whether a model has a use for a reading option shows
/// only once it is open.
pub fn check(arguments: &Arguments) -> Result<()> {
    let query = match &arguments.command {
        Some(ShellCommand::Query(query)) => Some(&**query),
        _ => None,
    };
    let lesson = match &arguments.command {
        Some(ShellCommand::Lesson(lesson)) => Some(lesson),
        _ => None,
    };
    let lists_lessons = lesson.is_some_and(|lesson| lesson.name.is_none());
    let runs_a_lesson_unseen = lesson.is_some_and(|lesson| lesson.print || lesson.check);
    let explores = match &arguments.command {
        None => true,
        Some(ShellCommand::Lesson(_)) if !lists_lessons => !runs_a_lesson_unseen,
        Some(ShellCommand::Query(_) | ShellCommand::Lesson(_)) => arguments.interactive,
        Some(ShellCommand::Completions { .. } | ShellCommand::Man) => false,
    };
    let prints_rows = !explores && (query.is_some() || lists_lessons) && arguments.export.is_none();
    let writes = arguments.export.is_some() || query.is_some_and(|query| query.effects().writes);
    let opens_models = explores || runs_a_lesson_unseen || query.is_some();

    let look = &arguments.look;
    for (name, is_given) in [
        ("--theme", look.theme.is_some()),
        ("--colours", look.colours.is_some()),
        ("--glyphs", look.glyphs.is_some()),
        ("--mouse", look.mouse.is_some()),
        ("--remember", look.remember.is_some()),
    ] {
        refuse_if(is_given && !explores, name, "it is for the explorer: add -i, or leave it out")?;
    }
    if arguments.resume && (!arguments.models.is_empty() || arguments.command.is_some() || arguments.follow) {
        return Err(Error::new("--resume brings back its own models and view")
            .hint("run firth --resume alone, and then :open any other model"));
    }
    refuse_if(arguments.interactive && !explores, "-i", "this command only prints; leave it out")?;
    let hint = "it is for rows that are printed, and --export goes by the file's extension; leave it out";
    refuse_if(arguments.format.is_some() && !prints_rows, "--format", hint)?;
    let hint = "it writes the answer of a command, without -i; in the explorer, type :export FILE";
    refuse_if(arguments.export.is_some() && (explores || query.is_none()), "--export", hint)?;
    let is_picture = |file: &PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    let gives_rows = explores || (query.is_some() && !arguments.export.as_ref().is_some_and(is_picture));
    refuse_if(!arguments.fields.is_empty() && !gives_rows, "--fields", "it adds columns to rows; leave it out")?;
    let draws_a_map = !explores && matches!(query, Some(Query::Map(map)) if map.output.is_some());
    let takes_title =
        arguments.export.is_some() || draws_a_map || arguments.format.is_some_and(OutputFormat::takes_title);
    refuse_if(arguments.title.is_some() && !takes_title, "--title", TITLE_IS_FOR)?;
    let follows = explores || query.is_some_and(reads_a_model);
    refuse_if(arguments.follow && !follows, "--follow", "it is for the explorer, or a command that reads a model")?;
    refuse_if(arguments.force && !writes, "--force", "it is for a command that writes a file; leave it out")?;
    refuse_if(arguments.threads.is_some() && !opens_models, "--threads", "this command only prints; leave it out")?;

    let options = arguments.reading.options();
    if !opens_models && let Some(name) = ReadingArgs::words(&options).first() {
        refuse_if(true, name, "this command reads no model; leave it out")?;
    }
    if arguments.models.is_empty() && !explores && query.is_some_and(|query| !reads_a_model(query)) {
        refuse_if(options.first.is_some(), "--first", "it cuts a model short; for a corpus, use --max-words")?;
    }
    if query.is_some_and(reads_text) {
        // This marks --encoding as used.
        options.encoding();
    }
    let only_samples = arguments.models.iter().all(crate::workspace::ModelSpec::is_sample);
    // Whether a table fits a sample shows only once that is open.
    if explores && only_samples && (options.meta.is_none() || arguments.models.is_empty()) {
        options.check_used()
    } else {
        Ok(())
    }
}

fn refuse_if(is_idle: bool, option: &str, hint: &str) -> Result<()> {
    if is_idle { Err(Error::new(format!("{option} has no effect here")).hint(hint)) } else { Ok(()) }
}
