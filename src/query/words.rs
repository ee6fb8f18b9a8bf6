//! Commands as words: splitting a typed line, and writing a query back so that it can be run again.

use std::sync::LazyLock;

use clap::{Arg, Subcommand};
use serde::Serializer;
use serde_json::Value as Json;

use super::Query;
use super::args::Reading;
use crate::error::{Error, Result};
use crate::model::Term;
use crate::workspace::Workspace;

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
        static GRAMMAR: LazyLock<clap::Command> =
            LazyLock::new(|| Query::augment_subcommands(clap::Command::new("firth")));
        let Ok(Json::Object(variant)) = serde_json::to_value(self) else { return Vec::new() };
        let Some((name, fields)) = variant.into_iter().next() else { return Vec::new() };
        let (mut operands, mut options) = (Vec::new(), Vec::new());
        for arg in GRAMMAR.find_subcommand(&name).into_iter().flat_map(clap::Command::get_arguments) {
            match &fields[arg.get_id().as_str()] {
                Json::Bool(set) => options.extend(set.then(|| flag(arg))),
                value if arg.is_positional() => operands.extend(texts(value)),
                value => options.extend(texts(value).into_iter().flat_map(|text| option(arg, text))),
            }
        }
        if operands.iter().any(|operand| operand.len() > 1 && operand.starts_with('-')) {
            [vec![name], options, vec!["--".into()], operands].concat()
        } else {
            [vec![name], operands, options].concat()
        }
    }

    /// The query as the `:` line and lessons take it.
    pub fn line(&self) -> String {
        let whole = |word: String| if split(&word) == [&*word] { word } else { Term::quoted(word).to_string() };
        self.words().into_iter().map(whole).collect::<Vec<_>>().join(" ")
    }

    /// A shell command that gives this query's answer from these models. It fails if one is not saved.
    pub fn shell_command(&self, workspace: &Workspace) -> Result<String> {
        let entries =
            if self.compares_models() { workspace.entries() } else { std::slice::from_ref(workspace.current()?) };
        let (mut reading, mut models) = (None, Vec::new());
        for entry in entries {
            let unsaved =
                || Error::new(format!("{} is not saved, so no shell can open it", entry.name)).hint("save FILE.firth");
            let origin = entry.origin.as_ref().ok_or_else(unsaved)?;
            let own = Reading::words(&origin.options);
            if *reading.get_or_insert_with(|| own.clone()) != own {
                return Err(Error::new("these models were read with different options, which one command cannot say")
                    .hint("save each as FILE.firth"));
            }
            models.push(origin.spec.display().to_string());
        }
        models.dedup();
        let words = ["firth".into()].into_iter().chain(reading.unwrap_or_default()).chain(models).chain(self.words());
        // Quoting cannot stop a pasted control character from acting, so there are none.
        let quote =
            |word: String| shlex::try_quote(&crate::text::typeable(&word)).map(String::from).unwrap_or_default();
        Ok(words.map(quote).collect::<Vec<_>>().join(" "))
    }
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

    #[test]
    fn a_word_stays_text_in_a_shell_command() {
        let query: Query = "odd a $(reboot);`id` it's\x1b".parse().unwrap();
        let models =
            crate::workspace::open("sample:textbook".as_ref(), &Default::default(), &Default::default()).unwrap();
        let words = shlex::split(&query.shell_command(&models.into_iter().collect()).unwrap()).unwrap();
        assert_eq!(words, ["firth", "sample:textbook", "odd", "a", "\"$(reboot);`id`\"", "it's\\x1b"]);
    }
}
