//! A lesson as Markdown with its results in place: for the teacher with the answers, or for students without.

use std::path::{Path, PathBuf};

use super::rehearsal::{Performed, Rehearsal};
use super::source::{with_aligned_tables, without_comments};
use super::{Lesson, LessonCommand};
use crate::error::Result;
use crate::job::Job;
use crate::model::Term;
use crate::plot::Viewport;
use crate::plot::cells::Drawing;
use crate::query::sharing::{self, SharedNames};
use crate::query::{Effects, Outcome, paths, unparse};
use crate::report::{Report, table};
use crate::text;
use crate::workspace::Workspace;

/// The width of a result, which fits a page.
const WIDTH: usize = 88;
/// The most rows of a list that are printed.
const MAX_ROWS: usize = 16;
/// The height of a picture.
const PICTURE_ROWS: usize = 14;

/// What a student has in place of an answer: a line for it, and one for the reason.
const ROOM_TO_WRITE: [&str; 2] = [
    "Answer: ______________________________",
    "Why: _________________________________________________________________",
];

/// Whom a handout is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    /// It has everything.
    Teacher,
    /// It leaves out each question's answer, with the commands, results and prose that follow its `ask`.
    Student,
}

/// Runs a lesson, and gives its text with each result after its commands. It is safe to print on a terminal.
/// Commands that write, download or read outside the lesson's folder run only with `allow`.
pub fn write(lesson: &Lesson, workspace: Workspace, edition: Edition, allow: bool, job: &Job) -> Result<String> {
    let commands = || lesson.steps.iter().flat_map(|step| &step.commands);
    let named: Vec<PathBuf> =
        commands().flat_map(|command| command.line.command.files()).filter(|file| has_folder(file)).collect();
    let names = SharedNames::new(named.clone(), &lesson.folder);
    let mut rehearsal = Rehearsal::new(workspace, Effects { writes: allow, network: allow, long: true }, job);
    let mut blocks = vec![format!("# {}", lesson.title)];
    for step in &lesson.steps {
        let withheld = step.exercise.as_ref().filter(|_| edition == Edition::Student);
        let printed = if withheld.is_some() { step.split_commands().0 } else { &step.commands[..] };
        if let Some(exercise) = withheld {
            blocks.push(for_print(&exercise.markdown));
            let lines: Vec<_> = printed.iter().map(|command| without_folders(command, lesson, &names)).collect();
            blocks.extend((!lines.is_empty()).then(|| fenced("firth", &lines)));
        } else {
            let mut markdown = for_print(&step.markdown[0]);
            for command in printed {
                markdown = markdown.replace(&command.text, &without_folders(command, lesson, &names));
            }
            blocks.push(markdown);
        }
        let mut solution = None;
        for (place, command) in step.commands.iter().enumerate() {
            let performed = rehearsal.perform(command, lesson)?;
            solution = rehearsal.solve(command, &performed, step, lesson)?.or(solution);
            match performed {
                _ if place >= printed.len() => {}
                Performed::Steered => {}
                Performed::Answered(outcome) => {
                    let files = named.iter().cloned().chain(sharing::files_of(rehearsal.workspace()));
                    let report = rehearsal.fields().add_to(outcome.answer.report())?;
                    blocks.push(fenced("text", &result(&outcome, report, &SharedNames::new(files, &lesson.folder))));
                }
                Performed::Skipped => blocks.push(format!(
                    "*Not run: `{}`. It writes a file, downloads or reads outside the lesson's folder, or needs a \
                     command that does; `--allow` runs it.*",
                    without_folders(command, lesson, &names)
                )),
            }
        }
        if withheld.is_some() {
            blocks.extend(ROOM_TO_WRITE.map(String::from));
        } else {
            blocks.extend(solution.map(|solution| format!("**Answer:** {}", code(&names.in_text(&solution.shown)))));
            blocks.push(for_print(&step.markdown[1]));
        }
    }
    if edition == Edition::Student && lesson.steps.iter().all(|step| step.exercise.is_none()) {
        job.note("this lesson has no `ask`, so nothing is left out for students");
    }
    if let Some(file) = commands().flat_map(|command| &command.outside).next().filter(|_| !allow) {
        job.note(format!("did not open {}, which is outside the lesson's folder; --allow opens it", file.display()));
    }
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n").lines().map(|line| format!("{}\n", text::escape(&line.replace('\t', "    ")))).collect())
}

fn for_print(markdown: &str) -> String {
    with_aligned_tables(&without_comments(markdown))
}

fn has_folder(file: &Path) -> bool {
    file.components().count() > 1
}

/// A command as it is written, but for the folders of files that are named from outside the lesson's own.
fn without_folders(command: &LessonCommand, lesson: &Lesson, names: &SharedNames) -> String {
    let files = command.line.command.files();
    let mut line = command.text.clone();
    for word in unparse::split(&command.text) {
        let value = word.split_once('=').filter(|_| word.starts_with('-')).map_or(&*word, |(_, value)| value);
        let typed = value.strip_prefix('@').unwrap_or(value);
        let path = paths::expand(typed);
        let file = files.iter().find(|&file| *file == path || *file == lesson.folder.join(&path));
        if let Some(name) = file.map(|file| names.of(file)).filter(|name| *name != path) {
            let name = name.display().to_string();
            let name = if name.contains([' ', '"']) { Term::quoted(name).to_string() } else { name };
            line = line.replace(&word, &word.replace(typed, &name));
        }
    }
    line
}

/// A report's first rows and its summary, with no private folder in them.
fn shareable<'a>(report: Report<'a>, names: &'a SharedNames) -> Report<'a> {
    let report = report.first(MAX_ROWS);
    if report.has_layout() {
        return report;
    }
    let summary: Vec<_> = report.summary().iter().map(|(name, value)| (*name, names.in_value(value.clone()))).collect();
    let columns = report.columns().to_vec();
    let rows = report.len();
    let row = move |place| report.row(place).into_iter().map(|value| names.in_value(value)).collect();
    Report::numbered(columns, rows, row).with_all(summary)
}

fn result(Outcome { answer, notes, .. }: &Outcome, report: Report, names: &SharedNames) -> Vec<String> {
    let all = report.len();
    let has_layout = report.has_layout();
    let report = shareable(report, names);
    let mut lines: Vec<String> = table::lines(&report, WIDTH).map(|line| names.in_text(&line)).collect();
    if !has_layout {
        lines.extend((all > MAX_ROWS).then(|| format!("… and {}", text::plural(all - MAX_ROWS, "more row"))));
        if let Some(plot) = answer.plot() {
            lines.push(String::new());
            lines.extend(Drawing::new(&plot, Viewport::around(&plot), WIDTH * 3 / 4, PICTURE_ROWS).lines());
        }
    }
    let notes =
        notes.iter().map(|note| format!("note: {}", text::truncate(&text::escape(&names.in_text(note)), 2 * WIDTH)));
    lines.extend(notes.flat_map(|note| textwrap::wrap(&note, WIDTH).into_iter().map(String::from).collect::<Vec<_>>()));
    lines
}

/// A code block whose fence is longer than any run of backticks in it.
pub(super) fn fence(lines: &[String]) -> String {
    let longest = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    "`".repeat((longest + 1).max(3))
}

fn fenced(language: &str, lines: &[String]) -> String {
    format!("{0}{language}\n{1}\n{0}", fence(lines), lines.join("\n"))
}

/// A model's word as code, so that no reader of Markdown takes it for markup.
fn code(word: &str) -> String {
    if word.contains('`') { format!("{0} {word} {0}", fence(&[word.into()])) } else { format!("`{word}`") }
}
