//! Lessons: Markdown whose fenced `firth` blocks are commands, played a step at a time.

mod built_in;
pub mod exercise;
pub mod formula;
pub mod handout;
pub mod journal;
mod markdown;
mod outside;
pub mod prose;
mod rehearsal;
mod source;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use built_in::{catalogue, names};
use exercise::Exercise;
use prose::Block;
pub use rehearsal::rehearse;

use crate::error::{At, Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::query::line::{Command, CommandLine};
use crate::text;

/// The most text that a lesson may have.
pub const MAX_BYTES: u64 = 1 << 20;

/// A title and at least one step.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The built-in lesson's name or the file, for messages.
    pub name: String,
    /// Its first heading. Like all of its text, this is untrusted.
    pub title: String,
    /// Its steps.
    pub steps: Vec<Step>,
    /// The folder that it is in.
    pub folder: PathBuf,
}

/// Some prose, and the commands that put its subject on screen.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Its first line in the file, from 1.
    pub line: u64,
    /// The heading that it is under, if any.
    pub heading: String,
    /// What it says, or asks.
    pub prose: Vec<Block>,
    /// Its commands. With none, the screen stays as it is.
    pub commands: Vec<LessonCommand>,
    /// Its question, if it has an `ask`.
    pub exercise: Option<Exercise>,
    /// Whether it is a heading or formulas alone, which take the place of the pane.
    pub is_slide: bool,
    /// Its Markdown, up to the end of its commands, and after them.
    markdown: [String; 2],
}

impl Step {
    /// The commands that run at once, and those that wait until its question is answered.
    pub fn split_commands(&self) -> (&[LessonCommand], &[LessonCommand]) {
        self.commands.split_at(self.exercise.as_ref().map_or(self.commands.len(), |exercise| exercise.commands_before))
    }

    /// The command whose answer settles its question.
    pub fn answering_command(&self) -> Option<&LessonCommand> {
        self.split_commands().1.iter().rfind(|command| command.is_query())
    }
}

/// A command in a lesson.
#[derive(Clone, Debug)]
pub struct LessonCommand {
    /// Its line in the file, from 1.
    pub number: u64,
    /// As it is written.
    pub text: String,
    /// As it is understood.
    pub line: CommandLine,
    /// The files that it would open outside the lesson's folder.
    pub outside: Vec<PathBuf>,
}

impl LessonCommand {
    /// Whether it gives an answer, and does not only steer.
    pub fn is_query(&self) -> bool {
        matches!(self.line.command, Command::Query(_))
    }
}

impl Lesson {
    /// Reads a built-in lesson by its name, or else a file.
    pub fn open(name: &Path, job: &Job) -> Result<Self> {
        if let Some((name, markdown)) = built_in::ALL.iter().find(|(known, _)| name == Path::new(known)) {
            return Self::parse(markdown, name, Path::new(""));
        }
        if !name.exists() && name.extension().is_none() {
            let names: Vec<_> = names().collect();
            let error = Error::new(format!("there is no lesson `{}`", name.display()));
            return Err(error.hint(format!("there are {}; or name a Markdown file", names.join(", "))));
        }
        let source = Source::named(name, job)?;
        let mut bytes = Vec::new();
        source.open_text(None, job)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).at(&source)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::new(format!("a lesson is at most {}", text::size(MAX_BYTES))).at(source));
        }
        let markdown = String::from_utf8(bytes)
            .map_err(|_| Error::new("this is not UTF-8 text").at(&source).hint("save it as UTF-8"))?;
        Self::parse(&markdown, &source.to_string(), name.parent().unwrap_or(name))
    }

    /// Reads Markdown. A file that a command names is looked for in `folder` first.
    pub fn parse(markdown: &str, name: &str, folder: &Path) -> Result<Self> {
        markdown::parse(&markdown.replace("\r\n", "\n").replace('\r', "\n"), name, folder)
    }

    /// The place from 0 of a step that is numbered from 1.
    pub fn place_of(&self, number: usize) -> Result<usize> {
        number.checked_sub(1).filter(|&place| place < self.steps.len()).ok_or_else(|| {
            Error::new(format!("there is no step {number}")).hint(format!(
                "{} has {}",
                self.name,
                text::plural(self.steps.len(), "step")
            ))
        })
    }
}

/// One error for all of a lesson's mistakes, each of which has its line.
fn all_of(mistakes: &[Error]) -> Result<()> {
    let Some((first, others)) = mistakes.split_first() else { return Ok(()) };
    let lines: Vec<_> = first.advice().chain(others.iter().take(20).map(Error::headline)).collect();
    Err(Error::new(first.headline()).hint(lines.join("\n")))
}
