//! Answering one command again for each checkpoint of a run.

use super::answer;
use super::arguments::Arguments;
use super::console::{self, Console};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::ReadOptions;
use crate::job::Job;
use crate::query::{Context, Frontend, Query};
use crate::workspace::{Checkpoints, Entry, Follower, Said, Workspace};

/// Takes the last of the models, to be followed.
pub fn follower(arguments: &mut Arguments, options: &ReadOptions) -> Result<Follower> {
    let run = arguments.models.pop();
    let run = run
        .ok_or_else(|| Error::new("there is nothing to follow").hint("name a file or a folder: firth run/ --follow"))?;
    Follower::new(&run, options)
}

/// Prints an answer for each checkpoint, until the pipe is closed or a check fails. Gives the exit status.
pub fn print(mut arguments: Arguments, query: &Query, console: &Console) -> Result<u8> {
    if query.effects().writes || arguments.export.is_some() || answer::reads_lines(query) {
        return Err(Error::new("--follow asks one question again and again, so it writes no file and reads no lines")
            .hint("to keep the answers, redirect the output"));
    }
    let options = arguments.reading.options();
    let mut follower = follower(&mut arguments, &options)?;
    let context = |workspace| {
        let mut cx = Context::new(workspace, console.job());
        cx.frontend = Frontend::Shell;
        cx.reading = options.clone();
        cx
    };
    let start = context(Workspace::default());
    query.check(&start)?;
    let others: Vec<_> =
        arguments.models.iter().map(|model| model.open(&options, &start.job)).collect::<Result<_>>()?;
    let mut workspace: Workspace = others.into_iter().flatten().collect();
    if !workspace.entries().is_empty() && !query.compares_models() {
        start.job.note("this command takes one model, so only the followed one answers");
    }
    start.job.note(format!("following {}; Ctrl-C ends", follower.path().display()));
    console.note(&start.job.take_notes());

    let (mut printer, _) = answer::printer(&arguments);
    let mut checkpoints = Checkpoints::default();
    let (mut on_reading, mut on_answer) = (Said::default(), Said::default());
    loop {
        let arrival = follower.wait(&Job::default())?;
        for error in arrival.failures {
            // No later checkpoint will make the choice.
            if matches!(error.kind(), ErrorKind::Choice(_)) {
                return Err(error);
            }
            console.fail(&error);
        }
        if arrival.entries.is_empty() {
            continue;
        }
        options.check_used()?;
        console.note(&on_reading.news(&arrival.notes, ""));
        for entry in arrival.entries {
            checkpoints.add(&entry, &mut workspace);
            let Some(models) = models_for(query, &entry, &workspace) else {
                console.note(&[format!("{} is open; waiting for another to compare it with", entry.name)]);
                continue;
            };
            let outcome = match query.run(&context(models)) {
                Ok(outcome) => outcome,
                Err(error) => {
                    console.fail(&error.within(&entry.name));
                    continue;
                }
            };
            console.clear();
            console.note(&on_answer.news(&outcome.notes, &entry.name));
            let report = outcome.answer.report().with_records(&arguments.fields)?;
            let report = report.with_headline("checkpoint", entry.name.as_str());
            let status = answer::status_of(&outcome);
            if !console::is_open(printer.print(&report, &outcome.notes))? || status != 0 {
                return Ok(status);
            }
        }
    }
}

/// The models that answer for a new checkpoint, or `None` if there are too few yet.
fn models_for(query: &Query, newest: &Entry, workspace: &Workspace) -> Option<Workspace> {
    // These take several models where they are given, but need only one.
    let needs_only_one = matches!(query, Query::Evaluate(_) | Query::Context(_) | Query::Senses(_));
    if needs_only_one || !query.compares_models() {
        return Some([newest.clone()].into_iter().collect());
    }
    (workspace.entries().len() > 1).then(|| workspace.clone())
}
