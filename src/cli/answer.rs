//! Answering one command from the shell, or one for each line of standard input.

use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};

use super::arguments::Arguments;
use super::console::{self, Console};
use super::options;
use crate::error::{At, Error, Result};
use crate::formats::ReadOptions;
use crate::job::Job;
use crate::query::export::ExportFile;
use crate::query::models::info::InfoAnswer;
use crate::query::{Context, Frontend, Outcome, Query};
use crate::report::{OutputFormat, Printer, Report};
use crate::workspace::{ModelSpec, Workspace, samples};
use crate::{buffer, input, text};

/// The longest line that is read as an expression.
const MAX_LINE: u64 = 1 << 20;

/// Opens the models, runs the query and prints its answer. Gives the exit status.
pub fn print(arguments: &Arguments, query: &Query, console: &Console) -> Result<u8> {
    let mut cx = Context::new(Workspace::default(), console.job());
    cx.force = arguments.force;
    cx.title.clone_from(&arguments.title);
    cx.reading = arguments.reading.options();
    if query.effects().writes {
        console::cancel_on_signal(&cx.job)?;
    }
    cx.frontend = if arguments.models.is_empty() { Frontend::ShellOnSample } else { Frontend::Shell };
    cx.name_inputs(arguments.models.iter().map(ModelSpec::place).chain(cx.reading.files()));
    query.check(&cx)?;
    let reads_lines = reads_lines(query);
    if reads_lines && arguments.models.contains(&ModelSpec::Stdin) {
        return Err(Error::new("standard input can be read only once").hint("give the model as a file"));
    }
    let export_file = |cx: &Context| arguments.export.as_deref().map(|file| ExportFile::new(file, cx)).transpose();
    if export_file(&cx)?.is_some() && reads_lines {
        return Err(Error::new("--export takes one answer").hint("for many, use --format and redirect the output"));
    }
    if reads_lines || options::reads_text(query) {
        // This marks --encoding as used: the command reads text with it, even if no model does.
        cx.reading.encoding();
    }
    if matches!(query, Query::Embed(_)) {
        // These name the columns of its table.
        cx.reading.id();
        cx.reading.text();
    }
    cx.workspace = open_with(arguments, &cx.reading, &cx.job)?;
    // Again, now that the models' own files and texts are known.
    let export = export_file(&cx)?;
    if !arguments.models.is_empty() && !options::reads_a_model(query) {
        cx.job.note("this command reads no model, so the one before it plays no part");
    }
    let query = &query.across_models().filter(|_| cx.workspace.entries().len() > 1).unwrap_or_else(|| query.clone());
    let (mut printer, format) = printer(arguments);
    if reads_lines {
        return print_each_line(query, &cx, &arguments.fields, &mut printer, format, console);
    }
    if matches!(query, Query::Info(_)) && cx.workspace.entries().len() > 1 {
        if export.is_some() {
            return Err(Error::new("--export takes one answer, and `info` gives one for each model")
                .hint("use --format and redirect the output"));
        }
        return print_each_model(query, &cx, &mut printer, console);
    }
    let outcome = query.run(&cx).inspect_err(|_| console.note(&cx.job.take_notes()))?;
    console.clear();
    console.note(&outcome.notes);
    if let Some(file) = export {
        let file = file.with_fields(&arguments.fields);
        return file.write(query, &*outcome.answer, &outcome.notes, None, &cx.workspace).map(|()| status_of(&outcome));
    }
    // Rows are read from the model only as they are printed.
    let print =
        || console::is_open(printer.print(&outcome.answer.report().with_records(&arguments.fields)?, &outcome.notes));
    buffer::checked(print, || cx.check_models()).map(|_| status_of(&outcome))
}

/// The exit status for an answer: 1 if a check of `info --fail-on` found something.
pub fn status_of(outcome: &Outcome) -> u8 {
    outcome.answer.downcast::<InfoAnswer>().is_some_and(|description| !description.failed.is_empty()).into()
}

/// The models that the command line names, or else the main sample.
pub fn open_models(arguments: &Arguments, job: &Job) -> Result<Workspace> {
    open_with(arguments, &arguments.reading.options(), job)
}

/// The same with options that the command may have taken already.
fn open_with(arguments: &Arguments, options: &ReadOptions, job: &Job) -> Result<Workspace> {
    let sample = [ModelSpec::from(samples::ALL[0].spec())];
    let models = if arguments.models.is_empty() { &sample } else { &arguments.models[..] };
    let opened: Vec<_> = models.iter().map(|model| model.open(options, job)).collect::<Result<_>>()?;
    options.check_used()?;
    Ok(opened.into_iter().flatten().collect())
}

/// A printer to standard output, and its format.
pub fn printer(arguments: &Arguments) -> (Printer<impl Write + use<>>, OutputFormat) {
    let on_terminal = io::stdout().is_terminal();
    let format = arguments.format.unwrap_or(if on_terminal { OutputFormat::Table } else { OutputFormat::Tsv });
    let width = on_terminal.then(crossterm::terminal::size).and_then(Result::ok).filter(|size| size.0 > 0);
    let printer = Printer::new(BufWriter::new(io::stdout().lock()), format, width.map_or(80, |size| size.0.into()));
    (printer.titled(arguments.title.clone()), format)
}

/// Answers for each model in turn, so that a check of many checkpoints passes over none.
fn print_each_model(query: &Query, cx: &Context, printer: &mut Printer<impl Write>, console: &Console) -> Result<u8> {
    let mut status = 0;
    for entry in cx.workspace.entries() {
        let outcome = query.run(&Context::new([entry.clone()].into_iter().collect(), cx.job.clone())).at(&entry.name)?;
        console.clear();
        console.note(&outcome.notes);
        status = status.max(status_of(&outcome));
        // The checks go on after the pipe is closed, since the exit status speaks for all of them.
        console::is_open(printer.print(&outcome.answer.report().headlining("model"), &outcome.notes))?;
    }
    Ok(status)
}

/// Answers each line as it arrives. A line that fails does not stop the rest; the worst decides the exit status.
fn print_each_line(
    query: &Query,
    cx: &Context,
    fields: &[String],
    printer: &mut Printer<impl Write>,
    format: OutputFormat,
    console: &Console,
) -> Result<u8> {
    console.clear();
    let mut lines = input::decode(Box::new(io::BufReader::new(io::stdin())), cx.reading.encoding);
    let mut query = query.clone();
    let mut status = 0;
    let asked = if matches!(query, Query::Find(_)) { "text" } else { "expression" };
    let mut said = hashbrown::HashSet::new();
    for number in 1.. {
        let mut line = Vec::new();
        match lines.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).at("standard input")? as u64 {
            0 => break,
            MAX_LINE => {
                return Err(Error::new("the line is too long for an expression").at_line("standard input", number));
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => {}
        }
        let line = text::from_bytes(line.trim_ascii()).into_owned();
        ask(&mut query, &line);
        let written = match query.run(cx) {
            Ok(outcome) => {
                let fresh = outcome.notes.iter().filter(|&note| said.insert(note.clone()));
                console.note(&fresh.cloned().collect::<Vec<_>>());
                printer.print(&outcome.answer.report().headlining(asked).with_records(fields)?, &outcome.notes)
            }
            Err(error) => {
                status = status.max(console.fail(&error.clone().within(format_args!("standard input:{number}"))));
                // A program that waits for one line of JSON for each of its own still gets one.
                let report = Report::default().with(asked, line).with("error", error.headline());
                if format == OutputFormat::Json { printer.print(&report, &cx.job.take_notes()) } else { Ok(()) }
            }
        };
        if !console::is_open(written)? {
            break;
        }
    }
    Ok(status)
}

/// Whether a query has a lone `-` in place of what it asks about.
pub fn reads_lines(query: &Query) -> bool {
    match query {
        Query::Neighbours(query) => query.expression == ["-"],
        Query::Analogy(query) => query.expression == ["-"],
        Query::Find(query) => query.text == ["-"] || query.vector.as_deref() == Some("-"),
        _ => false,
    }
}

/// Makes such a query ask about a line.
fn ask(query: &mut Query, line: &str) {
    match query {
        Query::Neighbours(query) => query.expression = vec![line.into()],
        Query::Analogy(query) => query.expression = vec![line.into()],
        Query::Find(query) if query.vector.is_some() => query.vector = Some(line.into()),
        Query::Find(query) => query.text = vec![line.into()],
        _ => {}
    }
}
