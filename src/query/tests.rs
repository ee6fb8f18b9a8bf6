//! What must hold for every option of every command.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use clap::{Arg, Command, Subcommand};

use super::{Context, Query};
use crate::job::Job;
use crate::workspace::{self, Workspace};

const EXTREMES: [&str; 6] = ["0", "-1", "4294967295", "18446744073709551615", "1e308", "NaN"];

/// The arguments to try a command with: what it cannot do without, and the methods that have options of their own.
fn settings(command: &str) -> &'static [&'static str] {
    match command {
        "neighbours" | "compare" | "path" | "concordance" | "vector" | "ngrams" | "context" | "senses" => &["cat"],
        "find" | "embed" | "tokenise" | "indirect" | "collocations" | "frequency" => &["cat"],
        "similarity" | "similarity-trend" => &["cat dog"],
        "analogy" => &["man:king::woman:?"],
        "odd" => &["cat dog tea"],
        "gap" => &["the _ drinks milk"],
        "weat" | "weat-trend" => &["cat,dog tea,milk king,man queen,woman"],
        "changes" => &["--method neighbours"],
        "map" => &["--near cat", "--near cat --method tsne", "--near cat --method umap", "--all"],
        "count" | "attach" | "periods" => &["sample:tiny"],
        "train" => &["sample:tiny", "sample:tiny --method glove", "sample:tiny --method svd"],
        _ => &[""],
    }
}

fn is_numeric(arg: &Arg) -> bool {
    let numbers = [TypeId::of::<usize>(), TypeId::of::<u64>(), TypeId::of::<u32>(), TypeId::of::<f64>()];
    numbers.iter().any(|number| arg.get_value_parser().type_id() == *number)
}

/// A job that is cancelled when it first reports progress, since a huge number of epochs is no mistake.
fn brief_job() -> Job {
    let handle = Arc::new(OnceLock::<Job>::new());
    let observer = handle.clone();
    handle.get_or_init(|| Job::observed(move |_| observer.wait().cancel())).clone()
}

#[test]
fn no_number_makes_a_command_panic() {
    let open = || workspace::open("sample:tiny".as_ref(), &Default::default(), &Job::default()).unwrap();
    let models: Workspace = [open(), open()].into_iter().flatten().collect();
    let mut lines = Vec::new();
    for command in Query::augment_subcommands(Command::new("firth")).get_subcommands() {
        for arg in command.get_arguments().filter(|arg| is_numeric(arg)) {
            let flag =
                arg.get_long().map(|long| format!("--{long}")).or(arg.get_short().map(|short| format!("-{short}")));
            let name = command.get_name();
            let flag = flag.unwrap();
            for setting in settings(name) {
                lines.extend(EXTREMES.map(|number| format!("{name} {setting} {flag}={number}")));
            }
        }
    }
    let mut answered = 0;
    lines.retain(|line| {
        let run = || {
            let outcome = line.parse::<Query>().and_then(|query| query.run(&Context::new(models.clone(), brief_job())));
            answered += usize::from(outcome.is_ok_and(|outcome| !outcome.answer.report().summary().is_empty()));
        };
        catch_unwind(AssertUnwindSafe(run)).is_err()
    });
    assert!(lines.is_empty(), "these panic:\n{}", lines.join("\n"));
    assert!(answered > 30, "only {answered} lines got as far as an answer");
}

/// Values to try for an argument, none of them its default.
fn values_for(arg: &Arg) -> Vec<String> {
    let named = arg.get_possible_values().into_iter().map(|value| value.get_name().to_owned());
    let others =
        ["3", "7", "0.25", "cat", "cat:dog", "cat,dog=3", "cat:dog=3", "glove", "1900-1950", "gbk"].map(String::from);
    named.chain(others).filter(|value| arg.get_default_values() != [&**value]).collect()
}

/// The ways to give an argument on a line.
fn spellings(arg: &Arg) -> Vec<String> {
    let flag = arg.get_long().map(|long| format!("--{long}")).or(arg.get_short().map(|short| format!("-{short}")));
    let count = arg.get_num_args().map_or(1, |range| range.min_values().max(1));
    match flag {
        Some(flag) if !arg.get_action().takes_values() => vec![flag],
        Some(flag) => values_for(arg).iter().map(|value| format!("{flag}={value}")).collect(),
        None => values_for(arg).iter().map(|value| vec![&**value; count].join(" ")).collect(),
    }
}

/// A query that has an argument, with whatever else the command needs to take it.
fn query_with(command: &Command, arg: &Arg) -> Option<Query> {
    let operands: Vec<String> = command.get_positionals().map(|operand| spellings(operand).remove(0)).collect();
    let place = command.get_positionals().position(|operand| operand == arg);
    let companions = command.get_arguments().filter(|other| !other.is_positional()).flat_map(spellings);
    for companion in [String::new()].into_iter().chain(companions) {
        for count in place.map_or(0, |place| place + 1)..=operands.len() {
            for spelling in spellings(arg) {
                let mut words = operands[..count].to_vec();
                match place {
                    Some(place) => words[place] = spelling,
                    None => words.push(spelling),
                }
                if let Ok(query) = format!("{} {} {companion}", command.get_name(), words.join(" ")).parse() {
                    return Some(query);
                }
            }
        }
    }
    None
}

#[test]
fn every_argument_of_every_command_survives_being_written_back() {
    for command in Query::augment_subcommands(Command::new("firth")).get_subcommands() {
        for arg in command.get_arguments() {
            let name = format!("{} of {}", arg.get_id(), command.get_name());
            let query = query_with(command, arg).unwrap_or_else(|| panic!("no line sets {name}"));
            assert_eq!(query.line().parse::<Query>().ok(), Some(query), "{name}");
        }
    }
}
