//! Commands as words: splitting a typed line, and writing a query back so that it can be run again.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{Arg, Subcommand};
use serde::Serializer;
use serde_json::Value as Json;

use super::args::{ReadingArgs, encoder_and_corpus, find_encoder, find_tokenizer};
use super::sharing::SharedNames;
use super::{Context, Query, paths};
use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::model::{Model, Term};
use crate::syntax::list::List;
use crate::workspace::{Entry, ModelSpec, Origin, Workspace};

/// Gives the name to write for a file.
pub type Rename<'a> = &'a dyn Fn(&Path) -> PathBuf;

/// Splits a line at white space outside double quotes. Unlike a shell it changes nothing: quotes stay, and so do
/// `don't`, `##ing` and `\d+`.
pub fn split(line: &str) -> Vec<String> {
    let mut quoted = false;
    let at_gap = |c: char| {
        quoted ^= c == '"';
        c.is_ascii_whitespace() && !quoted
    };
    line.split(at_gap).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Serialises arguments that are read as one text, such as an expression, as that text's words.
pub fn as_one_text<S: Serializer>(arguments: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(split(&arguments.join(" ")))
}

impl Query {
    /// The words that parse to this query, without the options that are at their defaults.
    ///
    /// Each serialised field is matched with the clap argument of the same name, so a command needs no code for
    /// this: only `#[serde(flatten)]` beside each `#[command(flatten)]`, and values that serialise as they are typed.
    pub fn words(&self) -> Vec<String> {
        self.words_naming(&Path::to_owned)
    }

    /// The same words, with each file under the name that `rename` gives it.
    fn words_naming(&self, rename: Rename) -> Vec<String> {
        let (name, arguments) = self.arguments();
        let mut operands = Vec::new();
        let mut options = Vec::new();
        for (arg, value) in arguments {
            let renamed = |text: String| match file_in(arg, &text) {
                Some(file) if paths::takes_list(arg) => List::File(rename(&file)).to_string(),
                Some(file) => rename(&file).display().to_string(),
                None => text,
            };
            match &value {
                Json::Bool(set) => options.extend(set.then(|| flag(arg))),
                value if arg.is_positional() => operands.extend(texts(value).into_iter().map(renamed)),
                value => options.extend(texts(value).into_iter().flat_map(|text| option(arg, renamed(text)))),
            }
        }
        if operands.iter().any(|operand| operand.len() > 1 && operand.starts_with('-')) {
            [vec![name], options, vec!["--".into()], operands].concat()
        } else {
            [vec![name], operands, options].concat()
        }
    }

    /// The command's name, and each of its arguments with its value.
    fn arguments(&self) -> (String, Vec<(&'static Arg, Json)>) {
        static GRAMMAR: LazyLock<clap::Command> =
            LazyLock::new(|| Query::augment_subcommands(clap::Command::new("firth")));
        let Ok(Json::Object(variant)) = serde_json::to_value(self) else { return Default::default() };
        let Some((name, fields)) = variant.into_iter().next() else { return Default::default() };
        let arguments = GRAMMAR.find_subcommand(&name).into_iter().flat_map(clap::Command::get_arguments);
        let arguments = arguments.map(|arg| (arg, fields[arg.get_id().as_str()].clone())).collect();
        (name, arguments)
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files_among(|_| true)
    }

    /// The files that it names to be read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.files_among(|arg| arg.get_id() != "output" && !matches!(self, Self::Save(_)))
    }

    fn files_among(&self, is_wanted: impl Fn(&Arg) -> bool) -> Vec<PathBuf> {
        let (_, arguments) = self.arguments();
        let mut files = Vec::new();
        for (arg, value) in arguments.into_iter().filter(|(arg, _)| is_wanted(arg)) {
            files.extend(texts(&value).iter().filter_map(|text| file_in(arg, text)));
        }
        files
    }

    /// The query as the `:` line and lessons take it.
    pub fn line(&self) -> String {
        self.line_naming(&Path::to_owned)
    }

    /// The same line, with each file under the name that `rename` gives it.
    pub fn line_naming(&self, rename: Rename) -> String {
        let whole = |word: String| if split(&word) == [&*word] { word } else { Term::quoted(word).to_string() };
        self.words_naming(rename).into_iter().map(whole).collect::<Vec<_>>().join(" ")
    }

    /// A shell command that gives this query's answer from these models. It fails if one is not saved.
    pub fn shell_command(&self, workspace: &Workspace) -> Result<String> {
        self.shell_command_naming(workspace, &Path::to_owned)
    }

    /// The same command, with some columns of a collection beside each row.
    #[cfg(feature = "terminal")]
    pub(crate) fn shell_command_with(&self, workspace: &Workspace, fields: &[String]) -> Result<String> {
        let command = self.shell_command(workspace)?;
        let Some(rest) = command.strip_prefix("firth").filter(|_| !fields.is_empty()) else { return Ok(command) };
        let option = for_shell(["--fields".into(), fields.join(",")].into_iter());
        // After `--`, it would be an operand.
        Ok(if rest.contains(" -- ") { format!("firth {option}{rest}") } else { format!("{command} {option}") })
    }

    /// The models that a shell must open to give the same answer. There the first is the current one.
    fn models_for_shell<'a>(&self, workspace: &'a Workspace) -> Result<Vec<&'a Entry>> {
        let current = workspace.current()?;
        let models = match self {
            Self::Context(_) | Self::Senses(_) => encoder_and_corpus(workspace)?,
            Self::Tokenise(_) => vec![find_tokenizer(workspace)?],
            Self::Embed(_) => vec![find_encoder(workspace)?.0],
            _ if self.compares_models() => return Ok(workspace.entries().iter().collect()),
            _ => vec![current],
        };
        // A series opens whole, so its first model answers, or all of them do.
        for entry in models.iter().filter(|entry| entry.series.is_some()) {
            let first = workspace.entries().iter().find(|other| other.series == entry.series);
            if !first.is_some_and(|first| first.is(entry)) || self.across_models().is_some() {
                let message = format!("{} is one of a series, which a shell opens whole", entry.name);
                return Err(Error::new(message).hint("open its own file, or save FILE.firth and open that"));
            }
        }
        Ok(models)
    }

    /// The same command, with each file under the name that `rename` gives it.
    pub fn shell_command_naming(&self, workspace: &Workspace, rename: Rename) -> Result<String> {
        let entries = self.models_for_shell(workspace)?;
        let mut reading = None;
        let mut models = Vec::new();
        for entry in entries {
            let unsaved =
                || Error::new(format!("{} is not saved, so no shell can open it", entry.name)).hint("save FILE.firth");
            let origin = entry.origin.as_ref().ok_or_else(unsaved)?;
            let origin = renamed(origin, rename);
            let own = ReadingArgs::words(&origin.options);
            if *reading.get_or_insert_with(|| own.clone()) != own {
                return Err(Error::new("these models were read with different options, which one command cannot say")
                    .hint("save each as FILE.firth"));
            }
            models.push(origin.spec.to_string());
        }
        models.dedup();
        let words = ["firth".into()]
            .into_iter()
            .chain(reading.unwrap_or_default())
            .chain(models)
            .chain(self.words_naming(rename));
        Ok(for_shell(words))
    }

    /// A model that this query made, with the shell command that makes it again. Files go by their names alone.
    pub(super) fn recorded_in(&self, mut model: Model, cx: &Context) -> Model {
        let names = SharedNames::without_folders(self.inputs());
        let mut reading = ReadOptions { encoding: cx.reading.encoding, ..ReadOptions::default() };
        if matches!(self, Self::Embed(_)) {
            reading.id.clone_from(&cx.reading.id);
            reading.text.clone_from(&cx.reading.text);
        }
        let reading = ReadingArgs::words(&reading);
        let words = ["firth".into()].into_iter().chain(reading).chain(self.words_naming(&|file| names.of(file)));
        model.provenance = model.provenance.with("command", for_shell(words));
        model
    }
}

fn for_shell(words: impl Iterator<Item = String>) -> String {
    // Quoting cannot stop a pasted control character from acting, so there are none.
    let quote = |word: String| shlex::try_quote(&crate::text::typeable(&word)).map(String::from).unwrap_or_default();
    words.map(quote).collect::<Vec<_>>().join(" ")
}

/// A model's origin, with its files under the names that `rename` gives them.
pub fn renamed(origin: &Origin, rename: Rename) -> Origin {
    let mut origin = origin.clone();
    if let Some(path) = origin.spec.path() {
        origin.spec = ModelSpec::of_path(rename(path), origin.spec.member());
    }
    origin.options.vocab = origin.options.vocab.as_deref().map(rename);
    origin.options.meta = origin.options.meta.as_deref().map(rename);
    origin
}

/// The file that one of an argument's values names, if it names one.
fn file_in(arg: &Arg, text: &str) -> Option<PathBuf> {
    if paths::takes_list(arg) && text.starts_with('@') {
        return if let Ok(List::File(file)) = text.parse() { Some(file) } else { None };
    }
    paths::takes_file(arg).then(|| text.into())
}

fn texts(value: &Json) -> Vec<String> {
    match value {
        Json::Null => Vec::new(),
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::String(text) => vec![text.clone()],
        other => vec![other.to_string().trim_end_matches(".0").into()],
    }
}

fn flag(arg: &Arg) -> String {
    arg.get_short().map_or_else(|| format!("--{}", arg.get_long().unwrap_or_default()), |letter| format!("-{letter}"))
}

fn option(arg: &Arg, text: String) -> Vec<String> {
    if arg.get_default_values() == [&*text] {
        Vec::new()
    } else if text.starts_with('-') {
        vec![format!("{}={text}", flag(arg))]
    } else {
        vec![flag(arg), text]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_quotes_and_apostrophes() {
        assert_eq!(
            split(r#" odd  don't "new york",a ##ing \d+"#),
            ["odd", "don't", r#""new york",a"#, "##ing", r"\d+"]
        );
    }

    #[test]
    fn a_query_is_written_back_as_it_was_typed() {
        for line in [
            "info",
            r#"neighbours "new york" - 0.5*city -k 3 --only a,"b c" --match=-x --weight pmi --alpha 0.75"#,
            "analogy man:king::woman:? --method mul --expect queen",
            "neighbours -k 3 -- -man + woman",
            r"search \d+ --regex",
            r#"save "my model.firth""#,
            r#"map @"my jobs.txt" -x "she - he""#,
        ] {
            assert_eq!(line.parse::<Query>().unwrap().line(), line);
        }
    }

    fn opened(spec: &str) -> Vec<Entry> {
        crate::workspace::open(spec.as_ref(), &Default::default(), &Default::default()).unwrap()
    }

    #[test]
    fn no_shell_command_answers_from_another_model_of_a_series() {
        let mut series: Workspace = opened("sample:union").into_iter().collect();
        series.switch_to(2);
        let refusal = "neighbours war".parse::<Query>().unwrap().shell_command(&series).unwrap_err();
        assert!(refusal.headline().contains("one of a series"));
    }

    #[cfg(feature = "contextual")]
    #[test]
    fn a_shell_command_names_the_encoder_and_the_corpus_that_answered() {
        use crate::model::{EncoderLink, EncoderLocation, Model};
        let corpus = opened("sample:tiny").remove(0).model;
        let mut encoder = Model::clone(&opened("sample:textbook")[0].model);
        encoder.encoder = Some(EncoderLink::new(EncoderLocation::Hub("any".into())));
        let models = [("e1", &encoder), ("c1", &*corpus), ("e2", &encoder), ("c2", &*corpus)];
        let entry = |(name, model): (&str, &Model)| Entry {
            origin: Some(Path::new(name).into()),
            ..Entry::unsaved(name, model.clone())
        };
        let mut workspace: Workspace = models.into_iter().map(entry).collect();
        workspace.switch_to(1);
        let command = "senses cat".parse::<Query>().unwrap().shell_command(&workspace).unwrap();
        assert_eq!(command, "firth e2 c1 senses cat");
    }

    #[test]
    fn a_word_stays_text_in_a_shell_command() {
        let query: Query = "odd a $(reboot);`id` it's\x1b".parse().unwrap();
        let models =
            crate::workspace::open("sample:textbook".as_ref(), &Default::default(), &Default::default()).unwrap();
        let words = shlex::split(&query.shell_command(&models.into_iter().collect()).unwrap()).unwrap();
        assert_eq!(words, ["firth", "sample:textbook", "odd", "a", "\"$(reboot);`id`\"", "it's\\x1b"]);
    }
}
