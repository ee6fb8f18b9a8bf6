//! Every numeric option of every command, at its extremes.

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
        "find" | "embed" | "indirect" => &["cat"],
        "similarity" | "similarity-trend" => &["cat dog"],
        "analogy" => &["man:king::woman:?"],
        "odd" => &["cat dog tea"],
        "gap" => &["the _ drinks milk"],
        "weat" | "weat-trend" => &["cat,dog tea,milk king,man queen,woman"],
        "changes" => &["--method neighbours"],
        "map" => &["--near cat", "--near cat --method tsne"],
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
