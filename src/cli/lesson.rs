//! `firth lesson` outside the explorer: the list, the handout, and the check before a class.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::answer;
use super::arguments::Arguments;
use super::console::{self, Console};
use crate::error::{Error, Result};
use crate::lesson::handout::{self, Edition};
use crate::lesson::{self, Lesson};
use crate::query::Answer;
use crate::{text, tui};

/// What to do with which lesson.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  firth lesson
  firth lesson tour
  firth lesson cosine --step 4
  firth lesson cosine --print --student > worksheet.md
  firth lesson my-class.md --check")]
pub struct LessonOptions {
    /// A built-in lesson, or a Markdown file
    #[arg(value_name = "NAME|FILE")]
    pub name: Option<PathBuf>,
    /// Start at this step, with what the earlier ones set up
    #[arg(long, value_name = "N", requires = "name", conflicts_with = "unseen")]
    pub step: Option<usize>,
    /// Print a handout in Markdown, with the results and answers in place
    #[arg(long, requires = "name", group = "unseen")]
    pub print: bool,
    /// Leave the answers out of the handout, with room to write
    #[arg(long, requires = "print", conflicts_with_all = ["check", "step"])]
    pub student: bool,
    /// Test that every command works, every bold figure is on screen and every question has its answer
    #[arg(long, requires = "name", group = "unseen")]
    pub check: bool,
    /// With --print or --check, also run the commands that write, download, or open a file outside the lesson's folder
    #[arg(long, requires = "unseen", conflicts_with = "step")]
    pub allow: bool,
}

/// Prints the names and titles of the built-in lessons.
pub fn list(arguments: &Arguments) -> Result<u8> {
    console::is_open(answer::printer(arguments).0.print(&lesson::catalogue()?.report(), &[])).map(|_| 0)
}

/// Prints a lesson with its results in place.
pub fn print(arguments: &Arguments, name: &Path, options: &LessonOptions, console: &Console) -> Result<u8> {
    let job = console.job();
    let lesson = Lesson::open(name, &job)?;
    let models = answer::open_models(arguments, &job)?;
    let edition = if options.student { Edition::Student } else { Edition::Teacher };
    // A handout stops at its first mistake, and a rehearsal finds the others.
    let handout = handout::write(&lesson, models.clone(), edition, options.allow, &job)
        .map_err(|first| lesson::rehearse(&lesson, models, &job).err().unwrap_or(first))?;
    console.clear();
    console.note(&job.take_notes());
    console::to_stdout(|out| out.write_all(handout.as_bytes()))
}

/// Plays a lesson with no terminal, and prints what does not match its screens. The status is 1 if anything does not.
pub fn check(arguments: Arguments, name: &Path, allow: bool, console: &Console) -> Result<u8> {
    let job = console.job();
    let lesson = Lesson::open(name, &job)?;
    // The explorer would tell of a model that cannot be opened only by lacking it.
    answer::open_models(&arguments, &job)?;
    console.clear();
    let launch = tui::Launch { reading: arguments.reading.options(), models: arguments.models, ..Default::default() };
    let checked = tui::check_lesson(launch, name, allow)?;
    console.note(&checked.remarks);
    let verdict = match checked.faults.len() {
        0 => "no faults".into(),
        faults => text::plural(faults, "fault"),
    };
    let questions = lesson.steps.iter().filter(|step| step.exercise.is_some()).count();
    let counts = [(lesson.steps.len(), "step"), (checked.quotations, "quotation"), (questions, "question")];
    let [steps, quotations, questions] = counts.map(|(count, noun)| text::plural(count, noun));
    console::to_stdout(|out| {
        checked.faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
        writeln!(out, "{}: {verdict} in {steps}, with {quotations} and {questions}", text::escape(&lesson.name))
    })?;
    Ok(u8::from(!checked.faults.is_empty()))
}

/// Fails, before the explorer takes the screen, if a lesson cannot be read or there is no screen to take. In that
/// case its commands are tried too, and their mistakes come first; otherwise the explorer tries them.
pub fn before_playing(arguments: &Arguments, name: &Path, step: Option<usize>, console: &Console) -> Result<()> {
    let job = console.job();
    let lesson = Lesson::open(name, &job)?;
    lesson.place_of(step.unwrap_or(1))?;
    if io::stdout().is_terminal() {
        return Ok(());
    }
    lesson::rehearse(&lesson, answer::open_models(arguments, &job)?, &job)?;
    Err(Error::new("playing a lesson needs a terminal").hint("add --print for a handout, or --check to test it"))
}
