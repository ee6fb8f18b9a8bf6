//! The one place where a typed command becomes an action, for the explorer and for a lesson that runs with no screen.

use std::path::PathBuf;

use super::Query;
use super::line::{Command, CommandLine, LessonArgs, OpenArgs};
use crate::error::Result;
use crate::model::Term;
use crate::syntax::list::List;

/// What commands act on. No method has a default, so a new command must be given a meaning everywhere.
pub trait Actions {
    /// Runs a query. With `force`, it may replace a file.
    fn query(&mut self, query: Query, force: bool) -> Result<()>;
    /// Opens models, or switches to one that is open.
    fn open(&mut self, open: &OpenArgs) -> Result<()>;
    /// Closes the current model.
    fn close(&mut self) -> Result<()>;
    /// Puts a word in focus.
    fn focus(&mut self, word: Term) -> Result<()>;
    /// Marks some words and no others.
    fn mark(&mut self, words: Option<List>) -> Result<()>;
    /// Moves the cursor to a word, and to a column counted from 1.
    fn select(&mut self, word: &Term, column: u16) -> Result<()>;
    /// Changes the theme, or lists the themes.
    fn theme(&mut self, name: Option<PathBuf>) -> Result<()>;
    /// Writes the last answer to a file.
    fn export(&mut self, file: PathBuf, force: bool) -> Result<()>;
    /// Plays, stops or lists lessons.
    fn lesson(&mut self, lesson: LessonArgs) -> Result<()>;
    /// Writes what has been done as a lesson.
    fn record(&mut self, file: PathBuf, force: bool) -> Result<()>;
    /// Leaves.
    fn quit(&mut self) -> Result<()>;
}

impl CommandLine {
    /// Does what the line says.
    pub fn run(self, actions: &mut impl Actions) -> Result<()> {
        match self.command {
            Command::Query(query) => actions.query(*query, self.force),
            Command::Open(open) => actions.open(&open),
            Command::Close => actions.close(),
            Command::Focus { word } => actions.focus(word),
            Command::Mark { words } => actions.mark(words),
            Command::Select { word, column } => actions.select(&word, column),
            Command::Theme { name } => actions.theme(name),
            Command::Export { file } => actions.export(file, self.force),
            Command::Lesson(lesson) => actions.lesson(lesson),
            Command::Record { file } => actions.record(file, self.force),
            Command::Quit => actions.quit(),
        }
    }
}
