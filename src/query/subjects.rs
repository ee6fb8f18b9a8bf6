//! The commands by subject, in the order in which `--help`, the manual page and the explorer list them.

use clap::Command;

/// Each subject with its commands. Some are only the shell's, and some only the explorer's.
const SUBJECTS: &[(&str, &[&str])] = &[
    ("Start here", &["open", "neighbours", "analogy", "search", "map", "info", "train", "lesson"]),
    ("Words", &["similarity", "odd", "vector", "lists", "focus", "mark", "select"]),
    ("Collections", &["find", "columns", "where", "fields"]),
    ("Structure and quality", &["clusters", "duplicates", "outliers", "evaluate"]),
    ("Counts and the text", &["table", "collocations", "concordance", "keyness", "frequency"]),
    (
        "Comparing models",
        &["compare", "changes", "path", "periods", "align", "similarity-trend", "bias-trend", "weat-trend"],
    ),
    ("Bias", &["bias", "weat", "directions", "indirect", "norm-distance", "amplification", "debias"]),
    ("Encoders", &["embed", "tokenise", "context", "senses"]),
    ("Making and saving", &["count", "attach", "centre", "save", "export"]),
    ("Teaching", &["window", "gap", "svd", "step", "noise", "glove-weights", "ngrams", "record"]),
    ("The program", &["theme", "close", "quit", "completions", "man"]),
];

/// Each subject's title, with those of its commands that a grammar has. The first has what most people need.
pub fn of(grammar: &Command) -> impl Iterator<Item = (&'static str, Vec<&Command>)> {
    SUBJECTS
        .iter()
        .map(|(title, names)| (*title, names.iter().filter_map(|name| grammar.find_subcommand(name)).collect()))
}

/// What a command is for, in a line.
pub fn purpose(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// The name of every command that has a subject.
#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    SUBJECTS.iter().flat_map(|(_, names)| names.iter().copied())
}
