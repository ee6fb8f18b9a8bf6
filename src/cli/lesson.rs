//! `firth lesson` outside the explorer: the list, the handout, and the check before a class.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::answer;
use super::arguments::Arguments;
use super::console::{self, Console};
use crate::error::{Error, Result};
use crate::lesson::{self, Lesson, handout};
use crate::query::Answer;

/// Prints the names and titles of the built-in lessons.
pub fn list(arguments: &Arguments) -> Result<u8> {
    console::is_open(answer::printer(arguments).0.print(&lesson::catalogue()?.report(), &[])).map(|_| 0)
}

/// Prints a lesson with its results in place.
pub fn print(arguments: &Arguments, name: &Path, allow: bool, console: &Console) -> Result<u8> {
    let job = console.job();
    let lesson = Lesson::open(name, &job)?;
    let models = answer::open_models(arguments, &job)?;
    // A handout stops at its first mistake, and a rehearsal finds the others.
    let handout = handout::write(&lesson, models.clone(), allow, &job)
        .map_err(|first| lesson::rehearse(&lesson, models, &job).err().unwrap_or(first))?;
    console.clear();
    console.note(&job.take_notes());
    console::to_stdout(|out| out.write_all(handout.as_bytes()))
}

/// Fails, before the explorer takes the screen, if a lesson cannot be read or there is no screen to take. In that
/// case its commands are tried too, so that a script can check a lesson; otherwise the explorer tries them.
pub fn check(arguments: &Arguments, name: &Path, console: &Console) -> Result<()> {
    let job = console.job();
    let lesson = Lesson::open(name, &job)?;
    if io::stdout().is_terminal() {
        return Ok(());
    }
    lesson::rehearse(&lesson, answer::open_models(arguments, &job)?, &job)?;
    Err(Error::new("playing a lesson needs a terminal").hint("add --print for a handout"))
}
