//! A lesson as Markdown with its results in place.

use super::Lesson;
use super::rehearsal::{Performed, Stage};
use crate::error::Result;
use crate::job::Job;
use crate::plot::Viewport;
use crate::plot::cells::Drawing;
use crate::query::{Effects, Outcome};
use crate::report::table;
use crate::text;
use crate::workspace::Workspace;

/// The width of a result, which fits a page.
const WIDTH: usize = 88;
/// The most rows of a list that are printed.
const MAX_ROWS: usize = 16;
/// The height of a picture.
const PICTURE_ROWS: usize = 14;

/// Runs a lesson, and gives its text with each answer after its commands. It is safe to print on a terminal.
/// Commands that write or download run only with `allow`.
pub fn write(lesson: &Lesson, workspace: Workspace, allow: bool, job: &Job) -> Result<String> {
    let mut stage = Stage::new(workspace, Effects { writes: allow, network: allow, long: true }, job);
    let mut blocks = vec![format!("# {}", lesson.title)];
    for step in &lesson.steps {
        blocks.push(without_comments(&step.markdown[0]));
        for cue in &step.commands {
            match stage.perform(cue, lesson)? {
                Performed::Steered => {}
                Performed::Answered(outcome) => blocks.push(fenced(&result(&outcome))),
                Performed::Skipped => blocks.push(format!(
                    "*Not run: `{}`. It writes a file or downloads, or needs a command that does; `--allow` runs it.*",
                    cue.text
                )),
            }
        }
        blocks.push(without_comments(&step.markdown[1]));
    }
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n").lines().map(|line| format!("{}\n", text::escape(&line.replace('\t', "    ")))).collect())
}

/// Markdown less its comments, which are for the teacher alone.
fn without_comments(markdown: &str) -> String {
    let mut pieces = markdown.split("<!--");
    let before = pieces.next().unwrap_or_default();
    let after = pieces.map(|piece| piece.split_once("-->").map_or("", |(_, rest)| rest));
    [before].into_iter().chain(after).collect::<String>().trim().into()
}

fn result(Outcome { answer, notes, .. }: &Outcome) -> Vec<String> {
    let report = answer.report();
    let (all, has_layout) = (report.len(), report.has_layout());
    let report = report.first(MAX_ROWS);
    let mut lines: Vec<String> = table::lines(&report, WIDTH).collect();
    if !has_layout {
        lines.extend((all > MAX_ROWS).then(|| format!("… and {}", text::plural(all - MAX_ROWS, "more row"))));
        if let Some(plot) = answer.plot() {
            lines.push(String::new());
            lines.extend(Drawing::new(&plot, Viewport::around(&plot), WIDTH * 3 / 4, PICTURE_ROWS).lines());
        }
    }
    let notes = notes.iter().map(|note| format!("note: {}", text::truncate(&text::escape(note), 2 * WIDTH)));
    lines.extend(notes.flat_map(|note| textwrap::wrap(&note, WIDTH).into_iter().map(String::from).collect::<Vec<_>>()));
    lines
}

/// A code block whose fence is longer than any run of backticks in it.
pub(super) fn fence(lines: &[String]) -> String {
    let longest = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    "`".repeat((longest + 1).max(3))
}

fn fenced(lines: &[String]) -> String {
    format!("{0}text\n{1}\n{0}", fence(lines), lines.join("\n"))
}
